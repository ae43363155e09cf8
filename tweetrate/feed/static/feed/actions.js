// What the member does: one thing at a time, each announced, and each with a way back.

import { all } from "./page.js";
import { post } from "./server.js";

const TOAST_MS = 6000;

/** @typedef {{ said: string, undo?: () => Promise<Outcome> }} Outcome */

const [toast, words, undoButton] = all("#toast, #toast > *");
/** @type {(() => Promise<Outcome>)[]} */
const undos = [];
let queue = Promise.resolve();
let timer = 0;

/**
 * Actions wait their turn, so the server gets a vote before its undoing.
 * @param {() => Promise<Outcome>} action
 */
export function act(action) {
  queue = queue.then(action).then(
    ({ said, undo }) => {
      if (undo) undos.push(undo);
      show(said, { undoable: Boolean(undo) });
    },
    (error) => show(error.message, { failed: true }),
  );
}

/**
 * Sends a change to the member's taste or mutes. A new mute can be undone.
 * @param {string} path
 * @param {URLSearchParams} fields
 * @param {(stands: boolean) => unknown} redraw Called after the change, and after its undoing.
 */
export function change(path, fields, redraw) {
  act(async () => {
    const { detail, unmute } = await post(path, fields);
    await redraw(true);
    const undo = async () => {
      const answer = await post(path, new URLSearchParams({ unmute }));
      await redraw(false);
      return { said: answer.detail };
    };
    return { said: detail, undo: unmute && undo };
  });
}

export function undoLast() {
  act(async () => {
    const outcome = await undos.at(-1)?.();
    undos.pop();
    return { said: outcome?.said ?? "There is nothing to undo." };
  });
}

/** @param {string} sentence */
function show(sentence, { undoable = false, failed = false }) {
  words.textContent = sentence;
  undoButton.hidden = !undoable;
  toast.classList.add("shown");
  toast.classList.toggle("failed", failed);
  clearTimeout(timer);
  timer = setTimeout(hide, failed ? 3 * TOAST_MS : TOAST_MS);
}

function hide() {
  if (toast.matches(":focus-within") && !undoButton.hidden) {
    timer = setTimeout(hide, TOAST_MS);
    return;
  }
  toast.classList.remove("shown");
  undoButton.hidden = true;
}

undoButton.addEventListener("click", undoLast);
