// The list of a study's moves: the main line, and each variation indented below its main move.

import { badge } from "../board/pieces.js";
import { sketch, sketchDraws } from "../board/sketch.js";
import { fill, h, refill } from "../dom.js";

const MAX_INDENT = 4;

/** @typedef {{ index: number, depth: number, startsVariation: boolean }} Line */
/** @typedef {{ element: HTMLElement, move: HTMLElement, comment: HTMLElement }} Row */
/** @typedef {Pick<Server.StudyState, "nodes" | "at">} Cursor */
/** @typedef {Pick<Server.NodeView, "number" | "seat" | "move"> & { draws?: Server.MoveView[] }} MoveWithDraws */

export class MoveList {
  /** @type {Map<number, Row>} */
  #rows = new Map(); // by the node's index
  #shape = ""; // the tree that the rows show, without its comments
  element = h("ol.tree", { "aria-label": "Moves" });

  /** @param {(index: number) => unknown} onPick */
  constructor(onPick) {
    this.onPick = onPick;
  }

  /**
   * Rows are kept while only comments change, so that saving a comment loses no click.
   * @param {Server.StudyState} state
   */
  show({ nodes, at, view }) {
    const shape = JSON.stringify(
      nodes.map((node) => [node.position, node.unplayed, node.reason, node.children]),
    );
    if (shape !== this.#shape) {
      this.#shape = shape;
      const lines = readingOrder(nodes);
      this.#rows = new Map(lines.map((line) => [line.index, this.#row(nodes, line, view)]));
      refill(this.element, ...[...this.#rows.values()].map((row) => row.element));
    }
    for (const [index, row] of this.#rows) {
      row.move.ariaCurrent = index === at ? "step" : null;
      const { comment } = nodes[index];
      if (row.comment.textContent !== comment) fill(row.comment, comment);
    }
    const current = this.#rows.get(at);
    if (current) this.#scrollTo(current.element);
  }

  /**
   * @param {Server.NodeView[]} nodes
   * @param {Line} line
   * @param {Server.View} view
   * @returns {Row}
   */
  #row(nodes, { index, depth, startsVariation }, view) {
    const node = nodes[index];
    const onclick = () => this.onPick(index);
    const move = node.position
      ? moveRow(node, view, { "data-key": `move ${index}`, onclick })
      : unplayedLabel(node);
    const comment = h("p.comment");
    const attributes = {
      class: depth > 0 && (startsVariation ? "variation first" : "variation"),
      "--depth": Math.min(depth, MAX_INDENT),
    };
    return { element: h("li", attributes, move, comment), move, comment };
  }

  /**
   * Scrolls the list, and never the page.
   * @param {HTMLElement} row
   */
  #scrollTo(row) {
    const list = this.element;
    const above = row.offsetTop < list.scrollTop;
    const below = row.offsetTop + row.offsetHeight > list.scrollTop + list.clientHeight;
    if (above || below) list.scrollTop = row.offsetTop - list.clientHeight / 3;
  }
}

/** @param {Server.NodeView} node */
function unplayedLabel({ unplayed, undone, reason }) {
  const why = reason && h("small.why", `Not legal here: ${reason}.`);
  return h("div.unplayed", undone ? "Taken back: " : "Struck out: ", h("s", unplayed), why);
}

/**
 * The button for a move in a list. Play's log has the same ones.
 * @param {MoveWithDraws} node
 * @param {Server.View} view
 * @param {Attributes} attributes
 */
export const moveRow = (node, view, attributes) =>
  h("button", { type: "button", ...attributes }, label(node, view));

/**
 * @param {MoveWithDraws} node
 * @param {Server.View} view
 */
function label({ number, seat = null, move, draws = [] }, view) {
  if (number === 0) return h("span.faint", "The start");
  const drawn = draws.length > 0 && h("small", sketchDraws(draws, seat, view));
  const action = move ? sketch(move, view) : !drawn && "The table is set by hand";
  return [h("small.number", number), seat && badge(seat), h("span.what", action, " ", drawn)];
}

/**
 * Each move, then the variations that replace it, then the moves that follow it.
 * It uses a stack, since a long game would overflow the call stack.
 * @param {Server.NodeView[]} nodes
 */
function readingOrder(nodes) {
  /** @type {Line[]} */
  const lines = [{ index: 0, depth: 0, startsVariation: false }];
  // An entry with `descend` stands for all that follows its node, and any other for the node alone.
  const stack = [{ line: lines[0], descend: true }];
  for (let entry = stack.pop(); entry; entry = stack.pop()) {
    const { line, descend } = entry;
    const [main, ...variations] = nodes[line.index].children;
    if (!descend) lines.push(line);
    if (!descend || main === undefined) continue;
    const next = { index: main, depth: line.depth, startsVariation: false };
    stack.push({ line: next, descend: true });
    for (const index of variations.reverse()) {
      const variation = { index, depth: line.depth + 1, startsVariation: true };
      stack.push({ line: variation, descend: true }, { line: variation, descend: false });
    }
    stack.push({ line: next, descend: false });
  }
  return lines;
}

// The index that each step leads to from the node on show, if there is one.

/** @param {Cursor} cursor */
export const previousNode = ({ nodes, at }) => {
  const parent = nodes.findIndex(({ children }) => children.includes(at));
  return parent < 0 ? null : parent;
};

/** @param {Cursor} cursor */
export const nextNode = ({ nodes, at }) =>
  nodes[at].children.find((child) => nodes[child].position);

/** @param {Cursor} cursor */
function lastNode({ nodes, at }) {
  let last = at;
  for (let next = nextNode({ nodes, at }); next; next = nextNode({ nodes, at: next })) last = next;
  return last;
}

/** @param {number} steps as stepsForKey gives them */
export function destinationOf(steps) {
  if (steps > 0) return steps === 1 ? nextNode : lastNode;
  return steps === -1 ? previousNode : () => 0;
}

/**
 * How many nodes there are from the one on show onwards, in all variations.
 * @param {Cursor} cursor
 */
export function countFromHere({ nodes, at }) {
  const found = [at];
  for (const index of found) found.push(...nodes[index].children);
  return found.length;
}

/** @param {Cursor} cursor */
export function isMainLine({ nodes, at }) {
  let index = 0;
  while (index < at) index = nodes[index].children[0] ?? Infinity;
  return index === at;
}
