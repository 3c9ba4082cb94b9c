// Splendor's table: the players, the nobles, three rows of cards, and the bank.

import { figure, playerPanel, spot, tick } from "../../board/pieces.js";
import { h, times } from "../../dom.js";
import { plural } from "../../words.js";
import { cardBack, cardFace, cardWords, chips, gemOf, nobleFace, nobleWords } from "./cards.js";
import { HAND, nobleInline } from "./moves.js";
import { COLOURS, inWords, LETTERS } from "./notation.js";

export function draw(view, names) {
  const { nobles, rows, bank, seats } = view.scene;
  return h(
    "div.splendor",
    { class: seats.length > 2 && "crowded" },
    h(
      "div.market",
      h("div.nobles", nobles.map(noble)),
      rows.map((row) => cardRow(row, view)),
    ),
    h(
      "div.bank",
      { role: "group", "aria-label": "Bank" },
      LETTERS.map((letter) => pile(letter, bank)),
    ),
    h(
      "div.players",
      seats.map((seat) => player(seat, view, names)),
    ),
  );
}

const noble = (tile) => spot("noble", `noble:${tile.name}`, nobleWords(tile), {}, nobleFace(tile));

function pile(letter, bank) {
  const count = bank[letter] ?? 0;
  return spot(
    "pile",
    `gem:${letter}`,
    `${count} ${COLOURS[letter]} in the bank`,
    {},
    chips(letter, count),
  );
}

function cardRow({ level, deck, cards }, view) {
  const label = `Deck ${level}, ${view.scene.decks_exact ? "" : "at most "}${plural(deck, "card")}`;
  const count = view.scene.decks_exact ? deck : `≤${deck}`;
  return h(
    "div.cards",
    { role: "group", "aria-label": `Level ${level}` },
    deck ? spot("card", `deck:L${level}`, label, {}, cardBack(level, count)) : gap("An empty deck"),
    cards.map((slot) => {
      if (slot.name) return card(slot, view);
      return slot.waiting ? gap("Waiting for a card", h("span.sign", "?")) : gap("An empty slot");
    }),
  );
}

const gap = (label, text) => figure("span.card.gap", label, {}, text);

function card(face, view, note = "") {
  const buyable = view.moves.some(
    ({ parts }) => parts.action === "buy" && parts.card.name === face.name,
  );
  return spot(
    "card",
    `card:${face.name}`,
    `${cardWords(face)}${buyable ? "; can be bought" : ""}${note && `; ${note}`}`,
    { "data-piece": face.name, "data-key": face.label ?? face.name },
    cardFace(face),
    buyable && tick(),
    note && h("span.secret", note),
  );
}

function player({ seat, tokens, token_count, bonuses, reserved }, view, names) {
  const holding = (letter) =>
    h(
      `span.holding.${COLOURS[letter]}`,
      { "data-spot": `held:${seat}:${letter}` },
      letter === "y"
        ? h("small.total", `${token_count}/${view.scene.token_limit}`)
        : h("span.bonus", { class: !bonuses[letter] && "none" }, bonuses[letter] ?? 0),
      h("span.held", { class: !tokens[letter] && "none" }, gemOf(letter), tokens[letter] ?? 0),
    );
  const inHand = (held) => {
    if (!held) return h("span.card.gap");
    if (held.name) return card(held, view, held.hidden ? "hidden" : "");
    const [label, back] = [`An unseen level ${held.level} card`, cardBack(held.level)];
    if (seat !== view.turn || !view.moves.length) return figure("span.card", label, {}, back);
    const buyable = view.unseen.some(({ parts }) => parts.level === held.level);
    const sign = buyable && h("span.flag.buyable", "?");
    return spot("card", `unseen:${held.level}`, label, { "data-key": held.label }, back, sign);
  };
  const { nobles } = view.sheet.scores[seat - 1];
  return playerPanel(
    view,
    names,
    seat,
    `/ ${view.scene.target}`,
    figure(
      "div.holdings",
      `Cards: ${inWords(bonuses)}. Tokens: ${inWords(tokens)}.`,
      {},
      LETTERS.map(holding),
    ),
    h(
      "div.hand",
      { role: "group", "aria-label": "Reserved" },
      times(HAND, (place) => inHand(reserved[place])),
    ),
    nobles.length > 0 &&
      h("div.nobles-won", { role: "group", "aria-label": "Nobles won" }, nobles.map(nobleInline)),
  );
}
