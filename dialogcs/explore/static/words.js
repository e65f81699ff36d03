// Words on the page, each in the look of its language.
import { element } from "../../web/static/helpers.js";
import { forms, labels, rowOf, tokens, tokensOf, utterances } from "./corpus.js";
import { isCorrected, labelAt } from "./corrections.js";

const LOOKS = 4;

/** The class of a label: the three commonest languages have a look each, and the rest share one. */
export const lookOf = (label) => (labels[label].language ? `l${Math.min(label, LOOKS - 1)}` : labels[label].code);
export const directionOf = (row) => (row in utterances.leftward ? "rtl" : "ltr");
/** Several utterances are laid out the way that most of them run. */
export const directionOfMost = (rows) =>
  2 * rows.filter((row) => row in utterances.leftward).length > rows.length ? "rtl" : "ltr";
export const isUncertain = (token) => forms.uncertain[tokens[token]] === 1 && !isCorrected(token);

export const posOf = (token) => forms.pos[tokens[token]];

/** The label of the language that has more than half of an utterance's language words, or -1. */
export function mainLanguageOf(row) {
  const counts = labels.map(() => 0);
  for (let token = utterances.first[row]; token < utterances.first[row + 1]; token++) {
    if (labels[labelAt[token]].language) counts[labelAt[token]]++;
  }
  const total = counts.reduce((sum, count) => sum + count, 0);
  return counts.findIndex((count) => 2 * count > total);
}

/** Give a word's element the look of its present tag. */
export function dress(word) {
  const token = Number(word.dataset.token);
  const remark = isCorrected(token) ? "corrected" : isUncertain(token) ? "uncertain" : "";
  const marks = ["found", "current"].filter((mark) => word.classList.contains(mark));
  word.className = ["word", lookOf(labelAt[token]), remark, ...marks].join(" ");
  word.title = labels[labelAt[token]].name + (remark && ` (${remark})`);
}

const remarkOrText = (text) => (text.includes("[") ? element("span", { className: "remark" }, text) : text);

/** Elements for a stretch of tokens. A slash parts utterances, and the tokens in `found` are highlighted. */
export function wordsOf(stretch, found = new Set()) {
  return stretch.flatMap((token, at) => {
    const word = element("span", { className: found.has(token) ? "found" : "" }, forms.shown[tokens[token]]);
    word.dataset.token = token;
    dress(word);
    const parted = at > 0 && rowOf[token] !== rowOf[token - 1];
    return [parted && element("span", { className: "remark" }, " / "), remarkOrText(forms.gap[tokens[token]]), word];
  });
}

export const saidIn = (row, found) =>
  element(
    "span",
    { className: "said", dir: directionOf(row) },
    wordsOf(tokensOf(row), found),
    remarkOrText(utterances.ending[row]),
  );

export const textOf = (row) =>
  tokensOf(row)
    .map((token) => forms.gap[tokens[token]] + forms.shown[tokens[token]])
    .join("") + utterances.ending[row];
