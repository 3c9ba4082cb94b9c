"""A board on its own in the page, for checks that visit many positions."""

import json
import re

from solver._web.views import view_of
from web.clicks import visit

# Costs and holdings (5w3u, 1e1d, 3R2N), runs of letters (yyb), seats and decks (p1, L2), fields.
NOTATION = re.compile(r"\b(\d+[a-zA-Z])+\b|\b(?!buy)[wugrkyb]{3}\b|\b[pLh]\d\b|`|\w=\w")
UNFINISHED = re.compile(r"undefined|null|NaN|\[object|false")

_MOUNT = """async () => {
  const { BoardWidget } = await import("./board/board.js");
  window.board = new BoardWidget();
  document.querySelector("main").replaceChildren(board.element);
  window.wordsIn = (root) => [...root.querySelectorAll("*"), root].flatMap((one) => [
    ...[...one.childNodes].map((node) => node.data), one.ariaLabel, one.title,
  ]);
  window.present = (view) => {
    board.show(view, view.scores.map((_, at) => `Player ${at + 1}`));
    window.played = [];
    window.offer = () => board.offer("Go.", (move) => played.push(move));
    if (!view.winners) offer();
  };
}"""

# Breadth first, so each move is found by its fewest taps. A step is a button's place in the page.
_EXPLORE = """(text) => {
  const view = JSON.parse(text);
  board.element.remove(); // so that nothing is laid out
  present(view);
  const buttons = () => [...board.element.querySelectorAll("button:enabled")];
  const prompt = board.element.querySelector(".prompt");
  const chosen = () => board.element.querySelector(".chosen")?.dataset.spot;
  const follow = (path) => {
    played.length = 0;
    offer();
    for (const step of path) buttons()[step].click();
  };
  const [taps, seen, paths] = [{}, new Set(), [[]]];
  const words = new Set(wordsIn(board.element));
  for (const path of view.winners ? [] : paths) {
    follow(path);
    const state = prompt.innerHTML.match(/\\w+/g).sort() + chosen(); // dice in any order
    if (played.length) taps[played[0]] ??= path.length;
    if (played.length || seen.has(state)) continue;
    seen.add(state);
    for (const text of wordsIn(prompt)) words.add(text);
    // Picking another piece starts again, so only open ones are tried after the first tap.
    for (const [at, one] of buttons().entries()) {
      if (!path.length || one.matches(".prompt *, .open")) paths.push([...path, at]);
    }
  }
  return [taps, [...words].filter(Boolean)];
}"""


def mount(page):
    visit(page, "/")
    page.get_by_text("A new game").wait_for()
    page.evaluate(_MOUNT)


def present(page, position, node=None):
    page.evaluate("(view) => present(JSON.parse(view))", json.dumps(view_of(position, node)))


def played(page):
    return page.evaluate("played")


def explore(page, position):
    """Presses everything. Gives the taps that each move takes, and all the words met."""
    return page.evaluate(_EXPLORE, json.dumps(view_of(position)))


def words_in(locator):
    """What can be read there, by eye or by a screen reader."""
    return locator.evaluate(
        """(root) => [root.innerText, ...[...root.querySelectorAll("[aria-label], [title]")]
            .flatMap((one) => [one.ariaLabel ?? "", one.title])]"""
    )


def jargon(texts):
    return [text for text in texts if NOTATION.search(text) or UNFINISHED.search(text)]
