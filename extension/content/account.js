// The signed-in X account, and the offer on its Following page to send whom it follows.

const ACCOUNTS_KEPT = 2000;

/** @type {Map<string, XAccount>} By lower-case handle. The page names its owner only later. */
const loadedAccounts = new Map();
/** @type {Map<string | undefined, XAccount>} By id. */
const loadedFollows = new Map();
let reportedAccount = "";
let storeAskedOn = "";
/** @type {{ element: HTMLElement, count: number } | undefined} */
let followsOffer;

/** @param {XAccount[]} accounts */
function keepAccounts(accounts) {
  if (loadedAccounts.size > ACCOUNTS_KEPT) loadedAccounts.clear();
  for (const account of accounts) loadedAccounts.set(account.handle.toLowerCase(), account);
}

/** @returns {XAccount | undefined} */
function signedInAccount() {
  const handle = signedInHandle();
  if (!handle) return undefined;
  const loaded = loadedAccounts.get(handle.toLowerCase());
  return { handle, id: loaded?.id ?? signedInId(), tweets: loaded?.tweets };
}

function onOwnFollowingPage() {
  const [, handle] = /^\/(\w+)\/following\/?$/.exec(location.pathname.toLowerCase()) ?? [];
  return Boolean(handle) && handle === signedInHandle()?.toLowerCase();
}

/**
 * Keeps the rows of the member's own Following list: not another's, and not X's suggestions.
 * @param {string} url
 * @param {XAccount[]} listed
 */
function keepFollows(url, listed) {
  const { pathname, searchParams } = URL.parse(url) ?? new URL(location.href);
  if (!listed.length || !/\/graphql\/.*\/Following\w*$/.test(pathname)) return;
  const ownerId = /"(?:userId|user_id|rest_id)":\s*"(\d+)"/.exec(
    searchParams.get("variables") ?? "",
  )?.[1];
  const ownId = signedInAccount()?.id ?? signedInId();
  if (ownerId && ownId ? ownerId === ownId : onOwnFollowingPage()) {
    for (const account of listed) loadedFollows.set(account.id, account);
  }
}

function checkAccount() {
  if (!signedInHandle()) return;
  const onFollowing = onOwnFollowingPage();
  if (!storeAskedOn || (onFollowing && storeAskedOn !== location.pathname)) {
    storeAskedOn = location.pathname;
    const { accounts } = askStore("accounts");
    keepAccounts(accounts);
    const followed = onFollowing ? accounts.filter((account) => account.followed) : [];
    for (const account of followed) loadedFollows.set(account.id, account);
  }
  const account = JSON.stringify(signedInAccount());
  if (account !== reportedAccount) tell("noteAccount", JSON.parse(account));
  reportedAccount = account;

  const count = onFollowing ? loadedFollows.size : 0;
  if (count === (followsOffer?.count ?? 0)) return;
  const action = {
    label: `Send ${counted(count, "account")} to TweetRate`,
    act: sendLoadedFollows,
  };
  showFollowsOffer(count, { text: "Scroll down to load more.", action });
}

/**
 * @param {number} count
 * @param {Note} note
 */
function showFollowsOffer(count, note) {
  followsOffer?.element.remove();
  followsOffer = count ? { element: noteElement(note), count } : undefined;
  if (!followsOffer) return;
  followsOffer.element.classList.add("tweetrate-follows");
  followsOffer.element.setAttribute("role", "status");
  document.body.append(followsOffer.element);
}

async function sendLoadedFollows() {
  const accounts = [...loadedFollows.values()];
  const sent = { text: `Sent ${counted(accounts.length, "account")} to TweetRate.` };
  const note = await ask("sendFollows", accounts).then(
    (connected) => (connected ? sent : OFFER_TO_CONNECT),
    (error) => ({ text: messageOf(error), action: { label: "Try again", act: sendLoadedFollows } }),
  );
  if (onOwnFollowingPage()) showFollowsOffer(accounts.length, note);
}
