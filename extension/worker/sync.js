// When to talk to the server. All progress is stored, so the worker may be ended at any point.

import { ApiError, fetchMember, hasStatus } from "./api.js";
import { sendTweetCount } from "./profile.js";
import { countWaiting } from "./queue.js";
import { announce } from "./status.js";
import { getState, setState } from "./store.js";
import { pullTaste, pullVotes, pushVotes } from "./transfer.js";

const MINUTE_MS = 60_000;
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 2 * MINUTE_MS;
const LONGEST_RETRY_AFTER_MS = 60 * MINUTE_MS;
const READING_LASTS_MS = 10 * MINUTE_MS;
const PULL_WHILE_READING_MS = 0.9 * MINUTE_MS;
const PULL_WHILE_AWAY_MS = 15 * MINUTE_MS;

/** @type {ReturnType<typeof setTimeout> | undefined} */
let retryTimer;

/**
 * A clock that was set back ends the wait, which would otherwise grow by the difference.
 * @param {number} since
 * @param {number} waitMs
 */
export const hasElapsed = (since, waitMs) => Date.now() < since || Date.now() >= since + waitMs;

/**
 * Runs work that must not overlap a round, such as changing the connection.
 * @template T
 * @param {() => Promise<T>} work
 */
export const betweenRounds = (work) => navigator.locks.request("sync", work);

/**
 * Does whatever is due. A long download takes a round a page, so that new votes pass it.
 * @param {boolean} [now] Also what is not yet due.
 */
export async function sync(now = false) {
  let unfinished = await betweenRounds(() => round(now));
  while (unfinished) unfinished = await betweenRounds(() => round(false));
}

/** Marks are kept fresher while the member reads x.com. */
export const noteReading = () => chrome.storage.session.set({ readAt: Date.now() });

/** @param {boolean} now */
async function round(now) {
  const connection = await getState("connection");
  if (!connection) return false;
  const trouble = await getState("trouble");
  if (trouble && !hasElapsed(trouble.at, trouble.waitMs) && (trouble.firm || !now)) {
    retryAfter(trouble);
    return false;
  }
  const pull = (await getState("pull")) ?? { query: "", at: 0, unfinished: false };
  const pulling = now || pull.unfinished || hasElapsed(pull.at, await pullInterval());
  if (!pulling && !(await countWaiting(connection.member.id))) return false;

  let unfinished = false;
  try {
    if (pulling) await setState("pull", { ...pull, at: Date.now(), unfinished });
    const member = await confirmMember(connection);
    await pushVotes(connection);
    if (pulling) unfinished = await pullVotes(connection, pull.query);
    if (pulling && !unfinished) {
      await pullTaste(connection);
      await sendTweetCount({ ...connection, member });
    }
    await setState("trouble", undefined);
  } catch (error) {
    await backOff(error, trouble, await countWaiting(connection.member.id));
  }
  await announce();
  return unfinished;
}

async function pullInterval() {
  const { readAt = 0 } = await chrome.storage.session.get("readAt");
  return hasElapsed(Number(readAt), READING_LASTS_MS) ? PULL_WHILE_AWAY_MS : PULL_WHILE_READING_MS;
}

/**
 * Another server may have taken the address, so no vote leaves before this one knows its member.
 * @param {Connection} connection
 */
async function confirmMember(connection) {
  const member = await fetchMember(connection);
  if (member.id !== connection.member.id) throw new ApiError("The token changed hands.", 401);
  await setState("connection", { ...connection, member });
  return member;
}

/**
 * @param {unknown} error
 * @param {Trouble | undefined} previous
 * @param {number} waiting With no vote to retry, a failure must not delay the next one.
 */
async function backOff(error, previous, waiting) {
  const failures = waiting ? (previous?.failures ?? 0) + 1 : 0;
  const doubledMs = waiting ? Math.min(FIRST_WAIT_MS * 2 ** (failures - 1), LONGEST_WAIT_MS) : 0;
  const askedMs = error instanceof ApiError ? error.retryAfterMs : 0;
  // The jitter keeps a community's browsers from all returning in the same second.
  const jitteredMs = doubledMs * (1 + Math.random() / 4);
  const trouble = {
    message: error instanceof Error ? error.message : String(error),
    revoked: hasStatus(error, 401),
    failures,
    at: Date.now(),
    waitMs: Math.min(askedMs, LONGEST_RETRY_AFTER_MS) || jitteredMs,
    firm: askedMs > 0,
  };
  await setState("trouble", trouble);
  if (trouble.waitMs) retryAfter(trouble);
}

/**
 * The timer serves short waits. It dies with the worker, and then the alarm takes over.
 * @param {Trouble} trouble
 */
function retryAfter({ at, waitMs }) {
  clearTimeout(retryTimer);
  retryTimer = setTimeout(() => sync(), at + waitMs - Date.now());
}
