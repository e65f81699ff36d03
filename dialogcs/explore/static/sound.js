// Playing utterances from the recordings, which stay where they are.
import { announce, byId } from "../../web/static/helpers.js";
import { conversationOf, conversations, data, startOf, utterances } from "./corpus.js";

/** Seconds that are played on either side, since times are seldom exact. */
const MARGIN = 0.15;
const WITHOUT_END = 10;
const player = byId("player");
const recordings = new Map(Object.entries(data.recordings));
/** The `rows` that are being played, the seconds at which they `start` and `stop`, and the `timer` for that. */
let playing;

export const hasTimes = (row) => startOf(row) !== undefined;
export const isPlayable = (row) => hasTimes(row) && recordings.has(conversationOf(row).id);

/** An utterance without an end lasts until the next one starts. */
function endOf(row) {
  if (utterances.length[row] > 0) return startOf(row) + utterances.length[row] / 100;
  const next = row + 1 < conversationOf(row).stop ? startOf(row + 1) : undefined;
  return next > startOf(row) ? next : startOf(row) + WITHOUT_END;
}

export function stopPlaying() {
  clearTimeout(playing?.timer);
  playing = undefined;
  player.pause();
}

function stopInTime() {
  if (!playing) return;
  clearTimeout(playing.timer);
  const left = playing.stop - player.currentTime;
  if (left > 0 && !player.ended) playing.timer = setTimeout(stopInTime, 1000 * left);
  else stopPlaying();
}

/** The recording's length must be known by now. */
function startPlaying() {
  if (!playing) return;
  if (playing.start >= player.duration) {
    stopPlaying();
    return announce("The recording ends before this utterance.");
  }
  player.currentTime = playing.start;
  player.play().catch(() => {}); // It was stopped again at once, or the player reports an error.
}

/** Play from the first of these utterances to the last, or stop if they are being played. */
export function play(asked) {
  const rows = asked.filter(hasTimes);
  const isAgain = String(playing?.rows) === String(rows);
  stopPlaying();
  if (!rows.length) return announce("The transcript has no time for this utterance.");
  if (!isPlayable(rows[0]))
    return announce("No recording was found. Choose it with “Recording…”, or give the command --media.");
  if (isAgain) return;
  const address = recordings.get(conversationOf(rows[0]).id);
  // ELAN's time may begin later than the recording does.
  const origin = Number(address.match(/#t=([\d.]+)$/)?.[1] ?? 0);
  const start = Math.max(0, origin + Math.min(...rows.map(startOf)) - MARGIN);
  playing = { rows, start, stop: origin + Math.max(...rows.map(endOf)) + MARGIN };
  if (player.getAttribute("src") !== address || player.error) player.src = address;
  else if (player.readyState > 0) startPlaying();
}

/** Link files that the user chooses: several to the conversations of their names, and one to the one in view. */
export function linkRecordings(files, inView) {
  const stemOf = (name) => name.replace(/\.[^.]*$/, "").toLowerCase();
  for (const file of files) {
    const named = conversations.filter((one) => [stemOf(one.file), one.id.toLowerCase()].includes(stemOf(file.name)));
    const owners = named.length || files.length > 1 ? named : [inView];
    for (const { id } of owners) recordings.set(id, URL.createObjectURL(file));
  }
}

export function startSound() {
  player.onloadedmetadata = startPlaying;
  player.onplaying = stopInTime;
  player.onerror = () => {
    stopPlaying();
    announce("The recording has been moved, or this browser cannot play it. Choose it with “Recording…”.");
  };
}
