// Build for Splendor: the nobles, three rows of cards, and each player's counts and reserves.

import { BaseBuilder, builderExports, numberChoices, playerName } from "../../board/builder.js";
import { spellList } from "../../board/notation.js";
import { finderByDeck } from "../../board/places.js";
import { button, field } from "../../controls.js";
import { h, times } from "../../dom.js";
import { capital, plural } from "../../words.js";
import { cardBack, cardFace, cardWords, costs, gemIcon, nobleFace, nobleWords } from "./cards.js";
import { namesInUse, rowName, tableOf, upgradeDraft } from "./draft.js";
import { cardFinder, nobleFinder, tileFace } from "./gallery.js";
import { CARD_COLOURS, makeGems, spellGems, TOKEN_COLOURS } from "./gems.js";

/** @import { PieceKind, Row } from "../../board/places.js" */
/** @import { Draft, Seat } from "./draft.js" */
/** @import { Catalogue } from "./gallery.js" */

// These only end the lists of numbers. Within them, the server's errors quote no notation.
const MAX_CARDS = 20;
const MAX_POINTS = 99;
const NOBLE_ROW = "Noble";

/** @returns {Seat} */
const emptySeat = () => ({
  tokens: makeGems(() => 0),
  bonuses: makeGems(() => 0),
  points: 0,
  reserved: [],
});

/** @extends {BaseBuilder<Splendor.Board, Draft, Catalogue>} */
class Builder extends BaseBuilder {
  instructions = "Tap a card or a noble to change it. Points include nobles.";

  storedDraft() {
    const stored = super.storedDraft();
    return stored && upgradeDraft(stored, this.view.text);
  }

  draftOfView() {
    const { board, scores } = this.view;
    const table = tableOf(board);
    const waitingLevel = board.winners ? null : board.waiting?.[0];
    const runOut = table.rows.filter(
      ({ level, cards }) => cards.filter((card) => !card).length > (level === waitingLevel ? 1 : 0),
    );
    const closed = runOut.map(({ level }) => rowName(level));
    const noblesWon = scores.some(Boolean) && board.nobles.length < this.opening.nobles.length;
    return { ...table, closed: noblesWon ? [...closed, NOBLE_ROW] : closed };
  }

  emptyTable() {
    const rows = this.draft.rows.map(({ level }) => ({ level, cards: [] }));
    return { rows, nobles: [], seats: [], gone: [] };
  }

  fit() {
    const { draft, opening } = this;
    draft.seats = opening.players.map((_, index) => draft.seats[index] ?? emptySeat());
    draft.nobles = opening.nobles.map((_, index) => draft.nobles[index] ?? null);
    for (const row of draft.rows) {
      row.cards = opening.market[row.level - 1].map((_, index) => row.cards[index] ?? null);
    }
  }

  rows() {
    const { rows, seats } = this.draft;
    return [
      this.#nobleRow(),
      ...rows.map((row) => this.#marketRow(row)),
      ...seats.map((seat, index) => this.#handRow(seat, index + 1)),
    ];
  }

  /**
   * The names that cannot be picked for a place that now holds `current`.
   * @param {{ name: string } | null | undefined} current
   */
  #unavailable(current) {
    const used = namesInUse(this.draft);
    if (current) used.delete(current.name);
    return used;
  }

  /** @param {number} level */
  #deck(level) {
    return this.pieces.cards.filter((card) => card.level === level);
  }

  /** @returns {Row<Splendor.Noble>} */
  #nobleRow() {
    const { nobles, seats } = this.draft;
    const missing = nobles.filter((noble) => !noble).length;
    return {
      name: NOBLE_ROW,
      pieces: nobles,
      dealt: nobles.length,
      kind: {
        classes: () => "noble",
        face: nobleFace,
        words: nobleWords,
        tile: ({ needs }) => costs(needs),
        finder: (onPick, current) =>
          nobleFinder(this.pieces.nobles, onPick, this.#unavailable(current)),
      },
      emptyAnswer: "No noble here",
      question: {
        title: `${missing === 1 ? "Has a noble" : `Have ${missing} nobles`} been won?`,
        text:
          `A game for ${seats.length} starts with ${nobles.length} nobles, ` +
          `and this table has ${plural(nobles.length - missing, "noble")}.`,
        yes: "Yes, won already",
        always: true,
      },
    };
  }

  /**
   * An empty slot tells the engine that its deck is empty, so the user must mean that.
   * @param {Draft["rows"][number]} row
   * @returns {Row<Splendor.Card>}
   */
  #marketRow({ level, cards }) {
    return {
      name: rowName(level),
      pieces: cards,
      dealt: cards.length,
      kind: {
        classes: () => "card",
        face: cardFace,
        words: cardWords,
        tile: tileFace,
        finder: (onPick, current) =>
          cardFinder(this.#deck(level), onPick, this.#unavailable(current)),
      },
      emptyAnswer: "The deck has run out",
      question: {
        title: `Has deck ${level} run out?`,
        text: `A level ${level} place is empty. That happens only when its deck has no cards left.`,
        yes: "Yes, it has run out",
      },
    };
  }

  /**
   * A reserved card may be of any level, or one that was not seen.
   * @param {Seat} seat
   * @param {number} number
   * @returns {Row<Splendor.Reserved>}
   */
  #handRow({ reserved }, number) {
    const levels = numberChoices(1, this.draft.rows.length);
    /** @type {PieceKind<Splendor.Reserved>["finder"]} */
    const finder = (onPick, current) =>
      finderByDeck("Level", levels, current?.level ?? 1, (level) => {
        const hidden = Boolean(current?.hidden);
        const unseen = () => onPick({ card: null, level, hidden: true });
        const used = this.#unavailable(current?.card);
        return [
          cardFinder(this.#deck(level), (card) => onPick({ card, level, hidden }), used),
          h("div.row", button(`An unseen level ${level} card`, unseen)),
        ];
      });
    return {
      name: `${playerName(number)} reserved card`,
      pieces: reserved,
      dealt: 0,
      most: this.opening.hand_limit,
      kind: {
        classes: () => "card",
        face: ({ card, level }) => (card ? cardFace(card) : cardBack(level)),
        words: ({ card, level }) => (card ? cardWords(card) : `An unseen level ${level} card`),
        tile: ({ card, level }) => (card ? tileFace(card) : cardBack(level)),
        finder,
      },
      emptyAnswer: "No card",
    };
  }

  drawTable() {
    const { rows, seats } = this.draft;
    const market = rows.map((row) =>
      h("div.cards", h("span.card", cardBack(row.level)), this.placeButtons(this.#marketRow(row))),
    );
    return h(
      "div.splendor",
      h("div.market", h("div.nobles", this.placeButtons(this.#nobleRow())), market),
      h(
        "div.players",
        times(seats.length, (index) => this.#player(seats[index], index + 1)),
      ),
    );
  }

  /**
   * @param {Seat} seat
   * @param {number} number
   */
  #player(seat, number) {
    const who = playerName(number);
    /** @type {(kind: string, gems: Splendor.Gems, colours: string[], most: number) => Content} */
    const counts = (kind, gems, colours, most) => [
      h("small", capital(kind)),
      colours.map((colour) => this.counter(`${who} ${colour} ${kind}`, gems, colour, most)),
    ];
    const hand = this.placeButtons(this.#handRow(seat, number)).map((place, index) => {
      const held = seat.reserved[index];
      const label = `${who} reserved card ${index + 1} is hidden from rivals`;
      return h("div", place, held?.card && this.checkbox("Hidden", label, held, "hidden"));
    });
    return this.playerPanel(
      number,
      field("Points", this.counter(`${who} points`, seat, "points", MAX_POINTS)),
      h(
        "div.counters",
        { "--kinds": TOKEN_COLOURS.length },
        h("span"),
        TOKEN_COLOURS.map(gemIcon),
        counts("tokens", seat.tokens, TOKEN_COLOURS, this.opening.token_limit),
        counts("cards", seat.bonuses, CARD_COLOURS, MAX_CARDS),
      ),
      h("div.reserves", h("small", "Reserved"), hand),
    );
  }

  /**
   * The target has a list of numbers here, in place of its checkbox.
   * @param {Server.OptionView[]} offered
   */
  optionFields(offered) {
    const label = "Points to win";
    return [
      field(label, this.counter(label, this.draft, "target", MAX_POINTS, 1)),
      super.optionFields(offered.filter(({ name }) => !name.startsWith("target="))),
    ];
  }

  fields() {
    const { rows, nobles, seats, gone, target } = this.draft;
    const used = namesInUse(this.draft);
    const market = rows.map(({ level, cards }) => [
      `L${level}`,
      spellList(cards.map((card) => card?.name ?? "-")),
    ]);
    const players = seats.map(({ tokens, bonuses, points, reserved }, index) => {
      const hand = reserved.map(
        (held) => (held.hidden ? "h" : "") + (held.card?.name ?? held.level),
      );
      const parts = [spellGems(tokens), spellGems(bonuses), points, spellList(hand)];
      return [`p${index + 1}`, parts.join("/")];
    });
    return {
      ...Object.fromEntries([...market, ...players]),
      nobles: spellList(nobles.map((noble) => noble?.name)),
      gone: spellList(gone.filter((name) => !used.has(name))),
      target,
    };
  }

  fieldLabels() {
    const rows = this.draft.rows.map(({ level }) => [`L${level}`, `the level ${level} row`]);
    return { ...Object.fromEntries(rows), target: "the points to win" };
  }
}

export const { builder, hasDraft } = builderExports("splendor", Builder);
