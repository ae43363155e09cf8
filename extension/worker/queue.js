// Votes that wait, and the marks that pages show. A vote leaves only on the server's word.

import { read, write } from "./store.js";

/** @import { Transaction } from "./store.js" */

/**
 * Casts a vote, or withdraws it if that button was already down.
 * @type {Requests["press"]}
 */
export function press(tweetId, button, tweet) {
  return write(async (stored) => {
    const connection = await stored.get("connection");
    if (!connection) return null;
    const { member, server } = connection;
    const queue = stored.table("queue", member.id);
    const earlier = await queue.get(tweetId);
    const standing = await stored.table("standing", member.id).get(tweetId);
    const value = (earlier ?? standing)?.value === button ? 0 : button;
    const unanswered = new Set(earlier?.after.unanswered);
    if (earlier?.sent) unanswered.add(earlier.value);
    queue.put({
      tweet_id: tweetId,
      value,
      voted_at: new Date().toISOString(),
      tweet: value ? (tweet ?? earlier?.tweet) : undefined,
      serial: crypto.randomUUID(),
      voter: `${member.username} on ${server}`,
      sent: false,
      after: { standingAt: standing?.voted_at, unanswered: [...unanswered] },
    });
    stored.table("rejected", member.id).delete(tweetId);
    return { value, likes: null };
  });
}

/** @type {Requests["marks"]} */
export function marks(tweetIds) {
  return read(async (stored) => {
    const memberId = (await stored.get("connection"))?.member.id ?? "";
    return Promise.all(tweetIds.map((tweetId) => markOf(stored, memberId, tweetId)));
  });
}

/** @type {(stored: Transaction, memberId: string, tweetId: string) => Promise<Mark>} */
async function markOf(stored, memberId, tweetId) {
  const [queued, standing, rejected] = await Promise.all([
    stored.table("queue", memberId).get(tweetId),
    stored.table("standing", memberId).get(tweetId),
    stored.table("rejected", memberId).get(tweetId),
  ]);
  if (queued) return { value: queued.value, likes: null };
  const likes = standing?.value ? standing.likes : null;
  return { value: standing?.value ?? 0, likes, rejection: rejected?.reason };
}

/** @param {string} memberId */
export const countWaiting = (memberId) => read((stored) => stored.table("queue", memberId).count());

/**
 * The next votes to send. They stay in the queue, noted as sent.
 * @param {string} memberId
 * @param {number} size
 */
export function takeBatch(memberId, size) {
  return write(async (stored) => {
    const queue = stored.table("queue", memberId);
    const batch = await queue.list(size);
    for (const vote of batch) queue.put({ ...vote, sent: true });
    return batch;
  });
}

/**
 * Records the server's word on a batch.
 * @param {string} memberId
 * @param {QueuedVote[]} batch
 * @param {VoteResult[]} results In the batch's order.
 */
export function settle(memberId, batch, results) {
  return write((stored) =>
    Promise.all(batch.map((vote, place) => settleOne(stored, memberId, vote, results[place]))),
  );
}

/** @type {(stored: Transaction, memberId: string, vote: QueuedVote, result: VoteResult) => Promise<void>} */
async function settleOne(stored, memberId, vote, result) {
  const queue = stored.table("queue", memberId);
  const latest = await queue.get(vote.tweet_id);
  const replaced = latest && latest.serial !== vote.serial;
  if (result.status === "rejected") {
    if (replaced) return;
    const reason = Object.values(result.errors ?? {}).join(" ") || "No reason was given.";
    stored.table("rejected", memberId).put({ tweet_id: vote.tweet_id, reason });
    queue.delete(vote.tweet_id);
    return;
  }
  stored.table("standing", memberId).put(result);
  if (replaced) {
    queue.put({ ...latest, after: { standingAt: result.voted_at, unanswered: [] } });
  } else if (lostToAnOlderVote(vote, result)) {
    const time = Math.max(Date.now(), Date.parse(result.voted_at) + 1);
    queue.put({ ...vote, voted_at: new Date(time).toISOString(), after: { unanswered: [] } });
  } else {
    queue.delete(vote.tweet_id);
  }
}

/**
 * A clock that was reset, or a slow request, can date a vote before the one that it changed.
 * @param {QueuedVote} vote
 * @param {StandingVote} standing
 */
function lostToAnOlderVote({ value, after }, standing) {
  if (standing.value === value) return false;
  const seenBefore = Date.parse(after.standingAt ?? "") === Date.parse(standing.voted_at);
  return seenBefore || after.unanswered.includes(standing.value);
}
