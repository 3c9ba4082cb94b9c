// The coach's Progress screen: one player's many games, as findings and charts.

import { note, radios } from "../controls.js";
import { fill, h } from "../dom.js";
import { capital, percent, plural } from "../words.js";
import { barChart, columnChart, intervalChart } from "./charts.js";
import { signedPercent, typeset } from "./findings.js";
import { formatDate, reviewAddress } from "./games.js";

/** @typedef {Server.GameLineView & Partial<Server.CollectedGame> & { number: number }} Game */

/**
 * Shows one game at a time, such as Splendor, since a loss in one says nothing of another.
 * @param {Server.SummaryView[]} summaries
 * @param {Server.CollectedPlayer} player
 * @param {Server.Collection} collection
 */
export function progressScreen(summaries, player, collection) {
  const body = h("div.stack");
  /** @param {number} index */
  const show = (index) => fill(body, summaryPanels(summaries[index], player, collection));
  const choices = summaries.map(({ title }, index) => /** @type {const} */ ([index, title]));
  show(0);
  return [summaries.length > 1 && radios("Game", choices, 0, show), body];
}

/**
 * @param {Server.SummaryView} summary
 * @param {Server.CollectedPlayer} player
 * @param {Server.Collection} collection
 */
function summaryPanels(summary, player, collection) {
  if (summary.by_game.length === 0) return h("section.panel", summary.notes.map(note));
  const games = summary.by_game.map((line, index) => ({
    ...line,
    ...collection.games.find(({ name }) => name === line.name),
    number: index + 1,
  }));
  const findings = summary.findings.map(({ title, value, detail }) =>
    h("div", h("dt", title), h("dd", h("b", capital(typeset(value))), h("small", typeset(detail)))),
  );
  return [
    h(
      "section.panel",
      h("h2", `${player.label}, ${summary.title}: ${summary.count_words}`),
      h("p.faint", "Losses and luck are percentages of win chance, with 95% intervals."),
      h("dl.findings", findings),
      summary.notes.map(note),
    ),
    summary.causes.length > 0 && chartByCause(summary.causes),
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
    name: `#${game.number}`,
    label: `${game.title}, ${game.result_words}: ${typeset(percent(game[figure], 1))}`,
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

/** @param {Server.CauseView[]} causes */
function chartByCause(causes) {
  const rows = causes.map(({ title, cost_words, loss, practice }) => ({
    label: h("span", h("b", title), ` · ${cost_words}`),
    value: loss,
    caption: h("small", practice),
  }));
  return h("section.panel", barChart("Mistakes by cause, the costliest first", rows));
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
function gameRow({ number, name, title, date, result_words, accuracy, loss, luck, costliest }) {
  const facts = [
    formatDate(date),
    result_words,
    accuracy !== null && `accuracy ${percent(accuracy)}`,
    `loss ${percent(loss, 1)}`,
    `luck ${signedPercent(luck)}`,
  ];
  return h(
    "li",
    h("span", h("b", `#${number} ${title}`), h("small", facts.filter(Boolean).join(" · "))),
    h("a.button", { href: reviewAddress(name, costliest) }, costliest ? "Worst move" : "Review"),
  );
}
