// What every screen shares. Text from the server only ever becomes textContent.

export const find = (selector) => document.querySelector(selector);

// show replaces the page with a template, and moves a screen reader to its heading.
export function show(template, texts = {}) {
  find("main").replaceChildren(find(`#${template}-screen`).content.cloneNode(true));
  for (const element of document.querySelectorAll("main [data-text]")) {
    element.textContent = texts[element.dataset.text];
  }
  const heading = find("main h1");
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  scrollTo(0, 0);
}

// A memo outlasts a reload where the browser allows it. Nothing but timing depends on it.
const memos = new Map();

function memo(name, value) {
  const key = location.pathname + name;
  if (value !== undefined) memos.set(key, value);
  try {
    if (value !== undefined) localStorage.setItem(key, JSON.stringify(value));
    return memos.get(key) ?? JSON.parse(localStorage.getItem(key));
  } catch {
    return memos.get(key);
  }
}

const questionOf = ({ nickname, step, seen }) => `${nickname} ${step} ${seen}`;

export const wasAsked = (state) => memo("asked")?.question === questionOf(state);

// stopwatch gives the milliseconds since the present question was first shown.
export function stopwatch(state) {
  if (!wasAsked(state)) memo("asked", { question: questionOf(state), at: Date.now() });
  const start = performance.now() - Math.max(0, Date.now() - memo("asked").at);
  return () => Math.max(1, Math.round(performance.now() - start));
}
