// The hits of a list, counted by group, and what each count is out of.
import { byId, counted, csv, download, element } from "../../web/static/helpers.js";
import { categories, codeOf, itemOf, readCodeChoice } from "./codes.js";
import { conversationOf, data, speakerOf } from "./corpus.js";
import { filterInWords } from "./filters.js";
import { findHits } from "./finding.js";
import { LISTS } from "./lists.js";

const SHOWN_GROUPS = 200;

/** The ways to tally a list. Each has a title, a hit's group, and "hits" if only the hits can be grouped so. */
function groupings(list) {
  const ways = {
    speaker: ["Speaker", (hit) => speakerOf(list.row(hit)).label],
    conversation: ["Conversation", (hit) => conversationOf(list.row(hit)).title],
    ...list.groups,
  };
  if (list === LISTS.conversations) return ways;
  for (const { name } of categories()) {
    ways[`code ${name}`] = [`Your codes: ${name}`, (hit) => codeOf(itemOf(list, hit), name), "hits"];
  }
  for (const [name, [levels, levelAt]] of Object.entries(data.columns)) {
    ways[`column ${name}`] = [`Column: ${name}`, (hit) => levels[levelAt[list.row(hit)]]];
  }
  return ways;
}

/** How many hits each group has. A conversation is in the group of each of its speakers. */
function countByGroup({ list, hits, wanted }, by) {
  const [, groupOf] = groupings(list)[by];
  const counts = new Map();
  const add = (group) => group && counts.set(group, (counts.get(group) ?? 0) + 1);
  for (const hit of hits) {
    const group = groupOf(hit, wanted);
    if (Array.isArray(group)) group.forEach(add);
    else add(group);
  }
  return counts;
}

/** The list that the hits are out of, and a sentence on it. A sample is out of nothing but itself. */
function baseOf({ view, list, values }, by) {
  const [, , onlyHits] = groupings(list)[by];
  if (onlyHits) return undefined;
  const { category, code } = readCodeChoice(values.code);
  if (code) {
    const coded = findHits(view, { ...values, code: JSON.stringify({ category }) });
    return { ...coded, about: `those of this list that have any code for ${category}` };
  }
  if (values.sample || values.code) return undefined;
  const narrowing = Object.keys(values).filter((name) => !list.base.kept.includes(name));
  // If nothing else narrows a list, its utterances' language is what is being counted.
  const kept = list.base.kept.filter((name) => values[name] && (name !== "mainly" || narrowing.length));
  const base = findHits(list.base.view, Object.fromEntries(kept.map((name) => [name, values[name]])));
  const conditions = kept.length ? ` (${kept.map(filterInWords).join("; ")})` : "";
  return { ...base, about: `all the group’s ${pluralOf(base.list)}${conditions}` };
}

const pluralOf = ({ noun }) => noun[1] ?? `${noun[0]}s`;

/** The tally as its `header`, its `rows` and a `note`. */
function tallyOf(listed, by) {
  const counts = countByGroup(listed, by);
  const base = baseOf(listed, by);
  const totals = base ? countByGroup(base, by) : new Map();
  const isOfWords = base?.view === "words" && !listed.values.code;
  const grouped =
    listed.view === "conversations" ? listed.hits.length : [...counts.values()].reduce((a, b) => a + b, 0);
  // Groups without a hit are listed too, but not every word of the corpus.
  const groups = new Set([...counts.keys(), ...(by === "word" ? [] : totals.keys())]);
  const rate = (part, whole, per) => (whole ? ((per * part) / whole).toFixed(per * part < whole && part ? 2 : 1) : "");
  const rows = [...groups].map((group) => {
    const [count, total] = [counts.get(group) ?? 0, totals.get(group) ?? 0];
    return [
      group,
      count,
      rate(count, grouped, 100),
      ...(base ? [total, rate(count, total, isOfWords ? 1000 : 100)] : []),
    ];
  });
  rows.sort((one, other) => other[1] - one[1]);
  const header = [groupings(listed.list)[by][0], "Count", `% of ${grouped.toLocaleString("en")}`];
  if (base) header.push(`Out of ${pluralOf(base.list)}`, isOfWords ? "Per 1,000" : "Per 100");
  const without = listed.hits.length - grouped;
  const notes = [
    base && `A count is out of ${base.about}.`,
    without > 0 && `Left out, for want of a value: ${counted(without, ...listed.list.noun)}.`,
    rows.length > SHOWN_GROUPS && `These are the first ${SHOWN_GROUPS} of ${counted(rows.length, "group")}.`,
  ];
  return { header, rows, note: notes.filter(Boolean).join(" ") };
}

/** Offer the ways to tally these hits, and show the one that is asked for. */
export function showTally(listed, by) {
  const ways = groupings(listed.list);
  const options = Object.entries(ways).map(([value, [title]]) => new Option(title, value, false, value === by));
  byId("by").replaceChildren(new Option("Nothing", ""), ...options);
  byId("tally").hidden = !Object.hasOwn(ways, by) || listed.hits.length === 0;
  if (byId("tally").hidden) return;
  const { header, rows, note } = tallyOf(listed, by);
  const cell = (tag) => (value) => element(tag, { dir: "auto" }, value.toLocaleString("en"));
  const line = (tag) => (values) => element("tr", {}, values.map(cell(tag)));
  byId("tally-table").replaceChildren(
    element("thead", {}, line("th")(header)),
    element("tbody", {}, rows.slice(0, SHOWN_GROUPS).map(line("td"))),
  );
  byId("tally-note").textContent = note;
  byId("save-tally").onclick = () => download("tally.csv", csv([header, ...rows]));
}
