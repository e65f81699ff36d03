// The hits that the filters leave.
import { byId, counted, csv, download, element } from "../../web/static/helpers.js";
import { categories, codeOf, codesInWords, itemOf } from "./codes.js";
import { conversationOf, forms, placeOf, range, rowOf, speakerOf, tokens, utteranceId, utterances } from "./corpus.js";
import { hasHit, hitKey, tickHit } from "./examples.js";
import { setFilters } from "./filters.js";
import { findHits } from "./finding.js";
import { whyNothing } from "./nothing.js";
import { showTally } from "./tally.js";
import { textOf } from "./words.js";

const PAGE = 25;
/** What `findHits` gave, and the `address` that asked for it. */
export let listed;

/** A hit's `item` to code, its `rows`, the `row` to open at, and the tokens that are `found` there. */
export function describeHit(hit) {
  const item = itemOf(listed.list, hit);
  const { rows, last = item.token } = listed.list.describe(hit, listed.wanted);
  const row = listed.view === "episodes" ? rows[0] : item.row;
  const stretch = range(utterances.first[row], utterances.first[(rows.at(-1) ?? row) + 1]);
  const found = item.token === undefined ? listed.wanted.found(stretch) : new Set(range(item.token, last + 1));
  return { row, rows, found, item: rows.length ? item : undefined };
}

export function addressOfHit(hit) {
  const address = new URLSearchParams(listed.address);
  address.set("hit", hit);
  return `#${address}`;
}

function hitItem(hit) {
  const { rows, remark, body } = listed.list.describe(hit, listed.wanted);
  const { row, token } = itemOf(listed.list, hit);
  const key = hitKey(listed.view, rows, token);
  const place = conversationOf(row).title + (rows.length ? `, ${placeOf(token === undefined ? rows[0] : row)}` : "");
  const tick = element("input", {
    type: "checkbox",
    value: key,
    checked: hasHit(key),
    ariaLabel: `Use as an example: ${place}`,
  });
  tick.onchange = () => tickHit(key, rows);
  const link = element("a", { href: addressOfHit(hit) }, place);
  const heading = element("div", { className: "heading" }, link, element("span", { className: "note" }, remark));
  const codes = rows.length > 0 && element("div", { className: "codes" }, codesInWords({ row, token }));
  const item = element("li", {}, rows.length > 0 && tick, element("div", {}, heading, body(), codes));
  item.onclick = ({ target }) => {
    if (target !== tick && target !== link && getSelection().isCollapsed) link.click();
  };
  item.dataset.hit = hit;
  return item;
}

/** Put at least so many hits on the page, if there are so many. */
export function showHits(count) {
  const wanted = PAGE * Math.ceil(count / PAGE);
  byId("hits").append(...listed.hits.slice(byId("hits").children.length, wanted).map(hitItem));
  byId("more").hidden = byId("hits").children.length >= listed.hits.length;
}

function countInWords({ view, list, hits, drawnFrom, values }) {
  let said = counted(hits.length, ...list.noun);
  if (view === "words" && values.q && hits.length && !drawnFrom) {
    said += ` in ${counted(new Set(hits.map((token) => rowOf[token])).size, "utterance")}`;
  }
  return drawnFrom ? `${said}, drawn from ${drawnFrom.toLocaleString("en")} with seed ${values.seed || 1}` : said;
}

/** List the hits for the filters in an address. */
export function showConcordance(view, address) {
  listed = { ...findHits(view, setFilters(view, address)), address };
  byId("count").textContent = countInWords(listed);
  byId("why").textContent = listed.hits.length ? "" : whyNothing(listed);
  for (const id of ["save-hits", "code-hits"]) byId(id).hidden = listed.hits.length === 0 || view === "conversations";
  showTally(listed, address.get("by"));
  byId("hits").replaceChildren();
  showHits(PAGE);
}

function hitRecord(hit) {
  const item = itemOf(listed.list, hit);
  const { row, token } = item;
  const { rows, last = token, remark } = listed.list.describe(hit, listed.wanted);
  const words = token === undefined ? [] : range(token, last + 1).map((at) => forms.shown[tokens[at]]);
  return {
    conversation: conversationOf(row).id,
    utterance: utteranceId(row),
    speaker: speakerOf(row).id,
    file: conversationOf(row).file,
    place: placeOf(row),
    word: words.join(" "),
    description: remark,
    text: rows.map((one) => `${speakerOf(one).name}: ${textOf(one)}`).join(" / "),
    ...listed.list.columns(hit),
    ...Object.fromEntries(categories().map(({ name }) => [`code_${name}`, codeOf(item, name)])),
  };
}

export function startConcordance() {
  byId("more").onclick = () => {
    const already = byId("hits").children.length;
    showHits(already + 1);
    byId("hits").children[already].querySelector("a").focus();
  };
  byId("save-hits").onclick = () => {
    const records = listed.hits.map(hitRecord);
    download(`${listed.view}.csv`, csv([Object.keys(records[0]), ...records.map(Object.values)]));
  };
  document.addEventListener("examples", () => {
    for (const tick of byId("hits").querySelectorAll("input")) tick.checked = hasHit(tick.value);
  });
  document.addEventListener("codes", () => {
    for (const codes of byId("hits").querySelectorAll(".codes")) {
      codes.textContent = codesInWords(itemOf(listed.list, Number(codes.closest("li").dataset.hit)));
    }
    if (listed?.address.get("by")?.startsWith("code ")) showTally(listed, listed.address.get("by"));
  });
}
