// Whose games the coach reviews, and which of them. The browser remembers the selection.

import { recall, remember } from "../memory.js";

/**
 * By default the first, since the server lists the likeliest player first.
 * @param {Server.Collection} collection
 */
export const selectedPlayer = ({ players }) =>
  players.find(({ me }) => me === recall("player")) ?? players[0];

/** @param {string | number} me */
export const selectPlayer = (me) => remember("player", me);

/** @returns {string[]} */
const excludedGames = () => recall("uncounted", []);

/** @param {string} name */
export const isIncluded = (name) => !excludedGames().includes(name);

/**
 * @param {string} name
 * @param {boolean} included
 */
export function setIncluded(name, included) {
  const others = excludedGames().filter((other) => other !== name);
  remember("uncounted", included ? others : [...others, name]);
}

/**
 * Includes games that were just imported, and selects the player who is in most of them.
 * @param {string[]} names
 * @param {Server.Collection} collection
 */
export function selectImported(names, collection) {
  for (const name of names) setIncluded(name, true);
  if (names.length === 0 || collection.players.length === 0) return;
  /** @param {Server.CollectedPlayer} player */
  const count = (player) => names.filter((name) => player.games.includes(name)).length;
  const likeliest = collection.players.reduce(
    (best, player) => (count(player) > count(best) ? player : best),
    selectedPlayer(collection),
  );
  selectPlayer(likeliest.me);
}
