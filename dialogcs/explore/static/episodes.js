// The list of episodes. An episode is counted and coded by its reply.
import { element } from "../../web/static/helpers.js";
import { episodes, labels, speakerOf, subjects, tokensOf, utteranceId } from "./corpus.js";
import { follows } from "./export.js";
import { allows, hasMatch, languageChoices, nameOf, positionsWhere, SCOPE } from "./hits.js";
import { directionOfMost, saidIn } from "./words.js";

const LATENCIES = {
  1: ["In the next turn", (latency) => latency === 1],
  2: ["In the second turn", (latency) => latency === 2],
  "3-5": ["In turns 3 to 5", (latency) => latency >= 3 && latency <= 5],
  "6+": ["Later still", (latency) => latency > 5],
  never: ["Never", (latency) => latency === null],
  late: ["Not in the next turn", (latency) => latency !== 1],
};

function outcome({ latency, turns }) {
  const responder = speakerOf(turns[1][0]).label;
  if (latency === null) return `${responder} does not follow before the end`;
  return latency === 1 ? `${responder} follows at once` : `${responder} follows in turn ${latency}`;
}

function exchange(rows, wanted) {
  const line = (row, place) => {
    const skipped = place > 0 && !follows(row, rows[place - 1]);
    const named = place === 0 || skipped || speakerOf(row) !== speakerOf(rows[place - 1]);
    const who = element("bdi", { className: "who" }, named && speakerOf(row).short);
    return [skipped && element("span", { className: "skipped" }, "[…]"), who, saidIn(row, wanted.found(tokensOf(row)))];
  };
  return element("div", { className: "exchange", dir: directionOfMost(rows) }, rows.flatMap(line));
}

export const episodeList = {
  noun: ["episode"],
  filters: {
    subject: ["Analysis", () => [...subjects]],
    speaker: ["Responder"],
    language: ["Language", languageChoices],
    type: [
      "Type",
      () => [
        ["tested", "Counts in the test"],
        ["untested", "Does not count"],
      ],
    ],
    latency: ["Follows", () => Object.entries(LATENCIES).map(([value, [text]]) => [value, text])],
  },
  find: (wanted) =>
    positionsWhere(
      episodes,
      ({ subject, language, informative, latency, turns }) =>
        subject === wanted.subject &&
        allows(wanted.language, labels[language]?.code) &&
        allows(wanted.type, informative ? "tested" : "untested") &&
        (LATENCIES[wanted.latency]?.[1](latency) ?? true) &&
        wanted.row(turns[1][0], speakerOf(turns[0][0]).who) &&
        hasMatch(wanted, turns.flat()),
    ),
  row: (at) => episodes[at].turns[1][0],
  groups: {
    speaker: ["Responder", (at) => speakerOf(episodes[at].turns[1][0]).label],
    prompter: ["Prompter", (at) => speakerOf(episodes[at].turns[0][0]).label],
    language: ["Language", (at) => labels[episodes[at].language]?.name],
    latency: ["Follows", (at) => Object.values(LATENCIES).find(([, test]) => test(episodes[at].latency))[0], "hits"],
  },
  base: { view: "episodes", kept: [...SCOPE, "subject", "language", "type"] },
  describe(at, wanted) {
    const episode = episodes[at];
    const matched = episode.turns.flat().filter((row) => wanted.matchedRows?.has(row));
    const rows = [...new Set([...episode.rows, ...matched])].sort((one, other) => one - other);
    const remark = (episode.language === null ? "" : `${nameOf(episode.language)}: `) + outcome(episode);
    return { rows, remark, body: () => exchange(rows, wanted) };
  },
  columns(at) {
    const { language, latency, informative, turns } = episodes[at];
    const [trigger, reply] = turns.map((rows) => rows[0]);
    return {
      prompter: speakerOf(trigger).id,
      responder: speakerOf(reply).id,
      marked_language: labels[language]?.code,
      latency,
      informative,
      trigger_utterance: utteranceId(trigger),
      reply_utterance: utteranceId(reply),
      answer_utterance: latency === null ? "" : utteranceId(turns.at(-1)[0]),
    };
  },
};
