// Finding words and phrases.
import { forms, rowOf, tokens } from "./corpus.js";

const ACCENTS = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u0652]/g;
const HAN = /\p{Script=Han}/gu;

const lowered = (text) =>
  text
    .normalize("NFD")
    .toLowerCase()
    .replace(/[’‘ʼ`´]/g, "'");
const bare = (text) => text.replace(ACCENTS, "");
// No token has a line break, so all are spelt in one go.
const allWords = lowered(forms.shown.join("\n"));
const spellings = { exact: allWords.split("\n"), bare: bare(allWords).split("\n") };

/** Whether a word is the parts in order, with anything between them. */
function fits(word, parts) {
  if (parts.length === 1) return word === parts[0];
  if (!word.startsWith(parts[0])) return false;
  let from = parts[0].length;
  for (const part of parts.slice(1, -1)) {
    const at = word.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return word.slice(from).endsWith(parts.at(-1));
}

/** For each form, whether a term matches it or one of its words. A term without accents matches with them too. */
function matchingForms(term) {
  const parts = term.split("*");
  const matches = (word) => fits(word, parts) || (word.includes(" ") && word.split(" ").some(matches));
  return (term === bare(term) ? spellings.bare : spellings.exact).map(matches);
}

const isPunctuation = (token) => /^\p{P}+$/u.test(forms.shown[tokens[token]]);

/** The matches of a phrase, as a map from the first token of each to its last. Punctuation may interrupt it. */
function findPhrase(query) {
  const text = lowered(query).trim().replace(/\s+/g, " ");
  const [first, ...rest] = text.replace(HAN, " $& ").trim().split(/ +/).map(matchingForms);
  const whole = matchingForms(text);
  const found = new Map();
  for (let token = 0; token < tokens.length; token++) {
    if (whole[tokens[token]]) found.set(token, token);
    if (!rest.length || !first[tokens[token]]) continue;
    let last = token;
    const goesOn = (term) => {
      do last++;
      while (rowOf[last] === rowOf[token] && !term[tokens[last]] && isPunctuation(last));
      return rowOf[last] === rowOf[token] && term[tokens[last]];
    };
    if (rest.every(goesOn)) found.set(token, last);
  }
  return found;
}

/** The same, in spoken order, for any of several words or phrases between commas. Of two at one place, the longer. */
export function findTerms(query) {
  const terms = query.split(/[,|，،]/).filter((term) => term.trim());
  if (terms.length < 2) return findPhrase(terms[0] ?? query);
  const matches = terms.flatMap((term) => [...findPhrase(term)]);
  return new Map(matches.sort((one, other) => one[0] - other[0] || one[1] - other[1]));
}
