import { find, show } from "./screen.js";
import { showPortfolio } from "./portfolio.js";
import { showHotel } from "./hotel.js";

const patience = 8000; // for one reply, in milliseconds
const pollInterval = 10000;
const doubleTap = 1000;

let state; // the server's last word
let busy = false;

function notify(text) {
  if (find("#notice").textContent !== text) find("#notice").textContent = text;
}

// call gives the server's reply, or one with retry set when asking again may help.
async function call(path, body) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), patience);
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  try {
    const response = await fetch(path, { signal: abort.signal, ...post });
    return { ...(await response.json()), retry: response.status === 429 || response.status >= 500 };
  } catch {
    return { error: "No connection to the class.", retry: true };
  } finally {
    clearTimeout(timer);
  }
}

// send repeats a request until the server has decided on it. The server counts a repeated one once.
async function send(path, body) {
  if (busy) return;
  busy = true;
  const controls = [...document.querySelectorAll("main button:enabled, main input")];
  for (const control of controls) control.disabled = true;
  let reply = await call(path, body);
  for (let pause = 300; reply.retry; pause = Math.min(2 * pause, 3000)) {
    notify(`${reply.error} Trying again: keep this page open.`);
    await new Promise((resolve) => setTimeout(resolve, pause * (0.5 + Math.random())));
    reply = await call(path, body);
  }
  for (const control of controls) control.disabled = false;
  busy = false;
  notify(reply.error ?? "");
  if (reply.error) {
    controls[0]?.focus();
    await refresh();
  } else {
    render(reply);
  }
}

async function refresh() {
  const before = state;
  const reply = await call("state");
  if (!reply.error && !busy && state === before) render(reply);
}

function render(next) {
  if (state && ["game", "nickname", "step", "seen", "ended"].every((field) => state[field] === next[field])) return;
  const live = Boolean(state) && next.step === state.step + 1;
  state = next;
  find("#class").textContent = next.class;
  find("#player").textContent = next.nickname ?? "";
  const answer = (values, millis) => send("answer", { step: next.step, seen: next.seen, values, millis });
  if (next.game === "persuasion" && next.done && live) showHotel(next, answer, () => showResult(next));
  else if (next.done || next.ended) showResult(next);
  else if (!next.nickname) showJoin(next);
  else if (next.game === "persuasion") showHotel(next, answer);
  else showPortfolio(next, answer);
}

function showJoin({ game }) {
  show("join");
  for (const list of document.querySelectorAll("main [data-for]")) list.hidden = list.dataset.for !== game;
  find("main form").onsubmit = (event) => {
    event.preventDefault();
    send("join", { nickname: find("#nickname").value });
  };
}

function showResult({ done, result }) {
  notify("");
  show("result", {
    title: done ? "You have finished" : "This class has ended",
    small: result ? "Your teacher will tell you whether, and at what rate, this is paid." : "",
  });
  for (const line of result ?? ["You gave no answers."]) {
    find("#result").appendChild(document.createElement("p")).textContent = line;
  }
}

function poll() {
  if (state && !state.done && !busy && !document.hidden) refresh();
}

// The second half of a double tap must not press whatever the next screen has in that place.
// It does count if the first half pressed nothing, as when the browser took it for the end of a swipe.
let pressed = -Infinity;
document.addEventListener("click", (event) => {
  if (!event.target.closest("button")) return;
  if (event.detail > 1 && event.timeStamp - pressed < doubleTap) {
    event.stopPropagation();
    event.preventDefault();
  }
  pressed = event.timeStamp;
}, true);

setInterval(poll, pollInterval);
document.addEventListener("visibilitychange", poll);
send("state");
