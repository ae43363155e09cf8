// All that the extension assumes about x.com's markup, for both web clients: "classic", with
// data-testid attributes, and the newer "x-web". Nothing here matches on words of the interface.

const X = {
  reply: '[data-testid="reply"], [data-engagement-action="reply"]',
  repost:
    '[data-testid="retweet"], [data-testid="unretweet"], [data-engagement-action="retweet"] button',
  text: '[data-testid="tweetText"], div[dir="auto"].whitespace-pre-wrap',
  classicAuthor: '[data-testid="User-Name"]',
  classicAvatar: '[data-testid^="UserAvatar-Container-"]',
  xWebAvatar: '.x-avatar img[alt^="@"]',
  xWebName: 'a [dir="auto"], a .font-bold',
  lock: '[data-testid="icon-lock"], [data-icon^="icon-lock"], use[href^="#icon-lock"]',
  socialContext: '[data-testid="socialContext"]',
  // Around a post this means an ad; inside one, a video player.
  placement: '[data-testid="placementTracking"]',
  notification: '[data-testid="notification"]',
  picture: 'img[src^="https://pbs.twimg.com/media/"]',
  ownProfile:
    'a[data-testid="AppTabBar_Profile_Link"], ' +
    'nav a:has([data-icon^="icon-person"], use[href^="#icon-person"])',
};
const STATUS_PATH =
  /^(?:https:\/\/(?:x|twitter)\.com)?\/(\w{1,15})(?:\/web)?\/status\/(\d{1,19})(\/[^?#]*)?(?:$|[?#])/;
const PROFILE_PATH = /^(?:https:\/\/x\.com)?\/(\w{1,15})$/;

/**
 * The post that holds an element: its outermost article, or the photo viewer's own action row.
 * @param {Element} inner
 * @returns {Element | null}
 */
function postAround(inner) {
  const article = inner.closest("article");
  if (article) return article.parentElement?.closest("article") ?? article;
  const row = inner.closest('[role="group"]');
  return row?.querySelector(X.reply) && !row.querySelector("article") ? row : null;
}

/** @param {Element} root */
function postsWithin(root) {
  const posts = [...root.querySelectorAll(`article, ${X.reply}`)].map(postAround);
  return new Set(posts.filter((post) => post !== null));
}

/** @param {Element} post */
const isViewer = (post) => post.localName !== "article";

/** One post's elements, less those of the post that it quotes. */
class PostMarkup {
  /** @param {Element} post */
  constructor(post) {
    this.post = post;
    const nested = post.querySelector("article");
    this.quote =
      [...post.querySelectorAll('div[role="link"]')].find((frame) =>
        frame.querySelector(`article, time, ${X.classicAuthor}`),
      ) ?? nested;
    this.text = this.first(X.text);
    // A link in the text may lead to any other tweet.
    this.links = this.all("a[href]").filter((link) => !this.text?.contains(link));
    const reply = this.first(X.reply);
    this.isXWeb = Boolean(reply?.hasAttribute("data-engagement-action"));
    /** Where the buttons go. */
    this.actionRow = this.isXWeb ? reply?.parentElement : reply?.closest('[role="group"]');
  }

  /** @param {string} selector */
  all(selector) {
    return [...this.post.querySelectorAll(selector)].filter((part) => !this.quote?.contains(part));
  }

  /** @param {string} selector */
  first(selector) {
    const part = this.post.querySelector(selector) ?? undefined;
    return part && this.quote?.contains(part) ? this.all(selector).at(0) : part;
  }
}

/** @param {Element | null | undefined} link */
const hrefOf = (link) => link?.getAttribute("href") ?? link?.getAttribute("data-href") ?? "";

/** @param {string} href */
function parseStatus(href) {
  const [, handle, id, page] = STATUS_PATH.exec(href) ?? [];
  return id ? { id, page, handle: handle === "i" ? undefined : handle } : undefined;
}

/** The tweet whose picture or video fills the window. */
function openedMedia() {
  const opened = parseStatus(location.pathname);
  return /^\/(photo|video)\//.test(opened?.page ?? "") ? opened : undefined;
}

/**
 * The post's own address, from the surest source that it has.
 * @param {PostMarkup} markup
 * @returns {{ id: string, handle?: string } | undefined}
 */
function addressOf({ post, links, actionRow, isXWeb }) {
  const sure =
    parseStatus(hrefOf(post.parentElement)) ??
    parseStatus(hrefOf(links.find((link) => link.querySelector("time"))));
  if (sure) return sure;
  const statuses = links.flatMap((link) => parseStatus(hrefOf(link)) ?? []);
  const reply = isXWeb ? actionRow?.querySelector('a[href*="in_reply_to="]') : null;
  const id =
    /in_reply_to=(\d{1,19})\b/.exec(hrefOf(reply))?.[1] ??
    statuses.find(({ page }) => page === "/analytics")?.id;
  if (id) return statuses.find((status) => status.id === id) ?? { id };
  if (isViewer(post)) return openedMedia();
  // No buttons are better than a vote on the wrong tweet.
  return statuses.every((status) => status.id === statuses[0].id) ? statuses[0] : undefined;
}

/** @param {PostMarkup} markup */
function isAd({ post, links, isXWeb }) {
  if (!isXWeb) return !isViewer(post) && Boolean(post.closest(X.placement));
  const hrefs = links.map(hrefOf);
  // In an ad's header, no dated link to the post follows the links to its author.
  const dated = hrefs.some((href) => parseStatus(href) && !parseStatus(href)?.page);
  const authored = hrefs.some((href) => PROFILE_PATH.test(href));
  return (authored && !dated) || hrefs.some((href) => href.includes("twclid="));
}

/**
 * What the member reads, emoji included, without the "Show more" button.
 * @param {Node} node
 * @returns {string}
 */
function shownText(node) {
  if (!(node instanceof Element))
    return node.nodeType === Node.TEXT_NODE ? `${node.nodeValue}` : "";
  if (node.localName === "img") return node.getAttribute("alt") ?? "";
  if (node.localName === "br") return "\n";
  return node.localName === "button" ? "" : [...node.childNodes].map(shownText).join("");
}

/**
 * Classic hides the whole target of a t.co link in the link's text.
 * @param {Element} link
 */
function targetOf(link) {
  const spelled = shownText(link).trim().replace(/…$/, "");
  const shortened = hrefOf(link).startsWith("https://t.co/");
  return shortened && /^https?:\/\/\S+$/.test(spelled) ? spelled : hrefOf(link);
}

/**
 * Only classic shows a lock, and it also bars reposting whatever else has a limited audience.
 * @param {PostMarkup} markup
 * @returns {TweetDetails["visibility"]}
 */
function visibilityOf(markup) {
  if (markup.first(X.lock)) return "protected";
  const barred = markup.first(X.repost)?.matches(':disabled, [aria-disabled="true"]');
  return markup.first(X.classicAuthor) && !barred ? "public" : "unknown";
}

/** @param {PostMarkup} markup */
function authorHandleOf(markup) {
  return (
    markup.first(X.classicAvatar)?.getAttribute("data-testid")?.split("-")[2] ??
    markup.first(X.xWebAvatar)?.getAttribute("alt")?.slice(1)
  );
}

/**
 * Which tweet a post shows. This runs for every row, and `markupDetails` for few.
 * @param {PostMarkup} markup
 * @returns {Shown | undefined}
 */
function identify(markup) {
  const address = markup.post.matches(X.notification) ? undefined : addressOf(markup);
  return address && { id: address.id, ad: isAd(markup) };
}

/**
 * @param {PostMarkup} markup
 * @returns {TweetDetails}
 */
function markupDetails(markup) {
  const { text, quote } = markup;
  const textLinks = [...(text?.querySelectorAll("a[href]") ?? [])];
  const name = markup.first(markup.isXWeb ? X.xWebName : `${X.classicAuthor} a`);
  // The visible count is rounded; the label has it in full.
  const reposts = /\d[\d.,\s]*/.exec(markup.first(X.repost)?.getAttribute("aria-label") ?? "");
  const quoted = hrefOf(quote) || hrefOf(quote?.querySelector('a[href*="/status/"]:has(img)'));
  return {
    text: text && shownText(text).trim(),
    author_handle: addressOf(markup)?.handle ?? authorHandleOf(markup),
    author_name: name && shownText(name).trim(),
    retweeter_handle: PROFILE_PATH.exec(hrefOf(markup.first(X.socialContext)?.closest("a")))?.[1],
    retweet_count: reposts ? Number(reposts[0].replace(/\D/g, "")) : undefined,
    posted_at: markup.first("time")?.getAttribute("datetime") ?? undefined,
    hashtags: textLinks.flatMap((link) => /^[#＃](.+)/.exec(shownText(link).trim())?.[1] ?? []),
    links: textLinks.map(targetOf).filter((url) => /^https?:\/\/(?!x\.com\/)/.test(url)),
    pictures: markup.all(X.picture).map((picture) => picture.getAttribute("src") ?? ""),
    quoted_id: parseStatus(quoted)?.id,
    visibility: visibilityOf(markup),
  };
}

/** Whether the page seems to list tweets, judged by signs that would outlast a redesign. */
function showsTweets() {
  if (/^\/(messages|notifications|i\/chat)\b/.test(location.pathname)) return false;
  const articles = [...postsWithin(document.body)].filter((post) => !isAd(new PostMarkup(post)));
  const permalinks = [...document.querySelectorAll('a[href*="/status/"]')]
    .flatMap((link) => parseStatus(hrefOf(link)) ?? [])
    .filter(({ page }) => !page);
  // The notice in place of a deleted tweet is an article too, but a bare one.
  const furnished = articles.some((post) => post.querySelector("time, img, [role='group']"));
  return furnished || articles.length > 1 || new Set(permalinks.map(({ id }) => id)).size > 1;
}

const signedInHandle = () => PROFILE_PATH.exec(hrefOf(document.querySelector(X.ownProfile)))?.[1];

const signedInId = () => /(?:^|; )twid="?u(?:%3D|=)(\d{1,19})\b/.exec(document.cookie)?.[1];

/** The newer client sends finished markup, which its scripts expect to find unchanged. */
const isServerRendered = () => document.documentElement.hasAttribute("data-app-version");
