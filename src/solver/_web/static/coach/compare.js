// A dialog that weighs any move against the best. It has a board of its own, so nothing is played.

import { ask } from "../api.js";
import { BoardWidget } from "../board/board.js";
import { sketch } from "../board/sketch.js";
import { attempt, button, dialog, problemLine } from "../controls.js";
import { fill, h } from "../dom.js";
import { recall } from "../memory.js";
import { percent, signed } from "../words.js";
import { ranges } from "./charts.js";
import { Meter } from "./effort.js";
import { drawn, paragraphs, points, reason, withMargin } from "./wording.js";

const MOST_SECONDS = 3;
const ROLLOUTS = [100, 1000];
// Its searches go by another name than the page's, so that they do not cancel the advice.
const PAGE = `compare-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
let serial = 0;

/** Asks for the move unless it is given. Without `best`, the server finds that. */
export function openComparison({ view, names }, best = null, move = null) {
  const comparison = new Comparison(view, names, best);
  return move ? comparison.weigh(move) : comparison.choose();
}

class Comparison {
  #board = new BoardWidget();
  #body = h("div.stack");
  #problem = problemLine();
  #asking = new AbortController();
  #best;
  #dialog;

  constructor(view, names, best) {
    this.#best = best;
    this.#dialog = dialog("Compare", () => [this.#problem, this.#body], "Close");
    this.#dialog.classList.add("comparison");
    // A card that the mover has not seen cannot be weighed.
    this.#board.show({ ...view, unseen: [] }, names);
    const stop = () => this.#asking.abort();
    this.#dialog.addEventListener("close", stop);
    addEventListener("hashchange", stop, { once: true });
  }

  choose() {
    this.#asking.abort();
    fill(this.#body, this.#board.element);
    const lead = h("b", "Choose a move to weigh against the best.");
    this.#board.offer(lead, (move) => this.weigh(move));
    this.#board.element.querySelector(".prompt").focus({ preventScroll: true });
  }

  async weigh(move) {
    fill(this.#body, h("p.thinking", { role: "status" }, "Comparing"));
    const time = Math.min(recall("seconds", MOST_SECONDS), MOST_SECONDS);
    const asked = () => this.#ask("compare", { move, best: this.#best, time });
    const found = await attempt(asked, this.#problem);
    if (found) this.#show(found);
    else if (this.#dialog.open) this.choose();
  }

  #ask(route, fields, onProgress = null) {
    this.#asking.abort();
    this.#asking = new AbortController();
    const about = { position: this.#board.view.text, page: PAGE, serial: ++serial };
    return ask(route, { ...fields, ...about }, { signal: this.#asking.signal, onProgress });
  }

  #show(found) {
    const [board, { moves, threat, insight }] = [this.#board, found];
    const leads = moves[0].move === insight.move;
    const card = (one, title) =>
      h(
        "section.weighed",
        { "aria-label": title, class: !insight.too_close && one.move === insight.move && "ahead" },
        h("div.row.spread", h("h3", title), chance(one)),
        sketch(one, board.view),
        h("div.insight", paragraphs(one.plan, board)),
      );
    const why = h("b", insight.too_close ? "What differs with " : "Why ");
    const verdict = h("p.verdict-line", { tabindex: -1 }, h("b", verdictOf(found, leads)));
    fill(
      this.#body,
      verdict,
      h(
        "div.pair",
        card(moves[0], "Chosen move"),
        card(moves[1], leads ? "The best other move" : "The engine’s move"),
      ),
      h(
        "div.insight",
        reason([why, sketch(moves[leads ? 0 : 1], board.view), ":"], insight.reasons, board),
        threat && h("p", h("b", "Threat: "), drawn(threat.sentence, board)),
      ),
      this.#rollouts(found),
      h(
        "div.row",
        button("Another move", () => this.choose()),
      ),
    );
    verdict.focus();
  }

  #rollouts({ moves, gap, margin }) {
    const [meter, result] = [new Meter(), h("div.stack.tight.rollout")];
    const playOut = async (games) => {
      const asked = { move: moves[0].move, best: moves[1].move, games };
      offers.hidden = true;
      const work = (tell) => this.#ask("rollouts", asked, tell);
      const played = await attempt(() => meter.during("Playing", work), this.#problem);
      offers.hidden = false;
      if (!played) return;
      const searched = { value: gap, low: gap - margin, high: gap + margin };
      const rows = [
        ["Search", searched],
        ["Played out", { ...played, value: played.gap }],
      ];
      const [yours, theirs] = played.wins.map((win) => percent(win));
      fill(
        result,
        h(
          "p",
          `In ${played.games} games each, the chosen move won ${yours} and the other ${theirs}.`,
        ),
        ranges("Its lead, in points of win chance", rows, signed),
        h(
          "small",
          "The first range holds nine times in ten. The second is a 95% interval for quick players, who can miss a move’s point.",
        ),
      );
      result.scrollIntoView({ block: "nearest" });
    };
    const offers = h(
      "div.row",
      ROLLOUTS.map((games) => button(`Play out ${games} games`, () => playOut(games))),
    );
    return h("section.stack", { "aria-label": "Rollouts" }, result, meter.element, offers);
  }
}

function chance({ win, margin, proven }) {
  if (proven) return h("b", proven === "win" ? "Wins" : "Loses");
  return h("span", h("b", percent(win, 1)), h("small", ` ± ${points(margin)}`));
}

function verdictOf({ gap, margin, moves, insight }, leads) {
  const by = `${withMargin(Math.abs(gap), margin)} points of win chance`;
  if (insight.too_close) return `Too close to call: they differ by ${by}.`;
  if (moves[0].proven && moves[0].proven === moves[1].proven) return "They come to the same.";
  return leads ? `The chosen move is better, by ${by}.` : `The chosen move gives up ${by}.`;
}
