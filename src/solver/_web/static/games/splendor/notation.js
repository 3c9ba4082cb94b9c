// Reads the one spelling that the server gives to gems and moves. Gems are counts by letter.

export const COLOURS = { w: "white", u: "blue", g: "green", r: "red", k: "black", y: "gold" };
export const LETTERS = Object.keys(COLOURS);

/** "2w1y" and "wwy" are the same gems. */
export function readGems(text = "") {
  const gems = {};
  for (const [, count, letter] of text.matchAll(/(\d*)([a-z])/g)) {
    gems[letter] = (gems[letter] ?? 0) + Number(count || 1);
  }
  return gems;
}

const present = (gems) => LETTERS.filter((letter) => gems[letter]);

export const counted = (gems) =>
  present(gems)
    .map((letter) => gems[letter] + letter)
    .join("") || "-";

export const inWords = (gems) =>
  present(gems)
    .map((letter) => `${gems[letter]} ${COLOURS[letter]}`)
    .join(", ") || "none";

/** Whether the letters of `part` are all among those of `whole`, counting repeats. */
export function within(part, whole) {
  const held = readGems(whole);
  return Object.entries(readGems(part)).every(([letter, count]) => count <= (held[letter] ?? 0));
}

/** "buy 7k pay 5k2y" is { verb: "buy", object: "7k", pay: "5k2y" }, with `return` and `noble` alike. */
export function readMove(move) {
  const [verb, object = "", ...clauses] = move.split(" ");
  const parts = { move, verb, object };
  for (let at = 0; at < clauses.length; at += 2) parts[clauses[at]] = clauses[at + 1];
  return parts;
}

export const isDeck = (object) => /^L\d$/.test(object);
