// What the extension adds to one post: buttons, the member's mark, and a note under them.

const REVEALS_KEPT = 1000;

/** @type {WeakMap<Element, PostView>} */
const postViews = new WeakMap();
/** @type {Set<string>} Dimmed tweets that the member chose to see. */
const revealed = new Set();

class PostView {
  /** @type {Shown | undefined} */
  shown;
  /** @type {string | undefined} Nothing if the post takes no votes. */
  id;
  /** @type {Mark | undefined} Nothing until the worker has told. */
  mark;
  /** @type {Note | undefined} The answer to a click that cast no vote. */
  notice;
  /** @type {HTMLElement | undefined} */
  note;

  /** @param {Element} post */
  constructor(post) {
    this.post = post;
    this.markup = new PostMarkup(post);
    this.bar = new VoteBar((value) => this.press(value));
    shielded(this.bar.element);
    if (isViewer(post) && openedMedia()) this.bar.element.classList.add("tweetrate-in-viewer");
  }

  /** X reuses a row for another tweet, so nothing is kept past a change of id. */
  update() {
    const id = this.shown && votedId(this.shown);
    if (id !== this.id) {
      this.id = id;
      this.mark = id ? knownMarks.get(id) : undefined;
      this.notice = undefined;
    }
    // Copies of our elements have no listeners.
    for (const ours of this.post.querySelectorAll(OUR_ELEMENTS)) {
      if (ours !== this.bar.element && ours !== this.note) ours.remove();
    }
    this.draw();
    const home = this.markup.actionRow ?? this.post;
    if (!id) this.bar.element.remove();
    else if (this.bar.element.parentElement !== home) home.append(this.bar.element);
  }

  draw() {
    const { id, mark } = this;
    if (id) this.bar.show(id, mark);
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

  loadedDetails() {
    return loadedTweets.get(this.shown?.id ?? "")?.details;
  }

  hint() {
    const { id, shown, mark } = this;
    if (!hints || !id || !shown || mark?.value !== 0 || isViewer(this.post)) return undefined;
    const hint = hints.about(this.loadedDetails() ?? markupDetails(this.markup));
    return hint?.kind === "dim" && (revealed.has(id) || isOpened(shown.id)) ? undefined : hint;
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
    if (this.markup.actionRow) this.markup.actionRow.after(this.note);
    else this.post.append(this.note);
  }

  reveal() {
    if (revealed.size >= REVEALS_KEPT) revealed.clear();
    if (this.id) revealed.add(this.id);
    this.draw();
    this.bar.like.focus({ preventScroll: true });
  }

  /** @param {1 | -1} value */
  async press(value) {
    refreshPosts([this.post]);
    const { id } = this;
    if (!id) return;
    const { markup } = (isViewer(this.post) && articleOf(id)) || this;
    const details = joinDetails(markupDetails(markup), this.loadedDetails());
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
    if (mark) knownMarks.set(id, mark);
    if (this.id !== id) return;
    this.notice = notice;
    this.mark = mark ?? this.mark;
    this.draw();
  }
}

const viewsOnPage = () =>
  [...document.getElementsByClassName("tweetrate-bar")].flatMap((bar) => {
    const post = postAround(bar);
    return (post && postViews.get(post)) ?? [];
  });

/**
 * The photo viewer shows no text, but the thread beside it may.
 * @param {string} id
 */
const articleOf = (id) => viewsOnPage().find((view) => view.id === id && !isViewer(view.post));

/**
 * Brings posts up to date with their markup.
 * @param {Element[]} posts
 */
function refreshPosts(posts) {
  const views = posts.map((post) => {
    let view = postViews.get(post);
    if (view) view.markup = new PostMarkup(post);
    else postViews.set(post, (view = new PostView(post)));
    view.shown = identify(view.markup);
    return view;
  });
  loadFromStore(views.flatMap(({ shown }) => shown?.id ?? []));
  for (const view of views) view.update();
  showMarks(views.filter(({ mark }) => !mark));
}

/** @param {PostView[]} views */
async function showMarks(views) {
  const marks = await fetchMarks(views.flatMap(({ id }) => id ?? []));
  for (const view of views) {
    const mark = marks.get(view.id ?? "");
    if (!mark || JSON.stringify(mark) === JSON.stringify(view.mark)) continue;
    view.mark = mark;
    if (mark.value) view.notice = undefined;
    view.draw();
  }
}
