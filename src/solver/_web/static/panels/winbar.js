// Each seat's share of the win, as one bar and in figures.

import { badge } from "../board/pieces.js";
import { fill, h } from "../dom.js";

export class WinBar {
  #bar = h("div.bar", { "aria-hidden": "true" });
  #figures = h("div.row.spread");
  element = h(
    "div.winbar",
    { role: "group", "aria-label": "Win chances" },
    this.#bar,
    this.#figures,
  );

  show(shares, words) {
    // The parts are kept, so that their widths can slide.
    if (this.#bar.children.length !== shares.length) {
      fill(
        this.#bar,
        shares.map((_, seat) => h(`div.seat-${seat + 1}`)),
      );
    }
    shares.forEach((share, seat) => this.#bar.children[seat].style.setProperty("--share", share));
    fill(
      this.#figures,
      words.map((text, seat) => h("b", badge(seat + 1), " ", text)),
    );
  }
}
