// What the engine makes of the board: win chances, ranked moves, reason, plan and threat.
// It gives the gist until “Why?” opens it. On a narrow screen that is a strip above the board.

import { badge } from "../board/pieces.js";
import { sketch, sketchPrize } from "../board/sketch.js";
import { openComparison } from "../coach/compare.js";
import { drawn, insight } from "../coach/wording.js";
import { button, enable, note } from "../controls.js";
import { fill, h } from "../dom.js";
import { percent } from "../words.js";
import { Ranking } from "./ranking.js";
import { WinBar } from "./winbar.js";

export class Advice {
  #board;
  #ranking;
  #winBar = new WinBar();
  #status = h("small.status");
  #threat = h("p.threat");
  #notes = h("div.notes");
  #best = null;
  #compare = button("Compare…", () => openComparison(this.#board, this.#best), { class: "quiet" });
  #more = button("Why?", () => this.#toggle(), { class: "quiet", "aria-expanded": "false" });

  constructor(board, title, controls) {
    this.#board = board;
    this.#ranking = new Ranking(board);
    this.element = h(
      "section.panel.advice",
      { "aria-label": title },
      h("div.row.spread.heading", h("h2", title), h("div.row.small", controls)),
      this.#status,
      this.#winBar.element,
      this.#ranking.element,
      this.#threat,
      h("div.row.small.more", this.#compare, this.#more),
      this.#notes,
    );
  }

  /** Takes away the last advice, which was for another position. */
  wait(why, { thinking = false } = {}) {
    this.#ranking.clear();
    enable(this.#compare, false);
    fill(this.#status, h("span", { class: thinking && "thinking" }, why));
    fill(this.#threat);
    fill(this.#notes);
    this.element.classList.add("waiting");
  }

  /** A report without `threat` or `insight` leaves the last one standing. */
  show(report) {
    const { win, moves, nodes, seconds, notes, threat } = report;
    const { view } = this.#board;
    this.#winBar.show(win);
    if (!view.turn) return;
    this.element.classList.remove("waiting");
    this.#ranking.show(moves);
    this.#best = moves[0].move;
    enable(this.#compare, view.moves.length > 1);
    if (report.insight) this.#ranking.explain(this.#best, insight(report.insight, this.#board));
    fill(this.#status, `${nodes.toLocaleString("en")} nodes in ${seconds.toFixed(1)} s`);
    fill(this.#notes, notes.filter((text) => !view.notes.includes(text)).map(note));
    if (threat === null) fill(this.#threat, h("span.faint", "No threat."));
    if (threat) fill(this.#threat, h("b", "Threat: "), told(threat, this.#board));
  }

  #toggle() {
    const open = this.element.classList.toggle("opened");
    this.#more.ariaExpanded = String(open);
    fill(this.#more, open ? "Less" : "Why?");
    if (open) this.element.scrollIntoView({ block: "nearest" });
  }
}

/** The library's sentence, and for the strip its gist. */
function told({ seat, move, aim, before, win, margin, sentence }, { view, names }) {
  const whole = drawn(sentence, { view, names });
  const deed = move ? sketch(move, view) : aim && ["is after ", sketchPrize(aim.prize, view)];
  const effect = `Left alone: ${percent(before)} → ${percent(win)} ± ${Math.ceil(100 * margin)}`;
  const brief = [badge(seat), " ", deed, " ", h("span.clause.faint", effect)];
  return [h("span.whole", whole), h("span.brief", brief)];
}
