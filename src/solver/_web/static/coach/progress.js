// The coach's Progress screen: one player's many games, as findings and charts.

import { note } from "../controls.js";
import { h } from "../dom.js";
import { capital, plural } from "../words.js";
import { columnChart, intervalChart } from "./charts.js";
import { typeset } from "./findings.js";
import { formatDate, reviewAddress } from "./games.js";

/** @typedef {Server.GameLineView & Partial<Server.CollectedGame>} Game */

/**
 * @param {Server.SummaryView} summary
 * @param {Server.CollectedPlayer} player
 * @param {Server.Collection} collection
 */
export function progressScreen(summary, player, collection) {
  if (summary.games === 0) return h("section.panel", summary.notes.map(note));
  const games = summary.by_game.map((line) => ({
    ...line,
    ...collection.games.find(({ name }) => name === line.name),
  }));
  const findings = summary.findings.map(({ title, value, detail }) =>
    h("div", h("dt", title), h("dd", h("b", capital(typeset(value))), h("small", typeset(detail)))),
  );
  return [
    h(
      "section.panel",
      h("h2", `${player.label}: ${summary.count_words}`),
      h("p.faint", "Figures are points of win chance, with 95% intervals."),
      h("dl.findings", findings),
      summary.notes.map(note),
    ),
    h(
      "div.pair",
      chartByGame("Loss per move, game by game", games, "loss", summary.halves ?? [summary.loss]),
      chartByGame("Luck, game by game", games, "luck", [summary.luck]),
      chartByGroup("Loss per move, by third of the game", summary.phases),
      chartByGroup("Loss per move, by kind of move", summary.kinds),
    ),
    h("section.panel", h("h2", "Games"), h("ul.shelf", games.map(gameRow).reverse())),
  ];
}

/**
 * @param {string} title
 * @param {Game[]} games
 * @param {"loss" | "luck"} figure
 * @param {Server.EstimateView[]} averages one for all games, or for the earlier half and the later
 */
function chartByGame(title, games, figure, averages) {
  const columns = games.map((game) => ({
    value: game[figure],
    label: `${game.title}, ${game.result_words}: ${typeset(game[`${figure}_words`])}`,
    href: reviewAddress(game.name),
    className: game.result_words,
  }));
  const bands = averages
    .map((average, half) => {
      const covered = games.map((game) => averages.length === 1 || game.half === half);
      return { ...average, start: covered.indexOf(true), end: covered.lastIndexOf(true) + 1 };
    })
    .filter(({ count }) => count !== 1);
  const results = [...new Set(games.map((game) => game.result_words))];
  return h(
    "section.panel",
    columnChart(title, columns, bands),
    h(
      "div.legend",
      results.map((result) => h("span", { class: result }, h("span.sample"), result)),
      bands.length > 0 && h("span", h("span.sample.reach"), "average and its interval"),
    ),
  );
}

/**
 * A group of one move has no interval, so it is listed below the chart.
 * @param {string} title
 * @param {Record<string, Server.EstimateView>} averages
 */
function chartByGroup(title, averages) {
  const groups = Object.entries(averages);
  /** @type {[Content, Server.EstimateView][]} */
  const rows = groups
    .filter(([, { count }]) => count > 1)
    .map(([name, average]) => [
      [capital(name), h("small", plural(average.count, "move"))],
      average,
    ]);
  const singles = groups
    .filter(([, { count }]) => count === 1)
    .map(([name, { value_words }]) => h("small", `${capital(name)}: one move, ${value_words}`));
  return h("section.panel", intervalChart(title, rows), singles);
}

/** @param {Game} game */
function gameRow({ name, title, date, result_words, loss_words, luck_words, costliest }) {
  const figures = typeset(`loss ${loss_words} · luck ${luck_words}`);
  return h(
    "li",
    h("span", h("b", title), h("small", `${formatDate(date)} · ${result_words} · ${figures}`)),
    h("a.button", { href: reviewAddress(name, costliest) }, costliest ? "Worst move" : "Review"),
  );
}
