// The user's corrections of tags, and the file that takes them to the next run.
import { button, byId, counted, csv, download, element } from "../../web/static/helpers.js";
import { conversationOf, data, forms, labels, placeOf, rowOf, tokens, utteranceId, utterances } from "./corpus.js";
import { keptWork, readStored } from "./storage.js";

const keys = forms.word.map((word) =>
  word
    .normalize("NFC")
    .toLowerCase()
    .replace(/[’‘ʼ`´]/g, "'"),
);
export const keyOf = (token) => keys[tokens[token]];
const codeInRun = (form) => labels[forms.label[form]].code;
/** The correction of a word passes over punctuation, as the command does. */
const isCorrectable = (form) => codeInRun(form) !== "other" || forms.corrected[form] === "word";

/** The corrections that this run was given: a label's code for some words, and for some tokens. */
const inRun = { words: new Map(), tokens: new Map() };
for (let token = 0; token < tokens.length; token++) {
  const form = tokens[token];
  if (forms.corrected[form] === "word") inRun.words.set(keys[form], codeInRun(form));
  if (forms.corrected[form] === "token") inRun.tokens.set(token, codeInRun(form));
}

/** The user's own, as lists of such pairs. The code is null where a correction of the run's was removed. */
const ownCorrections = keptWork("corrections", () => readStored("corrections") ?? { words: [], tokens: [] });
/** Both together. */
const corrections = {};

/** For each token, its label after the corrections. */
export const labelAt = new Int16Array(tokens.length);
export const isCorrected = (token) =>
  corrections.tokens.has(token) || (corrections.words.has(keyOf(token)) && isCorrectable(tokens[token]));
export const correctionCount = () => corrections.words.size + corrections.tokens.size;

/** The position of a label. A language that is new to the corpus gets one. */
function labelOf(code) {
  if (!labels.some((label) => label.code === code)) {
    labels.push({ code, name: data.languages[code] ?? code, language: true });
  }
  return labels.findIndex((label) => label.code === code);
}

function applyCorrections() {
  for (const scope of ["words", "tokens"]) {
    const latest = new Map([...inRun[scope], ...ownCorrections.value[scope]]);
    corrections[scope] = new Map([...latest].filter(([, code]) => code !== null));
  }
  const ofForms = keys.map((key, form) =>
    corrections.words.has(key) && isCorrectable(form) ? labelOf(corrections.words.get(key)) : forms.label[form],
  );
  for (let token = 0; token < tokens.length; token++) labelAt[token] = ofForms[tokens[token]];
  for (const [token, code] of corrections.tokens) labelAt[token] = labelOf(code);
}

/** Correct a word or a token, or with the code null remove its correction. */
function setCorrection(scope, key, code) {
  ownCorrections.change((own) => {
    own[scope] = own[scope].filter(([other]) => other !== key);
    if (code !== null || inRun[scope].has(key)) own[scope].push([key, code]);
  });
}

/** The code of the language that has this code or name, if the command knows it. */
function languageCalled(text) {
  const typed = text.trim().toLowerCase();
  if (Object.hasOwn(data.languages, typed)) return typed;
  return Object.keys(data.languages).find((code) => data.languages[code].toLowerCase().split(" (")[0] === typed);
}

function checkOtherLanguage() {
  const field = byId("correct-form").elements.other;
  const code = languageCalled(field.value);
  const isUnknown = field.value.trim() && !code;
  field.setCustomValidity(isUnknown ? "Give a language’s name in English, or its three letters in ISO 639-3." : "");
  byId("correct-language").textContent = code ? `${data.languages[code]} (${code})` : "";
}

/** Ask for a token's right tag. */
export function askForCorrection(token) {
  const form = byId("correct-form");
  const alike = tokens.filter((other) => keys[other] === keyOf(token) && isCorrectable(other)).length;
  byId("correct-word").textContent = forms.shown[tokens[token]];
  byId("correct-all").textContent = `Correct all ${alike.toLocaleString("en")}`;
  byId("correct-all").hidden = alike <= 1 || !isCorrectable(tokens[token]);
  const choice = ({ code, name }, at) =>
    element(
      "label",
      {},
      element("input", { type: "radio", name: "tag", value: code, checked: at === labelAt[token] }),
      name,
    );
  byId("correct-tags").replaceChildren(...labels.map(choice).filter((_, at) => labels[at].code !== "untagged"));
  form.elements.other.value = "";
  checkOtherLanguage();
  form.onsubmit = ({ submitter }) => {
    const code = languageCalled(form.elements.other.value) ?? form.elements.tag.value;
    const everywhere = submitter?.id === "correct-all";
    if (code && everywhere) setCorrection("words", keyOf(token), code);
    if (code) setCorrection("tokens", token, everywhere ? null : code);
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
    ...[...corrections.words].map(everywhere),
    ...[...corrections.tokens].map(single),
  ];
}

export function showCorrections() {
  const item = (scope, key, word, where) => {
    const undo = () => {
      setCorrection(scope, key, null);
      byId("corrections-list").focus();
    };
    const { code, name, language } = labels[labelOf(corrections[scope].get(key))];
    // The dialog of version 1 took any three letters.
    const isUnknown = language && name === code;
    const tag = isUnknown ? ` is ${code} (no language has this code: remove it) ` : ` is ${name} `;
    const text = element("span", {}, element("bdi", { className: "quoted" }, word), tag, where);
    return element("li", {}, text, button("Remove", undo, { ariaLabel: `Remove the correction of ${word}` }));
  };
  const link = (token) => {
    const place = `${conversationOf(rowOf[token]).title}, ${placeOf(rowOf[token])}`;
    return element("a", { href: `#view=corrections&token=${token}` }, `in ${place}`);
  };
  byId("corrections-list").replaceChildren(
    ...[...corrections.words.keys()].map((word) => item("words", word, word, "everywhere")),
    ...[...corrections.tokens.keys()].map((token) => item("tokens", token, forms.shown[tokens[token]], link(token))),
  );
  byId("save-corrections").textContent = `Download ${counted(correctionCount(), "correction")}`;
  byId("save-corrections").disabled = correctionCount() === 0;
}

export function startCorrections() {
  // A removal is forgotten once a run has been made without that correction.
  const isLive = (scope) => (pair) => pair[1] !== null || inRun[scope].has(pair[0]);
  if (["words", "tokens"].some((scope) => !ownCorrections.value[scope].every(isLive(scope)))) {
    ownCorrections.change((own) => {
      for (const scope of ["words", "tokens"]) own[scope] = own[scope].filter(isLive(scope));
    });
  }
  applyCorrections();
  document.addEventListener("corrections", applyCorrections);
  byId("correct-form").elements.other.oninput = checkOtherLanguage;
  byId("save-corrections").onclick = () => download("corrections.csv", csv(correctionsTable()));
  byId("correct-cancel").onclick = () => byId("correct").close();
}
