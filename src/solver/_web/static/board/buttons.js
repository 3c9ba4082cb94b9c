// Offers the legal moves, or the outcomes of chance, as labelled buttons.

import { button } from "../controls.js";
import { h } from "../dom.js";
import { percent } from "../words.js";

export class ButtonChooser {
  #picked = []; // the spots clicked so far

  constructor(board, lead) {
    Object.assign(this, { board, lead, view: board.view });
    this.choices = this.view.moves.length ? this.view.moves : this.view.chances;
  }

  reset() {
    this.#offer([]);
  }

  /** Clicks on the board narrow the buttons to the moves that touch every spot clicked. */
  click(spot) {
    const picked = this.#picked;
    if (picked.includes(spot)) return this.#offer(picked.filter((other) => other !== spot));
    this.#offer([[...picked, spot], [spot]].find((spots) => this.#touching(spots).length) ?? []);
  }

  #touching(spots) {
    return this.choices.filter((choice) =>
      spots.every((spot) => this.board.spots(choice).includes(spot)),
    );
  }

  #offer(picked) {
    const { board } = this;
    const offer = (choice) => {
      const { move, chance } = choice;
      const odds = chance != null && h("small", percent(chance, chance < 0.1 ? 1 : 0));
      const attributes = {
        "data-move": move,
        "data-key": move,
        title: move,
        ...board.pointing(move),
      };
      return button([board.label(choice), odds], () => board.play(move), attributes);
    };
    this.#picked = picked;
    board.mark("chosen", picked);
    const all = picked.length > 0 && button("Show all", () => this.reset(), { class: "quiet" });
    const answers = [this.#touching(picked).map(offer), all];
    board.prompt([this.lead, " ", h("span.faint", board.task())], answers, {
      many: true,
      focus: picked.length > 0,
    });
  }
}
