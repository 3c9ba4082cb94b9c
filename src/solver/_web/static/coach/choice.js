// Whose games the coach goes through, and which of them. The browser remembers it.

import { recall, remember } from "../memory.js";

/** The server lists the likeliest player first. */
export const chosenPlayer = ({ players }) =>
  players.find(({ me }) => me === recall("player")) ?? players[0];

export const choosePlayer = (me) => remember("player", me);

export const isCounted = (name) => !recall("uncounted", []).includes(name);

export function count(name, counted) {
  const others = recall("uncounted", []).filter((one) => one !== name);
  remember("uncounted", counted ? others : [...others, name]);
}

/** New games count, and are about the player who is in most of them. */
export function preferPlayerOf(games, shelf) {
  const share = (player) => games.filter(({ name }) => player.games.includes(name)).length;
  for (const { name } of games) count(name, true);
  if (games.length === 0 || shelf.players.length === 0) return;
  const most = shelf.players.reduce(
    (leader, player) => (share(player) > share(leader) ? player : leader),
    chosenPlayer(shelf),
  );
  choosePlayer(most.me);
}
