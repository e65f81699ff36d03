// What is shown follows the address, so that a view can be linked to and the Back button works.
//
// `view` is a tab, `by` a tally, and the filters have their own names. `hit`, `row`, `token` or `open` (a
// conversation's id) says what the transcript shows. A link from outside names a pair by the ids of its `speaker` and of
// whom they come `after`.
import { announce, byId } from "../../web/static/helpers.js";
import { codeCount, showCodebook, startCodebook } from "./codebook.js";
import { codingAction, showCoder, startCoder } from "./coder.js";
import { categories, codeOf, itemOf } from "./codes.js";
import { addressOfHit, describeHit, listed, showConcordance, showHits, startConcordance } from "./concordance.js";
import { conversationNamed, conversations, data, rowCount, rowOf } from "./corpus.js";
import { correctionCount, showCorrections, startCorrections } from "./corrections.js";
import { exampleCount, showExamples, startExamples } from "./examples.js";
import { changedFilters, FILTERS } from "./filters.js";
import { SCOPE } from "./hits.js";
import { LISTS } from "./lists.js";
import { historyEntry, keepPlace, listPlace, newEntry, places, startPlaces } from "./places.js";
import { startSound, stopPlaying } from "./sound.js";
import {
  focusTranscript,
  playInTranscript,
  readingPlace,
  returnTo,
  shownConversation,
  showTranscript,
  startTranscript,
} from "./transcript.js";

const OPENERS = ["hit", "row", "token", "open"];
const LISTING = ["view", "by", "after", ...FILTERS];
/** These filters go with the user from tab to tab. Each tab keeps its others. */
const SHARED = ["q", "language", "after", ...SCOPE];
/** A hit further down than this is opened without listing all those above it. */
const MOST_LISTED = 1000;
const tabs = [...byId("tabs").children];
/** The `listing` and the history's `entry` that the page shows. */
let current = {};

const currentAddress = () => new URLSearchParams(location.hash.slice(1));
const only = (address, names) =>
  new URLSearchParams([...address].filter(([name, value]) => value && names.includes(name)));
const without = (address, names) => new URLSearchParams([...address].filter(([name]) => !names.includes(name)));

function viewOf(address) {
  const tab = tabs.find(({ dataset, hidden }) => dataset.view === address.get("view") && !hidden);
  return tab?.dataset.view ?? "conversations";
}

function showCounts() {
  byId("example-count").textContent = exampleCount() || "";
  byId("code-count").textContent = codeCount() || "";
  byId("correction-count").textContent = correctionCount() || "";
}

function showTabs(view, address) {
  keepPlace(`view ${view}`, String(without(only(address, LISTING), ["view", ...SHARED])));
  if (view in LISTS) keepPlace("shared", String(only(address, SHARED)));
  for (const tab of tabs) {
    const parts = [`view=${tab.dataset.view}`, places.get("shared"), places.get(`view ${tab.dataset.view}`)];
    tab.href = `#${parts.filter(Boolean).join("&")}`;
    tab.ariaCurrent = tab.dataset.view === view ? "page" : null;
  }
  for (const part of document.querySelectorAll("[data-for]")) part.hidden = !part.dataset.for.split(" ").includes(view);
}

function showFinder(address) {
  const view = viewOf(address);
  showTabs(view, address);
  const filtered = only(address, LISTING);
  filtered.set("view", view);
  filtered.sort();
  const listing = `listing ${filtered}`;
  if (listing === current.listing) return;
  current.listing = listing;
  const { count = 0, top = 0, chosen } = places.get(listing) ?? {};
  if (view in LISTS) {
    showConcordance(view, filtered);
    showHits(count);
    markChosen(chosen);
  }
  byId("finder").scrollTop = top;
}

function markChosen(hit) {
  for (const item of byId("hits").children) item.classList.toggle("chosen", item.dataset.hit === hit);
}

/** Go to the hit after or before this one. It takes this one's place in the history. */
function stepFrom(at, step) {
  if (!(at + step in listed.hits)) return announce(step > 0 ? "That was the last." : "This is the first.");
  replaceAddress(addressOfHit(listed.hits[at + step]));
  byId("hits").querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
}

/** What the address opens in the transcript, if it is there. */
function opened(address) {
  const [hit, row, token] = ["hit", "row", "token"].map((name) => Number.parseInt(address.get(name), 10));
  const conversation = address.has("open") && conversations[conversationNamed(address.get("open"))];
  const at = viewOf(address) in LISTS && hit >= 0 ? listed.hits.indexOf(hit) : -1;
  if (at >= 0) {
    if (at < MOST_LISTED) showHits(at + 1);
    markChosen(String(hit));
    const place = `${(at + 1).toLocaleString("en")} of ${listed.hits.length.toLocaleString("en")}`;
    return { ...describeHit(hit), place, step: (step) => stepFrom(at, step) };
  }
  if (token in rowOf) {
    return { row: rowOf[token], rows: [rowOf[token]], found: new Set([token]), item: { row: rowOf[token], token } };
  }
  if (row >= 0 && row < rowCount) return { row, rows: [row], found: new Set(), item: { row } };
  return conversation && { row: conversation.first, rows: [], found: new Set() };
}

/** Beside a list that is kept to one conversation stands that conversation. */
function showFiltered(address) {
  const conversation = address.has("conversation") && conversations[conversationNamed(address.get("conversation"))];
  if (conversation && conversation !== shownConversation()) showTranscript(conversation.first, [], new Set());
}

function notePlaces() {
  if (!current.entry) return;
  keepPlace(current.listing, { ...listPlace(), chosen: byId("hits").querySelector(".chosen")?.dataset.hit });
  keepPlace(current.entry, readingPlace());
}

function follow() {
  notePlaces();
  const address = currentAddress();
  showFinder(address);
  current = { ...current, entry: historyEntry() };
  const place = opened(address);
  document.body.classList.toggle("reading", Boolean(place));
  showCoder(place?.item, place?.place, place?.step);
  if (place) {
    stopPlaying();
    showTranscript(place.row, place.rows, place.found);
  } else showFiltered(address);
  if (places.has(current.entry)) returnTo(places.get(current.entry));
  if (place) focusTranscript();
}

function replaceAddress(hash) {
  history.replaceState(newEntry(), "", hash);
  follow();
}

function onFilter({ target }) {
  const chosen = changedFilters(target);
  const view = ["view", viewOf(currentAddress())];
  const top = byId("finder").scrollTop;
  replaceAddress(`#${only(new URLSearchParams([view, ...chosen, ["by", byId("by").value]]), LISTING)}`);
  byId("finder").scrollTop = top;
}

function backToList() {
  const address = without(currentAddress(), OPENERS);
  replaceAddress(`#${address}`);
  const link = viewOf(address) in LISTS && byId("hits").querySelector(".chosen a");
  (link || tabs.find((tab) => tab.ariaCurrent)).focus();
}

/** Open the first hit that lacks a code, once there are categories. */
function startCoding() {
  if (categories().length === 0) {
    location.hash = "view=codes";
    return announce("First name your categories and their codes. Then go back to the list.");
  }
  const isOpen = (hit) => categories().some(({ name }) => !codeOf(itemOf(listed.list, hit), name));
  location.hash = addressOfHit(listed.hits.find(isOpen) ?? listed.hits[0]);
}

function onReaderKey(event) {
  if (event.key === "Escape") return backToList();
  if (event.altKey || event.ctrlKey || event.metaKey || event.target === byId("note")) return;
  // On a keyboard for another script, or one that shifts its digits, the key's place counts.
  const key = (/^[a-z\d]$/i.test(event.key) ? event.key : event.code.replace(/^(Key|Digit)/, "")).toLowerCase();
  const action = key === "p" ? () => playInTranscript(event.shiftKey) : key.length === 1 && codingAction(key);
  if (!action) return;
  event.preventDefault();
  action();
}

startCorrections();
startExamples();
startCodebook();
startCoder();
startSound();
startTranscript();
startConcordance();
startPlaces(notePlaces);
tabs.find((tab) => tab.dataset.view === "episodes").hidden = data.episodes.length === 0;
byId("filters").oninput = onFilter;
byId("filters").onsubmit = (event) => event.preventDefault();
byId("by").oninput = onFilter;
byId("clear").onclick = () => {
  location.hash = `view=${viewOf(currentAddress())}`;
};
byId("code-hits").onclick = startCoding;
byId("back").onclick = backToList;
byId("reader").onkeydown = onReaderKey;
addEventListener("hashchange", follow);
for (const [name, show] of [
  ["examples", showExamples],
  ["codes", showCodebook],
  ["corrections", showCorrections],
  ["corrections", showExamples],
]) {
  document.addEventListener(name, show);
  document.addEventListener(name, showCounts);
  show();
}
showCounts();
showTranscript(0, [], new Set());
follow();
