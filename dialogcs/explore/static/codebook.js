// The tab Codes: the categories, the coder's name, and the file codes.csv, which codes.py reads.
import { announce, byId, counted, csv, download, element, parseCsv } from "../../web/static/helpers.js";
import {
  categories,
  changeEntries,
  codesInWords,
  coding,
  columnName,
  entriesOf,
  parseScheme,
  spokenIn,
} from "./codes.js";
import {
  conversationOf,
  data,
  forms,
  placeOf,
  range,
  rowCount,
  speakerOf,
  tokens,
  utteranceId,
  utterances,
} from "./corpus.js";
import { storedElsewhere } from "./storage.js";

const FILE_VERSION = "1";
const LATEST_SHOWN = 50;
let rowsById;

const ownEntries = () => Object.entries(entriesOf(coding.value)).filter(([key]) => itemWithKey(key));
export const codeCount = () => ownEntries().length;
const lettersOf = (text) => text.toLowerCase().replace(/\P{L}/gu, "");

/** The item that an entry's key stands for, if this page has it. */
function itemWithKey(key) {
  rowsById ??= new Map(range(0, rowCount).map((row) => [utteranceId(row), row]));
  const [, position, id] = key.match(/^(\d*) (.*)$/s) ?? [];
  const row = rowsById.get(id);
  if (row === undefined || !position) return row === undefined ? undefined : { row };
  const token = utterances.first[row] + Number(position);
  return token < utterances.first[row + 1] ? { row, token } : undefined;
}

function codesTable() {
  const entries = ownEntries();
  const used = entries.flatMap(([, { codes }]) => codes.map(([category]) => category));
  const names = [...new Set([...categories().map(({ name }) => name), ...used])];
  const line = ([key, { codes, note }]) => {
    const { row, token } = itemWithKey(key);
    const position = token === undefined ? "" : token - utterances.first[row];
    const place = [conversationOf(row).id, utteranceId(row), position, speakerOf(row).id];
    const given = names.map((name) => new Map(codes).get(name));
    return [...place, forms.word[tokens[token]], spokenIn(row), ...given, note, coding.value.coder, FILE_VERSION];
  };
  const header = [
    "conversation",
    "utterance",
    "position",
    "speaker",
    "word",
    "text",
    ...names,
    "note",
    "coder",
    "version",
  ];
  return [header, ...entries.map(line)];
}

const keyOfRecord = ({ position = "", utterance }) => `${position} ${utterance}`;

function isHere(record) {
  const item = itemWithKey(keyOfRecord(record));
  return item && (!record.text || lettersOf(record.text) === lettersOf(spokenIn(item.row)));
}

function loadCodes(text) {
  const [header = [], ...lines] = parseCsv(text).filter((cells) => cells.some(Boolean));
  const names = header.map(columnName);
  const records = lines.map((cells) => Object.fromEntries(names.map((name, at) => [name, cells[at]?.trim() ?? ""])));
  if (!names.includes("utterance")) return "That is no file of codes: its first row has no column “utterance”.";
  if (records.some(({ version }) => version && version !== FILE_VERSION)) return "A later dialogcs wrote that file.";
  return addRecords(records);
}

/** Each coder's rows from pages of other transcripts, where some fit these. */
function earlierRecords() {
  const record = (coder, [key, { codes, note, text }]) => {
    const [, position, utterance] = key.match(/^(\d*) (.*)$/s);
    return { ...Object.fromEntries(codes), position, utterance, note, text, coder };
  };
  return storedElsewhere("codes")
    .flatMap(({ coders }) => coders)
    .map(([coder, entries]) => Object.entries(entries).map((entry) => record(coder, entry)))
    .filter((records) => records.some(isHere));
}

/** Add the rows of a codes.csv to the work of their coder, and say what became of them. */
function addRecords(records) {
  const [matched, unmatched] = [records.filter(isHere), records.filter((record) => !isHere(record))];
  const given = (record) => Object.entries(record).filter(([name, code]) => name && code && !data.taken.includes(name));
  coding.change((work) => Object.assign(work, { coder: records[0]?.coder ?? work.coder }));
  let kept = 0;
  changeEntries((entries, { scheme }) => {
    for (const record of matched) {
      const own = entries[keyOfRecord(record)] ?? { codes: [], note: "" };
      const codes = new Map([...given(record), ...own.codes]);
      kept += given(record).filter(([name, code]) => codes.get(name) !== code).length;
      const text = spokenIn(itemWithKey(keyOfRecord(record)).row);
      entries[keyOfRecord(record)] = { codes: [...codes], note: own.note || record.note || "", text };
    }
    for (const [name, code] of matched.flatMap(given)) {
      if (!scheme.some((category) => category.name === name)) scheme.push({ name, codes: [] });
      const { codes } = scheme.find((category) => category.name === name);
      if (!codes.includes(code)) codes.push(code);
    }
  });
  const lost = unmatched.map(({ utterance }) => utterance).join(", ");
  return [
    `Read ${counted(matched.length, "item")}.`,
    kept > 0 && `For ${counted(kept, "code")} this browser had another, which was kept.`,
    lost && `Left out, since the utterance is gone or its words have changed: ${lost}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function entryItem(key) {
  const item = itemWithKey(key);
  const { row, token } = item;
  const href = `#view=codes&${token === undefined ? `row=${row}` : `token=${token}`}`;
  const link = element("a", { href }, `${conversationOf(row).title}, ${placeOf(row)}`);
  const quoted = element("bdi", { className: "quoted" }, forms.shown[tokens[token]] ?? spokenIn(row));
  return element("li", {}, link, " ", quoted, element("div", { className: "codes" }, codesInWords(item)));
}

export function showCodebook() {
  const scheme = categories().map(({ name, codes }) => `${name}: ${codes.join(", ")}`);
  if (document.activeElement !== byId("scheme") && !byId("scheme-fault").textContent) {
    byId("scheme").value = scheme.join("\n");
  }
  byId("coder").value = coding.value.coder;
  byId("coders").replaceChildren(...coding.value.coders.map(([name]) => new Option(name)));
  byId("save-codes").textContent = `Download codes.csv (${counted(codeCount(), "item")})`;
  byId("save-codes").disabled = codeCount() === 0;
  const latest = ownEntries()
    .map(([key]) => key)
    .slice(-LATEST_SHOWN)
    .reverse();
  byId("codes-list").replaceChildren(...latest.map(entryItem));
}

function changeScheme() {
  try {
    const scheme = parseScheme(byId("scheme").value);
    byId("scheme-fault").textContent = "";
    coding.change((work) => Object.assign(work, { scheme }));
  } catch (fault) {
    byId("scheme-fault").textContent = fault.message;
  }
}

/** A new name takes over the codes that were given without one. Otherwise each coder has their own. */
function changeCoder() {
  const coder = byId("coder").value.trim();
  coding.change((work) => {
    const unnamed = work.coder === "" && work.coders.find(([name]) => name === "");
    if (unnamed && !work.coders.some(([name]) => name === coder)) unnamed[0] = coder;
    work.coder = coder;
  });
  announce(`${coder || "This coder"} has coded ${counted(codeCount(), "item")}.`);
}

export function startCodebook() {
  byId("scheme").oninput = changeScheme;
  byId("coder").onchange = changeCoder;
  byId("save-codes").onclick = () => download("codes.csv", csv(codesTable()));
  byId("recover-codes").hidden = coding.value.coders.length > 0 || earlierRecords().length === 0;
  byId("recover-codes").onclick = ({ target }) => {
    byId("codes-loaded").textContent = earlierRecords().map(addRecords).join(" ");
    target.hidden = true;
  };
  byId("load-codes").onclick = () => byId("codes-file").click();
  byId("codes-file").onchange = async ({ target }) => {
    if (target.files[0]) byId("codes-loaded").textContent = loadCodes(await target.files[0].text());
    target.value = "";
  };
}
