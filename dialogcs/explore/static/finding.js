// From the values of the filters to the hits.
import { codeFilter, itemOf } from "./codes.js";
import { conversationAt, conversationNamed, labels, partnerAt, personAt, range, rowOf, speakers } from "./corpus.js";
import { LISTS } from "./lists.js";
import { sampleOf } from "./sample.js";
import { findTerms } from "./search.js";
import { mainLanguageOf } from "./words.js";

export const speakerNamed = (id) => speakers.find((one) => id && [one.id, one.person].includes(id))?.who ?? -1;
export const pairKey = (speaker, partner) => partner * speakers.length + speaker;

function rowTest({ conversation, speaker, pair, mainly }) {
  const [within, who] = [conversation && conversationNamed(conversation), speakerNamed(speaker)];
  return (row, partner = partnerAt[row]) =>
    (!conversation || conversationAt[row] === within) &&
    (!speaker || personAt[row] === who) &&
    (!pair || pairKey(personAt[row], partner) === Number(pair)) &&
    (!mainly || (labels[mainLanguageOf(row)]?.code ?? "none") === mainly);
}

function searched(query) {
  if (!query?.trim()) return { found: () => new Set() };
  const matches = findTerms(query);
  const matchedRows = new Set();
  for (const token of matches.keys()) matchedRows.add(rowOf[token]);
  const found = (stretch) =>
    new Set(stretch.flatMap((token) => (matches.has(token) ? range(token, matches.get(token) + 1) : [])));
  return { matches, matchedRows, found };
}

/**
 * The `hits` of a view, with its `list` and what is `wanted`. If they are a sample, `drawnFrom` says of how many.
 *
 * The filter by code comes after the sample, so that coding does not change which hits are in it.
 */
export function findHits(view, values) {
  const list = LISTS[view];
  const wanted = { ...values, row: rowTest(values), ...searched(values.q) };
  let hits = list.find(wanted);
  const size = Math.floor(values.sample);
  const drawnFrom = size > 0 ? hits.length : undefined;
  if (size > 0) hits = sampleOf(list, hits, size, values.seed || "1");
  if (values.code) {
    const fits = codeFilter(values.code);
    hits = hits.filter((hit) => fits(itemOf(list, hit)));
  }
  return { view, values, list, wanted, hits, drawnFrom };
}
