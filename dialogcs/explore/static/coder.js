// The panel under the transcript in which one item is coded, by keys or by clicks.
import { announce, button, byId, element } from "../../web/static/helpers.js";
import { categories, codeOf, entryOf, setCode, setNote } from "./codes.js";
import { forms, placeOf, speakerOf, tokens } from "./corpus.js";
import { focusTranscript } from "./transcript.js";
import { textOf } from "./words.js";

const KEYED_CODES = 9;
/** The `item`, its `place` in a list, the function to `step` along that, and the category `at` hand. */
let atHand = {};

function categoryRow({ name, codes }, at) {
  const choice = (code, number) => {
    const key = at === atHand.at && number < KEYED_CODES && element("kbd", {}, String(number + 1));
    const ariaPressed = codeOf(atHand.item, name) === code;
    return button([key, code], () => give(at, ariaPressed ? undefined : code), { ariaPressed });
  };
  const className = at === atHand.at ? "at-hand" : "";
  return element("div", { className, role: "group", ariaLabel: name }, element("b", {}, name), codes.map(choice));
}

function drawCoder() {
  byId("coder-panel").hidden = !atHand.item || categories().length === 0;
  if (byId("coder-panel").hidden) return;
  const { row, token } = atHand.item;
  atHand.at = Math.min(atHand.at, categories().length - 1);
  byId("coder-place").textContent = [atHand.place, speakerOf(row).label, placeOf(row)].filter(Boolean).join(" · ");
  byId("coder-item").textContent = forms.shown[tokens[token]] ?? textOf(row);
  byId("coder-categories").replaceChildren(...categories().map(categoryRow));
  if (document.activeElement !== byId("note")) byId("note").value = entryOf(atHand.item)?.note ?? "";
  for (const id of ["previous-item", "next-item"]) byId(id).hidden = !atHand.step;
}

/** Code in one category, and go on to the next category or item. */
function give(at, code) {
  const { name } = categories()[at];
  const isLast = at === categories().length - 1;
  atHand.at = code && !isLast ? at + 1 : at;
  setCode(atHand.item, name, code);
  announce(`${name}: ${code ?? "no code"}`);
  focusTranscript();
  if (code && isLast) atHand.step?.(1);
}

/** Offer an item for coding, starting with its first category that has no code. */
export function showCoder(item, place, step) {
  const uncoded = item ? categories().findIndex(({ name }) => !codeOf(item, name)) : 0;
  atHand = { item, place, step, at: Math.max(uncoded, 0) };
  byId("note").blur();
  drawCoder();
}

/** What a key does to the item at hand, if anything. */
export function codingAction(key) {
  const steps = atHand.step ? { j: () => atHand.step(1), k: () => atHand.step(-1) } : {};
  if (byId("coder-panel").hidden) return steps[key];
  const code = categories()[atHand.at].codes[Number(key) - 1];
  if (code) return () => give(atHand.at, code);
  const nextCategory = () => {
    atHand.at = (atHand.at + 1) % categories().length;
    drawCoder();
  };
  return { ...steps, 0: () => give(atHand.at, undefined), c: nextCategory, n: () => byId("note").focus() }[key];
}

export function startCoder() {
  document.addEventListener("codes", drawCoder);
  byId("previous-item").onclick = () => atHand.step(-1);
  byId("next-item").onclick = () => atHand.step(1);
  byId("note").oninput = ({ target }) => setNote(atHand.item, target.value.trim());
  byId("note").onkeydown = (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    focusTranscript();
  };
}
