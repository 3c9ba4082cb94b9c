// The engine's view of the board: win chances, ranked moves, reason, plan and threat.
// It is a summary until "Why?" expands it. On a narrow screen the summary is a strip above the
// board, which also says whose turn it is and has the buttons that must stay in reach.

import { badge } from "../board/pieces.js";
import { openComparison } from "../coach/compare.js";
import { explainBest, sentence } from "../coach/findings.js";
import { button, enable, note } from "../controls.js";
import { fill, h, refill } from "../dom.js";
import { Ranking } from "./ranking.js";
import { WinBar } from "./winbar.js";

export class Advice {
  #board;
  #ranking;
  #winBar = new WinBar();
  #mover = h("b.mover");
  #shortcuts = h("div.row.small.shortcuts");
  #status = h("small.status");
  #threat = h("p.threat");
  #purpose = h("p.purpose");
  /** @type {Server.SpotView[]} */
  #causes = [];
  #notes = h("div.notes");
  /** @type {string | null} */
  #best = null;
  #compare = button("Compare…", () => openComparison(this.#board, { best: this.#best }), {
    class: "quiet",
  });
  #expand = button("Why?", () => this.#toggle(), { class: "quiet", "aria-expanded": "false" });

  /**
   * @param {import("../board/board.js").BoardWidget} board
   * @param {string} title
   * @param {Content} controls shown beside the title
   * @param {{ forBeginner?: boolean }} [options] the summary is then only the move and one sentence
   */
  constructor(board, title, controls, { forBeginner = false } = {}) {
    this.#board = board;
    this.#ranking = new Ranking(board);
    this.element = h(
      "section.panel.advice",
      { "aria-label": title, class: forBeginner && "for-beginner" },
      h("div.row.spread.heading", h("h2", title), h("div.row.small", controls)),
      this.#mover,
      this.#status,
      this.#winBar.element,
      this.#ranking.element,
      this.#shortcuts,
      this.#threat,
      this.#purpose,
      h("div.row.small.more", this.#compare, this.#expand),
      this.#notes,
    );
  }

  /**
   * Only a narrow screen shows these buttons.
   * @param {...Content} buttons
   */
  setShortcuts(...buttons) {
    refill(this.#shortcuts, buttons);
  }

  /**
   * Gives no advice. All that remains is a narrow screen's strip, with the turn and the shortcuts.
   * @param {string} [status] shown in place of whose turn it is
   */
  hide(status) {
    this.clear("");
    if (status) fill(this.#mover, status);
    this.element.classList.add("idle");
  }

  /**
   * Removes the last advice, which was for another position.
   * @param {string} status
   */
  clear(status, { thinking = false } = {}) {
    const { view, names } = this.#board;
    const name = view.turn && names[view.turn - 1];
    const whose = name === "You" ? "Your turn" : `${name}’s turn`;
    fill(this.#mover, view.turn && [badge(view.turn), " ", whose]);
    this.#ranking.clear();
    enable(this.#compare, false);
    fill(this.#status, h("span", { class: thinking && "thinking" }, status));
    fill(this.#threat);
    fill(this.#purpose);
    this.#causes = [];
    this.#lightCauses();
    fill(this.#notes);
    this.element.classList.add("waiting");
    this.element.classList.remove("idle");
  }

  /**
   * A report without `threat` or `insight` leaves the last one on show.
   * @param {Server.Report} report
   */
  show({ win, win_words, moves, nodes, seconds, notes, threat, insight }) {
    const { view } = this.#board;
    this.#winBar.show(win, win_words);
    if (!view.turn) return;
    this.element.classList.remove("waiting", "idle");
    this.#ranking.show(moves);
    if (this.#best !== moves[0].move) fill(this.#purpose); // it was about another move
    this.#best = moves[0].move;
    enable(this.#compare, view.moves.length > 1);
    if (insight) {
      this.#ranking.explain(this.#best, explainBest(insight, this.#board));
      fill(this.#purpose, sentence(insight.hint, this.#board));
      this.#causes = insight.spots;
      this.#lightCauses();
    }
    fill(this.#status, `${nodes.toLocaleString("en")} nodes in ${seconds.toFixed(1)} s`);
    fill(this.#notes, notes.filter((text) => !view.notes.includes(text)).map(note));
    if (threat !== undefined) {
      fill(this.#threat, threat && [h("b", `${threat.heading}: `), sentence(threat, this.#board)]);
    }
  }

  /** Only while the reason is on show, or the light would stand for nothing. */
  #lightCauses() {
    this.#board.light(this.element.classList.contains("opened") ? this.#causes : []);
  }

  #toggle() {
    const expanded = this.element.classList.toggle("opened");
    this.#expand.ariaExpanded = String(expanded);
    fill(this.#expand, expanded ? "Less" : "Why?");
    this.#lightCauses();
    if (expanded) this.element.scrollIntoView({ block: "nearest" });
  }
}
