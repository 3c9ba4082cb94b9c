// Build for City of Glass: the nobles and contracts on show, and each player's holdings and workers.

import { BaseBuilder, builderExports, playerName } from "../../board/builder.js";
import { spellCounts, spellList } from "../../board/notation.js";
import { badge } from "../../board/pieces.js";
import { pieceButton } from "../../board/places.js";
import { button, field, radios } from "../../controls.js";
import { h, times } from "../../dom.js";
import { capital } from "../../words.js";
import { cardFinder, contractFace, finderTask, inlineCard, nobleFace } from "./cards.js";
import { experienceIcon, kindLabel, materialIcon } from "./kinds.js";

/** @import { CommonDraft } from "../../board/builder.js" */
/** @import { PieceKind, Row } from "../../board/places.js" */
/** @import { Icon } from "./kinds.js" */

/**
 * One face of a card. The two faces of a contract have the same `design`, and share its `copies`.
 * @template Card
 * @typedef {Card & { design: number, copies: number }} Face
 */

/**
 * @typedef {object} Catalogue
 * @property {Face<Glass.Noble>[]} nobles
 * @property {Face<Glass.Contract>[]} contracts
 * @property {number} most_held of one material or kind of experience
 */

/** @typedef {"nobles" | "contracts"} Deck */
/** @typedef {Deck | "gone" | "befriended" | "bribed"} CardField */

/**
 * @typedef {object} Seat
 * @property {Glass.Amounts} materials
 * @property {Glass.Amounts} experience
 * @property {number} points
 * @property {number[]} bids
 */

/**
 * @typedef {object} Table
 * @property {Record<CardField, (string | null)[]>} cards the names in each row and each pile
 * @property {Seat[]} seats
 * @property {number} round
 * @property {string} dice as the notation has it
 * @property {{ slot: number, owes: number } | null} bribe one that is being paid
 */

/** @type {Record<CardField, { deck: Deck, name: string }>} */
const CARD_FIELDS = {
  nobles: { deck: "nobles", name: "Noble" },
  contracts: { deck: "contracts", name: "Contract" },
  gone: { deck: "contracts", name: "Completed contract" },
  befriended: { deck: "nobles", name: "Befriended noble" },
  bribed: { deck: "nobles", name: "Bribed noble" },
};
const FIELDS = /** @type {CardField[]} */ (Object.keys(CARD_FIELDS));
const DECKS = /** @type {Deck[]} */ (["nobles", "contracts"]);
const PILES = FIELDS.filter((key) => key !== CARD_FIELDS[key].deck);

/** @extends {BaseBuilder<Glass.Board, Table & CommonDraft, Catalogue>} */
class Builder extends BaseBuilder {
  instructions =
    "Tap a card or a worker to change it. The cards that have left are optional, " +
    "and make the odds of a draw exact.";

  draftOfView() {
    const { board } = this.view;
    const fields = this.viewFields;
    const cards = FIELDS.map((key) => {
      const names = fields[key]?.split(",") ?? [];
      return [key, names.map((name) => (name === "-" || name === "x" ? null : name))];
    });
    const runOut = DECKS.filter((deck) => fields[deck]?.split(",").includes("-"));
    const bribe = board.owes ? { slot: board.waiting_nobles[0], owes: board.owes } : null;
    return {
      cards: Object.fromEntries(cards),
      seats: board.players,
      round: Number(fields.round ?? 1),
      dice: fields.dice ?? "",
      bribe,
      closed: [...runOut, ...(bribe ? DECKS.slice(0, 1) : [])].map((key) => CARD_FIELDS[key].name),
    };
  }

  emptyTable() {
    const cards = { nobles: [], contracts: [], gone: [], befriended: [], bribed: [] };
    return { cards, seats: [], round: 1, dice: "", bribe: null };
  }

  fit() {
    const { draft, opening } = this;
    for (const deck of DECKS) {
      draft.cards[deck] = opening[deck].map((_, index) => draft.cards[deck][index] ?? null);
    }
    draft.seats = opening.players.map((seat, index) => draft.seats[index] ?? structuredClone(seat));
    for (const seat of draft.seats) {
      seat.bids = seat.bids.filter((slot) => slot <= opening.contracts.length);
    }
  }

  /** @param {Record<string, string>} renamed */
  renameCards(renamed) {
    const { cards } = this.draft;
    for (const key of FIELDS)
      cards[key] = cards[key].map((name) => name && (renamed[name] ?? name));
  }

  restartTurn() {
    const { draft } = this;
    // The noble that was being bribed has yet to be replaced.
    if (draft.bribe) draft.closed = draft.closed.filter((name) => name !== CARD_FIELDS.nobles.name);
    Object.assign(draft, { dice: "", bribe: null });
  }

  rows() {
    const workers = this.draft.seats.map((_, index) => this.#workerRow(index + 1));
    return [...FIELDS.map((key) => this.#cardRow(key)), ...workers];
  }

  /**
   * @param {Deck} deck
   * @param {string} name
   */
  #face(deck, name) {
    return this.pieces[deck].filter((face) => face.name === name)[0];
  }

  /**
   * @param {Deck} deck
   * @param {(name: string) => void} onPick
   * @param {string | null} current
   */
  #finder(deck, onPick, current) {
    const { opening, draft } = this;
    const lists = FIELDS.filter((key) => CARD_FIELDS[key].deck === deck);
    const names = lists.flatMap((key) => draft.cards[key]).filter((name) => name !== null);
    if (current) names.splice(names.indexOf(current), 1);
    const used = names.map((name) => this.#face(deck, name).design);
    /** @param {Face<Glass.Noble | Glass.Contract>} face */
    const buttonOf = (face) =>
      button(inlineCard(opening, face), () => onPick(face.name), {
        "data-name": face.name,
        disabled: used.filter((design) => design === face.design).length >= face.copies,
      });
    /** @type {Face<Glass.Noble | Glass.Contract>[]} */
    const faces = this.pieces[deck];
    return [
      cardFinder(opening, deck === "nobles", faces, buttonOf),
      this.newCardButton(deck, ({ name }) => onPick(name)),
    ];
  }

  /**
   * @param {CardField} key
   * @returns {Row<string>}
   */
  #cardRow(key) {
    const { deck, name } = CARD_FIELDS[key];
    const pieces = this.draft.cards[key];
    /** @type {PieceKind<string>} */
    const kind = {
      classes: () => (deck === "nobles" ? "patron" : "contract"),
      face: (card) => {
        const face = this.#face(deck, card);
        return "fame" in face ? nobleFace(this.opening, face) : contractFace(this.opening, face);
      },
      words: (card) => capital(this.#face(deck, card).words),
      finder: (onPick, current) => this.#finder(deck, onPick, current),
    };
    const help = finderTask(deck === "nobles");
    if (key !== deck) {
      const most = this.opening.decks[deck] + this.opening[deck].length;
      return {
        name,
        help,
        pieces,
        kind,
        dealt: 0,
        most,
        addsSeveral: true,
        emptyAnswer: "No card",
      };
    }
    const noun = name.toLowerCase();
    const question = {
      title: `Has the ${noun} deck run out?`,
      text:
        `A game for ${this.draft.seats.length} has ${pieces.length} ${deck} on show. ` +
        "A place stays empty only when its deck has no cards left.",
      yes: "Yes, it has run out",
    };
    const emptyAnswer = "The deck has run out";
    return { name, help, pieces, kind, dealt: pieces.length, emptyAnswer, question };
  }

  /**
   * A worker's piece is the slot of its contract.
   * @param {number} seat
   * @returns {Row<number>}
   */
  #workerRow(seat) {
    const { bids } = this.draft.seats[seat - 1];
    const { contracts } = this.draft.cards;
    /** @type {PieceKind<number>} */
    const worker = {
      classes: () => "token-place.worker",
      face: (slot) => `#${slot}`,
      words: (slot) => `On contract ${slot}`,
      finder: (onPick, current) => {
        const buttons = contracts.map((name, index) => {
          const slot = index + 1;
          const face = name && /** @type {Glass.Contract} */ (this.#face("contracts", name));
          if (!face) return null;
          const picture = contractFace(this.opening, face, this.#contractHeader(slot));
          const kind = { ...worker, classes: () => "contract", face: () => picture };
          return pieceButton(
            kind,
            slot,
            `${slot}`,
            onPick,
            slot !== current && bids.includes(slot),
          );
        });
        return h("div.contracts", buttons);
      },
    };
    return {
      name: `${playerName(seat)} worker`,
      pieces: bids,
      dealt: 0,
      most: this.opening.players[0].free_workers,
      addsSeveral: true,
      kind: worker,
      emptyAnswer: "On no contract",
    };
  }

  /** @param {number} slot */
  #contractHeader(slot) {
    const workers = this.draft.seats.map(
      ({ bids }, index) => bids.includes(slot) && badge(index + 1),
    );
    return h("span.bidders", h("small", `#${slot}`), workers);
  }

  turnFields() {
    const { draft, opening } = this;
    /** @type {[string, string][]} */
    const stages = [
      ["", "Workers"],
      ["x".repeat(opening.dice_per_turn), "Dice"],
      ["taken", "Action"],
    ];
    const current = draft.bribe ? "bribe" : draft.dice;
    if (!stages.some(([dice]) => dice === current)) stages.push([current, "As it stood"]);
    /** @param {string} dice */
    const setStage = (dice) => {
      this.restartTurn();
      this.edit({ dice });
    };
    return [
      radios("Next in the turn", stages, current, setStage),
      opening.rounds && field("Turn", this.counter("Turn", draft, "round", opening.rounds, 1)),
    ];
  }

  drawTable() {
    const { seats, cards } = this.draft;
    const contracts = this.placeButtons(this.#cardRow("contracts"));
    for (const [index, place] of contracts.entries()) {
      if (cards.contracts[index]) place.firstChild?.replaceWith(this.#contractHeader(index + 1));
    }
    const piles = PILES.map((key) => {
      const row = this.#cardRow(key);
      return h("div", h("b", `${row.name}s`), h("div.pile-places", this.placeButtons(row)));
    });
    return h(
      "div.glass",
      { class: seats.length > 3 && "crowded", "--columns": cards.nobles.length },
      h(
        "div.workshop",
        h("div.patrons", this.placeButtons(this.#cardRow("nobles"))),
        h("div.contracts", contracts),
      ),
      h(
        "div.players",
        times(seats.length, (index) => this.#player(index + 1)),
      ),
      h("div.piles", piles),
    );
  }

  /** @param {number} number */
  #player(number) {
    const { opening } = this;
    const [seat, who] = [this.draft.seats[number - 1], playerName(number)];
    /** @type {(kinds: Glass.Kind[], amounts: Glass.Amounts, icon: Icon) => Content} */
    const counters = (kinds, amounts, icon) => [
      [h("span"), kinds.map(({ name }) => kindLabel(opening, name, icon))],
      h("span.line-start"),
      kinds.map(({ name, plural }) =>
        this.counter(`${who} ${plural}`, amounts, name, this.pieces.most_held),
      ),
    ];
    const columns = Math.max(opening.materials.length, opening.experience.length);
    return this.playerPanel(
      number,
      field("Fame", this.counter(`${who} Fame`, seat, "points", opening.target)),
      h(
        "div.counters",
        { "--kinds": columns },
        counters(opening.materials, seat.materials, materialIcon),
      ),
      h(
        "div.counters",
        { "--kinds": columns },
        counters(opening.experience, seat.experience, experienceIcon),
      ),
      h("div.places", h("small", "Workers on"), this.placeButtons(this.#workerRow(number))),
    );
  }

  fields() {
    const { opening } = this;
    const { cards, seats, round, dice, bribe } = this.draft;
    /** @type {(amounts: Glass.Amounts, kinds: Glass.Kind[]) => string} */
    const spell = (amounts, kinds) =>
      spellCounts(amounts, (name) => kinds.filter((kind) => kind.name === name)[0].letter);
    const players = seats.map(({ materials, experience, points, bids }, index) => {
      const held = [spell(materials, opening.materials), spell(experience, opening.experience)];
      return [`p${index + 1}`, [...held, points, spellList(bids)].join("/")];
    });
    const nobles = cards.nobles.map(
      (name, index) => name ?? (index + 1 === bribe?.slot ? "x" : "-"),
    );
    return {
      ...Object.fromEntries([...PILES.map((key) => [key, spellList(cards[key])]), ...players]),
      nobles: spellList(nobles),
      contracts: spellList(cards.contracts.map((name) => name ?? "-")),
      round: opening.rounds && round,
      dice,
      owes: bribe?.owes,
    };
  }

  fieldLabels() {
    const labels = FIELDS.map((key) => [key, `the ${CARD_FIELDS[key].name.toLowerCase()}s`]);
    return Object.fromEntries(labels);
  }
}

export const { builder, hasDraft } = builderExports("glass", Builder);
