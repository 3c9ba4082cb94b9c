// How the cards and the influence track of a box are entered. sets/sets.d.ts describes the parts.

import { button, field, select } from "../../controls.js";
import { h, refill, times } from "../../dom.js";
import {
  choiceKeys,
  countKeys,
  numberKeys,
  spellCounts,
  textInput,
  toggleKeys,
} from "../../sets/keys.js";
import { gate, good, pawn } from "./art.js";
import { cardClasses, cardFace, cardWords, isUnnamed } from "./cards.js";
import { track } from "./table.js";

/** @import { CardFormContext, CardList, SetEditorModule, SetPart } from "../../sets/sets.d.ts" */
/** @import { Key } from "../../sets/keys.js" */
/** @typedef {CardFormContext<Lydia.Card, Lydia.Board>} Form */

// The library has these limits too, and checks the set against them and others.
const [MOST_COST, MOST_PAID, MOST_POINTS, MOST_EVERY] = [12, 3, 30, 12];
const [LEAST_STEPS, MOST_STEPS, MOST_STEP_COINS, MOST_STEP_POINTS] = [2, 16, 12, 99];
const MOST_CARD_LIMIT = 28; // all the cards of a deal

const COLOURS = ["red", "blue", "green", "yellow"];
const GOODS = [...COLOURS, "coin"];
const MERCHANTS = [...COLOURS, "lydian"];

/** @type {(names: string[], icon: (name: string) => Content) => Key[]} */
const keysFor = (names, icon) => names.map((name) => ({ name, label: icon(name) }));

const COUNTED = {
  cards: "Silver and gold cards",
  silver: "Silver cards",
  gold: "Gold cards",
  purple: "Purple cards",
  developed: "Developed cards",
  bag: "Merchants in the bag",
  goods: "Goods held",
  influence: "Influence",
  "": "Nothing",
};

const countedKeys = () =>
  Object.entries(COUNTED).map(([name, words]) => ({ name, words, label: h("span.wordy", words) }));

const noGoods = () =>
  /** @type {Lydia.Goods} */ (Object.fromEntries(GOODS.map((name) => [name, 0])));

/** @param {string} name of a colour, a good or a merchant */
const letterOf = (name) => (name === "lydian" ? "L" : name === "craftsman" ? "C" : name[0]);

/** @param {readonly string[]} names */
const spellNames = (names) => names.map(letterOf).join("") || null;

/**
 * @param {Lydia.Card["kind"]} kind
 * @returns {CardList<Lydia.Card, Lydia.Board>}
 */
const cardList = (kind) => ({
  key: kind,
  noun: `${kind} card`,
  advice: "Enter the side that is not developed.",
  most: kind === "start" ? COLOURS.length : undefined,
  blank: (_, previous) => ({
    name: "",
    kind,
    colour: null,
    cost: noGoods(),
    merchants: [],
    gates: [],
    pays: noGoods(),
    points: previous?.points ?? 0,
    scoring: previous?.scoring ? { ...previous.scoring, of: [] } : null,
    developed: false,
    words: "",
    shorthand: "",
  }),
  picture: (card, board) => h(`span.${cardClasses(card)}`, cardFace(card, board, false)),
  words: cardWords,
  fields,
  entry,
});

/**
 * @param {Lydia.Card} card
 * @param {Form} form
 */
function fields(card, form) {
  const { previous, redraw } = form;
  const set = setter(card, redraw);
  const none = card.kind === "start" ? [] : [{ name: "none", label: "None" }];
  const colours = [...keysFor(COLOURS, good), ...none];
  const costOptions = { redraw, most: MOST_COST, previous: previous?.cost };
  return [
    choiceKeys("Colour", colours, card.colour ?? "none", (name) =>
      set("colour")(name === "none" ? null : name),
    ),
    countKeys("Cost", keysFor(GOODS, good), card.cost, costOptions),
    card.kind === "purple" && scoringFields(card, redraw),
    numberKeys("Printed points", card.points, [0, MOST_POINTS], set("points")),
    payoutFields(card, redraw),
    nameField(card),
  ];
}

/**
 * For an object's key, gives a function that sets it and redraws.
 * @template {object} Target
 * @param {Target} target
 * @param {() => void} redraw
 */
const setter =
  (target, redraw) => (/** @type {keyof Target} */ key) => (/** @type {any} */ value) => {
    target[key] = value;
    redraw();
  };

/**
 * @param {Lydia.Card} card
 * @param {() => void} redraw
 */
function payoutFields(card, redraw) {
  const set = setter(card, redraw);
  return [
    toggleKeys("When you place", keysFor(MERCHANTS, pawn), card.merchants, set("merchants")),
    toggleKeys("At gate", keysFor(COLOURS, gate), card.gates, set("gates")),
    countKeys("It pays", keysFor(GOODS, good), card.pays, { redraw, most: MOST_PAID }),
  ];
}

/**
 * @param {Lydia.Card} card
 * @param {() => void} redraw
 */
function scoringFields(card, redraw) {
  const { scoring } = card;
  /** @param {string} counts */
  const count = (counts) => {
    card.scoring = counts ? { value: 1, every: 1, ...scoring, counts, of: [] } : null;
    redraw();
  };
  const counted = choiceKeys("At the end it counts", countedKeys(), scoring?.counts ?? "", count);
  if (!scoring) return counted;
  const set = setter(scoring, redraw);
  const types = typesCounted(scoring.counts);
  return [
    counted,
    types.length > 0 && toggleKeys("Only", types, scoring.of, set("of")),
    numberKeys("Points it earns", scoring.value, [1, MOST_POINTS], set("value")),
    numberKeys("For every", scoring.every, [1, MOST_EVERY], set("every")),
  ];
}

/** @param {string} counts */
function typesCounted(counts) {
  if (counts === "bag") return keysFor([...MERCHANTS, "craftsman"], pawn);
  if (counts === "goods") return keysFor(GOODS, good);
  return ["influence", "developed"].includes(counts) ? [] : keysFor(COLOURS, good);
}

/**
 * A card that was given a name automatically keeps it, since its games call it by that name.
 * @param {Lydia.Card} card
 */
function nameField(card) {
  const automatic = isUnnamed(card) ? card.name : "";
  /** @param {string} text */
  const rename = (text) => {
    card.name = text.trim().replaceAll(" ", "-") || automatic;
  };
  const input = textInput("Name", automatic ? "" : card.name, rename, { maxlength: 10 });
  return field("Name, if you want one", input);
}

/** @param {Lydia.Card} card */
function entry({ name, kind, colour, cost, merchants, gates, pays, points, scoring }) {
  const payout = {
    merchant: spellNames(merchants),
    gates: spellNames(gates),
    pays: spellCounts(pays, letterOf) || null,
  };
  if (kind === "start" && !colour) throw new Error("Tap the start card's colour.");
  if (Object.values(payout).some(Boolean) && !Object.values(payout).every(Boolean)) {
    throw new Error("A card that pays needs a merchant, a gate, and what it pays.");
  }
  const needsTypes = scoring && ["bag", "goods"].includes(scoring.counts);
  return {
    name: name || null,
    colour: colour && letterOf(colour),
    cost: spellCounts(cost, letterOf) || "-",
    ...payout,
    points: points || null,
    ...(scoring && {
      counts: scoring.counts,
      of: spellNames(scoring.of) ?? (needsTypes ? "any" : null),
      value: scoring.value,
      every: scoring.every > 1 ? scoring.every : null,
    }),
  };
}

/** @param {Lydia.Stage[]} stages */
const trackPicture = (stages) =>
  track(/** @type {Lydia.Board} */ (/** @type {unknown} */ ({ track: stages, players: [] })));

/** @type {SetPart} */
const trackPart = {
  title: "The influence track",
  summary: ({ pieces }) => trackPicture(pieces.track),
  form({ pieces }) {
    /** @type {Lydia.Stage[]} */
    const stages = structuredClone(pieces.track);
    const element = h("div.stack");
    /** @type {() => void} */
    const redraw = () => refill(element, trackPicture(stages), trackFields(stages, redraw));
    redraw();
    const entries = () =>
      stages.map(({ limit, coins, lydian, points }) => ({
        limit,
        coins: coins || null,
        lydian: lydian || null,
        points: points || null,
      }));
    return { element, changes: () => ({ track: entries() }) };
  },
};

/**
 * @param {Lydia.Stage[]} stages edited in place
 * @param {() => void} redraw
 */
function trackFields(stages, redraw) {
  const headings = ["Step", "Card limit", "Coins", "Lydian", "Points"];
  const rows = stages.map((stage, step) => stageRow(stage, step, redraw));
  /** @param {number} change */
  const resize = (change) => {
    const { limit } = stages[stages.length - 1];
    if (change > 0) stages.push({ limit, coins: 0, lydian: false, points: 0 });
    else stages.pop();
    redraw();
  };
  const head = h(
    "tr",
    headings.map((text) => h("th", { scope: "col" }, text)),
  );
  return [
    h("table.set-table", h("thead", head), h("tbody", rows)),
    h(
      "div.row",
      stages.length < MOST_STEPS && button("Add a step", () => resize(1)),
      stages.length > LEAST_STEPS && button("Remove the last", () => resize(-1)),
    ),
  ];
}

/**
 * Players start on step 0, so it gives nothing on arrival.
 * @param {Lydia.Stage} stage
 * @param {number} step
 * @param {() => void} redraw
 */
function stageRow(stage, step, redraw) {
  /** @type {(key: keyof Lydia.Stage, choices: [unknown, Content][]) => Content} */
  const menu = (key, choices) => {
    const name = `Step ${step}: ${key}`;
    const naming = { "aria-label": name, "data-key": name };
    return select(choices, stage[key], setter(stage, redraw)(key), naming);
  };
  /** @type {(most: number) => [unknown, Content][]} */
  const upTo = (most) => times(most + 1, (number) => [number, number]);
  const cells = [
    menu("limit", [
      [null, "No limit"],
      ...upTo(Math.max(MOST_CARD_LIMIT, stage.limit ?? 0)).slice(1),
    ]),
    step > 0 && menu("coins", upTo(MOST_STEP_COINS)),
    step > 0 &&
      menu("lydian", [
        [false, "No"],
        [true, "Yes"],
      ]),
    menu("points", upTo(MOST_STEP_POINTS)),
  ];
  return h(
    "tr",
    h("th", { scope: "row" }, step || "Start"),
    cells.map((cell) => h("td", cell)),
  );
}

/** @type {SetEditorModule} */
export const setEditor = {
  boardOf: () => ({ stand_in: false, gates: COLOURS }),
  partsBefore: [],
  lists: [cardList("start"), cardList("silver"), cardList("gold"), cardList("purple")],
  partsAfter: [trackPart],
};
