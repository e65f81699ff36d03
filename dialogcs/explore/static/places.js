// Where the user was, for a return to a tab, for Back, and for reloading.
import { byId } from "../../web/static/helpers.js";
import { data } from "./corpus.js";

const MOST_PLACES = 200;
const placesKey = `dialogcs ${data.key} places`;

function placesOfSession() {
  try {
    return new Map(JSON.parse(sessionStorage.getItem(placesKey)));
  } catch {
    return new Map();
  }
}

/** Each view's last address, how far each listing was scrolled, and what the transcript showed in each history entry. */
export const places = placesOfSession();

export function keepPlace(name, value) {
  places.delete(name);
  places.set(name, value);
}

export const newEntry = () => ({ entry: `entry ${Date.now()} ${Math.random()}` });

/** A name for the present entry of the browser's history, which is the same when the user comes back to it. */
export function historyEntry() {
  if (!history.state?.entry) history.replaceState(newEntry(), "");
  return history.state.entry;
}

export const listPlace = () => ({ count: byId("hits").children.length, top: byId("finder").scrollTop });

/** `note` keeps the present places, before the page is left. */
export function startPlaces(note) {
  addEventListener("pagehide", () => {
    note();
    try {
      sessionStorage.setItem(placesKey, JSON.stringify([...places].slice(-MOST_PLACES)));
    } catch {
      // Only one's place is lost.
    }
  });
}
