// Reading and voting by keyboard. The current card is the one that has the focus.

import { undoLast } from "./actions.js";
import { all } from "./page.js";
import { vote } from "./votes.js";

/** @type {Record<string, (card: HTMLElement) => void>} */
const ON_CARD = {
  l: (card) => vote(card, 1),
  d: (card) => vote(card, -1),
  o: (card) => all(".original", card)[0].click(),
};

export function start() {
  document.addEventListener("keydown", (event) => {
    const typing = event.target instanceof Element && event.target.matches("input, select");
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    const card = all(".card:focus-within").find(isInView);
    if (event.key === "j" || event.key === "k") move(card, event.key === "j" ? 1 : -1);
    else if (event.repeat) return;
    else if (event.key === "u") undoLast();
    else if (card) ON_CARD[event.key]?.(card);
  });
}

/**
 * After scrolling away from the current card, go on from what is on screen.
 * @param {HTMLElement | undefined} from
 * @param {number} step
 */
function move(from, step) {
  const cards = all(".card").filter((card) => !card.closest("details:not([open])"));
  const below = cards.find((card) => card.getBoundingClientRect().top >= 0);
  const card = from ? cards[cards.indexOf(from) + step] : (below ?? cards.at(-1));
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: card.offsetHeight < innerHeight * 0.8 ? "center" : "start" });
}

/** @param {HTMLElement} card */
function isInView(card) {
  const { top, bottom } = card.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}
