// A card's lesser controls: showing a long text, and the menu that mutes.

import { change } from "./actions.js";
import { all, onCardClick } from "./page.js";

const MUTES = "/taste/mutes/";

export function start() {
  onCardClick("[data-unclip]", (button, card) => {
    card.querySelector(".clipped")?.classList.remove("clipped");
    card.focus({ preventScroll: true });
    button.remove();
  });
  onCardClick("[data-mute]", (button, card) => {
    closeMenus(null);
    card.focus({ preventScroll: true });
    mute(button.dataset.mute ?? "");
  });
  document.addEventListener("click", (event) => closeMenus(event.target));
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    all(".menu[open] summary")[0]?.focus();
    closeMenus(null);
  });
}

/** @param {EventTarget | null} unlessAround */
function closeMenus(unlessAround) {
  for (const menu of all(".menu[open]")) {
    if (!(unlessAround instanceof Node && menu.contains(unlessAround))) menu.removeAttribute("open");
  }
}

/**
 * The cards that offered this mute fold up where they are, so nothing jumps far.
 * @param {string} choice
 */
function mute(choice) {
  const cards = all(`.card:not(.muted):has([data-mute="${CSS.escape(choice)}"])`);
  change(MUTES, new URLSearchParams({ mute: choice }), (stands) => {
    for (const card of cards) card.classList.toggle("muted", stands);
  });
}
