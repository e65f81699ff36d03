// Random samples that anyone can draw again.
import { itemOf } from "./codes.js";
import { utteranceId, utterances } from "./corpus.js";

/** A well-mixed number from two others, by the last step of MurmurHash3. */
function scrambled(one, other) {
  let bits = one ^ Math.imul(other + 1, 0x9e3779b9);
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

function scrambledText(text, start) {
  let bits = start;
  for (let at = 0; at < text.length; at++) bits = scrambled(bits, text.charCodeAt(at));
  return bits;
}

/**
 * `size` of the hits, in random order.
 *
 * Each hit draws a lot that depends only on the seed and on its place in the talk, and the lowest lots win. So a larger
 * sample starts with the smaller one, and a hit keeps its rank when others come or go.
 */
export function sampleOf(list, hits, size, seed) {
  const start = scrambledText(seed, 0);
  let [lastRow, ofRow] = [-1, 0];
  const lots = Uint32Array.from(hits, (hit) => {
    const { row, token } = itemOf(list, hit);
    if (row !== lastRow) [lastRow, ofRow] = [row, scrambledText(utteranceId(row), start)];
    return scrambled(ofRow, token === undefined ? -1 : token - utterances.first[row]);
  });
  const highest = lots.toSorted()[Math.min(size, hits.length) - 1];
  const drawn = [...hits.keys()].filter((at) => lots[at] <= highest);
  drawn.sort((one, other) => lots[one] - lots[other]);
  return drawn.slice(0, size).map((at) => hits[at]);
}
