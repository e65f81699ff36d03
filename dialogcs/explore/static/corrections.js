// The user's corrections of tags, and the file that takes them to the next run.
import { button, byId, counted, csv, download, element } from "../../web/static/helpers.js";
import {
  conversationOf,
  forms,
  labels,
  placeOf,
  remember,
  remembered,
  rowOf,
  tokens,
  utteranceId,
  utterances,
} from "./corpus.js";

const keys = forms.word.map((word) =>
  word
    .normalize("NFC")
    .toLowerCase()
    .replace(/[’‘ʼ`´]/g, "'"),
);
const keyOf = (token) => keys[tokens[token]];
const codeInRun = (token) => labels[forms.label[tokens[token]]].code;

// Each maps to a label's code. They start with the corrections that this run was given.
const [ofWords, ofTokens] = [new Map(), new Map()];
tokens.forEach((form, token) => {
  if (forms.corrected[form] === "word") ofWords.set(keyOf(token), codeInRun(token));
  if (forms.corrected[form] === "token") ofTokens.set(token, codeInRun(token));
});

/** For each token, its label after the corrections. */
export const labelAt = new Int16Array(tokens.length);
export const isCorrected = (token) => ofTokens.has(token) || ofWords.has(keyOf(token));
export const correctionCount = () => ofWords.size + ofTokens.size;

/** The position of a label. A language that is new to the corpus gets one. */
function labelOf(code) {
  if (!labels.some((label) => label.code === code)) {
    labels.push({ code, name: new Intl.DisplayNames("en", { type: "language" }).of(code), language: true });
  }
  return labels.findIndex((label) => label.code === code);
}

function applyCorrections() {
  const ofForms = keys.map((key, form) => (ofWords.has(key) ? labelOf(ofWords.get(key)) : forms.label[form]));
  for (let token = 0; token < tokens.length; token++) labelAt[token] = ofForms[tokens[token]];
  for (const [token, code] of ofTokens) labelAt[token] = labelOf(code);
}

function correctionsChanged() {
  applyCorrections();
  remember("corrections", { words: [...ofWords], tokens: [...ofTokens] });
}

function correct(token, code, everywhere) {
  if (everywhere) {
    ofWords.set(keyOf(token), code);
    ofTokens.delete(token);
  } else {
    ofTokens.set(token, code);
  }
  correctionsChanged();
}

/** Ask for a token's right tag. */
export function askForCorrection(token) {
  const form = byId("correct-form");
  const alike = tokens.filter((other) => keys[other] === keyOf(token)).length;
  byId("correct-word").textContent = forms.shown[tokens[token]];
  byId("correct-all").textContent = `Correct all ${alike.toLocaleString("en")}`;
  byId("correct-all").hidden = alike === 1;
  const choice = ({ code, name }, at) =>
    element(
      "label",
      {},
      element("input", { type: "radio", name: "tag", value: code, checked: at === labelAt[token] }),
      name,
    );
  byId("correct-tags").replaceChildren(...labels.map(choice).filter((_, at) => labels[at].code !== "untagged"));
  form.elements.other.value = "";
  form.onsubmit = ({ submitter }) => {
    const code = form.elements.other.value.toLowerCase() || form.elements.tag.value;
    if (code) correct(token, code, submitter?.id === "correct-all");
  };
  byId("correct").showModal();
  form.querySelector(":checked")?.focus();
}

function correctionsTable() {
  const single = ([token, code]) => {
    const row = rowOf[token];
    return [forms.word[tokens[token]], code, utteranceId(row), token - utterances.first[row]];
  };
  const everywhere = ([word, code]) => [word, code, "", ""];
  return [
    ["word", "correction", "utterance", "position"],
    ...[...ofWords].map(everywhere),
    ...[...ofTokens].map(single),
  ];
}

export function showCorrections() {
  const item = (corrections, key, word, where) => {
    const undo = () => {
      corrections.delete(key);
      correctionsChanged();
      byId("corrections-list").focus();
    };
    const tag = ` is ${labels[labelOf(corrections.get(key))].name} `;
    const text = element("span", {}, element("bdi", { className: "quoted" }, word), tag, where);
    return element("li", {}, text, button("Remove", undo, { ariaLabel: `Remove the correction of ${word}` }));
  };
  const link = (token) => {
    const place = `${conversationOf(rowOf[token]).title}, ${placeOf(rowOf[token])}`;
    return element("a", { href: `#view=corrections&token=${token}` }, `in ${place}`);
  };
  byId("corrections-list").replaceChildren(
    ...[...ofWords.keys()].map((word) => item(ofWords, word, word, "everywhere")),
    ...[...ofTokens.keys()].map((token) => item(ofTokens, token, forms.shown[tokens[token]], link(token))),
  );
  byId("save-corrections").textContent = `Download ${counted(correctionCount(), "correction")}`;
  byId("save-corrections").disabled = correctionCount() === 0;
}

export function startCorrections() {
  const earlier = remembered("corrections");
  for (const [word, code] of earlier?.words ?? []) ofWords.set(word, code);
  for (const [token, code] of earlier?.tokens ?? []) ofTokens.set(token, code);
  applyCorrections();
  byId("save-corrections").onclick = () => download("corrections.csv", csv(correctionsTable()));
  byId("correct-cancel").onclick = () => byId("correct").close();
}
