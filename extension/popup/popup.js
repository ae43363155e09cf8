// The popup's frame: the connection's state, whatever needs the member's attention, and settings.

const X_PAGES = "https://x.com/*";

/** @param {string} id */
const part = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {Feed | undefined} */
let feed;
let feedOwner = "";
let noticesShown = "";

/**
 * @param {string} text
 * @param {string} [label]
 * @param {() => Promise<unknown>} [act]
 */
function notice(text, label, act) {
  const action = label && act ? [button({}, label, () => attempt(act))] : [];
  return element("div", { class: "notice" }, element("p", {}, text), ...action);
}

/** @param {unknown} error */
const showProblem = (error) => part("problem").replaceChildren(notice(messageOf(error)));

/** @param {() => Promise<unknown>} work */
async function attempt(work) {
  part("problem").replaceChildren();
  await work().catch(showProblem);
  await render().catch(showProblem);
}

/**
 * @param {Status} status
 * @param {boolean} mayReadX
 */
function noticesFor({ trouble, rejected, parked, unreadable }, mayReadX) {
  const notices = [];
  if (!mayReadX) {
    const text = "This browser keeps TweetRate off x.com, so there are no buttons there.";
    notices.push(
      notice(text, "Allow on x.com", () => chrome.permissions.request({ origins: [X_PAGES] })),
    );
  }
  if (unreadable) {
    const text =
      "TweetRate cannot read the tweets on x.com: X has probably changed its pages. " +
      "Look for a newer extension on your server. Your votes are safe.";
    notices.push(notice(text));
  }
  if (trouble?.revoked) {
    notices.push(
      notice("The server no longer accepts this browser. Connect again to send your votes."),
    );
  } else if (trouble) notices.push(notice(trouble.message, "Try now", () => ask("syncNow")));
  rejected.forEach(({ tweet_id, reason }, place) => {
    const text = `The server refused your vote on tweet ${tweet_id}: ${reason}`;
    const label = place === rejected.length - 1 ? "Dismiss" : undefined;
    notices.push(notice(text, label, () => ask("dismissRejected")));
  });
  for (const { memberId, voter, count } of parked) {
    const text = `${counted(count, "vote")} by ${voter} will be sent when that member connects again.`;
    notices.push(
      notice(text, `Discard ${counted(count, "vote")}`, () => ask("discardParked", memberId)),
    );
  }
  return notices;
}

/** @param {Status} status */
function connectionText({ connection, trouble }) {
  if (!connection) return "Not connected.";
  const who = `${connection.member.username} on ${new URL(connection.server).host}`;
  if (trouble?.revoked) return `Signed out: ${who}.`;
  return trouble ? `Out of touch: ${who}.` : `Connected as ${who}.`;
}

/** @param {Status} status */
function renderAccount({ account, accountShared, connection }) {
  const handle = accountShared ? connection?.member.x_handle : account?.id && account.handle;
  part("share").checked = accountShared;
  part("share").disabled = !handle;
  part("account").textContent = handle
    ? `Link my X account @${handle}, and send its tweet count`
    : "Link my X account (open your profile on x.com first)";
  const href = `https://x.com/${account?.handle}/following`;
  const page = "your Following page";
  const link = account ? element("a", { href, target: "_blank" }, page) : page;
  part("following").replaceChildren("To send whom you follow, open ", link, " on x.com.");
}

/** @param {Status["connection"]} connection */
function renderFeed(connection) {
  part("feed").hidden = !connection;
  const owner = connection?.member.id ?? "";
  if (owner === feedOwner) return feed?.loadMarks();
  feedOwner = owner;
  feed?.close();
  const parts = { list: part("cards"), end: part("feed-end"), more: part("more") };
  feed = connection && new Feed(parts, showProblem);
  setAttribute(part("site"), "href", connection?.server);
  feed?.load();
}

async function render() {
  const [status, mayReadX, { hintsOff }] = await Promise.all([
    ask("status"),
    // Chrome's `contains` overlooks the pages of content scripts.
    chrome.permissions.getAll().then(({ origins }) => Boolean(origins?.includes(X_PAGES))),
    chrome.storage.local.get("hintsOff"),
  ]);
  const { connection, pairing, trouble, waiting } = status;
  const accepted = trouble?.revoked ? undefined : connection;
  part("connection").textContent = connectionText(status);
  part("waiting").textContent = connection ? `${counted(waiting, "vote")} waiting.` : "";
  const notices = noticesFor(status, mayReadX);
  // Replacing them with their like would take the focus off a button.
  const texts = notices.map(({ textContent }) => textContent).join();
  if (texts !== noticesShown) part("notices").replaceChildren(...notices);
  noticesShown = texts;

  part("connect").hidden = Boolean(pairing || accepted);
  part("server").defaultValue = connection?.server ?? "";
  part("pairing").hidden = !pairing;
  part("code").textContent = pairing?.code ?? "";
  setAttribute(part("approval"), "href", pairing?.url);
  part("settings").hidden = !connection;
  part("hints").checked = !hintsOff;
  renderAccount(status);
  await renderFeed(accepted);
}

async function submitAddress() {
  const unreached = await connectTo(part("server").value);
  if (!unreached.length) return;
  // The server's own CORS headers make a permission needless, unless something strips them.
  const origins = unreached.map(hostPattern);
  const text = `Cannot reach ${unreached.join(" or ")}. Check the address, and that the server runs.`;
  if (await chrome.permissions.contains({ origins })) throw new Error(text);
  const allow = async () => (await chrome.permissions.request({ origins })) && submitAddress();
  const advice = `${text} If it opens in a tab, the extension needs your permission to reach it.`;
  part("problem").replaceChildren(notice(advice, "Allow access and try again", allow));
}

part("connect").onsubmit = (event) => {
  event.preventDefault();
  attempt(submitAddress);
};
part("cancel").onclick = () => attempt(() => ask("cancelPairing"));
part("disconnect").onclick = () => attempt(() => ask("disconnect"));
part("share").onchange = () => attempt(() => ask("shareAccount", part("share").checked));
part("hints").onchange = () => chrome.storage.local.set({ hintsOff: !part("hints").checked });
chrome.storage.local.onChanged.addListener(() => render().catch(showProblem));

render().catch(showProblem);
tell("syncNow");
