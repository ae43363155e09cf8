// Forms that change the page in place, and pages that fill in once the workers are done.

import { change } from "./actions.js";
import { all } from "./page.js";
import { poll } from "./polling.js";
import { fetchPart } from "./server.js";

const CONTROLS = "#live :is(button, input:not([type=hidden]))";

export function start() {
  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!(form instanceof HTMLFormElement && "inPlace" in form.dataset)) return;
    event.preventDefault();
    const fields = new URLSearchParams();
    new FormData(form, event.submitter).forEach((value, name) => fields.set(name, String(value)));
    change(form.action, fields, redraw);
  });
  if (isWaiting()) poll(fillIn, true);
}

function isWaiting() {
  return Boolean(document.querySelector("#live[data-updating]"));
}

async function fillIn() {
  if (!isWaiting()) return false;
  const fresh = await fetchPart(location.pathname, "live");
  const isTyping = [...document.querySelectorAll("input#mute")].some((box) => box.matches(":valid"));
  if (!isTyping && !("updating" in fresh.dataset)) replace(fresh);
  return isWaiting();
}

async function redraw() {
  replace(await fetchPart(location.pathname, "live"));
}

/**
 * Keeps open what was open, and puts the focus on the control that took the old one's place.
 * @param {HTMLElement} fresh
 */
function replace(fresh) {
  const open = all("#live details[open]").map((details) => details.id);
  const focused = all(CONTROLS).findIndex((control) => control === document.activeElement);
  document.getElementById("live")?.replaceWith(fresh);
  for (const id of open) document.getElementById(id)?.setAttribute("open", "");
  all(CONTROLS)[focused]?.focus({ preventScroll: true });
}
