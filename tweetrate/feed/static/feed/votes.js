// A vote shows as cast only once the server has stored it.

import { act } from "./actions.js";
import { all, onCardClick } from "./page.js";
import { post } from "./server.js";

/** @type {Record<number, string>} */
const SAID = { 1: "Liked.", 0: "Vote withdrawn.", [-1]: "Disliked." };

export function start() {
  onCardClick("[data-value]", (button, card) => vote(card, Number(button.dataset.value)));
}

/**
 * Casting the standing vote again withdraws it.
 * @param {HTMLElement} card
 * @param {number} value
 */
export function vote(card, value) {
  act(async () => {
    const before = Number(card.dataset.vote);
    // Casting an archive's like again would make it a new like, which others' feeds get.
    const isFinal = "archived" in card.dataset;
    const outcome = await cast(card, before === value ? 0 : value);
    delete card.dataset.archived;
    if (isFinal) return { said: `${outcome.said} Your archive’s like is gone.` };
    return { ...outcome, undo: () => cast(card, before) };
  });
}

/**
 * @param {HTMLElement} card
 * @param {number} value
 */
async function cast(card, value) {
  const votes = [{ tweet_id: card.dataset.tweet, value }];
  const [result] = (await post("/api/v1/votes", { votes })).results;
  const progress = document.querySelector("progress");
  if (progress) progress.value += Math.abs(result.value) - Math.abs(Number(card.dataset.vote));
  card.dataset.vote = result.value;
  for (const button of all("[data-value]", card)) {
    button.ariaPressed = String(Number(button.dataset.value) === result.value);
  }
  all(".count", card)[0].textContent = result.likes;
  document.dispatchEvent(new Event("voted"));
  return { said: SAID[result.value] };
}
