// Votes go up; votes from the member's other devices, and their taste, come down.

import { call, hasStatus, queryOf, strangeAnswer } from "./api.js";
import { settle, takeBatch } from "./queue.js";
import { write } from "./store.js";

const BATCH_SIZE = 200;
// What a server or its proxy says of a body that is too large, or that it dislikes.
const BODY_REFUSED = [400, 403, 413];

/**
 * Sends until the queue is empty. A refused batch is halved, and a lone vote loses its details.
 * @param {Connection} connection
 */
export async function pushVotes(connection) {
  let size = BATCH_SIZE;
  for (;;) {
    const batch = await takeBatch(connection.member.id, size);
    if (!batch.length) return;
    try {
      await send(connection, batch);
    } catch (error) {
      if (!hasStatus(error, ...BODY_REFUSED)) throw error;
      if (batch.length > 1) size = Math.ceil(batch.length / 2);
      else await send(connection, [withoutDetails(batch[0])]);
    }
  }
}

/**
 * The visibility stays: a vote on a protected tweet must recommend it to nobody.
 * @param {QueuedVote} vote
 */
const withoutDetails = (vote) => ({
  ...vote,
  tweet: vote.tweet && { visibility: vote.tweet.visibility },
});

/**
 * @param {Connection} connection
 * @param {QueuedVote[]} batch
 */
async function send(connection, batch) {
  const { results } = await call(connection, "POST", "votes", {
    sent_at: new Date().toISOString(),
    votes: batch.map(({ tweet_id, value, voted_at, tweet }) => ({
      tweet_id,
      value,
      voted_at,
      tweet,
    })),
  });
  const answered =
    Array.isArray(results) &&
    results.length === batch.length &&
    results.every((result) => ["stored", "superseded", "rejected"].includes(result?.status));
  if (!answered) throw strangeAnswer(connection);
  await settle(connection.member.id, batch, results);
}

/**
 * Downloads one page of the votes that changed, and notes where to go on.
 * @param {Connection} connection
 * @param {string} query
 * @returns {Promise<boolean>} Whether more pages follow.
 */
export async function pullVotes(connection, query) {
  let page;
  try {
    page = await call(connection, "GET", `votes${query}`);
  } catch (error) {
    // The server no longer knows this cursor.
    if (query && hasStatus(error, 400)) return pullVotes(connection, "");
    throw error;
  }
  if (!Array.isArray(page.results) || !("cursor" in page)) throw strangeAnswer(connection);
  const unfinished = Boolean(page.next);
  const onward = unfinished ? queryOf(page.next) : `?since=${encodeURIComponent(page.cursor)}`;
  await write((stored) => {
    const standing = stored.table("standing", connection.member.id);
    // A download from the start tells of no withdrawals, so it replaces what was known.
    if (!query) standing.clear();
    page.results.forEach(standing.put);
    stored.set("pull", { query: onward, at: Date.now(), unfinished });
  });
  return unfinished;
}

/** @param {Connection} connection */
export async function pullTaste(connection) {
  const { terms, mutes } = await call(connection, "GET", "taste");
  if (!Array.isArray(terms) || !Array.isArray(mutes)) throw strangeAnswer(connection);
  await chrome.storage.local.set({ taste: { terms, mutes } });
}
