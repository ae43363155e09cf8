// A tweet counts as shown once it has really been on screen: most of it, for a second, in a tab
// that is visible. Loading it, or scrolling quickly past it, does not count.

import { all } from "./page.js";
import { post } from "./server.js";

const LOOK_MS = 500;
const LOOKS_NEEDED = 3;
const SEND_MS = 2000;
const SHARE_NEEDED = 0.6;
const MOST_A_REQUEST = 500;

/** @type {Map<HTMLElement, number>} */
let looks = new Map();
/** @type {string[]} */
const unsent = [];

export function start() {
  if (!document.querySelector("[data-feed]")) return;
  setInterval(look, LOOK_MS);
  setInterval(send, SEND_MS);
  document.addEventListener("visibilitychange", send);
  addEventListener("pagehide", send);
}

function look() {
  const cards = document.hidden ? [] : all(".card:not([data-seen])").filter(isOnScreen);
  looks = new Map(cards.map((card) => [card, (looks.get(card) ?? 0) + 1]));
  for (const [card, count] of looks) {
    if (count < LOOKS_NEEDED) continue;
    card.dataset.seen = "";
    unsent.push(card.dataset.tweet ?? "");
  }
}

/** @param {HTMLElement} card */
function isOnScreen(card) {
  const { top, bottom, height } = card.getBoundingClientRect();
  const visible = Math.min(bottom, innerHeight) - Math.max(top, 0);
  return visible >= SHARE_NEEDED * Math.min(height, innerHeight);
}

function send() {
  const ids = unsent.splice(0, MOST_A_REQUEST);
  if (ids.length) post("/api/v1/seen", { tweet_ids: ids }).catch(() => unsent.push(...ids));
}
