// The member's feed, with voting.

const SEEN_AFTER_MS = 1000;
const UPDATE_WAIT_MS = 3000;

class FeedCard {
  /**
   * @param {FeedItem} item
   * @param {(error: unknown) => void} onError
   */
  constructor({ tweet, reason }, onError) {
    this.tweet = tweet;
    this.bar = new VoteBar((value) =>
      ask("press", tweet.id, value).then((mark) => mark && this.show(mark), onError),
    );
    const link = {
      href: `https://x.com/i/status/${tweet.id}`,
      target: "_blank",
      rel: "noreferrer",
    };
    const handle = tweet.author_handle && `@${tweet.author_handle}`;
    const day =
      tweet.posted_at && new Date(tweet.posted_at).toLocaleDateString([], { dateStyle: "medium" });
    const byline = [tweet.author_name && handle, day].filter(Boolean).join(" · ");
    const pictures = tweet.pictures.slice(0, 1).map((src) =>
      element("img", {
        src,
        alt: "The tweet's picture",
        loading: "lazy",
        referrerpolicy: "no-referrer",
      }),
    );
    this.element = element(
      "article",
      {},
      element(
        "p",
        {},
        element("a", { ...link, class: "author" }, tweet.author_name || handle || "A tweet"),
        element("span", { class: "quiet" }, ` ${byline}`),
      ),
      element(
        "p",
        { class: "text", dir: "auto" },
        tweet.text || element("a", link, "Read it on X"),
      ),
      ...pictures,
      element("div", { class: "row" }, element("p", { class: "quiet" }, reason), this.bar.element),
    );
    this.show({ value: 0, likes: null });
  }

  /** @param {Mark} mark */
  show(mark) {
    this.bar.show(this.tweet.id, mark.value ? mark : { ...mark, likes: this.tweet.likes });
    setAttribute(this.element, "data-tweetrate-mark", mark.value ? String(mark.value) : undefined);
  }
}

class Feed {
  /** @type {Map<Element, FeedCard>} */
  cards = new Map();
  /** @type {Map<Element, ReturnType<typeof setTimeout>>} */
  onScreen = new Map();
  /** @type {string | null} */
  next = null;
  closed = false;

  /**
   * @param {{ list: HTMLElement, end: HTMLElement, more: HTMLElement }} parts
   * @param {(error: unknown) => void} onError
   */
  constructor(parts, onError) {
    this.parts = parts;
    this.onError = onError;
    // A card counts once it reaches past the window's edges, however tall it is.
    this.watcher = new IntersectionObserver((entries) => entries.forEach(this.noteOnScreen), {
      rootMargin: "-60px 0px",
    });
    parts.more.onclick = () => this.load();
  }

  /** @param {IntersectionObserverEntry} entry */
  noteOnScreen = ({ target, isIntersecting }) => {
    clearTimeout(this.onScreen.get(target));
    const card = this.cards.get(target);
    if (!isIntersecting || !card) return;
    const seen = () => {
      if (document.hidden) return;
      this.watcher.unobserve(target);
      tell("seen", [card.tweet.id]);
    };
    this.onScreen.set(target, setTimeout(seen, SEEN_AFTER_MS));
  };

  async load() {
    const { list, end, more } = this.parts;
    more.hidden = true;
    end.textContent = "Loading…";
    const page = await ask("feed", this.next).catch(messageOf);
    if (this.closed) return;
    if (typeof page === "string") {
      end.textContent = `The feed did not load. ${page}`;
      more.textContent = "Try again";
      more.hidden = false;
      return;
    }
    for (const item of page.results) {
      const card = new FeedCard(item, this.onError);
      this.cards.set(card.element, card);
      list.append(card.element);
      this.watcher.observe(card.element);
    }
    this.next = page.next;
    more.textContent = "Show more";
    more.hidden = !page.next;
    end.textContent = page.next ? "" : this.ending(page.updating);
    if (page.updating && !this.cards.size) setTimeout(() => this.load(), UPDATE_WAIT_MS);
    await this.loadMarks();
  }

  /** @param {boolean} updating */
  ending(updating) {
    if (this.cards.size) return "That is all for now.";
    if (updating) return "Nothing yet. The server is updating your feed.";
    return "Nothing new. Tweets that other members like arrive here; voting on x.com picks which.";
  }

  async loadMarks() {
    const cards = [...this.cards.values()];
    const marks = await ask(
      "marks",
      cards.map(({ tweet }) => tweet.id),
    );
    cards.forEach((card, place) => card.show(marks[place]));
  }

  close() {
    this.closed = true;
    this.watcher.disconnect();
    this.onScreen.forEach((timer) => clearTimeout(timer));
    this.parts.list.replaceChildren();
  }
}
