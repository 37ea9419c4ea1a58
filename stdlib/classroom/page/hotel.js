import { find, show, stopwatch, wasAsked } from "./screen.js";

const points = (n) => `${n} ${n === 1 ? "point" : "points"}`;

// showHotel shows the last outcome unless the student has passed it, and then the review, or whatever comes instead.
export function showHotel(state, answer, instead) {
  const next = instead ?? (() => showReview(state, answer));
  if (state.view.last && !wasAsked(state)) showOutcome(state.view.last, next);
  else next();
}

function showOutcome(last, next) {
  const won = last.went === last.good;
  const ending = last.points >= last.target ? "You won this game" : "This game is over";
  show("outcome", {
    verdict: won ? "Right: you earn a point" : "Wrong: no point",
    detail: `You ${last.went ? "went" : "stayed at home"}, and the hotel was ${last.good ? "good" : "bad"}.`,
    score: `${last.final ? `${ending}, with` : "You have"} ${points(last.points)}. The target is ${last.target}.`,
  });
  find(".outcome").classList.add(won ? "won" : "lost");
  find("#next").onclick = next;
}

function showReview(state, answer) {
  const { view } = state;
  const text = (written) => written.trim() || "(nothing written)";
  show("hotel", { ...view, liked: text(view.liked), disliked: text(view.disliked) });
  find("#score").textContent = view.round === 1
    ? `New game with ${view.agent}, agent ${view.stage} of ${view.stages}. Collect ${points(view.target)} to win it.`
    : `You have ${points(view.points)}. The target is ${view.target}.`;
  if (view.swapped) find(".choices").append(find("#go"));
  const elapsed = stopwatch(state);
  find("#go").onclick = () => answer([1], elapsed());
  find("#stay").onclick = () => answer([0], elapsed());
}
