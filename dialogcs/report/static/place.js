// Where the reader was: the open folds, the searches and the scrolling, for a return from the explorer.

const placeKey = `dialogcs report ${location.pathname}`;
const every = (selector) => [...document.querySelectorAll(selector)];

function presentPlace() {
  return {
    length: document.querySelector("main").textContent.length,
    folds: every("details").map((fold) => fold.open),
    searches: every("input").map((box) => box.value),
    tables: every(".scroll").map((table) => [table.scrollLeft, table.scrollTop]),
    top: scrollY,
  };
}

function goTo(place) {
  for (const [at, fold] of every("details").entries()) fold.open = place.folds[at];
  for (const [at, box] of every("input").entries()) {
    box.value = place.searches[at];
    if (box.value) box.oninput();
  }
  for (const [at, table] of every(".scroll").entries()) table.scrollTo(...place.tables[at]);
  scrollTo(0, place.top);
}

/** Go back to the last place in this report, unless a link names a section; and note the place on leaving. */
export function keepPlace() {
  const isLinkToSection = location.hash && performance.getEntriesByType("navigation")[0].type === "navigate";
  try {
    const place = JSON.parse(sessionStorage.getItem(placeKey));
    if (place?.length === presentPlace().length && !isLinkToSection) addEventListener("load", () => goTo(place));
    addEventListener("pagehide", () => sessionStorage.setItem(placeKey, JSON.stringify(presentPlace())));
  } catch {
    // The browser keeps nothing for this page, and only one's place is lost.
  }
}
