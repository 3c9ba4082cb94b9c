// Build for Lions of Lydia: the gates, the market, and each player's goods, bag and cards.
// The fountain is not entered, since it holds every merchant that is nowhere else.

import { ask, Refusal } from "../../api.js";
import { BaseBuilder, builderExports, numberChoices, playerName } from "../../board/builder.js";
import { spellCounts, spellList } from "../../board/notation.js";
import { finderByDeck, pieceButton, placesOf } from "../../board/places.js";
import { attempt, button, field, radios } from "../../controls.js";
import { fill, h, times } from "../../dom.js";
import { capital, plural } from "../../words.js";
import { crown, gateIcon, good, merchant, merchantWords, pawn } from "./art.js";
import { cardClasses, cardFace, cardWords } from "./cards.js";
import { marketSide } from "./table.js";

/** @import { CommonDraft } from "../../board/builder.js" */
/** @import { PieceKind, Row } from "../../board/places.js" */

/**
 * @typedef {object} Catalogue
 * @property {Lydia.Card[]} cards
 * @property {Lydia.Card[]} developed the other side of each
 * @property {string[]} merchants the types that are in play
 * @property {number} bag how many merchants it holds between turns
 * @property {number} rounds the most that a game lasts
 */

/** @typedef {{ name: string, developed: boolean }} CardEntry */

/**
 * A place for one piece, such as the courtyard, is a list of one.
 * @typedef {object} Seat
 * @property {(CardEntry | null)[]} start
 * @property {CardEntry[]} cards all but the start card
 * @property {(string | null)[]} bag with the merchant that is drawn, until that is placed
 * @property {(string | null)[]} courtyard
 * @property {Lydia.Goods} goods
 * @property {number} influence
 */

/**
 * @typedef {object} Table
 * @property {string[][]} gates
 * @property {(string | null)[]} king
 * @property {Record<string, (CardEntry | null)[]>[]} sides the places for each kind of card
 * @property {Seat[]} seats
 * @property {(string | null)[]} drawn
 * @property {Record<string, string | undefined>} progress the fields that say how far the turn is
 * @property {number} round
 * @property {number} trigger the seat that reached the target first, if several have
 */

const MARKET_KINDS = ["gold", "purple", "silver"];
const PROGRESS_FIELDS = ["phase", "at", "bonuses", "copy", "bought"];
const PHASES_BEFORE_PLACING = ["draw", "swap", "place", "over"];
const MISSING_CARDS = "missing cards";

/** @param {string} name of a colour, a good or a merchant */
const letterOf = (name) => ({ lydian: "L", craftsman: "C" })[name] ?? name[0];

/** @param {(string | null)[]} names */
const spellMerchants = (names) => names.map((name) => (name ? letterOf(name) : "")).join("") || "-";

/** @param {(CardEntry | null)[]} cards */
const spellCards = (cards) =>
  spellList(cards.map((card) => card && card.name + (card.developed ? "+" : "")));

/** @type {(cards: Lydia.Card[], wanted: (kind: string) => boolean) => CardEntry[]} */
const entriesOf = (cards, wanted) =>
  cards.filter(({ kind }) => wanted(kind)).map(({ name, developed }) => ({ name, developed }));

/** @type {(side: Lydia.Card[]) => Record<string, CardEntry[]>} */
const byKind = (side) =>
  Object.fromEntries(MARKET_KINDS.map((kind) => [kind, entriesOf(side, (each) => each === kind)]));

/** @type {(side: number, kind: string) => string} */
const sideRowName = (side, kind) => `Side ${side} ${kind} card`;
const gateRowName = (/** @type {string} */ colour) => `${capital(colour)} gate merchant`;
const drawnRowName = (/** @type {number} */ seat) => `Merchant drawn by ${playerName(seat)}`;

/** @extends {BaseBuilder<Lydia.Board, Table & CommonDraft, Catalogue>} */
class Builder extends BaseBuilder {
  instructions =
    "Tap a card or a merchant to change it. The fountain gets the merchants that are nowhere else.";
  #fountain = h("div.places");

  draftOfView() {
    const { gates, market, players, mover, drawn, phase, round, trigger } = this.view.board;
    const seats = players.map(({ seat, cards, bag, courtyard, goods, influence }) => ({
      start: entriesOf(cards, (kind) => kind === "start"),
      cards: entriesOf(cards, (kind) => kind !== "start"),
      bag: seat === mover && drawn ? [...bag, drawn] : bag,
      courtyard: [courtyard],
      goods,
      influence,
    }));
    // The server infers the other phases from whether a merchant is drawn.
    const kept = ["draw", "swap", "over"].includes(phase) ? [] : PROGRESS_FIELDS;
    const sides = market.map(byKind);
    const bought = sides.flatMap((side, index) => {
      const dealt = byKind(this.opening.market[index]);
      const short = MARKET_KINDS.filter((kind) => side[kind].length < dealt[kind].length);
      return short.map((kind) => sideRowName(index + 1, kind));
    });
    const emptyGates = gates.filter(({ merchants }) => merchants.length === 0);
    const closed = [...bought, ...emptyGates.map(({ colour }) => gateRowName(colour))];
    if (!drawn) closed.push(drawnRowName(mover));
    const cardCount = market.flat().length + seats.flatMap(({ cards }) => cards).length;
    return {
      gates: gates.map(({ merchants }) => merchants),
      king: [gates.find(({ king }) => king)?.colour ?? null],
      sides,
      seats,
      drawn: [drawn],
      progress: Object.fromEntries(kept.map((key) => [key, this.viewFields[key]])),
      round,
      trigger: trigger ?? 1,
      closed: cardCount < this.opening.market.flat().length ? [...closed, MISSING_CARDS] : closed,
    };
  }

  emptyTable() {
    const gates = this.opening.gates.map(() => []);
    return { gates, king: [null], sides: [], seats: [], drawn: [null], progress: {}, round: 1 };
  }

  fit() {
    const { draft, opening } = this;
    draft.sides = opening.market.map((cards, side) => {
      const places = Object.entries(byKind(cards)).map(([kind, { length }]) => {
        const present = draft.sides[side]?.[kind] ?? [];
        return [kind, times(length, (index) => present[index] ?? null)];
      });
      return Object.fromEntries(places);
    });
    // The last seat has not drawn in an opening, so its bag is whole.
    const { bag, goods } = opening.players[opening.players.length - 1];
    const newSeat = { start: [null], cards: [], bag, courtyard: [null], goods, influence: 0 };
    draft.seats = opening.players.map((_, index) => draft.seats[index] ?? structuredClone(newSeat));
    draft.trigger = Math.min(draft.trigger, draft.seats.length);
    for (const seat of draft.seats) this.#fillCourtyard(seat);
  }

  restartTurn() {
    Object.assign(this.draft, { drawn: [null], progress: {} });
  }

  get #hasKing() {
    return this.opening.gates.some(({ king }) => king);
  }

  get #hasCourtyards() {
    return this.opening.players.some(({ courtyard }) => courtyard);
  }

  get #hasPlaced() {
    return !PHASES_BEFORE_PLACING.includes(this.draft.progress.phase ?? "draw");
  }

  /** The seats that have developed enough cards to end the game. */
  get #seatsAtTarget() {
    const counts = this.draft.seats.map(
      ({ start, cards }) => [...start, ...cards].filter((card) => card?.developed).length,
    );
    return counts.flatMap((count, index) => (count >= this.opening.target ? index + 1 : []));
  }

  /** @param {CardEntry} entry */
  #card({ name, developed }) {
    const { cards, developed: developedCards } = this.pieces;
    return (developed ? developedCards : cards).filter((card) => card.name === name)[0];
  }

  /** The cards of the market, and those that players have bought. */
  #dealtCards() {
    const { sides, seats } = this.draft;
    const inMarket = sides.flatMap((side) => Object.values(side).flat());
    return [...inMarket, ...seats.flatMap(({ cards }) => cards)].filter((card) => card !== null);
  }

  /**
   * An empty courtyard is offered a merchant of the player's own colour, as in an opening.
   * @param {Seat} seat
   */
  #fillCourtyard({ start: [start], courtyard }) {
    if (this.#hasCourtyards) courtyard[0] ??= start && this.#card(start).colour;
  }

  rows() {
    const { gates, sides, seats } = this.draft;
    return [
      gates.map((_, index) => this.#gateRow(index)),
      this.#hasKing ? this.#kingRow() : [],
      sides.map((_, index) => this.#sideRows(index + 1)),
      seats.map((_, index) => Object.values(this.#seatRows(index + 1))),
      this.#hasPlaced ? [] : this.#drawnRow(),
    ].flat(2);
  }

  /**
   * @param {string[]} names those that can be picked
   * @returns {PieceKind<string>}
   */
  #tokenKind(names, face = pawn, words = merchantWords) {
    /** @type {PieceKind<string>} */
    const kind = {
      classes: () => "token-place",
      face,
      words,
      finder: (onPick) =>
        h(
          "div.places",
          names.map((name) => pieceButton(kind, name, name, onPick)),
        ),
    };
    return kind;
  }

  /**
   * @param {string[]} decks the kinds of card that the place takes
   * @param {boolean} inMarket
   * @returns {PieceKind<CardEntry>}
   */
  #cardKind(decks, inMarket) {
    /** @type {(deck: string, onPick: (card: CardEntry) => void, current: CardEntry | null) => Content} */
    const deckFinder = (deck, onPick, current) => {
      const placed = [...this.#dealtCards(), ...this.draft.seats.flatMap(({ start }) => start)];
      const used = placed.map((card) => card?.name).filter((name) => name !== current?.name);
      /** @param {{ name: string }} card */
      const pick = ({ name }) => onPick({ name, developed: Boolean(current?.developed) });
      const buttons = this.pieces.cards
        .filter((card) => card.kind === deck)
        .sort((a, b) => this.#colourOrder(a) - this.#colourOrder(b))
        .map((card) => pieceButton(kind, card, card.name, pick, used.includes(card.name)));
      return [h("div.estates", buttons), this.newCardButton(deck, pick)];
    };
    /** @type {PieceKind<CardEntry>} */
    const kind = {
      classes: (entry) => (entry ? cardClasses(this.#card(entry)) : "estate"),
      caption: decks.length === 1 ? decks[0] : "bought",
      face: (entry) => cardFace(this.#card(entry), this.opening, inMarket),
      words: (entry) => cardWords(this.#card(entry), this.opening),
      finder: (onPick, current) => {
        if (decks.length === 1) return deckFinder(decks[0], onPick, current);
        const first = current ? this.#card(current).kind : decks[decks.length - 1];
        const choices = decks.map(
          (deck) => /** @type {[string, string]} */ ([deck, capital(deck)]),
        );
        return finderByDeck("Kind", choices, first, (deck) => deckFinder(deck, onPick, current));
      },
    };
    return kind;
  }

  /** @param {Lydia.Card} card */
  #colourOrder({ colour }) {
    const { gates } = this.opening;
    return colour ? gates.findIndex((gate) => gate.colour === colour) : gates.length;
  }

  /**
   * A craftsman stands at a gate only during a turn, so none is offered.
   * @param {number} index
   * @returns {Row<string>}
   */
  #gateRow(index) {
    const merchants = this.pieces.merchants.filter((name) => name !== "craftsman");
    return {
      name: gateRowName(this.opening.gates[index].colour),
      help: `Who stands at the ${this.opening.gates[index].colour} gate?`,
      pieces: this.draft.gates[index],
      dealt: 1,
      most: merchants.length,
      kind: this.#tokenKind(merchants),
      emptyAnswer: "Nobody",
    };
  }

  /** @returns {Row<string>} */
  #kingRow() {
    const colours = this.opening.gates.map(({ colour }) => colour);
    const kind = this.#tokenKind(colours, gateIcon, (colour) => `${colour} gate`);
    return { name: "The king's gate", pieces: this.draft.king, dealt: 1, kind };
  }

  /**
   * @param {number} side
   * @returns {Row<CardEntry>[]}
   */
  #sideRows(side) {
    return Object.entries(this.draft.sides[side - 1]).map(([kind, pieces]) => ({
      name: sideRowName(side, kind),
      help: "Any side of the market can be side 1.",
      pieces,
      dealt: pieces.length,
      kind: this.#cardKind([kind], true),
      emptyAnswer: "Bought already",
    }));
  }

  /**
   * @param {number} number
   * @returns {Record<string, Row>}
   */
  #seatRows(number) {
    const { draft } = this;
    const [seat, who] = [draft.seats[number - 1], playerName(number)];
    const isMover = number === draft.turn;
    const merchants = this.#tokenKind(this.pieces.merchants);
    const courtyard = {
      name: `${who} courtyard`,
      pieces: seat.courtyard,
      dealt: 1,
      kind: merchants,
    };
    return {
      start: {
        name: `${who} start card`,
        help: "Player 1 began the game, and the others follow in turn.",
        pieces: seat.start,
        dealt: 1,
        kind: this.#cardKind(["start"], false),
        onChange: () => this.#fillCourtyard(seat),
      },
      cards: {
        name: `${who} card`,
        pieces: seat.cards,
        dealt: 0,
        most: this.opening.market.flat().length,
        addsSeveral: true,
        kind: this.#cardKind(MARKET_KINDS, false),
        emptyAnswer: "No card",
      },
      bag: {
        name: `${who} bag merchant`,
        pieces: seat.bag,
        dealt: this.pieces.bag - Number(isMover && this.#hasPlaced),
        kind: merchants,
        onChange: () => {
          if (isMover && !this.#hasPlaced && !seat.bag.includes(draft.drawn[0])) this.restartTurn();
        },
      },
      ...(this.#hasCourtyards && { courtyard }),
    };
  }

  /** @returns {Row<string>} */
  #drawnRow() {
    const { draft } = this;
    const { bag } = draft.seats[draft.turn - 1];
    return {
      name: drawnRowName(draft.turn),
      pieces: draft.drawn,
      dealt: 1,
      kind: this.#tokenKind(this.pieces.merchants.filter((name) => bag.includes(name))),
      emptyAnswer: "Not drawn yet",
      onChange: () => {
        draft.progress = {};
      },
    };
  }

  /** No card leaves the game, so each gap in the market should be a player's card. */
  question() {
    const missing = this.opening.market.flat().length - this.#dealtCards().length;
    if (missing <= 0 || this.draft.closed.includes(MISSING_CARDS)) return undefined;
    const rows = this.draft.sides.flatMap((_, index) => this.#sideRows(index + 1));
    const [place] = rows.flatMap(placesOf).filter(({ row, index }) => !row.pieces[index]);
    return {
      title: `Leave out ${plural(missing, "card")}?`,
      text:
        `A game for ${this.draft.seats.length} has ${this.opening.market.flat().length} cards ` +
        `besides the start cards. The market and the players have ${this.#dealtCards().length}.`,
      yes: "Yes, go on",
      key: MISSING_CARDS,
      place,
    };
  }

  turnFields() {
    const { draft } = this;
    const atTarget = this.#seatsAtTarget;
    const seats = numberChoices(1, draft.seats.length).filter(([seat]) => atTarget.includes(seat));
    const restart = () => {
      this.restartTurn();
      this.redraw();
    };
    return [
      field("Round", this.counter("Round", draft, "round", this.pieces.rounds, 1)),
      seats.length > 1 &&
        radios("First to trigger the end", seats, this.#trigger(), (trigger) =>
          this.edit({ trigger }),
        ),
      this.#hasPlaced &&
        h(
          "div.row",
          h("p.faint", `${playerName(draft.turn)} has placed a merchant, and that turn goes on.`),
          button("Begin a turn instead", restart),
        ),
    ];
  }

  #trigger() {
    const seats = this.#seatsAtTarget;
    return seats.includes(this.draft.trigger) ? this.draft.trigger : seats[0];
  }

  drawTable() {
    const { sides, seats } = this.draft;
    /** @type {(label: Content, content: Content) => Content} */
    const line = (label, content) => h("div.city-line", h("b", label), content);
    /** @param {Row} row */
    const places = (row) => h("div.places", this.placeButtons(row));
    const city = h(
      "section.player.city-lines",
      { "aria-label": "The city" },
      this.opening.gates.map(({ colour }, index) =>
        line([gateIcon(colour), ` ${capital(colour)} gate`], places(this.#gateRow(index))),
      ),
      this.#hasKing && line([crown(), " King"], places(this.#kingRow())),
      !this.#hasPlaced && line("Drawn", places(this.#drawnRow())),
      line("Fountain", this.#fountain),
    );
    const market = sides.map((_, index) =>
      marketSide(
        index + 1,
        this.#sideRows(index + 1).map((row) => this.placeButtons(row)),
      ),
    );
    const players = times(seats.length, (index) => this.#player(index + 1));
    return h("div.lydia", city, h("div.sides", market), h("div.players", players));
  }

  /** @param {number} number */
  #player(number) {
    const { resource_limit: resourceLimit, coin_limit: coinLimit, track } = this.opening;
    const [seat, who] = [this.draft.seats[number - 1], playerName(number)];
    const { start, cards, bag, courtyard } = this.#seatRows(number);
    const names = Object.keys(seat.goods);
    const counters = names.map((name) =>
      name === "coin"
        ? this.counter(`${who} coins`, seat.goods, name, coinLimit)
        : this.counter(`${who} ${name} resources`, seat.goods, name, resourceLimit),
    );
    /** @param {Row<CardEntry>} row */
    const owned = (row) =>
      this.placeButtons(row).map((place, index) => {
        const [card, label] = [row.pieces[index], `${place.dataset.spot} is developed`];
        return h("div", place, card && this.checkbox("Developed", label, card, "developed"));
      });
    return this.playerPanel(
      number,
      field("Influence", this.counter(`${who} influence`, seat, "influence", track.length - 1)),
      h(
        "div.counters",
        { "--kinds": names.length },
        [h("span"), names.map(good)],
        [h("small", "Goods"), counters],
      ),
      h(
        "div.row",
        h("div.places", h("small", "Bag"), this.placeButtons(bag)),
        courtyard && h("div.places", h("small", "Courtyard"), this.placeButtons(courtyard)),
      ),
      h("div.estates", owned(start), owned(cards)),
    );
  }

  changed() {
    super.changed();
    attempt(() => this.#showFountain());
  }

  /** The user can check the merchants that were entered against the real fountain. */
  async #showFountain() {
    const position = this.notation();
    const isComplete = this.unfilledPlaces().every(({ row }) => row.emptyAnswer);
    /** @type {Content} */
    let content = h("small", "Shown once the rest adds up");
    try {
      /** @type {Lydia.View | false} */
      const view = isComplete && (await ask("position", { position }));
      if (view) content = view.board.fountain.length ? view.board.fountain.map(merchant) : "Nobody";
    } catch (error) {
      if (!(error instanceof Refusal)) throw error; // "Analyse it" gives the cause
    }
    if (position === this.notation()) fill(this.#fountain, content);
  }

  fields() {
    const { gates, king, sides, seats, drawn, progress, round } = this.draft;
    const market = sides.map((side, index) => [
      `side${index + 1}`,
      spellCards(Object.values(side).flat()),
    ]);
    const players = seats.map(({ start, cards, bag, courtyard, goods, influence }, index) => {
      const owned = spellCards([...start, ...cards]);
      const parts = [spellMerchants(bag), spellCounts(goods, letterOf), influence, owned];
      if (this.#hasCourtyards) parts.push(spellMerchants(courtyard));
      return [`p${index + 1}`, parts.join("/")];
    });
    return {
      gates: gates.map(spellMerchants).join(","),
      king: this.#hasKing && spellMerchants(king),
      ...Object.fromEntries([...market, ...players]),
      drawn: drawn[0] && letterOf(drawn[0]),
      ...progress,
      trigger: this.#trigger(),
      round,
    };
  }

  fieldLabels() {
    const sides = this.draft.sides.map((_, index) => [`side${index + 1}`, `side ${index + 1}`]);
    return { ...Object.fromEntries(sides), gates: "the gates", merchants: "the bags and gates" };
  }
}

export const { builder, hasDraft } = builderExports("lydia", Builder);
