// What the notations of all games share: a game's name, then fields such as "turn=2".

/**
 * @param {string} position as the server prints it
 * @returns {Record<string, string | undefined>}
 */
export function fieldsOf(position) {
  const [, ...fields] = position.split(" ");
  return Object.fromEntries(fields.map((field) => field.split(/=(.*)/, 2)));
}

/**
 * @param {string} game
 * @param {Record<string, unknown>} fields a false value leaves its field out
 */
export function notationOf(game, fields) {
  const given = Object.entries(fields).filter(([, value]) => value);
  return [game, ...given.map(([key, value]) => `${key}=${value}`)].join(" ");
}

/** @param {unknown[]} items the false ones are left out */
export const spellList = (items) => items.filter(Boolean).join(",") || "-";

/**
 * As "2w1y".
 * @param {Record<string, number>} counts
 * @param {(name: string) => string} letterOf
 */
export const spellCounts = (counts, letterOf) =>
  Object.entries(counts)
    .map(([name, count]) => (count ? count + letterOf(name) : ""))
    .join("") || "-";
