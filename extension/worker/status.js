// What the popup and the badge say.

import { read, write } from "./store.js";

/** @import { Transaction } from "./store.js" */

/** @type {Requests["status"]} */
export async function status() {
  const { unreadable } = await chrome.storage.session.get("unreadable");
  return read(async (stored) => {
    const connection = await stored.get("connection");
    const pairing = await stored.get("pairing");
    const sharedId = await stored.get("sharedAccountId");
    const memberId = connection?.member.id ?? "";
    const others = (await stored.voters()).filter((id) => id !== memberId);
    return {
      connection: connection && { server: connection.server, member: connection.member },
      pairing: pairing && { url: pairing.url, code: pairing.code },
      trouble: await stored.get("trouble"),
      waiting: await stored.table("queue", memberId).count(),
      parked: await Promise.all(others.map((id) => parkedFor(stored, id))),
      rejected: await stored.table("rejected", memberId).list(),
      unreadable: unreadable === true,
      account: await stored.get("account"),
      accountShared: Boolean(sharedId) && sharedId === connection?.member.x_id,
    };
  });
}

/**
 * @param {Transaction} stored
 * @param {string} memberId
 */
async function parkedFor(stored, memberId) {
  const queue = stored.table("queue", memberId);
  const [{ voter }] = await queue.list(1);
  return { memberId, voter, count: await queue.count() };
}

/** Tells every tab and the popup to look again, and redraws the badge. */
export async function announce() {
  const { waiting, rejected, trouble, unreadable } = await status();
  const problem =
    (unreadable && "cannot read the tweets on x.com") ||
    (trouble?.revoked && "connect again") ||
    (rejected.length > 0 && "the server refused a vote");
  const summary = problem || (waiting > 0 && `${waiting} waiting to be sent`);
  await Promise.all([
    chrome.storage.local.set({ revision: crypto.randomUUID() }),
    chrome.action.setBadgeText({ text: problem ? "!" : String(waiting || "") }),
    chrome.action.setBadgeBackgroundColor({ color: problem ? "#c4182c" : "#536471" }),
    chrome.action.setTitle({ title: summary ? `TweetRate: ${summary}` : "TweetRate" }),
  ]);
}

/** @type {Requests["noteReadable"]} */
export async function noteReadable(readable) {
  await chrome.storage.session.set({ unreadable: !readable });
  await announce();
}

export async function dismissRejected() {
  await write(async (stored) => {
    const connection = await stored.get("connection");
    if (connection) stored.table("rejected", connection.member.id).clear();
  });
  await announce();
}

/** @type {Requests["discardParked"]} */
export async function discardParked(memberId) {
  await write((stored) => stored.table("queue", memberId).clear());
  await announce();
}
