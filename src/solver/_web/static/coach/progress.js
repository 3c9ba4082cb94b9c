// One player's many games, as charts.

import { note } from "../controls.js";
import { h } from "../dom.js";
import { capital, plural, signed } from "../words.js";
import { columns, interval, ranges } from "./charts.js";
import { day, reviewOf } from "./games.js";
import { points } from "./wording.js";

const TRENDS = { better: "Improving", worse: "Getting worse", unclear: "No clear change" };
const RESULTS = new Map([
  [true, "won"],
  [false, "lost"],
  [null, "unfinished"],
]);

export function progressScreen({ summary }, player, shelf) {
  if (summary.games === 0) return h("section.panel", summary.notes.map(note));
  const games = summary.by_game.map((line) => ({
    ...line,
    ...shelf.games.find(({ name }) => name === line.name),
    result: RESULTS.get(line.won),
  }));
  const loss = { value: summary.loss_per_move, low: summary.low, high: summary.high };
  const counted = `${plural(summary.mistakes, "mistake")} in ${plural(summary.moves, "move")}`;
  return [
    h(
      "section.panel",
      h("h2", `${player.label}: ${plural(summary.games, "game")}, ${counted}`),
      h("p.faint", "Figures are points of win chance, with 95% intervals."),
      h("dl.findings", findings(summary, loss)),
      summary.notes.map(note),
    ),
    h(
      "div.pair",
      byGame("Loss per move, game by game", games, "loss", summary.halves ?? [loss], points),
      byGame("Luck, game by game", games, "luck", [summary.luck], signed),
      byPart("Loss per move, by third of the game", summary.phases),
      byPart("Loss per move, by kind of move", summary.kinds),
    ),
    h("section.panel", h("h2", "Games"), h("ul.shelf", games.map(gameRow).reverse())),
  ];
}

function findings({ trend, halves, level, top_level, luck }, loss) {
  const finding = (title, figure, detail) =>
    h("div", h("dt", title), h("dd", h("b", figure), h("small", detail)));
  const [early, late] = halves?.map(({ value }) => points(value)) ?? [];
  const beyond = { 1: " or weaker", [top_level]: " or stronger" }[level?.value] ?? "";
  return [
    finding("Loss per move", points(loss.value), spread(loss, points)),
    trend
      ? finding("Trend", TRENDS[trend], `${early} earlier, ${late} later`)
      : finding("Trend", "–", "It takes four games"),
    level
      ? finding("Plays like", `Level ${Math.round(level.value)}${beyond}`, spread(level, tenths))
      : finding("Plays like", "–", "Too few moves to tell"),
    finding("Luck per game", signed(luck.value), spread(luck, signed)),
  ];
}

const tenths = (figure) => figure.toFixed(1);

const spread = (average, write) =>
  average.count === 1 ? "From one game" : interval(average, write);

/** `averages` cover all of the games, or the earlier half and the later. */
function byGame(title, games, key, averages, write) {
  const bars = games.map((game) => ({
    value: game[key],
    label: `${game.title}, ${game.result}`,
    href: reviewOf(game.name),
    kind: game.result,
  }));
  const covers = (at) => (game) => averages.length === 1 || game.half === at;
  const bands = averages
    .map((average, at) => ({
      ...average,
      start: games.findIndex(covers(at)),
      end: games.findLastIndex(covers(at)) + 1,
    }))
    .filter(({ count }) => count !== 1);
  const results = [...RESULTS.values()].filter((one) => bars.some(({ kind }) => kind === one));
  return h(
    "section.panel",
    columns(title, bars, bands, write),
    h(
      "div.legend",
      results.map((result) => h("span", { class: result }, h("span.sample"), result)),
      bands.length > 0 && h("span", h("span.sample.reach"), "average and its interval"),
    ),
  );
}

/** One move has no interval, so it is named and not drawn. */
function byPart(title, averages) {
  const parts = Object.entries(averages);
  const rows = parts
    .filter(([, { count }]) => count > 1)
    .map(([name, one]) => [[capital(name), h("small", plural(one.count, "move"))], one]);
  const single = parts
    .filter(([, { count }]) => count === 1)
    .map(([name, { value }]) => h("small", `${capital(name)}: one move, ${points(value)}`));
  return h("section.panel", ranges(title, rows, points), single);
}

function gameRow({ name, title, date, result, loss, luck, costliest }) {
  const facts = [day(date), result, `loss ${points(loss)}`, `luck ${signed(luck)}`];
  return h(
    "li",
    h("span", h("b", title), h("small", facts.join(" · "))),
    h("a.button", { href: reviewOf(name, costliest) }, costliest ? "Worst move" : "Review"),
  );
}
