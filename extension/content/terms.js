// The words, hashtags and link domains of a text, exactly as recommender/terms.py finds them.
// tests/vectors/terms.json holds the cases that both must pass.

const WORD_LENGTH = /^.{2,40}$/u;
const STOP_WORDS = new Set(
  `about after all also am amp an and any are as at be because been but by can could did didn do
  does doesn don for from get got had has have he her here him his how if in into is isn it its
  just like ll me more my no not now of on one only or our out over re rt she so some than that
  the their them then there these they this to too up us ve very via was we were what when where
  which who why will with would you your
  al che con da das de del della dem den der des di du ein eine el em en es est et il ist la las
  le les lo los mit na nicht non os para pas per por pour que qui se um un una und une zu
  から した して する です では には ます`.split(/\s+/),
);

const KATAKANA = String.raw`\p{Script=Katakana}ー`;
const HIRAGANA = String.raw`\p{Script=Hiragana}`;
const HAN = String.raw`\p{Script=Han}`;
const SOUTHEAST = String.raw`\p{Script=Thai}\p{Script=Lao}\p{Script=Khmer}\p{Script=Myanmar}`;
const LETTER = String.raw`[\p{L}\p{M}\p{N}_]`;
const SPACED = `(?:(?![${KATAKANA}${HIRAGANA}${HAN}${SOUTHEAST}])${LETTER})`;
const LINK = `https?://(?:[a-z0-9._~%:+-]{1,64}@)?(?<host>(?:${SPACED}|[.-])+)[!-~]*`;
const TOKENS = new RegExp(
  [
    LINK,
    `(?<!${SPACED})@[a-z0-9_]+`,
    `(?<!${SPACED})#(?<tag>${LETTER}+)`,
    `(?<word>${SPACED}+|[${KATAKANA}]+|[${HIRAGANA}]+)`,
    `(?<run>[${HAN}]+|(?:(?=${LETTER})[${SOUTHEAST}])+)`,
  ].join("|"),
  "gu",
);
const LINKS = new RegExp(LINK, "gu");
const INSIDE_WORD = new RegExp(`(?<=${SPACED})${SPACED}`, "uy");

/** @param {string} text */
const fold = (text) =>
  text
    .normalize("NFKC")
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .toLowerCase();

/**
 * The text's distinct terms, in order: `word`, `#hashtag` and `site:example.com`.
 * @param {string} text
 */
function extractTerms(text) {
  const folded = fold(text);
  const terms = new Set();
  // Unlike matchAll, exec does not copy the pattern, which is a large one.
  for (let token; (token = TOKENS.exec(folded));) {
    for (const term of termsOf(token.groups ?? {})) terms.add(term);
  }
  return /** @type {string[]} */ ([...terms]);
}

/** @param {Record<string, string | undefined>} token */
function termsOf({ word, tag, run, host }) {
  if (word) {
    return WORD_LENGTH.test(word) && !STOP_WORDS.has(word) && /\p{L}/u.test(word) ? [word] : [];
  }
  if (tag) return /\p{L}/u.test(tag) ? [`#${tag}`] : [];
  if (run) {
    const characters = [...(run.match(/\P{M}\p{M}*/gu) ?? [])];
    if (characters.length === 1) return characters;
    return characters.slice(1).map((second, place) => characters[place] + second);
  }
  const domain = host?.replace(/(?<![.-])[.-]+$/, "").replace(/^www\./, "");
  return domain?.includes(".") && domain !== "t.co" ? [`site:${domain}`] : [];
}

/** @param {string} folded */
const singleSpaced = (folded) => folded.replace(/[\p{Z}\p{Cc}]+/gu, " ");

/** @param {string} phrase */
const foldPhrase = (phrase) => singleSpaced(fold(phrase)).replace(/^ | $/g, "");

/**
 * A test of whether the text, links aside, holds a folded phrase as whole words.
 * @param {string} text
 */
function phraseFinder(text) {
  const prose = singleSpaced(fold(text).replace(LINKS, " "));
  /** @param {number} place */
  const insideWord = (place) => {
    INSIDE_WORD.lastIndex = place;
    return INSIDE_WORD.test(prose);
  };
  return (/** @type {string} */ phrase) => {
    let start = phrase ? prose.indexOf(phrase) : -1;
    while (start >= 0 && (insideWord(start) || insideWord(start + phrase.length))) {
      start = prose.indexOf(phrase, start + 1);
    }
    return start >= 0;
  };
}
