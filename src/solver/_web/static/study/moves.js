// The list of a study's moves: the main line, and each variation indented below its main move.

import { badge } from "../board/pieces.js";
import { sketch, sketchDraws } from "../board/sketch.js";
import { fill, h, refill } from "../dom.js";

const MAX_INDENT = 4;

export class MoveList {
  #rows = new Map(); // by place
  #drawn = "";
  element = h("ol.tree", { "aria-label": "Moves" });

  constructor(onPick) {
    this.onPick = onPick;
  }

  /** Rows are kept while only comments change, so that saving a comment loses no click. */
  show({ nodes, at, view }) {
    const shape = JSON.stringify(
      nodes.map((node) => [node.position, node.unplayed, node.reason, node.children]),
    );
    if (shape !== this.#drawn) {
      this.#drawn = shape;
      const rows = inOrder(nodes).map((line) => [line.place, this.#row(nodes, line, view)]);
      this.#rows = new Map(/** @type {[number, HTMLElement][]} */ (rows));
      refill(this.element, [...this.#rows.values()]);
    }
    for (const [place, row] of this.#rows) {
      row.firstChild.ariaCurrent = place === at ? "step" : null;
      const { comment } = nodes[place];
      if (row.lastChild.textContent !== comment) fill(row.lastChild, comment);
    }
    this.#reveal(this.#rows.get(at));
  }

  #row(nodes, { place, depth, first }, view) {
    const node = nodes[place];
    const onclick = () => this.onPick(place);
    const move = node.position
      ? h("button", { type: "button", "data-key": `move ${place}`, onclick }, label(node, view))
      : unplayedLabel(node);
    const look = { class: depth > 0 && (first ? "variation first" : "variation") };
    return h("li", { ...look, "--depth": Math.min(depth, MAX_INDENT) }, move, h("p.comment"));
  }

  /** Scrolls the list, and never the page. */
  #reveal(row) {
    const list = this.element;
    const above = row.offsetTop < list.scrollTop;
    const below = row.offsetTop + row.offsetHeight > list.scrollTop + list.clientHeight;
    if (above || below) list.scrollTop = row.offsetTop - list.clientHeight / 3;
  }
}

function unplayedLabel({ unplayed, undone, reason }) {
  const why = reason && h("small.why", `Not legal here: ${reason}.`);
  return h("div.unplayed", undone ? "Taken back: " : "Struck out: ", h("s", unplayed), why);
}

function label({ number, seat, move, draws }, view) {
  if (number === 0) return h("span.faint", "The start");
  const drawn = draws.length > 0 && h("small", sketchDraws(draws, seat, view));
  const what = move ? sketch(move, view) : !drawn && "The table is set by hand";
  return [h("small.number", number), seat && badge(seat), h("span.what", what, drawn)];
}

/** Each move, then its variations, then what follows it. */
function inOrder(nodes) {
  const lines = [{ place: 0, depth: 0, first: false }];
  // An entry with `after` stands for the moves that follow a place.
  const waiting = [{ place: 0, depth: 0, first: false, after: true }];
  while (waiting.length > 0) {
    const { after, ...line } = waiting.pop();
    const [main, ...variations] = nodes[line.place].children;
    if (!after) lines.push(line);
    if (!after || main === undefined) continue;
    const next = { place: main, depth: line.depth, first: false };
    waiting.push({ ...next, after: true });
    for (const place of variations.reverse()) {
      const variation = { place, depth: line.depth + 1, first: true };
      waiting.push({ ...variation, after: true }, { ...variation, after: false });
    }
    waiting.push({ ...next, after: false });
  }
  return lines;
}

// Where each step leads from the move on show, if anywhere.

export const back = ({ nodes, at }) => {
  const parent = nodes.findIndex(({ children }) => children.includes(at));
  return parent < 0 ? null : parent;
};

export const forward = ({ nodes, at }) => nodes[at].children.find((one) => nodes[one].position);

export const start = () => 0;

export function end({ nodes, at }) {
  let last = at;
  for (let next = at; next !== undefined; next = forward({ nodes, at: next })) last = next;
  return last;
}

export function isMainLine({ nodes, at }) {
  let place = 0;
  while (place < at) place = nodes[place].children[0] ?? Infinity;
  return place === at;
}
