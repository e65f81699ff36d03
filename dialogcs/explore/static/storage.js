// The user's work, kept in the browser for the next visit, where the browser allows it.
import { byId } from "../../web/static/helpers.js";
import { data } from "./corpus.js";

const VERSION = 2;

/** What is stored under a name. The pages of version 1 added no number to it. */
export function readStored(name) {
  try {
    return JSON.parse(localStorage.getItem(`dialogcs ${data.key} ${name}`));
  } catch {
    return null;
  }
}

/** The work of this name that is stored for other transcripts, or for these as they were before an edit. */
export function storedElsewhere(name) {
  try {
    const isOther = (key) =>
      key.startsWith("dialogcs ") && key.endsWith(` ${name} ${VERSION}`) && !key.includes(data.key);
    return Object.keys(localStorage)
      .filter(isOther)
      .map((key) => JSON.parse(localStorage.getItem(key)));
  } catch {
    return [];
  }
}

/**
 * One kind of work, as its `value`. It is `first()` until something has been stored.
 *
 * The page may be open in several tabs. So `change` edits what is stored now, not what this tab last saw, and every
 * tab hears of it by an event that has the work's name.
 */
export function keptWork(name, first) {
  const storedAs = `${name} ${VERSION}`;
  const key = `dialogcs ${data.key} ${storedAs}`;
  let isStored = true;
  const work = {
    value: readStored(storedAs) ?? first(),
    change(edit) {
      if (isStored) work.value = readStored(storedAs) ?? work.value;
      edit(work.value);
      try {
        localStorage.setItem(key, JSON.stringify(work.value));
      } catch {
        isStored = false;
        byId("forgetful").hidden = false;
      }
      document.dispatchEvent(new Event(name));
    },
  };
  const catchUp = () => {
    if (isStored) work.value = readStored(storedAs) ?? work.value;
    document.dispatchEvent(new Event(name));
  };
  addEventListener("storage", (event) => event.key === key && catchUp());
  addEventListener("pageshow", (event) => event.persisted && catchUp());
  return work;
}
