// All that the extension assumes about X's GraphQL answers, in both web clients' schemas.
// They reach us through the page, which could forge them, so each value is checked for its type.

const LONGEST_LIST = 50;
const DEEPEST_NODE = 40;

/** @type {(value: unknown, pattern: RegExp) => string | undefined} */
const matching = (value, pattern) =>
  typeof value === "string" && pattern.test(value) ? value : undefined;
/** @param {unknown} value */
const asId = (value) => matching(value, /^\d{1,19}$/);
/** @param {unknown} value */
const asText = (value) => (typeof value === "string" ? value : undefined);
/** @param {unknown} value */
const asCount = (value) => (Number.isSafeInteger(value) ? Number(value) : undefined);

/** @type {(items: unknown, field: string, pattern: RegExp) => string[]} */
function fieldOfEach(items, field, pattern) {
  const values = Array.isArray(items) ? items.slice(0, LONGEST_LIST) : [];
  return [...new Set(values.flatMap((item) => matching(item?.[field], pattern) ?? []))];
}

/**
 * @param {any} user
 * @returns {(XAccount & { id: string }) | undefined}
 */
function readUser(user) {
  const id = asId(user?.rest_id);
  const handle = matching(user?.core?.screen_name ?? user?.legacy?.screen_name, /^\w{1,20}$/);
  if (!id || !handle) return undefined;
  // The older shape names `protected` only when it is true.
  const isProtected = user.privacy?.protected ?? user.legacy?.protected;
  const olderShape = user.legacy?.screen_name !== undefined;
  return {
    id,
    handle,
    tweets: asCount(user.tweet_counts?.tweets ?? user.legacy?.statuses_count),
    isProtected: isProtected === undefined && !olderShape ? undefined : Boolean(isProtected),
    followed: (user.relationship_perspectives ?? user.legacy)?.following === true,
  };
}

/** @param {any} result */
const unwrapTweet = (result) => result?.tweet ?? result;

/** @param {any} tweet */
const authorOf = (tweet) => tweet.core?.user_results?.result;

/**
 * @param {any} tweet
 * @param {XAccount | undefined} author
 * @returns {TweetDetails["visibility"]}
 */
function audienceOf(tweet, author) {
  const subscribersOnly = tweet.exclusivityInfo ?? tweet.exclusivity_info;
  if (subscribersOnly || author?.isProtected) return "protected";
  return author?.isProtected === false ? "public" : "unknown";
}

/** @param {string | undefined} text */
const unescapeText = (text) =>
  text?.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

/**
 * @param {any} row A tweet, or the repost that wraps one.
 * @param {boolean} ad
 * @returns {Reading | undefined}
 */
function readTweet(row, ad) {
  const repost = row.legacy?.retweeted_status_result ?? row.legacy?.retweeted_status_results;
  const tweet = repost ? unwrapTweet(repost.result) : row;
  const id = asId(tweet?.rest_id);
  if (!id) return undefined;
  const { legacy, details, edit_control: edits } = tweet;
  const user = authorOf(tweet);
  const author = readUser(user);
  const reposter = repost ? readUser(authorOf(row)) : undefined;
  // A long post's `full_text` is clipped, and so are its entities.
  const note = tweet.note_tweet?.note_tweet_results?.result;
  const entities = note?.entity_set ?? legacy?.entities;
  const media = (legacy?.extended_entities ?? legacy?.entities)?.media ?? tweet.media_entities2;
  const quote = tweet.quoted_status_result ?? tweet.quoted_tweet_results;
  const posted = new Date(asText(legacy?.created_at) ?? asCount(details?.created_at_ms) ?? NaN);
  return {
    id,
    firstId: asId(
      edits?.initial_tweet_id ?? (edits?.edit_control_initial ?? edits)?.edit_tweet_ids?.[0],
    ),
    ad,
    details: {
      text: asText(note?.text) ?? unescapeText(asText(legacy?.full_text ?? details?.full_text)),
      author_id: author?.id,
      author_handle: author?.handle,
      author_name: asText(user?.core?.name ?? user?.legacy?.name),
      retweeter_id: reposter?.id,
      retweeter_handle: reposter?.handle,
      retweet_count: asCount(legacy?.retweet_count ?? tweet.counts?.retweet_count),
      posted_at: posted.toJSON() ?? undefined,
      hashtags: fieldOfEach(entities?.hashtags ?? details?.hashtag_entities, "text", /^\S+$/),
      links: fieldOfEach(entities?.urls ?? tweet.url_entities, "expanded_url", /^https?:\/\//),
      pictures: fieldOfEach(media, "media_url_https", /^https:\/\/pbs\.twimg\.com\//),
      quoted_id: asId(
        unwrapTweet(quote?.result)?.rest_id ?? quote?.rest_id ?? legacy?.quoted_status_id_str,
      ),
      visibility: audienceOf(tweet, author),
    },
  };
}

/**
 * Finds tweets and accounts at any depth: the paths differ by page and change over time.
 * @param {unknown} response
 * @returns {{ tweets: Reading[], listed: XAccount[], accounts: XAccount[] }} `listed` are the
 *   accounts with a row of their own, as on a Following page; `accounts` has the authors too.
 */
function readResponse(response) {
  /** @type {ReturnType<typeof readResponse>} */
  const found = { tweets: [], listed: [], accounts: [] };

  /** @type {(node: any, promoted: boolean, depth: number) => void} */
  function visit(node, promoted, depth) {
    if (!node || typeof node !== "object" || depth > DEEPEST_NODE) return;
    const ad = promoted || Boolean(node.promotedMetadata ?? node.promoted_metadata);
    if (node.__typename === "TweetPreviewDisplay") {
      const id = asId(node.tweet?.rest_id);
      if (id) found.tweets.push({ id, ad, details: { visibility: "protected" } });
    } else if (node.rest_id && (authorOf(node) || node.details || node.legacy?.full_text)) {
      const tweet = readTweet(node, ad);
      const author = readUser(authorOf(node));
      if (tweet) found.tweets.push(tweet);
      if (author) found.accounts.push(author);
    } else {
      const account = readUser(node);
      const listed = ad ? undefined : readUser(node.user_results?.result);
      if (account) found.accounts.push(account);
      if (listed) found.listed.push(listed);
      for (const child of Object.values(node)) visit(child, ad, depth + 1);
    }
  }

  visit(response, false, 0);
  return found;
}
