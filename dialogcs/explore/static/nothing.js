// Why a list is empty.
import { counted } from "../../web/static/helpers.js";
import { conversationNamed, conversations, labels, personAt, range, subjects, utterances } from "./corpus.js";
import { filterInWords } from "./filters.js";
import { findHits, speakerNamed } from "./finding.js";
import { SCOPE } from "./hits.js";

function isMonologue({ first, stop }) {
  const worded = range(first, stop).filter((row) => utterances.first[row] < utterances.first[row + 1]);
  return new Set(worded.map((row) => utterances.speaker[row])).size < 2;
}

/** Why an analysis has no episode at all in this conversation, or of this speaker. */
function whyNoEpisodes({ subject, conversation, speaker }) {
  const who = speakerNamed(speaker);
  const theirs = conversation
    ? [conversations[conversationNamed(conversation)]]
    : conversations.filter(({ first, stop }) => personAt.slice(first, stop).includes(who));
  const rule =
    "An episode needs a turn with the language or feature, and then a full answer by another speaker. A single " +
    "language is studied only in conversations where it is marked: by default, " +
    "where it has at most 40% of the words.";
  const [own] = theirs;
  if (own && theirs.every(isMonologue)) {
    const where = theirs.length > 1 ? `each of their ${theirs.length} conversations` : own.title;
    return `Only one speaker is transcribed in ${where}, so nobody answers anybody there.`;
  }
  const label = labels.findIndex(({ code, language }) => language && code === subject);
  if (label < 0 || theirs.length !== 1) return rule;
  const share = (100 * own.words[label]) / (own.words.reduce((sum, count) => sum + count, 0) || 1);
  return `${rule} ${labels[label].name} has ${share.toFixed(1)}% of the words in ${own.title}.`;
}

export function whyNothing({ view, list, values }) {
  const countWith = (others) => findHits(view, others).hits.length;
  const inWords = (count) => counted(count, ...list.noun);
  const said = [];
  if (values.conversation && conversationNamed(values.conversation) < 0)
    said.push("This page has no such conversation.");
  else if (values.speaker && speakerNamed(values.speaker) < 0) said.push("This page has no such speaker.");
  else if (view === "episodes") {
    const scope = Object.fromEntries([...SCOPE, "subject"].map((name) => [name, values[name]]));
    if (countWith(scope) === 0) said.push(whyNoEpisodes(values));
  }
  for (const [subject, name] of view === "episodes" ? subjects : []) {
    const count = countWith({ ...values, subject });
    if (count) said.push(`The analysis ${name} has ${inWords(count)}.`);
  }
  const filters = Object.keys(values).filter((name) => !["subject", "seed", "returns"].includes(name));
  for (const name of filters) {
    const count = countWith({ ...values, [name]: "" });
    if (count) said.push(`Without “${filterInWords(name)}” the list has ${inWords(count)}.`);
  }
  if (said.length) return said.join(" ");
  if (filters.length) return "No one filter is the cause. Clear them, and add one at a time.";
  return labels[0].language
    ? "These transcripts have none."
    : "No word has a language tag. Give the command --languages.";
}
