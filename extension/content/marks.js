// The member's votes on this page's tweets. They are fetched from the worker as a response
// arrives, so that a row has its mark and its hint when it is first drawn.

const MARKS_KEPT = 2000;

/** @type {Map<string, Mark>} */
let knownMarks = new Map();

/** A new map, so that an answer still on its way lands in the old one. */
function forgetMarks() {
  knownMarks = new Map();
}

/** @param {string[]} ids */
async function fetchMarks(ids) {
  if (knownMarks.size > MARKS_KEPT) forgetMarks();
  const known = knownMarks;
  // A tab that an update has cut off keeps the marks that it has.
  const marks = ids.length ? await ask("marks", ids).catch(() => []) : [];
  marks.forEach((mark, place) => known.set(ids[place], mark));
  return known;
}
