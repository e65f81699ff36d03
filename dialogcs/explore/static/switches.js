// The list of switches. A switch is counted and coded by the first word after it.
import { conversationOf, forms, labels, rowOf, speakerOf, switches, tokens, tokensOf, utterances } from "./corpus.js";
import { keyOf } from "./corrections.js";
import {
  allows,
  asChoices,
  hasMatch,
  keywordInContext,
  languageChoices,
  nameOf,
  positionsWhere,
  SCOPE,
} from "./hits.js";
import { findTerms } from "./search.js";
import { posOf } from "./words.js";

/** The word that is switched from: the last before the token that had a language in this run. */
function wordBefore(token) {
  const first = utterances.first[conversationOf(rowOf[token]).first];
  for (let before = token - 1; before >= first; before--) {
    const { language, code } = labels[forms.label[tokens[before]]];
    if (language || code === "mixed") return before;
  }
  return undefined;
}

const posBefore = ({ token }) => posOf(wordBefore(token));
const posAfter = ({ token }) => posOf(token);

function findSwitches(wanted) {
  const startsHere = wanted.word && findTerms(wanted.word);
  const endsBefore = wanted.previous && new Set(findTerms(wanted.previous).values());
  return positionsWhere(
    switches,
    (one) =>
      (one.counted || wanted.returns) &&
      (!wanted.type || one.types.includes(wanted.type)) &&
      allows(wanted.language, labels[one.target]?.code) &&
      wanted.row(rowOf[one.token]) &&
      hasMatch(wanted, one.rows) &&
      (!startsHere || startsHere.has(one.token)) &&
      (!endsBefore || endsBefore.has(wordBefore(one.token))) &&
      allows(wanted.pos, posAfter(one)) &&
      (!wanted.posBefore || wanted.posBefore === posBefore(one)),
  );
}

export const switchList = {
  noun: ["switch", "switches"],
  filters: {
    language: ["Into", languageChoices],
    type: ["Type", () => asChoices(switches.flatMap(({ types }) => types))],
    returns: ["Returns", () => (switches.every(({ counted }) => counted) ? [] : [["listed", "Listed too"]])],
    previous: ["Word before"],
    word: ["Word after"],
    posBefore: ["Class before", () => asChoices(switches.map(posBefore).filter(Boolean))],
    pos: ["Class after", () => asChoices(switches.map(posAfter).filter(Boolean))],
  },
  find: findSwitches,
  row: (at) => rowOf[switches[at].token],
  token: (at) => switches[at].token,
  groups: {
    language: ["Language after", (at) => nameOf(forms.label[tokens[switches[at].token]])],
    type: ["Type", (at) => switches[at].types.join(", "), "hits"],
    word: ["Word after", (at) => keyOf(switches[at].token)],
    previous: ["Word before", (at) => keyOf(wordBefore(switches[at].token)), "hits"],
    pos: ["Class after", (at) => posAfter(switches[at])],
    site: [
      "Classes on both sides",
      (at) => `${posBefore(switches[at]) || "?"} | ${posAfter(switches[at]) || "?"}`,
      "hits",
    ],
  },
  base: { view: "words", kept: SCOPE },
  describe(at, wanted) {
    const { token, types, counted, source, target, rows } = switches[at];
    const direction = source !== null && target !== null && `${nameOf(source)} to ${nameOf(target)}`;
    const remarks = [...types, !counted && "not counted", direction, `by ${speakerOf(rowOf[token]).label}`];
    const body = () => keywordInContext(token, token, wanted.found(rows.flatMap(tokensOf)));
    return { rows, remark: remarks.filter(Boolean).join(", "), body };
  },
  columns(at) {
    const one = switches[at];
    return {
      type: one.types.join(", "),
      counted: one.counted,
      from_language: labels[one.source]?.code,
      to_language: labels[one.target]?.code,
      word_before: forms.shown[tokens[wordBefore(one.token)]],
      pos_before: posBefore(one),
      pos: posAfter(one),
    };
  },
};
