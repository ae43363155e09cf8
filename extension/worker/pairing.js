// Connecting. The extension makes its own token, and the member approves the token's digest on
// the server's page, so the token itself is never shown, copied or put in an address.

import { call, fetchMember, hasStatus } from "./api.js";
import { announce } from "./status.js";
import { getState, setState, write } from "./store.js";
import { betweenRounds, hasElapsed, sync } from "./sync.js";

const POLL_MS = 1500;
const POLL_QUICKLY_FOR_MS = 5 * 60_000;
const GIVE_UP_AFTER_MS = 24 * 60 * 60_000;

/** @type {ReturnType<typeof setTimeout> | undefined} */
let pollTimer;

/** @param {Uint8Array} bytes */
const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @type {Requests["startPairing"]} */
export async function startPairing(server, browser) {
  const token = hex(crypto.getRandomValues(new Uint8Array(32)));
  // A TweetRate server turns away a token that nobody has approved yet.
  const refusal = await call({ server, token }, "GET", "me").catch((error) => error);
  if (hasStatus(refusal, 0)) return false;
  if (hasStatus(refusal, 429, 500, 502, 503, 504)) throw refusal;
  if (!hasStatus(refusal, 401)) throw new Error(`${server} is not a TweetRate server.`);

  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(token));
  const key = hex(new Uint8Array(digest));
  const url = `${server}/connect/?${new URLSearchParams({ key, name: browser })}`;
  const code = `${key.slice(0, 4)}-${key.slice(4, 8)}`.toUpperCase();
  await setState("pairing", { server, token, url, code, at: Date.now() });
  await announce();
  await chrome.tabs.create({ url });
  pollPairing();
  return true;
}

export async function cancelPairing() {
  await setState("pairing", undefined);
  await announce();
}

/** Asks whether the member has approved yet: quickly at first, then on each alarm. */
export async function pollPairing() {
  const pairing = await getState("pairing");
  if (!pairing) return;
  if (Date.now() - pairing.at > GIVE_UP_AFTER_MS) return cancelPairing();
  const { server, token } = pairing;
  const member = await fetchMember(pairing).catch(() => null);
  if (member) return adopt({ server, token, member });
  if (hasElapsed(pairing.at, POLL_QUICKLY_FOR_MS)) return;
  // Calling any extension API keeps the worker awake for the next poll.
  await chrome.runtime.getPlatformInfo();
  clearTimeout(pollTimer);
  pollTimer = setTimeout(pollPairing, POLL_MS);
}

/** @param {Connection} connection */
async function adopt(connection) {
  await betweenRounds(async () => {
    if ((await getState("pairing"))?.token === connection.token) await replace(connection);
  });
  await sync(true);
}

export const disconnect = () => betweenRounds(() => replace(undefined));

/**
 * Forgets all about the last connection but its waiting votes, which stay under its member's id.
 * @param {Connection | undefined} connection
 */
async function replace(connection) {
  const last = await write(async (stored) => {
    const last = await stored.get("connection");
    if (last && last.member.id !== connection?.member.id) {
      stored.table("standing", last.member.id).clear();
      stored.set("sharedAccountId", undefined);
    }
    stored.set("connection", connection);
    stored.set("pairing", undefined);
    stored.set("trouble", undefined);
    stored.set("pull", undefined);
    return last;
  });
  await chrome.storage.local.remove("taste");
  await announce();
  // If this fails, nobody holds the token any more, and the server's device list can remove it.
  if (last) call(last, "DELETE", "token").catch(() => {});
}
