// A line of text with at most one button, set into X's page.

const OUR_ELEMENTS = ".tweetrate-bar, .tweetrate-note";
const SHIELDED_EVENTS = `click auxclick dblclick mousedown mouseup pointerdown pointerup touchstart
  touchend keydown keypress keyup`.split(/\s+/);

/** @typedef {{ text: string, action?: { label: string, act: () => void } }} Note */

/** @type {Note} */
const OFFER_TO_CONNECT = {
  text: "Connect TweetRate to your server first.",
  action: { label: "Connect", act: () => tell("openPopup") },
};

/** @param {Event} event */
function keepFromPage(event) {
  // Other keys are X's shortcuts, which should work wherever the focus is.
  if (!(event instanceof KeyboardEvent) || ["Enter", " "].includes(event.key)) {
    event.stopPropagation();
  }
}

/**
 * A whole post is a link, so its handlers must not hear of what is meant for us.
 * @param {HTMLElement} ours
 */
function shielded(ours) {
  for (const type of SHIELDED_EVENTS) ours.addEventListener(type, keepFromPage, { passive: true });
  return ours;
}

/** @param {Note} note */
function noteElement({ text, action }) {
  const note = element("div", { class: "tweetrate-note", lang: "en" }, element("bdi", {}, text));
  if (action) note.append(shielded(button({}, action.label, action.act)));
  return note;
}
