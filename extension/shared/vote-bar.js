// The like and dislike buttons, on x.com and in the popup.

const THUMB =
  "M3 11h4v9.5H3zM7 11l4.2-7.5c1.7 0 2.8 1.3 2.5 3l-.6 3.5h5.6" +
  "c1.4 0 2.4 1.3 2.1 2.6l-1.4 6c-.3 1.1-1.2 1.9-2.4 1.9H7";

function thumbIcon() {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(svg.namespaceURI, "path")).setAttribute("d", THUMB);
  return svg;
}

const THUMB_ICON = thumbIcon();

class VoteBar {
  /** @param {(button: 1 | -1) => void} press */
  constructor(press) {
    /** @type {(value: 1 | -1, label: string) => HTMLButtonElement} */
    const voteButton = (value, label) =>
      button(
        { "data-tweetrate-vote": String(value), "aria-label": label, title: label },
        THUMB_ICON.cloneNode(true),
        () => press(value),
      );
    this.like = voteButton(1, "Like on TweetRate");
    this.dislike = voteButton(-1, "Dislike on TweetRate");
    this.likes = element("span", { class: "tweetrate-likes" });
    const attributes = { class: "tweetrate-bar", lang: "en" };
    this.element = element("div", attributes, this.like, this.likes, this.dislike);
  }

  /**
   * @param {string} tweetId
   * @param {Mark} [mark]
   */
  show(tweetId, mark) {
    setAttribute(this.like, "data-tweetrate-id", tweetId);
    setAttribute(this.dislike, "data-tweetrate-id", tweetId);
    setAttribute(this.like, "aria-pressed", String(mark?.value === 1));
    setAttribute(this.dislike, "aria-pressed", String(mark?.value === -1));
    const likes = mark?.likes ? String(mark.likes) : "";
    if (this.likes.textContent !== likes) this.likes.textContent = likes;
    setAttribute(this.likes, "title", likes && `${likes} likes on TweetRate`);
    setAttribute(this.like, "aria-description", likes && `${likes} likes`);
  }
}
