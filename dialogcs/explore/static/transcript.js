// One conversation, to read. Only the utterances near the place of interest are on the page.
import { announce, button, byId, element } from "../../web/static/helpers.js";
import { conversationOf, labels, placeOf, range, rowOf, speakerOf, timeOf, tokensOf, utterances } from "./corpus.js";
import { askForCorrection, labelAt } from "./corrections.js";
import { hasRow, tickRow } from "./examples.js";
import { hasTimes, isPlayable, linkRecordings, play } from "./sound.js";
import { directionOf, directionOfMost, dress, lookOf, saidIn, wordsOf } from "./words.js";

const REACH = 60;
const STRIP_BARS = 120;
const lines = byId("lines");
const scroller = byId("scroller");
/** The `conversation`, the rows from `first` up to `stop`, and the `rows` and tokens (`found`) to stand out. */
let shown;

const lineAt = (row) => lines.children[row - shown.first];
const rowOfLine = (line) => Number(line.dataset.row);

/** A bar divided by the shares of the languages, the first of them last. */
export function shareBar(words) {
  const part = (count, label) => count > 0 && element("i", { className: lookOf(label), style: `flex-grow: ${count}` });
  return element("span", { className: "bar" }, words.map(part).reverse());
}

function drawStrip() {
  const { first, stop } = shown.conversation;
  const bars = Math.min(STRIP_BARS, stop - first);
  const words = range(0, bars).map(() => labels.map(() => 0));
  for (let token = utterances.first[first]; token < utterances.first[stop]; token++) {
    const bar = Math.floor(((rowOf[token] - first) * bars) / (stop - first));
    if (labels[labelAt[token]].language) words[bar][labelAt[token]]++;
  }
  byId("bars").replaceChildren(...words.map(shareBar));
  const inUse = range(0, labels.length).filter((label) => labels[label].code !== "other");
  const used = new Set(labelAt.subarray(utterances.first[first], utterances.first[stop]));
  const key = (label) => element("span", { className: `word ${lookOf(label)}` }, labels[label].name);
  byId("legend").replaceChildren(...inUse.filter((label) => used.has(label)).map(key));
}

function glossed(row) {
  const own = tokensOf(row);
  const cell = ([first, stop, gloss]) => {
    // A remark such as [laugh] stands before its word, but has a cell of its own.
    const [, remark, ...said] = wordsOf(own.slice(first, Math.max(stop, first + 1)), shown.found);
    const words = element("span", {}, first === stop ? remark : said, stop === own.length && utterances.ending[row]);
    return element("span", { className: "cell" }, words, element("bdi", { className: "gloss" }, gloss));
  };
  return element("span", { className: "said", dir: directionOf(row) }, utterances.cells[row].map(cell));
}

function transcriptLine(row) {
  const speaker = speakerOf(row);
  const parent = utterances.parent[row];
  const goesOn = row > shown.conversation.first && speakerOf(row - 1) === speaker && parent === undefined;
  const under = (className, text) => element("span", { className, dir: "auto" }, text);
  const tick = element("input", {
    type: "checkbox",
    tabIndex: -1,
    checked: hasRow(row),
    ariaLabel: "Use as an example",
  });
  const playButton = button("▶\ufe0e", () => play([row]), { tabIndex: -1, ariaLabel: "Play" });
  const line = element(
    "li",
    { tabIndex: -1, className: `${goesOn ? "goes-on" : ""} ${shown.rows.includes(row) ? "chosen" : ""}` },
    tick,
    element(
      "bdi",
      { className: "who", title: [speaker.label, speaker.about].filter(Boolean).join(": ") },
      speaker.short,
    ),
    element(
      "span",
      { className: "speech" },
      parent !== undefined && under("gloss", `In reply to ${speakerOf(parent).name}, ${placeOf(parent)}`),
      row in utterances.cells ? glossed(row) : saidIn(row, shown.found),
      row in utterances.gloss && under("gloss", `(not aligned) ${utterances.gloss[row]}`),
      row in utterances.translation && under("translation", `‘${utterances.translation[row]}’`),
    ),
    element(
      "bdi",
      { className: "place" },
      [placeOf(row), timeOf(row)].filter(Boolean).join(" · "),
      isPlayable(row) && playButton,
    ),
  );
  line.dataset.row = row;
  return line;
}

/** Put the utterances within reach of a row on the page, without moving what is being read. */
function reach(row) {
  const first = Math.max(shown.conversation.first, Math.min(shown.first, row - REACH));
  const stop = Math.min(shown.conversation.stop, Math.max(shown.stop, row + REACH));
  lines.append(...range(shown.stop, stop).map(transcriptLine));
  if (first < shown.first) {
    const [height, top] = [scroller.scrollHeight, scroller.scrollTop];
    lines.prepend(...range(first, shown.first).map(transcriptLine));
    scroller.scrollTop = top + scroller.scrollHeight - height;
  }
  Object.assign(shown, { first, stop });
}

/** The line is where Tab enters the transcript. */
function makeCurrent(line) {
  for (const other of lines.querySelectorAll("li[tabindex='0']")) other.tabIndex = -1;
  line.tabIndex = 0;
}

function markPosition(row) {
  byId("position").value = row;
  byId("position").ariaValueText = placeOf(row);
}

function moveTo(row) {
  lines.replaceChildren();
  Object.assign(shown, { first: row, stop: row });
  reach(row);
  makeCurrent(lineAt(row));
  scroller.scrollTop = lineAt(row).offsetTop - scroller.clientHeight / 4;
  markPosition(row);
}

/** Show the conversation at a row. The `rows` and the `found` tokens stand out. */
export function showTranscript(row, rows, found) {
  const conversation = conversationOf(row);
  shown = { conversation, rows, found };
  byId("title").textContent = conversation.title;
  byId("about").textContent = [conversation.file, conversation.about].filter(Boolean).join(" · ");
  Object.assign(byId("position"), { min: conversation.first, max: conversation.stop - 1 });
  lines.dir = directionOfMost(range(conversation.first, conversation.stop));
  byId("choose-sound").hidden = !range(conversation.first, conversation.stop).some(hasTimes);
  drawStrip();
  moveTo(row);
}

export const shownConversation = () => shown.conversation;
export const focusTranscript = () => lines.querySelector("li[tabindex='0']").focus({ preventScroll: true });

/** Play the line that the cursor is in, or the `whole` of the hit. */
export function playInTranscript(whole) {
  play(whole && shown.rows.length ? shown.rows : [rowOfLine(lines.querySelector("li[tabindex='0']"))]);
}

/** The topmost `row` in view, and the `offset` by which it is scrolled. */
export function readingPlace() {
  const line = [...lines.children].findLast((one) => one.offsetTop <= scroller.scrollTop) ?? lines.firstChild;
  return { row: rowOfLine(line), offset: scroller.scrollTop - line.offsetTop };
}

export function returnTo({ row, offset }) {
  if (conversationOf(row) !== shown.conversation) showTranscript(row, [], new Set());
  else if (row < shown.first || row >= shown.stop) moveTo(row);
  reach(row);
  scroller.scrollTop = lineAt(row).offsetTop + offset;
}

function followScrolling() {
  const middle = scroller.scrollTop + scroller.clientHeight / 4;
  const row = rowOfLine([...lines.children].findLast((line) => line.offsetTop <= middle) ?? lines.firstChild);
  if (document.activeElement !== byId("position")) markPosition(row);
  if (row < shown.first + REACH / 3 || row > shown.stop - (2 * REACH) / 3) reach(row);
}

function stepToLine(row) {
  if (row < shown.conversation.first || row >= shown.conversation.stop) return;
  reach(row);
  makeCurrent(lineAt(row));
  lineAt(row).focus();
}

function stepToWord(line, step) {
  const words = [...line.querySelectorAll(".word")];
  const at = words.findIndex((word) => word.classList.contains("current"));
  const next = words.at(at < 0 ? Math.min(step, 0) : (at + step) % words.length);
  lines.querySelector(".current")?.classList.remove("current");
  next?.classList.add("current");
  if (next) announce(`${next.textContent}: ${next.title}. Enter corrects it.`);
}

function onKey(event) {
  const line = event.target.closest("li");
  const row = rowOfLine(line);
  const word = line.querySelector(".current") ?? line.querySelector(".found") ?? line.querySelector(".word");
  const onward = directionOf(row) === "rtl" ? -1 : 1;
  const action = {
    ArrowUp: () => stepToLine(row - 1),
    ArrowDown: () => stepToLine(row + 1),
    ArrowLeft: () => stepToWord(line, -onward),
    ArrowRight: () => stepToWord(line, onward),
    " ": () => tickRow(row),
    Enter: () => word && askForCorrection(Number(word.dataset.token)),
  }[event.key];
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
}

export function startTranscript() {
  lines.onkeydown = onKey;
  lines.onchange = ({ target }) => tickRow(rowOfLine(target.closest("li")));
  lines.onclick = ({ target }) => {
    if (target.dataset.token && getSelection().isCollapsed) askForCorrection(Number(target.dataset.token));
  };
  byId("choose-sound").onclick = () => byId("sound-files").click();
  byId("sound-files").onchange = ({ target }) => {
    linkRecordings(target.files, shown.conversation);
    const place = readingPlace();
    moveTo(place.row);
    returnTo(place);
  };
  scroller.onscroll = followScrolling;
  byId("position").oninput = ({ target }) => moveTo(target.valueAsNumber);
  document.addEventListener("examples", () => {
    for (const line of lines.children) line.firstChild.checked = hasRow(rowOfLine(line));
  });
  document.addEventListener("corrections", () => {
    document.querySelectorAll("[data-token]").forEach(dress);
    drawStrip();
  });
}
