// The form of filters, which shows what the address asks for.
import { byId } from "../../web/static/helpers.js";
import { codeChoices } from "./codes.js";
import {
  conversationNamed,
  conversations,
  labels,
  partnerAt,
  personAt,
  range,
  rowCount,
  speakerOf,
  speakers,
} from "./corpus.js";
import { pairKey, speakerNamed } from "./finding.js";
import { LISTS } from "./lists.js";

const fields = byId("filters").elements;
export const FILTERS = [...fields].map((field) => field.name).filter(Boolean);
/** The titles of the filters that every list has. */
const TITLES = {
  q: "Search",
  conversation: "Conversation",
  speaker: "Speaker",
  pair: "Pair",
  code: "Code",
  sample: "Random sample of",
  seed: "Seed",
};

/** Fill a menu, unless it has the choices of this `key` already. A value that is not among them stays in sight. */
function offer(select, key, choices, chosen) {
  if (select.offered !== key) {
    const everything = select.dataset.all ?? "All";
    select.replaceChildren(...(everything ? [new Option(everything, "")] : []));
    for (const [value, text] of choices()) select.add(new Option(text, value));
    select.offered = key;
  }
  select.value = chosen;
  if (select.selectedIndex < 0 && chosen) {
    const text = select.name === "pair" ? "Two who never talk here" : speakers[speakerNamed(chosen)]?.label;
    select.add(new Option(text ?? chosen, chosen, false, true));
    select.offered = undefined;
  }
  if (select.selectedIndex < 0) select.selectedIndex = 0;
}

/** The speakers and pairs on offer are those of the chosen conversation. */
function scopeMenus(values) {
  const within = values.conversation ? conversationNamed(values.conversation) : -1;
  const { first, stop } = conversations[within] ?? { first: 0, stop: rowCount };
  const speaker = speakerNamed(values.speaker);
  const present = () => [...new Set(personAt.slice(first, stop))].map((at) => speakers[at]);
  const pairs = () => {
    const rows = range(first, stop).filter((row) => partnerAt[row] >= 0 && (speaker < 0 || personAt[row] === speaker));
    const examples = new Map(rows.map((row) => [pairKey(personAt[row], partnerAt[row]), row]));
    return [...examples].map(([key, row]) => [key, `${speakerOf(row).label} after ${speakers[partnerAt[row]].label}`]);
  };
  return {
    conversation: ["all", () => conversations.map(({ id, title }) => [id, title])],
    speaker: [within, () => present().map(({ id, label }) => [id, label])],
    pair: [`${within} ${speaker}`, pairs],
  };
}

/** Set the form as the address has it, and give the values of the filters that this view has. */
export function setFilters(view, address) {
  const asked = Object.fromEntries(address);
  if (asked.after) asked.pair ??= pairKey(speakerNamed(asked.speaker), speakerNamed(asked.after));
  asked.speaker &&= speakers[speakerNamed(asked.speaker)]?.id ?? asked.speaker;
  asked.conversation &&= conversations[conversationNamed(asked.conversation)]?.id ?? asked.conversation;
  const codes = view === "conversations" ? [] : codeChoices();
  const menus = { ...scopeMenus(asked), code: [String(codes), () => codes] };
  const values = {};
  for (const name of FILTERS) {
    const field = fields[name];
    const [title = TITLES[name], choices] = LISTS[view].filters[name] ?? [];
    const chosen = String((title && asked[name]) ?? "");
    const isMenu = field instanceof HTMLSelectElement;
    if (isMenu && title) offer(field, ...(menus[name] ?? [`${view} ${labels.length}`, choices]), chosen);
    else if (field.value !== chosen) field.value = chosen;
    field.labels[0].hidden = !title || (isMenu && field.length < 2) || (name === "seed" && !asked.sample);
    field.labels[0].firstChild.textContent = title;
    field.disabled = !title;
    if (title && field.value) values[name] = field.value;
  }
  return values;
}

/** A filter in words, such as “Speaker: Ana”. */
export function filterInWords(name) {
  const field = fields[name];
  return `${field.labels[0].firstChild.textContent}: ${field.selectedOptions?.[0].text ?? field.value}`;
}

/** The form's values after a change to one field. A pair, or a speaker who is not there, goes with the old choice. */
export function changedFilters(changed) {
  const values = new URLSearchParams(new FormData(byId("filters")));
  if (["conversation", "speaker"].includes(changed.name)) values.delete("pair");
  const { first, stop } = (changed.name === "conversation" && conversations[conversationNamed(changed.value)]) || {};
  if (!personAt.slice(first, stop).includes(speakerNamed(values.get("speaker")))) values.delete("speaker");
  return values;
}
