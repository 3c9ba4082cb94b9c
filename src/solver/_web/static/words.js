// Numbers and names as people read them.

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;

export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const listed = (items) => new Intl.ListFormat("en-GB").format(items);

export const seatNames = (view) => view.scores.map((_, seat) => `Player ${seat + 1}`);

export function outcome(winners, names) {
  const who = winners.map((seat) => names[seat - 1]);
  if (who.length === 0) return "The game is lost";
  if (who.length > 1) return `${listed(who)} share the win`;
  return who[0] === "You" ? "You win" : `${who[0]} wins`;
}
