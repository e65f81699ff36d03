// The examples that the user has ticked, and their export.
import { announce, button, byId, copy, counted, csv, download, element } from "../../web/static/helpers.js";
import { conversationAt, data, labels, switches, utteranceId } from "./corpus.js";
import { setExample, setExamples } from "./export.js";
import { keptWork, readStored } from "./storage.js";
import { zip } from "./zip.js";

/** What a tick in a list is stored as. Two switches or words in one utterance differ in their token. */
export const hitKey = (view, rows, token) => `${view} ${rows}${token === undefined ? "" : ` at ${token}`}`;

/** Version 1 kept one `hit` for an example, without its token. Its tick goes to the first switch with those rows. */
function earlierExamples() {
  const upgraded = (hit) => {
    const first = switches.find(({ rows }) => hitKey("switches", rows) === hit);
    return first ? hitKey("switches", first.rows, first.token) : hit;
  };
  const list = (readStored("examples") ?? []).map(({ hit, rows }) => ({ hits: hit ? [upgraded(hit)] : [], rows }));
  return { list };
}

/** Each example has the `rows` of its utterances, in order, and the `hits` that it was ticked as. */
const ticked = keptWork("examples", earlierExamples);
const examples = () => ticked.value.list;

export const exampleCount = () => examples().length;
export const hasHit = (hit) => examples().some(({ hits }) => hits.includes(hit));
export const hasRow = (row) => examples().some(({ rows }) => rows.includes(row));

function changeExamples(edit) {
  ticked.change((work) => {
    edit(work.list);
    work.list = work.list.filter(({ rows }) => rows.length);
    for (const { rows } of work.list) rows.sort((one, other) => one - other);
  });
  announce(`${counted(exampleCount(), "example")}.`);
}

/** Tick or untick a hit. Hits that quote the same utterances are one example, which goes with the last of them. */
export function tickHit(hit, rows) {
  const isTicking = !hasHit(hit);
  changeExamples((list) => {
    const own = list.find(({ hits }) => hits.includes(hit));
    const twin = list.find((example) => String(example.rows) === String(rows));
    if (own && !isTicking) {
      own.hits = own.hits.filter((other) => other !== hit);
      if (!own.hits.length) own.rows = [];
    }
    if (own || !isTicking) return;
    if (twin) twin.hits.push(hit);
    else list.push({ hits: [hit], rows: [...rows] });
  });
}

/** Tick or untick an utterance. One that adjoins an example joins it. */
export function tickRow(row) {
  const isTicking = !hasRow(row);
  const adjoins = (other) => Math.abs(other - row) === 1 && conversationAt[other] === conversationAt[row];
  changeExamples((list) => {
    for (const example of list) example.rows = example.rows.filter((other) => other !== row);
    const beside = list.findLast(({ rows }) => rows.some(adjoins));
    if (isTicking && beside) beside.rows.push(row);
    else if (isTicking) list.push({ hits: [], rows: [row] });
  });
}

const firstNumber = () => Math.max(1, Math.floor(byId("start").valueAsNumber) || 1);

function exported(format) {
  const rows = examples().map((example) => example.rows);
  return setExamples(data.styles[format], rows, firstNumber(), byId("italic").value);
}

function saveExamples(format) {
  const { suffix, parts } = data.styles[format];
  download(`examples${suffix}`, parts ? zip({ ...parts, "word/document.xml": exported(format) }) : exported(format));
}

function exampleItem({ rows }, at) {
  const number = firstNumber() + at;
  // The preview is the HTML export, in which every word has been escaped.
  const innerHTML = setExample(data.styles.html, rows, number, false, byId("italic").value);
  const action = (text, change, disabled = false) => {
    const run = () => {
      changeExamples(change);
      byId("examples-list").focus();
    };
    return button(text, run, { disabled, ariaLabel: `${text}: example ${number}` });
  };
  const moveUp = (list) => list.splice(at - 1, 0, ...list.splice(at, 1));
  const tools = [
    element("a", { href: `#view=examples&row=${rows[0]}` }, "Open in its context"),
    action("Move up", moveUp, at === 0),
    action("Remove", (list) => list.splice(at, 1)),
  ];
  return element(
    "li",
    {},
    element("div", { className: "preview", innerHTML }),
    element("div", { className: "tools" }, tools),
  );
}

export function showExamples() {
  byId("examples-list").replaceChildren(...examples().map(exampleItem));
  byId("export").hidden = exampleCount() === 0;
}

export function startExamples() {
  const languages = labels.filter((label) => label.language);
  byId("italic").append(...languages.map(({ code, name }) => new Option(name, code)));
  byId("italic").onchange = showExamples;
  byId("start").oninput = showExamples;
  for (const format of ["word", "latex", "text"]) byId(`save-${format}`).onclick = () => saveExamples(format);
  byId("copy-examples").onclick = () => copy(exported("text"), exported("html"));
  byId("save-list").onclick = () => {
    const list = examples().flatMap(({ rows }, at) => rows.map((row) => [at + 1, utteranceId(row)]));
    download("examples.csv", csv([["example", "utterance"], ...list]));
  };
}
