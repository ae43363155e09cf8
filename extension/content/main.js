// Watches x.com, which never reloads: rows come, go and are reused as the member moves about.

const POSTS_PER_TASK = 10;
const MOST_ADS_IN_A_ROW = 2;
const PAGE_CHECK_MS = 1000;
const READING_NOTE_MS = 60_000;

/** @type {Set<Element>} */
const stalePosts = new Set();
/** @type {Hints | undefined} */
let hints;
let watching = false;
let continuing = false;
let checking = false;
let readingNotedAt = -Infinity;
/** @type {boolean | undefined} */
let reportedReadable;

const observer = new MutationObserver((changes) => {
  noteChanges(changes);
  refreshStalePosts();
  checkPageSoon();
});

/** @param {MutationRecord[]} changes */
function noteChanges(changes) {
  for (const { target, type, addedNodes } of changes) {
    if (!(target instanceof Element) || target.closest(".tweetrate-bar")) continue;
    if ([...addedNodes].some(isOurs) && addedNodes.length === 1) continue;
    const post = postAround(target);
    if (post) {
      stalePosts.add(post);
      continue;
    }
    // The newer client keeps a post's address on the element around it.
    for (const root of type === "attributes" ? [target] : addedNodes) {
      if (!(root instanceof Element)) continue;
      for (const post of [postAround(root), ...postsWithin(root)]) if (post) stalePosts.add(post);
    }
  }
}

/** @param {Node} node */
const isOurs = (node) => node instanceof Element && node.matches(OUR_ELEMENTS);

/** Takes a few posts at a time, so that a long list never holds up the page. */
function refreshStalePosts() {
  if (continuing) return;
  const posts = [...stalePosts].slice(0, POSTS_PER_TASK);
  for (const post of posts) stalePosts.delete(post);
  if (stalePosts.size) {
    continuing = true;
    setTimeout(() => {
      continuing = false;
      refreshStalePosts();
    });
  }
  refreshPosts(posts.filter((post) => post.isConnected));
}

/** @param {Iterable<Element>} posts */
function refreshSoon(posts) {
  for (const post of posts) stalePosts.add(post);
  refreshStalePosts();
}

function checkPageSoon() {
  if (checking) return;
  checking = true;
  setTimeout(() => {
    checking = false;
    if (!document.body) return;
    checkReadable();
    checkAccount();
    if (performance.now() - readingNotedAt < READING_NOTE_MS) return;
    readingNotedAt = performance.now();
    tell("noteReading");
  }, PAGE_CHECK_MS);
}

function checkReadable() {
  if (!watching || continuing) return;
  const readable = viewsOnPage().length > 0;
  if (readable === reportedReadable || (!readable && !missesTweets())) return;
  reportedReadable = readable;
  tell("noteReadable", readable);
}

/** For a page with no buttons. A run of nothing but ads means that tweets now look like ads. */
function missesTweets() {
  const ads = [...postsWithin(document.body)].filter((post) => postViews.get(post)?.shown);
  return ads.length ? ads.length > MOST_ADS_IN_A_ROW : showsTweets();
}

async function loadHints() {
  /** @type {Published} */
  const { taste, hintsOff } = await chrome.storage.local.get(["taste", "hintsOff"]);
  hints = taste && !hintsOff ? new Hints(taste) : undefined;
  refreshSoon(viewsOnPage().map(({ post }) => post));
}

function reloadMarks() {
  forgetMarks();
  showMarks(viewsOnPage());
}

function watch() {
  watching = true;
  const attributeFilter = ["href", "data-href"];
  observer.observe(document.documentElement, { childList: true, subtree: true, attributeFilter });
  refreshSoon(postsWithin(document.documentElement));
  checkPageSoon();
}

document.addEventListener("tweetrate:response", (event) => {
  const message = String(/** @type {CustomEvent} */ (event).detail);
  const end = message.indexOf("\n");
  const { tweets, listed, accounts } = readBody(message.slice(end + 1));
  tweets.forEach(keepTweet);
  fetchMarks(tweets.map(({ id, firstId }) => firstId ?? id));
  keepAccounts(accounts);
  keepFollows(message.slice(0, end), listed);
  const ids = new Set(tweets.map(({ id }) => id));
  const told = ids.size ? viewsOnPage().filter(({ shown }) => shown && ids.has(shown.id)) : [];
  refreshSoon(told.map(({ post }) => post));
  checkPageSoon();
});

chrome.storage.onChanged.addListener((changes) => {
  if (changes.taste || changes.hintsOff) loadHints();
  if (changes.revision) reloadMarks();
});

addEventListener("online", (event) => event.isTrusted && tell("syncNow"));
// A page that the Back button restores has missed the changes since.
addEventListener("pageshow", ({ persisted }) => persisted && reloadMarks());

document.addEventListener(
  "DOMContentLoaded",
  () => {
    loadHints();
    if (isServerRendered()) requestIdleCallback(watch, { timeout: 1000 });
    else watch();
  },
  { once: true },
);
