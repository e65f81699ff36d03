// The user's categories, and the codes that they have given.
//
// An item is an utterance, `{row}`, or one of its words, `{row, token}`. Neither depends on any tag.
import { data, forms, tokens, tokensOf, utteranceId, utterances } from "./corpus.js";
import { keptWork } from "./storage.js";

/**
 * The `scheme` is a list of categories, each with its `name` and `codes`. `coders` pairs each name with that person's
 * entries, by item; an entry has `codes` by category, a `note`, and the `text` of the utterance.
 */
export const coding = keptWork("codes", () => ({ scheme: [], coder: "", coders: [] }));

export const itemOf = (list, hit) => ({ row: list.row(hit), token: list.token?.(hit) });
const positionOf = ({ row, token }) => (token === undefined ? "" : token - utterances.first[row]);
export const itemKey = (item) => `${positionOf(item)} ${utteranceId(item.row)}`;

export const spokenIn = (row) =>
  tokensOf(row)
    .map((token) => forms.word[tokens[token]])
    .join(" ");

export const categories = () => coding.value.scheme;
/** The present coder's entries. */
export const entriesOf = ({ coder, coders }) => coders.find(([name]) => name === coder)?.[1] ?? {};
export const entryOf = (item) => entriesOf(coding.value)[itemKey(item)];
export const codeOf = (item, category) => new Map(entryOf(item)?.codes).get(category);

export function codesInWords(item) {
  const { codes = [], note } = entryOf(item) ?? {};
  return [...codes.map(([category, code]) => `${category}: ${code}`), note && `“${note}”`].filter(Boolean).join(" · ");
}

/** Edit the present coder's entries. */
export function changeEntries(edit) {
  coding.change((work) => {
    if (!work.coders.some(([name]) => name === work.coder)) work.coders.push([work.coder, {}]);
    edit(entriesOf(work), work);
  });
}

function changeEntry(item, edit) {
  changeEntries((entries) => {
    const entry = entries[itemKey(item)] ?? { codes: [], note: "", text: spokenIn(item.row) };
    edit(entry);
    if (entry.codes.length || entry.note) entries[itemKey(item)] = entry;
    else delete entries[itemKey(item)];
  });
}

/** Give an item a code or, with none, take its code away. */
export const setCode = (item, category, code) =>
  changeEntry(item, (entry) => {
    entry.codes = entry.codes.filter(([other]) => other !== category);
    if (code) entry.codes.push([category, code]);
  });

export const setNote = (item, note) => changeEntry(item, (entry) => Object.assign(entry, { note }));

/** The choices of the filter by code. */
export const codeChoices = () =>
  categories().flatMap(({ name: category, codes }) => [
    [JSON.stringify({ category }), `${category}: any code`],
    [JSON.stringify({ category, uncoded: true }), `${category}: not coded`],
    ...codes.map((code) => [JSON.stringify({ category, code }), `${category}: ${code}`]),
  ]);

/** What one of those choices asks for. */
export function readCodeChoice(choice) {
  try {
    return JSON.parse(choice) ?? {};
  } catch {
    return {};
  }
}

/** The test of an item for one of those choices. */
export function codeFilter(choice) {
  const { category, code, uncoded } = readCodeChoice(choice);
  return (item) => (code ? codeOf(item, category) === code : Boolean(codeOf(item, category)) !== Boolean(uncoded));
}

/** A name as a column has it. */
export const columnName = (text) =>
  text
    .trim()
    .toLowerCase()
    .replace(/[\s,=/-]+/g, "_");

/** The categories in lines such as “function: quote, joke”. A fault is thrown as a sentence. */
export function parseScheme(text) {
  const scheme = [];
  for (const line of text.split("\n").filter((one) => one.trim())) {
    const [, title = "", rest = ""] = line.match(/^([^:：]*)[:：](.*)$/) ?? [];
    const name = columnName(title);
    const typed = rest.split(/[,，،]/).map((code) => code.trim());
    const codes = [...new Map(typed.filter(Boolean).map((code) => [code.toLowerCase(), code])).values()];
    if (!name || !codes.length) throw new Error(`“${line.trim()}” needs a name, a colon, and codes between commas.`);
    if (!/^\p{L}[\p{L}\p{M}\p{N}_]*$/u.test(name)) throw new Error(`Spell “${title}” with letters and digits only.`);
    if (data.taken.includes(name)) throw new Error(`The tables have a column “${name}” already. Choose another name.`);
    if (scheme.some((other) => other.name === name)) throw new Error(`“${name}” has two lines. Join them.`);
    scheme.push({ name, codes });
  }
  return scheme;
}
