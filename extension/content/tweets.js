// What the page's responses told of its tweets, and what a vote may say of one.

const TWEETS_KEPT = 2000;
const LONGEST_TEXT = 25_000;

/** @type {Map<string, Reading>} By the id that the page shows, least recently used first. */
const loadedTweets = new Map();

/** @param {Reading} tweet */
function keepTweet(tweet) {
  loadedTweets.delete(tweet.id);
  loadedTweets.set(tweet.id, tweet);
  if (loadedTweets.size > TWEETS_KEPT) loadedTweets.delete(loadedTweets.keys().next().value ?? "");
}

/** @param {string} body */
function readBody(body) {
  try {
    return readResponse(JSON.parse(body));
  } catch {
    return readResponse(null);
  }
}

/**
 * Asks the page's own store, which answers before this returns.
 * @param {string} question Tweet ids with spaces between, or "accounts".
 */
function askStore(question) {
  let body = "null";
  /** @param {Event} event */
  const onAnswer = (event) => (body = String(/** @type {CustomEvent} */ (event).detail));
  document.addEventListener("tweetrate:answer", onAnswer);
  document.dispatchEvent(new CustomEvent("tweetrate:ask", { detail: question }));
  document.removeEventListener("tweetrate:answer", onAnswer);
  return readBody(body);
}

/** @param {string[]} ids */
function loadFromStore(ids) {
  const missing = ids.filter((id) => !loadedTweets.has(id));
  if (missing.length) askStore(missing.join(" ")).tweets.forEach(keepTweet);
}

/** @param {TweetDetails} details */
const knownDetails = (details) =>
  Object.fromEntries(
    Object.entries(details).filter(([, value]) => value !== undefined && String(value) !== ""),
  );

/**
 * The id that a vote on this tweet goes to. An ad has none.
 * @param {Shown} shown
 */
function votedId({ id, ad }) {
  const loaded = loadedTweets.get(id);
  if (loaded) keepTweet(loaded);
  // The tweet that the member opened is no ad here, even if it was one elsewhere.
  return ad || (loaded?.ad && !isOpened(id)) ? undefined : (loaded?.firstId ?? id);
}

/**
 * Joins the markup with the JSON, which has the ids and the whole, untranslated text.
 * @param {TweetDetails} shown
 * @param {TweetDetails | undefined} loaded
 */
function joinDetails(shown, loaded) {
  const { visibility, retweeter_handle } = shown;
  const details = { ...shown, ...(loaded && knownDetails(loaded)) };
  if (visibility === "protected") details.visibility = visibility;
  // Several accounts may have reposted it; the row names the one that the member sees.
  if (retweeter_handle && retweeter_handle !== details.retweeter_handle) {
    Object.assign(details, { retweeter_handle, retweeter_id: undefined });
  }
  return details;
}

/** @param {string} id */
const isOpened = (id) => parseStatus(location.pathname)?.id === id;

/**
 * Nothing that a protected tweet says or shows leaves the browser.
 * @param {TweetDetails} details
 * @returns {TweetDetails}
 */
function sendable(details) {
  const { author_id, author_handle, visibility, text } = details;
  if (visibility === "protected") return { author_id, author_handle, visibility };
  return { ...details, text: text && [...text].slice(0, LONGEST_TEXT).join("").toWellFormed() };
}
