import { find, show, stopwatch } from "./screen.js";

// Where the axes lie in the chart's own units. Their scale is the same in every round, so that budgets can be compared.
const left = 46, bottom = 250, side = 240, mostDollars = 100;
const x = (dollars) => left + (side * dollars) / mostDollars;
const y = (dollars) => bottom - (side * dollars) / mostDollars;

const money = (dollars) => `$${dollars.toFixed(2)}`;
const trimmed = (number) => Number(number.toFixed(6));

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function drawGrid() {
  const grid = find("#grid");
  const add = (tag, attributes) => grid.appendChild(set(document.createElementNS(grid.namespaceURI, tag), attributes));
  for (let tick = 0; tick <= mostDollars; tick += 20) {
    add("line", { x1: x(tick), x2: x(tick), y1: y(0), y2: y(mostDollars) });
    add("line", { x1: x(0), x2: x(mostDollars), y1: y(tick), y2: y(tick) });
    add("text", { x: x(tick), y: bottom + 19 }).textContent = tick;
    add("text", { x: left - 18, y: y(tick) + 4 }).textContent = tick;
  }
  set(find("#equal"), { x1: x(0), y1: y(0), x2: x(mostDollars), y2: y(mostDollars) });
}

// showPortfolio asks for one split. Nothing is chosen at first: a default would anchor the student, and a double tap would confirm it.
export function showPortfolio(state, answer) {
  const { round, rounds, points, budgets: [{ rA, rB }] } = state.view;
  show("portfolio", { round, rounds, rA: money(rA), rB: money(rB) });
  const chart = find("#chart"), inputA = find("#pointsA"), inputB = find("#pointsB");
  const from = { x: x(0), y: y(points * rB) }, to = { x: x(points * rA), y: y(0) };
  drawGrid();
  set(find("#budget"), { x1: from.x, y1: from.y, x2: to.x, y2: to.y });

  let chosen; // points in A
  function choose(a, typedIn) {
    chosen = a;
    const valid = a !== undefined;
    for (const [input, value] of [[inputA, a], [inputB, points - a]]) {
      if (input !== typedIn) input.value = valid ? trimmed(value) : "";
    }
    find("#confirm").disabled = !valid;
    if (!valid) {
      set(find("#handle"), { visibility: "hidden" });
      set(find("#guides"), { d: "" });
      set(chart, { "aria-valuemax": points, "aria-valuenow": points / 2, "aria-valuetext": "nothing chosen" });
      find("#payoffs").textContent = typedIn?.value ? `Type a number from 0 to ${points}.` : "Touch the line, or type your points.";
      return;
    }
    const dollarsA = a * rA, dollarsB = (points - a) * rB;
    const payoffs = `${money(dollarsA)} if A pays, ${money(dollarsB)} if B pays.`;
    set(find("#handle"), { visibility: "visible", cx: x(dollarsA), cy: y(dollarsB) });
    set(find("#guides"), { d: `M${x(0)} ${y(dollarsB)}H${x(dollarsA)}V${y(0)}` });
    set(chart, { "aria-valuenow": a, "aria-valuetext": `${trimmed(a)} points in A` });
    find("#payoffs").textContent = payoffs;
  }
  const within = (a) => Math.min(points, Math.max(0, Math.round(a)));
  choose(undefined);

  function drag(event) {
    if (inputA.disabled) return;
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(chart.getScreenCTM().inverse());
    const dx = to.x - from.x, dy = to.y - from.y;
    choose(within((points * ((at.x - from.x) * dx + (at.y - from.y) * dy)) / (dx * dx + dy * dy)));
  }
  chart.onpointerdown = (event) => {
    chart.setPointerCapture(event.pointerId);
    drag(event);
  };
  chart.onpointermove = (event) => chart.hasPointerCapture(event.pointerId) && drag(event);
  // A quick drag would otherwise end as a fling, and the browser would swallow the next tap.
  chart.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  chart.onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, PageUp: 10, PageDown: -10, End: points, Home: -points }[event.key];
    if (event.key === "Enter") find("#confirm").click();
    if (!step || inputA.disabled) return;
    event.preventDefault();
    choose(within((chosen ?? points / 2) + step));
  };

  for (const input of [inputA, inputB]) {
    input.oninput = () => {
      const typed = input.value.trim().replace(",", ".");
      const value = /^(\d+\.?\d*|\.\d+)$/.test(typed) ? Number(typed) : NaN;
      choose(value <= points ? trimmed(input === inputA ? value : points - value) : undefined, input);
    };
  }

  const elapsed = stopwatch(state);
  find("main form").onsubmit = (event) => {
    event.preventDefault();
    if (chosen !== undefined) answer([chosen, trimmed(points - chosen)], elapsed());
  };
}
