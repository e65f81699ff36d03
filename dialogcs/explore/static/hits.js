// What the lists share.
//
// A hit is a number: a position among the conversations, episodes or switches, a row, or a token. A list has
//   noun, filters     what its hits are called; and its own filters, each with a title and any choices
//   find(wanted)      its hits. `wanted` has the filters' values; `wanted.row(row)` tests conversation, speaker, pair
//                     and the utterance's language; `wanted.matches` and `wanted.matchedRows` are the search's
//   row, token        functions of a hit: the utterance, and any word, by which it is counted and coded
//   groups            the ways to tally it that other lists lack, each with a title and a function of a hit
//   base              what its tallies are out of: a `view`, and the filters that are `kept` for that
//   describe(hit)     the `rows` to quote, the `last` token of a phrase, a `remark`, and a function for its `body`
//   columns(hit)      what it adds to the CSV file
import { element } from "../../web/static/helpers.js";
import { conversationOf, labels, range, rowOf, utterances } from "./corpus.js";
import { directionOf, wordsOf } from "./words.js";

const CONTEXT = 7;

/** The filters that say whose talk is looked at. */
export const SCOPE = ["conversation", "speaker", "pair"];
export const allows = (choice, value) => !choice || choice === value;
export const nameOf = (label) => labels[label]?.name ?? "?";
export const hasMatch = ({ matchedRows }, rows) => !matchedRows || rows.some((row) => matchedRows.has(row));
export const languageChoices = () => labels.filter((label) => label.language).map(({ code, name }) => [code, name]);
export const asChoices = (values) => [...new Set(values)].sort().map((value) => [value, value]);

export function positionsWhere(items, test) {
  const found = [];
  for (let at = 0; at < items.length; at++) if (test(items[at], at)) found.push(at);
  return found;
}

/** The tokens from `first` to `last` in the middle, with the words on either side. */
export function keywordInContext(first, last, found) {
  const conversation = conversationOf(rowOf[first]);
  const from = Math.max(first - CONTEXT, utterances.first[conversation.first]);
  const to = Math.min(last + 1 + CONTEXT, utterances.first[conversation.stop]);
  const all = wordsOf(range(from, to), new Set([...range(first, last + 1), ...found]));
  const keyword = all.findIndex((word) => word.dataset?.token === String(first));
  const [left, right] = [all.slice(0, keyword), all.slice(keyword)].map((part) =>
    element("span", {}, element("span", {}, part)),
  );
  return element("div", { className: "kwic", dir: directionOf(rowOf[first]) }, left, right);
}
