// Hints from the member's taste and mutes. Tweets are scored here, and so never leave the page.

const SURE_SCORE = 1;
const REASONS_SHOWN = 3;
const TERM_PREFIXES = { author: "@", hashtag: "#", domain: "site:", word: "" };

/** @typedef {{ kind: "like" | "dim", reason: string }} Hint */

/** @param {Term} term */
const termKey = ({ kind, text }) => TERM_PREFIXES[kind] + text;

/** @param {string} key */
const termLabel = (key) => (/^(@|#|site:)/.test(key) ? key.replace("site:", "") : `“${key}”`);

class Hints {
  /** @param {Taste} taste */
  constructor({ terms, mutes }) {
    this.weights = new Map(terms.map((term) => [termKey(term), term.weight]));
    this.mutedKeys = new Set(mutes.filter(({ kind }) => kind !== "word").map(termKey));
    this.mutedPhrases = mutes
      .filter(({ kind }) => kind === "word")
      .map(({ text }) => foldPhrase(text));
  }

  /**
   * @param {TweetDetails} details
   * @returns {Hint | undefined} Nothing when unsure.
   */
  about({ text = "", hashtags = [], links = [], author_handle }) {
    const keys = extractTerms([text, ...hashtags.map((tag) => `#${tag}`), ...links].join(" "));
    if (author_handle) keys.push(`@${author_handle.toLowerCase()}`);
    const mute = this.muteOn(text, keys);
    if (mute) return { kind: "dim", reason: `You muted ${termLabel(mute)}` };

    /** @param {string} key */
    const weight = (key) => this.weights.get(key) ?? 0;
    const score = keys.reduce((sum, key) => sum + weight(key), 0);
    if (Math.abs(score) < SURE_SCORE) return undefined;
    const reasons = keys
      .filter((key) => weight(key) * score > 0)
      .sort((one, other) => Math.abs(weight(other)) - Math.abs(weight(one)))
      .slice(0, REASONS_SHOWN)
      .map(termLabel)
      .join(", ");
    return score > 0
      ? { kind: "like", reason: `★ You may like this: ${reasons}` }
      : { kind: "dim", reason: `You tend to dislike ${reasons}` };
  }

  /**
   * @param {string} text
   * @param {string[]} keys
   */
  muteOn(text, keys) {
    const muted = keys.flatMap(withParentDomains).find((key) => this.mutedKeys.has(key));
    if (muted || !this.mutedPhrases.length) return muted;
    return this.mutedPhrases.find(phraseFinder(text));
  }
}

/**
 * Muting a domain mutes its subdomains too.
 * @param {string} key
 */
function withParentDomains(key) {
  if (!key.startsWith("site:")) return [key];
  const labels = key.slice("site:".length).split(".");
  return labels.map((_, start) => `site:${labels.slice(start).join(".")}`);
}
