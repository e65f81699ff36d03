// The corpus, as talk.py and hits.py describe it, and ways to find things in it.
import { byId } from "../../web/static/helpers.js";

export const data = JSON.parse(byId("data").textContent);
export const { labels, forms, tokens, utterances, conversations, speakers } = data;
const KIND_NAMES = {
  mixed: "Mixed word",
  ambiguous: "Either language",
  name: "Name",
  other: "Not a word",
  untagged: "Untagged",
};
for (const label of labels) label.name = KIND_NAMES[label.code] ?? label.name;

const TYPE_NAMES = {
  other_speaker: "at a change of speaker",
  repair: "across a repair",
  unclear: "across unclear speech",
};
export const episodes = data.episodes.map(([subject, language, latency, informative, turns, rows]) => ({
  subject,
  language,
  latency,
  informative,
  turns,
  rows,
}));
export const switches = data.switches.map(([token, types, counted, source, target, rows]) => ({
  token,
  types: types.map((type) => TYPE_NAMES[type] ?? type),
  counted,
  source,
  target,
  rows,
}));
// A speaker's `label` starts with the id or person that the report has. Within a conversation it is `short`.
// All the speakers who are one person have the place of the first of them as `who`.
const firstOfPerson = new Map();
for (const [at, speaker] of speakers.entries()) {
  const { id, name, person } = speaker;
  const idTellsName = `:${id}`.toLowerCase().endsWith(`:${name}`.toLowerCase());
  speaker.label = idTellsName ? id : `${id} (${name})`;
  speaker.short = idTellsName ? name : `${id.split(":").at(-1)} (${name})`;
  speaker.who = firstOfPerson.get(person) ?? at;
  if (person) firstOfPerson.set(person, speaker.who);
  if (person && person !== id) speaker.label = speakers[speaker.who].label = person;
}
/** For each utterance, `who` says it. Filters and pairs go by this. */
export const personAt = utterances.speaker.map((at) => speakers[at].who);
/** The names of the episodes' analyses. */
export const subjects = new Map(
  [...new Set(episodes.map(({ subject }) => subject))].map((id) => [
    id,
    labels.find(({ code, language }) => language && code === id)?.name ?? id.charAt(0).toUpperCase() + id.slice(1),
  ]),
);
export const rowCount = utterances.speaker.length;

/** The whole numbers from `first` up to `stop`. */
export const range = (first, stop) => Array.from({ length: stop - first }, (_, at) => first + at);
export const tokensOf = (row) => range(utterances.first[row], utterances.first[row + 1]);

/** For each token, its utterance. */
export const rowOf = new Int32Array(tokens.length);
/** For each utterance, its conversation, and the other speaker whom it follows or -1. */
export const conversationAt = new Int32Array(rowCount);
export const partnerAt = new Int32Array(rowCount).fill(-1);
conversations.forEach(({ first, stop }, conversation) => {
  conversationAt.fill(conversation, first, stop);
  for (let row = first; row < stop; row++) {
    rowOf.fill(row, utterances.first[row], utterances.first[row + 1]);
    const parent = utterances.parent[row] ?? row - 1;
    if (parent < first) continue;
    const other = personAt[parent] !== personAt[row];
    partnerAt[row] = other ? personAt[parent] : partnerAt[parent];
  }
});

export const conversationOf = (row) => conversations[conversationAt[row]];
export const speakerOf = (row) => speakers[utterances.speaker[row]];
export const utteranceId = (row) =>
  utterances.id[row] ?? `${conversationOf(row).id}:${row - conversationOf(row).first + 1}`;

/** The position of a conversation, or -1. A chain of a thread, such as `thread#2`, leads to its thread. */
export function conversationNamed(id) {
  const exact = conversations.findIndex((one) => one.id === id);
  return exact >= 0 ? exact : conversations.findIndex((one) => one.id === id.replace(/#\d+$/, ""));
}

/** Where an utterance is in its file. */
export function placeOf(row) {
  const [page, line] = [utterances.page[row], utterances.line[row]];
  if (Number.isInteger(page)) return `page ${page}`;
  return Number.isInteger(line) ? `line ${line}` : `no. ${row - conversationOf(row).first + 1}`;
}

/** When an utterance starts, in seconds; nothing for a date. */
export function startOf(row) {
  const seconds = (utterances.start[row] ?? -1) / 100;
  return seconds >= 0 && seconds < 86400 ? seconds : undefined;
}

/** The same in minutes and seconds. */
export function timeOf(row) {
  const seconds = Math.floor(startOf(row));
  return seconds >= 0 ? `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}` : "";
}
