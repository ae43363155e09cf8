// The background worker: the only part that holds the token or calls the server.

import { call, queryOf, strangeAnswer } from "./api.js";
import { cancelPairing, disconnect, pollPairing, startPairing } from "./pairing.js";
import { noteAccount, requireConnection, sendFollows, shareAccount } from "./profile.js";
import { marks, press } from "./queue.js";
import { announce, discardParked, dismissRejected, noteReadable, status } from "./status.js";
import { betweenRounds, noteReading, sync } from "./sync.js";

async function syncNow() {
  await Promise.all([pollPairing(), sync(true)]);
}

/** @type {TabRequests} */
const tabRequests = {
  async press(tweetId, button, tweet) {
    const mark = await press(tweetId, button, tweet);
    announce();
    sync();
    return mark;
  },
  marks,
  noteReadable,
  noteAccount,
  noteReading,
  sendFollows,
  async openPopup() {
    await chrome.tabs.create({ url: chrome.runtime.getURL("popup/popup.html") });
  },
  syncNow,
};

/** @type {Requests} */
const popupRequests = {
  ...tabRequests,
  status,
  startPairing,
  cancelPairing,
  disconnect,
  shareAccount: (shared) => betweenRounds(() => shareAccount(shared)),
  async feed(next) {
    const connection = await requireConnection();
    const page = await call(connection, "GET", `feed${next ? queryOf(next) : ""}`);
    if (!Array.isArray(page.results)) throw strangeAnswer(connection);
    return page;
  },
  async seen(tweetIds) {
    await call(await requireConnection(), "POST", "seen", { tweet_ids: tweetIds });
  },
  dismissRejected,
  discardParked,
};

// The browser wakes the worker only for listeners that are added at the top level.
chrome.runtime.onMessage.addListener(({ name, args }, sender, respond) => {
  const fromPopup = sender.url?.startsWith(chrome.runtime.getURL(""));
  const handler = Reflect.get(fromPopup ? popupRequests : tabRequests, name);
  Promise.resolve()
    .then(() => handler(...args))
    .then(
      (value) => respond({ value }),
      (error) => respond({ error: error.message }),
    );
  return true;
});
chrome.alarms.onAlarm.addListener(() => Promise.all([pollPairing(), sync()]));
for (const started of [chrome.runtime.onStartup, chrome.runtime.onInstalled]) {
  started.addListener(() => Promise.all([announce(), syncNow()]));
}

// Alarms may not outlive the browser, and making one again would restart its countdown.
chrome.alarms.get("sync").then((alarm) => {
  if (!alarm) chrome.alarms.create("sync", { periodInMinutes: 0.5 });
});
// The last worker may have been ended with votes unsent.
status().then(({ waiting }) => (waiting ? sync() : undefined));
