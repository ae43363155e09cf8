// The member's X account and follows. Each stays in the browser until the member says otherwise.

import { call } from "./api.js";
import { announce } from "./status.js";
import { getState, setState, write } from "./store.js";

export async function requireConnection() {
  const connection = await getState("connection");
  if (!connection) throw new Error("Connect TweetRate to your server first.");
  return connection;
}

/** @type {Requests["noteAccount"]} */
export async function noteAccount(account) {
  await write(async (stored) => {
    const known = await stored.get("account");
    // Most pages give the handle alone, so keep what another page told of the same account.
    stored.set("account", known?.handle === account.handle ? { ...known, ...account } : account);
  });
  await announce();
}

/** @type {Requests["shareAccount"]} */
export async function shareAccount(shared) {
  const connection = await requireConnection();
  const account = shared ? await getState("account") : undefined;
  // A link that signing in with X has proved is not the extension's to undo.
  if (account || !connection.member.x_proved) {
    const member = await call(connection, "PATCH", "me", {
      x_id: account?.id ?? null,
      x_handle: account?.handle,
      tweets_published: account ? account.tweets : null,
    });
    await setState("connection", { ...connection, member });
  }
  await setState("sharedAccountId", account?.id);
  await announce();
}

/**
 * Consent covers one account, and ends when the member unlinks it on the server.
 * @param {Connection} connection
 */
export async function sendTweetCount(connection) {
  const { x_id, tweets_published } = connection.member;
  const account = await getState("account");
  const shared = x_id && x_id === account?.id && x_id === (await getState("sharedAccountId"));
  if (shared && account.tweets !== undefined && account.tweets !== tweets_published) {
    await call(connection, "PATCH", "me", { tweets_published: account.tweets });
  }
}

/** @type {Requests["sendFollows"]} */
export async function sendFollows(accounts) {
  const connection = await getState("connection");
  if (!connection) return false;
  const follows = accounts.map(({ id, handle }) => ({ id, handle }));
  // The page may have loaded only part of the list, so the rest must not count as unfollowed.
  await call(connection, "PUT", "follows", { follows, replace: false });
  return true;
}
