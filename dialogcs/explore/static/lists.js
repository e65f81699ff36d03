// The lists of conversations, utterances and words, and all the lists by name. hits.js says what a list is.
import { counted, element } from "../../web/static/helpers.js";
import { conversations, forms, labels, range, rowOf, speakerOf, tokens, tokensOf, utterances } from "./corpus.js";
import { isCorrected, keyOf, labelAt } from "./corrections.js";
import { episodeList } from "./episodes.js";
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
import { switchList } from "./switches.js";
import { shareBar } from "./transcript.js";
import { isUncertain, mainLanguageOf, posOf, saidIn } from "./words.js";

const mainlyChoices = () => [
  ...languageChoices().map(([code, name]) => [code, `Mainly ${name}`]),
  ["none", "Tied, or no language"],
];
const MAINLY = ["Utterance", mainlyChoices];
const byMainLanguage = (rowOfHit) => [
  "Main language of the utterance",
  (hit) => labels[mainLanguageOf(rowOfHit(hit))]?.name ?? "None",
];
const speakersIn = ({ first, stop }) => [...new Set(range(first, stop).map((row) => speakerOf(row).label))];

const conversationList = {
  noun: ["conversation"],
  filters: { language: ["Has words in", languageChoices] },
  find: (wanted) =>
    positionsWhere(conversations, ({ first, stop, words }) => {
      const spoken = !wanted.language || words[labels.findIndex(({ code }) => code === wanted.language)] > 0;
      return spoken && range(first, stop).some((row) => wanted.row(row) && hasMatch(wanted, [row]));
    }),
  row: (at) => conversations[at].first,
  groups: {
    speaker: ["Speaker", (at) => speakersIn(conversations[at])],
    language: ["Main language", (at) => labels[conversations[at].main]?.name],
  },
  base: { view: "conversations", kept: SCOPE },
  describe(at) {
    const { first, stop, words, about } = conversations[at];
    const total = words.reduce((sum, count) => sum + count, 0);
    const shares = words.map((count, label) => count > 0 && `${nameOf(label)} ${((100 * count) / total).toFixed(1)}%`);
    const names = speakersIn(conversations[at]);
    const who = names.slice(0, 6).join(", ") + (names.length > 6 ? ` and ${names.length - 6} more` : "");
    const body = () => [
      shareBar(words),
      element("div", { className: "note" }, [who, about].filter(Boolean).join(" · ")),
    ];
    return { rows: [], remark: [counted(stop - first, "utterance"), ...shares].filter(Boolean).join(", "), body };
  },
};

function hasLabel(row, test) {
  for (let token = utterances.first[row]; token < utterances.first[row + 1]; token++) {
    if (test(labelAt[token])) return true;
  }
  return false;
}

const isBilingual = (row) =>
  hasLabel(row, (label) => labels[label].code === "mixed" || (labels[label].language && label !== mainLanguageOf(row)));

/** Utterances without a word, such as laughs, are not listed. */
const utteranceList = {
  noun: ["utterance"],
  filters: {
    language: ["Has words in", languageChoices],
    mainly: MAINLY,
    type: [
      "Type",
      () => [
        ["mixed", "Mixed"],
        ["unmixed", "Not mixed"],
      ],
    ],
  },
  find: (wanted) =>
    positionsWhere(
      utterances.speaker,
      (_, row) =>
        (wanted.matchedRows?.has(row) ?? true) &&
        wanted.row(row) &&
        hasLabel(row, (label) => labels[label].code !== "other" && allows(wanted.language, labels[label].code)) &&
        (!wanted.type || isBilingual(row) === (wanted.type === "mixed")),
    ),
  row: (row) => row,
  groups: { language: byMainLanguage((row) => row) },
  base: { view: "utterances", kept: [...SCOPE, "mainly"] },
  describe: (row, wanted) => ({
    rows: [row],
    remark: `by ${speakerOf(row).label}`,
    body: () => saidIn(row, wanted.found(tokensOf(row))),
  }),
  columns: (row) => ({ main_language: labels[mainLanguageOf(row)]?.code }),
};

const KINDS = labels.filter((label) => !label.language).map(({ code, name }) => [code, name]);

function findWords(wanted) {
  const remarked = { uncertain: isUncertain, corrected: isCorrected }[wanted.type];
  const kind = remarked ? "" : wanted.type;
  const isWord = (code) => code !== "other" || kind || remarked || wanted.matches;
  const fitting = labels.map(({ code }) => allows(wanted.language, code) && allows(kind, code) && isWord(code));
  const hits = [];
  let [row, isRowWanted] = [-1, false];
  for (const token of (wanted.matches ?? tokens).keys()) {
    if (!fitting[labelAt[token]]) continue;
    if (rowOf[token] !== row) {
      row = rowOf[token];
      isRowWanted = wanted.row(row);
    }
    if (isRowWanted && (!remarked || remarked(token)) && (!wanted.pos || wanted.pos === posOf(token))) hits.push(token);
  }
  return hits;
}

const wordList = {
  noun: ["word"],
  filters: {
    language: ["Language", languageChoices],
    mainly: MAINLY,
    type: ["Type", () => [...KINDS, ["uncertain", "Uncertain tag"], ["corrected", "Corrected tag"]]],
    pos: ["Word class", () => asChoices(forms.pos.filter(Boolean))],
  },
  find: findWords,
  row: (token) => rowOf[token],
  token: (token) => token,
  groups: {
    language: ["Language", (token) => nameOf(labelAt[token])],
    mainly: byMainLanguage((token) => rowOf[token]),
    word: [
      "Word",
      (token, wanted) =>
        range(token, lastOf(token, wanted) + 1)
          .map(keyOf)
          .join(" "),
      "hits",
    ],
    pos: ["Word class", posOf],
  },
  base: { view: "words", kept: [...SCOPE, "mainly"] },
  describe(token, wanted) {
    const [row, last] = [rowOf[token], lastOf(token, wanted)];
    const remark = `${nameOf(labelAt[token])}, by ${speakerOf(row).label}`;
    return { rows: [row], last, remark, body: () => keywordInContext(token, last, []) };
  },
  columns: (token) => ({
    language: labels[labelAt[token]].code,
    main_language: labels[mainLanguageOf(rowOf[token])]?.code,
    pos: posOf(token),
  }),
};

/** Where the phrase ends that was found at a token. */
const lastOf = (token, wanted) => wanted.matches?.get(token) ?? token;

export const LISTS = {
  conversations: conversationList,
  episodes: episodeList,
  switches: switchList,
  utterances: utteranceList,
  words: wordList,
};
