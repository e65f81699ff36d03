// Examples, set in one of the styles of styles.toml.
// setting.py does the same in Python, function for function. The tests compare what the two write.
import { conversationOf, forms, labels, speakerOf, tokens, tokensOf, utterances } from "./corpus.js";
import { labelAt } from "./corrections.js";

const fill = (style, template, values = {}) => (style[template] ?? "").replace(/<<(\w+)>>/g, (_, name) => values[name]);
const escaped = (style, text) => [...text].map((letter) => style.escapes?.[letter] ?? letter).join("");
const size = (text) => [...text].length;
const spaces = (count) => " ".repeat(Math.max(count, 0));

function italicLabels(rows, language) {
  const counts = new Map();
  for (const token of rows.flatMap(tokensOf)) counts.set(labelAt[token], (counts.get(labelAt[token]) ?? 0) + 1);
  const present = [...counts.keys()].sort((one, other) => one - other);
  if (language) return present.filter((label) => labels[label].code === language);
  const candidates = present.filter((label) => labels[label].language || labels[label].code === "mixed");
  const languages = candidates.filter((label) => labels[label].language);
  let main = conversationOf(rows[0]).main;
  if (rows.length === 1 && candidates.length > 1) {
    const most = Math.max(...languages.map((label) => counts.get(label)));
    if (counts.get(main) !== most) main = languages.find((label) => counts.get(label) === most);
  }
  return candidates.filter((label) => label !== main);
}

function span(noun, column, rows) {
  const numbers = rows.map((row) => column[row]).filter(Number.isInteger);
  if (!numbers.length) return "";
  const [least, most] = [Math.min(...numbers), Math.max(...numbers)];
  return least === most ? `${noun} ${least}` : `${noun}s ${least}–${most}`;
}

function source(rows) {
  const conversation = conversationOf(rows[0]);
  const place = span("page", utterances.page, rows) || span("line", utterances.line, rows);
  return conversation.file && place ? `${conversation.file}, ${place}` : conversation.title;
}

function setWords(style, row, italics, first, stop, lead) {
  const own = tokensOf(row);
  const lineTurned = row in utterances.leftward;
  const runs = [];
  const add = (text, italic, turned) => {
    if (!text) return;
    if (runs.at(-1)?.italic === italic && runs.at(-1).turned === turned) runs.at(-1).text += text;
    else runs.push({ text, italic, turned });
  };
  add(lead, false, lineTurned);
  for (const token of own.slice(first, stop)) {
    const form = tokens[token];
    const italic = italics.includes(labelAt[token]);
    const turned = Boolean(forms.leftward[form] ?? lineTurned);
    const gap = token === own[first] ? "" : forms.gap[form];
    const before = runs.at(-1) ?? { italic: false, turned: lineTurned };
    add(gap, gap === " " && italic && before.italic, turned === before.turned ? turned : lineTurned);
    add(forms.shown[form], italic, turned);
  }
  if (stop === own.length) add(utterances.ending[row], false, lineTurned);
  const setRun = ({ text, italic, turned }) =>
    fill(style, italic ? "italic" : "plain", {
      text: escaped(style, text),
      turned: turned ? fill(style, "turned_run") : "",
    });
  return runs.map(setRun).join("");
}

const gapBefore = (row, at) => forms.gap[tokens[tokensOf(row)[at]]]?.trimStart() ?? "";

/** The room that some set text takes, by the style's table of widths. */
function widthOf(style, text) {
  let [width, rest] = [0, text];
  for (const [pattern, each] of style.widths ?? []) {
    const pieces = rest.split(new RegExp(pattern, "u"));
    width += (pieces.length - 1) * each;
    rest = pieces.join("");
  }
  return width;
}

function glossedRows(style, row, italics, indent) {
  const rows = [];
  let [at, wordPad, glossPad] = [0, 0, 0];
  for (const [first, stop, item] of utterances.cells[row]) {
    const remark = first === stop ? gapBefore(row, first).trimEnd() : "";
    const [word, gloss] = [setWords(style, row, italics, first, stop, remark), escaped(style, item)];
    const [wordWidth, glossWidth] = [widthOf(style, word), widthOf(style, gloss)];
    const width = Math.max(wordWidth, glossWidth) + (style.gutter ?? 0);
    if (!rows.length || at + width > (style.page ?? Infinity)) {
      rows.push({ words: "", glosses: "", stops: "" });
      [at, wordPad, glossPad] = [indent, 0, 0];
    }
    rows.at(-1).words += fill(style, "word", { text: word, pad: spaces(wordPad) });
    rows.at(-1).glosses += fill(style, "gloss", { text: gloss, pad: spaces(glossPad) });
    rows.at(-1).stops += fill(style, "stop", { at });
    [at, wordPad, glossPad] = [at + width, width - wordWidth, width - glossWidth];
  }
  return rows;
}

const setSpeaker = (style, row) => fill(style, "speaker", { name: escaped(style, speakerOf(row).name) });

function setLine(style, row, italics, hanging) {
  const speaker = setSpeaker(style, row);
  const indent = (style.margin ?? 0) + hanging;
  const turned = row in utterances.leftward ? fill(style, "turned_line") : "";
  const layout = { hang: spaces(hanging), hanging, indent, turned };
  let lead = { speaker, pad: spaces(hanging - widthOf(style, speaker)) };
  let text = "";
  if (row in utterances.cells) {
    for (const cells of glossedRows(style, row, italics, indent)) {
      text += fill(style, "glossed", { ...layout, ...lead, ...cells });
      lead = { speaker: "", pad: spaces(hanging) };
    }
  } else {
    const words = setWords(style, row, italics, 0, tokensOf(row).length, gapBefore(row, 0));
    text += fill(style, "line", { ...layout, ...lead, words });
    if (row in utterances.gloss)
      text += fill(style, "gloss_line", { ...layout, text: escaped(style, `(not aligned) ${utterances.gloss[row]}`) });
  }
  if (row in utterances.translation) {
    text += fill(style, "translation", { ...layout, text: escaped(style, utterances.translation[row]) });
  }
  return text;
}

/** Whether nothing is left out between an utterance and the one shown before it. */
export const follows = (row, before) => before === row - 1 || before === utterances.parent[row];

export function setExample(style, rows, number, restart, language) {
  const italics = italicLabels(rows, language);
  const names = italics.map((label) => (labels[label].language ? labels[label].name : "mixed words"));
  const legend = italics.length ? fill(style, "legend", { languages: escaped(style, names.join(" and ")) }) : "";
  const longest = rows
    .map((row) => speakerOf(row).name)
    .reduce((best, name) => (size(name) > size(best) ? name : best));
  const hanging = Math.max(...rows.map((row) => widthOf(style, setSpeaker(style, row)))) + (style.after_name ?? 0);
  const gapBefore = (row, at) => (at && !follows(row, rows[at - 1]) ? fill(style, "gap") : "");
  return fill(style, "example", {
    number,
    restart: restart ? fill(style, "restart", { number }) : "",
    source: escaped(style, source(rows)) + legend,
    longest: escaped(style, longest),
    lines: rows.map((row, at) => gapBefore(row, at) + setLine(style, row, italics, hanging)).join(""),
  });
}

export function setExamples(style, examples, start, language) {
  const texts = examples.map((rows, at) => setExample(style, rows, start + at, at === 0 && start !== 1, language));
  const text = texts.join("");
  const font = new RegExp(style.needs_font ?? "(?!)", "u").test(text) ? fill(style, "font") : "";
  return fill(style, "document", { examples: text, before: start - 1, font });
}
