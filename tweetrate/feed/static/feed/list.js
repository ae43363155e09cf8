// A list grows as the member nears its end. The feed also takes in each newer ranking, but only
// below the screen: what the member has reached stays where it is.

import { all } from "./page.js";
import { poll } from "./polling.js";
import { fetchPart } from "./server.js";

const AHEAD_PX = 600;

const [list] = all("#list");
const nearEnd = new IntersectionObserver(
  (entries) => entries.forEach((entry) => entry.isIntersecting && extend(entry.target)),
  { rootMargin: `${AHEAD_PX}px` },
);
/** @type {WeakSet<Element>} */
const reached = new WeakSet();

export function start() {
  if (!list) return;
  watchEnd();
  if (!("feed" in list.dataset)) return;
  addEventListener("scrollend", noteReached);
  document.addEventListener("voted", poll(update, "updating" in list.dataset));
}

function watchEnd() {
  nearEnd.disconnect();
  for (const link of all("[rel=next]", list)) nearEnd.observe(link);
}

/**
 * If this fails, the link is still there to be followed.
 * @param {Element} link
 */
async function extend(link) {
  const page = await fetchPart(link.getAttribute("href") ?? "", "list").catch(() => null);
  if (page && link.isConnected) append(page);
}

async function update() {
  const page = await fetchPart(location.pathname, "list");
  noteReached();
  for (const card of all(".card", list)) if (!reached.has(card)) card.remove();
  if (!list.querySelector(".card")) list.replaceChildren(...all(".notice", page));
  append(page);
  return "updating" in page.dataset;
}

/** @param {HTMLElement} page */
function append(page) {
  const held = new Set(all(".card", list).map((card) => card.dataset.tweet));
  const cards = all(".card", page).filter((card) => !held.has(card.dataset.tweet));
  const [end, newEnd] = [list, page].map((part) => part.querySelector(".end"));
  // An unchanged ending stays, or whoever is on one of its links would lose the focus.
  if (!cards.length && end?.isEqualNode(newEnd)) return;
  end?.remove();
  list.append(...cards, newEnd ?? "");
  watchEnd();
}

function noteReached() {
  for (const card of all(".card", list)) {
    const isAbove = card.getBoundingClientRect().top < innerHeight;
    if (isAbove || card.matches(":focus-within") || "seen" in card.dataset) reached.add(card);
  }
}
