// Spells gems. A scene counts them by letter, and a move's parts by colour.

export const COLOURS = { w: "white", u: "blue", g: "green", r: "red", k: "black", y: "gold" };
export const LETTERS = Object.keys(COLOURS);

export const letterOf = (colour) => LETTERS.find((letter) => COLOURS[letter] === colour);

/** A move's gems as a scene has them: by letter, and without zeros. */
export const byLetter = (gems) =>
  Object.fromEntries(LETTERS.map((letter) => [letter, gems[COLOURS[letter]]]).filter(([, n]) => n));

/** A move's gems, with a letter for each token. */
export const tokens = (gems) =>
  LETTERS.flatMap((letter) => Array(gems[COLOURS[letter]]).fill(letter));

const present = (gems) => LETTERS.filter((letter) => gems[letter]);

export const counted = (gems) =>
  present(gems)
    .map((letter) => gems[letter] + letter)
    .join("") || "-";

export const inWords = (gems) =>
  present(gems)
    .map((letter) => `${gems[letter]} ${COLOURS[letter]}`)
    .join(", ") || "none";

/** Whether a move's gems have a token for each of the letters. */
export const within = (letters, gems) =>
  letters.every((letter) => letters.filter((l) => l === letter).length <= gems[COLOURS[letter]]);
