// What the extension adds to one post: buttons, the member's mark, and a note under them.

const REVEALS_KEPT = 1000;
const POINTER_EVENTS = [
  "click",
  "auxclick",
  "dblclick",
  "mousedown",
  "mouseup",
  "pointerdown",
  "pointerup",
  "touchstart",
  "touchend",
];

/** @typedef {{ text: string, action?: { label: string, act: () => void } }} Note */

/** @type {WeakMap<Element, PostView>} */
const postViews = new WeakMap();
/** @type {Set<string>} Dimmed tweets that the member chose to see. */
const revealed = new Set();
/** @type {Hints | undefined} */
let hints = undefined;

/** @type {Note} */
const OFFER_TO_CONNECT = {
  text: "Connect TweetRate to your server first.",
  action: { label: "Connect", act: () => ask("openPopup") },
};

/**
 * A whole post is a link, so its handlers must not hear of what is meant for us.
 * @template {HTMLElement} Ours
 * @param {Ours} ours
 */
function shielded(ours) {
  /** @param {Event} event */
  const stop = (event) => {
    // Other keys are X's shortcuts, which should work wherever the focus is.
    if (!(event instanceof KeyboardEvent) || ["Enter", " "].includes(event.key)) {
      event.stopPropagation();
    }
  };
  for (const type of [...POINTER_EVENTS, "keydown", "keypress", "keyup"]) {
    ours.addEventListener(type, stop, { passive: true });
  }
  return ours;
}

/** @param {Note} note */
function noteElement({ text, action }) {
  const parts = [
    element("span", {}, text),
    ...(action ? [button({}, action.label, action.act)] : []),
  ];
  return shielded(element("div", { class: "tweetrate-note", lang: "en" }, ...parts));
}

class PostView {
  /** @type {Reading | undefined} As the markup has it. */
  shown;
  /** @type {Reading | undefined} Completed; nothing if the post takes no votes. */
  tweet;
  /** @type {Mark | undefined} Nothing until the worker has told. */
  mark;
  /** @type {Note | undefined} The answer to a click that cast no vote. */
  notice;
  /** @type {Element | null | undefined} */
  actionRow;
  /** @type {HTMLElement | undefined} */
  note;

  /** @param {Element} post */
  constructor(post) {
    this.post = post;
    this.bar = new VoteBar((value) => this.press(value));
    shielded(this.bar.element).classList.toggle("tweetrate-in-viewer", isViewer(post));
  }

  read() {
    const markup = new PostMarkup(this.post);
    this.shown = readMarkup(markup);
    this.actionRow = markup.actionRow;
  }

  /** X reuses a row for another tweet, so nothing is kept past a change of id. */
  update() {
    const tweet = this.shown && completed(this.shown);
    if (tweet?.id !== this.tweet?.id) this.mark = this.notice = undefined;
    this.tweet = tweet?.ad ? undefined : tweet;
    // Copies of our elements have no listeners.
    for (const ours of this.post.querySelectorAll(".tweetrate-bar, .tweetrate-note")) {
      if (ours !== this.bar.element && ours !== this.note) ours.remove();
    }
    const home = this.actionRow ?? this.post;
    if (!this.tweet) this.bar.element.remove();
    else if (this.bar.element.parentElement !== home) home.append(this.bar.element);
    this.draw();
  }

  draw() {
    const { tweet, mark } = this;
    if (tweet) this.bar.show(tweet.id, mark);
    const hint = this.hint();
    setAttribute(this.post, "data-tweetrate-mark", mark?.value ? String(mark.value) : undefined);
    setAttribute(this.post, "data-tweetrate-hint", hint?.kind);
    if (this.notice) this.showNote(this.notice, "alert");
    else if (mark?.rejection) {
      this.showNote({ text: `The server refused your vote: ${mark.rejection}` }, "alert");
    } else if (hint) {
      const action = hint.kind === "dim" ? { label: "Show", act: () => this.reveal() } : undefined;
      this.showNote({ text: hint.reason, action }, "note");
    } else this.note?.remove();
  }

  hint() {
    const { tweet, shown, mark } = this;
    if (!tweet || !shown || mark?.value !== 0 || isViewer(this.post)) return undefined;
    const hint = hints?.about(tweet.details);
    const wanted = revealed.has(tweet.id) || isOpened(shown.id);
    return hint?.kind === "dim" && wanted ? undefined : hint;
  }

  /**
   * @param {Note} note
   * @param {string} role
   */
  showNote(note, role) {
    if (this.note?.isConnected && this.note.firstChild?.textContent === note.text) return;
    this.note?.remove();
    this.note = noteElement(note);
    this.note.setAttribute("role", role);
    (this.actionRow ?? this.bar.element).after(this.note);
  }

  reveal() {
    if (revealed.size >= REVEALS_KEPT) revealed.clear();
    if (this.tweet) revealed.add(this.tweet.id);
    this.draw();
    this.bar.like.focus({ preventScroll: true });
  }

  /** @param {1 | -1} value */
  async press(value) {
    refreshPosts([this.post]);
    if (!this.tweet) return;
    const { id, details } = (isViewer(this.post) && articleOf(this.tweet.id)) || this.tweet;
    /** @type {Note | undefined} */
    let notice;
    /** @type {Mark | null} */
    let mark = null;
    try {
      mark = await ask("press", id, value, sendable(details));
      if (!mark) notice = OFFER_TO_CONNECT;
    } catch (error) {
      notice = { text: `Your vote was not saved. ${messageOf(error)}` };
    }
    if (this.tweet?.id !== id) return;
    this.notice = notice;
    this.mark = mark ?? this.mark;
    this.draw();
  }
}

const viewsOnPage = () =>
  [...postsWithin(document.documentElement)].flatMap((post) => postViews.get(post) ?? []);

/**
 * The photo viewer shows no text, but the thread beside it may.
 * @param {string} id
 */
const articleOf = (id) =>
  viewsOnPage().find(({ post, tweet }) => tweet?.id === id && !isViewer(post))?.tweet;

/**
 * Brings posts up to date with their markup.
 * @param {Element[]} posts
 */
function refreshPosts(posts) {
  const views = posts.map((post) => {
    const view = postViews.get(post) ?? new PostView(post);
    postViews.set(post, view);
    view.read();
    return view;
  });
  loadFromStore(views.flatMap(({ shown }) => shown?.id ?? []));
  for (const view of views) view.update();
  loadMarks(views.filter(({ mark }) => !mark));
}

/** @param {PostView[]} views */
async function loadMarks(views) {
  const asked = views.flatMap((view) => (view.tweet ? [{ view, id: view.tweet.id }] : []));
  if (!asked.length) return;
  const ids = asked.map(({ id }) => id);
  // A tab that an update has cut off keeps the marks that it has.
  const marks = await ask("marks", ids).catch(() => []);
  marks.forEach((mark, place) => {
    const { view, id } = asked[place];
    if (view.tweet?.id !== id || JSON.stringify(mark) === JSON.stringify(view.mark)) return;
    view.mark = mark;
    if (mark.value) view.notice = undefined;
    view.draw();
  });
}
