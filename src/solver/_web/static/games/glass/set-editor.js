// How the materials, the die and the cards of a box are entered. sets/sets.d.ts describes the parts.

import { button, select } from "../../controls.js";
import { h, refill } from "../../dom.js";
import { countKeys, numberKeys, spellCounts, textInput } from "../../sets/keys.js";
import { capital, listed } from "../../words.js";
import { contractFace, nobleFace } from "./cards.js";
import { diceRow, experienceIcon, materialIcon } from "./kinds.js";

/** @import { CardList, SetEditorModule, SetPart } from "../../sets/sets.d.ts" */
/** @typedef {{ front: Glass.Contract, back: Glass.Contract | null, copies: number }} ContractPiece */
/** @typedef {{ noble: Glass.Noble, copies: number }} NoblePiece */
/** @typedef {"materials" | "experience"} KindsKey */

// The library has these limits too, and checks the set against them and others.
const [MOST_COST, MOST_GAIN, MOST_NEED, MOST_FAME, MOST_COPIES] = [30, 6, 18, 9, 120];
const [MOST_KINDS, MOST_FACES] = [6, 20];
const LETTERS = "abcdefghijklmnopqrstuvwyz"; // x marks a slot that waits for a card
const COLOURS = ["white", "blue", "green", "red", "black", "yellow", "purple", "cyan"];
const ICONS = { materials: materialIcon, experience: experienceIcon };

/** @param {Server.SetState} set */
const boardOf = ({ pieces }) => /** @type {Glass.Board} */ (/** @type {unknown} */ (pieces));

/**
 * @param {Glass.Board} board
 * @param {KindsKey} key
 */
const keysFor = (board, key) =>
  board[key].map(({ name }) => ({ name, label: ICONS[key](board, name) }));

/** @param {Glass.Kind[]} kinds */
const noneOf = (kinds) => Object.fromEntries(kinds.map(({ name }) => [name, 0]));

/**
 * @param {Glass.Kind[]} kinds
 * @param {Glass.Amounts} amounts
 * @param {string} ifNone the error to show
 */
function spell(kinds, amounts, ifNone) {
  const text = spellCounts(amounts, (name) => kinds.find((k) => k.name === name)?.letter ?? name);
  if (!text) throw new Error(ifNone);
  return text;
}

/** @param {number} copies */
const copiesMark = (copies) => copies > 1 && h("b.set-copies", `×${copies}`);

/** @param {number} copies */
const copiesWords = (copies) => (copies > 1 ? `; ${copies} copies` : "");

/**
 * @param {{ copies: number }} piece
 * @param {() => void} redraw
 */
const copiesField = (piece, redraw) =>
  numberKeys("Copies", piece.copies, [1, MOST_COPIES], (copies) => {
    piece.copies = copies;
    redraw();
  });

/** @type {(board: Glass.Board) => Glass.Contract} */
const blankFace = ({ materials, experience }) => ({
  name: "",
  words: "",
  cost: noneOf(materials),
  experience: noneOf(experience),
});

/** @type {CardList<ContractPiece, Glass.Board>} */
const contracts = {
  key: "contracts",
  noun: "contract",
  blank: (board, previous) => ({
    front: blankFace(board),
    back: previous?.back ? blankFace(board) : null,
    copies: 1,
  }),
  picture: ({ front, back, copies }, board) => [
    [front, back].map((face) => face && h("span.contract", contractFace(board, face))),
    copiesMark(copies),
  ],
  words: ({ front, back, copies }) =>
    capital(front.words) + (back ? `; on the back, ${back.words}` : "") + copiesWords(copies),
  fields(piece, { board, redraw }) {
    /** @type {(face: Glass.Contract, costs: string, gives: string) => Content} */
    const faceFields = ({ cost, experience }, costs, gives) => [
      countKeys(costs, keysFor(board, "materials"), cost, { redraw, most: MOST_COST }),
      countKeys(gives, keysFor(board, "experience"), experience, { redraw, most: MOST_GAIN }),
    ];
    const toggleBack = () => {
      piece.back = piece.back ? null : blankFace(board);
      redraw();
    };
    const backLabel = piece.back ? "Leave out the back" : "Enter its back too";
    return [
      faceFields(piece.front, "Costs", "Gives"),
      piece.back && faceFields(piece.back, "The back costs", "The back gives"),
      h("div.row", button(backLabel, toggleBack, { "data-key": "back" })),
      copiesField(piece, redraw),
    ];
  },
  entry({ front, back, copies }, board) {
    /** @type {(face: Glass.Contract, side: string) => string} */
    const spellFace = ({ cost, experience }, side) =>
      `${spell(board.materials, cost, `Tap what ${side} costs.`)}:` +
      spell(board.experience, experience, `Tap what ${side} gives.`);
    return {
      front: spellFace(front, "the contract"),
      back: back && spellFace(back, "its back"),
      copies: copies > 1 ? copies : null,
    };
  },
};

/** @type {CardList<NoblePiece, Glass.Board>} */
const nobles = {
  key: "nobles",
  noun: "noble",
  blank: ({ experience }, previous) => ({
    noble: {
      name: "",
      words: "",
      needs: noneOf(experience),
      fame: previous?.noble.fame ?? 1,
      bribe: 0,
    },
    copies: 1,
  }),
  picture: ({ noble, copies }, board) => [
    h("span.patron", nobleFace(board, noble)),
    copiesMark(copies),
  ],
  words: ({ noble, copies }) => capital(noble.words) + copiesWords(copies),
  fields: (piece, { board, redraw }) => [
    countKeys("Asks for", keysFor(board, "experience"), piece.noble.needs, {
      redraw,
      most: MOST_NEED,
    }),
    numberKeys("Fame", piece.noble.fame, [1, MOST_FAME], (fame) => {
      piece.noble.fame = fame;
      redraw();
    }),
    copiesField(piece, redraw),
  ],
  entry: ({ noble, copies }, board) => ({
    needs: spell(board.experience, noble.needs, "Tap what the noble asks for."),
    fame: noble.fame,
    copies: copies > 1 ? copies : null,
  }),
};

/**
 * @param {KindsKey} key
 * @param {string} title
 * @param {string} noun
 * @returns {SetPart}
 */
const kindsPart = (key, title, noun) => ({
  title,
  summary: (set) =>
    h(
      "p.row.set-kinds",
      keysFor(boardOf(set), key).map(({ name, label }) => h("span", label, " ", name)),
    ),
  form(set) {
    const kinds = structuredClone(boardOf(set)[key]);
    const element = h("div.stack");
    const add = () => {
      kinds.push({ letter: "", name: "", plural: "", colour: "" });
      redraw();
    };
    /** @type {() => void} */
    const redraw = () =>
      refill(
        element,
        kinds.map((_, index) => kindRow(kinds, index, key, redraw)),
        h("div.row", kinds.length < MOST_KINDS && button(`Add a ${noun}`, add)),
      );
    redraw();
    return { element, changes: () => kindChanges(set, key, kinds) };
  },
});

/**
 * @param {Glass.Kind[]} kinds edited in place
 * @param {number} index
 * @param {KindsKey} key
 * @param {() => void} redraw
 */
function kindRow(kinds, index, key, redraw) {
  const [kind, number] = [kinds[index], index + 1];
  /** @type {(changes: object) => void} */
  const set = (changes) => void Object.assign(kind, changes);
  const plural = textInput(`Plural ${number}`, kind.plural, (text) => set({ plural: text }), {
    placeholder: "plural",
  });
  /** @param {string} name */
  const rename = (name) => {
    set({ name, plural: "" }); // the library then adds an s
    plural.value = "";
  };
  const remove = () => {
    kinds.splice(index, 1);
    redraw();
  };
  /** @type {[string, Content][]} */
  const colours = COLOURS.map((colour) => [colour, colour]);
  const naming = { "aria-label": `Colour ${number}` };
  return h(
    "div.set-kind",
    textInput(`Name ${number}`, kind.name, rename, { placeholder: "name" }),
    plural,
    key === "materials" && select(colours, kind.colour, (colour) => set({ colour }), naming),
    kinds.length > 1 && button("×", remove, { "aria-label": `Remove ${number}` }),
  );
}

/**
 * Cards and games spell a kind by its letter, so it follows the name only until a card is entered.
 * @param {Server.SetState} set
 * @param {KindsKey} key
 * @param {Glass.Kind[]} kinds
 */
function kindChanges(set, key, kinds) {
  const hasCards = set.pieces.contracts.length + set.pieces.nobles.length > 0;
  const before = boardOf(set)[key];
  const taken = new Set(hasCards ? before.map(({ letter }) => letter.toLowerCase()) : []);
  /** @param {Glass.Kind} kind */
  const letterFor = ({ letter, name }) => {
    if (hasCards && letter) return letter;
    const candidates = [...name.toLowerCase(), ...LETTERS];
    const free = candidates.find((each) => LETTERS.includes(each) && !taken.has(each)) ?? "";
    taken.add(free);
    return free;
  };
  const entries = kinds.map((kind) => ({
    letter: letterFor(kind),
    name: kind.name,
    plural: kind.plural || null,
    colour: kind.colour || null,
  }));
  if (key === "experience") return { experience: entries };
  // The die keeps each face whose material is left, under that material's new letter.
  const die = set.pieces.die.flatMap((name) => {
    const old = before.find((kind) => kind.name === name)?.letter;
    return entries.filter((_, index) => kinds[index].letter === old).map(({ letter }) => letter);
  });
  return { materials: entries, die: die.length > 0 ? die : entries.map(({ letter }) => letter) };
}

/** @type {SetPart} */
const diePart = {
  title: "The faces of a die",
  summary: (set) => h("p.set-kinds", diceRow(boardOf(set), set.pieces.die)),
  form(set) {
    const board = boardOf(set);
    const counts = noneOf(board.materials);
    for (const name of set.pieces.die) counts[name] += 1;
    const faces = () => board.materials.flatMap((kind) => Array(counts[kind.name]).fill(kind));
    const element = h("div.stack");
    /** @type {() => void} */
    const redraw = () =>
      refill(
        element,
        countKeys("Faces", keysFor(board, "materials"), counts, { redraw, most: MOST_FACES }),
        h("p", capital(listed(faces().map(({ name }) => name))) || "Tap each face of one die."),
      );
    redraw();
    return { element, changes: () => ({ die: faces().map(({ letter }) => letter) }) };
  },
};

/** @type {SetEditorModule<Glass.Board>} */
export const setEditor = {
  boardOf,
  partsBefore: [
    kindsPart("materials", "Materials", "material"),
    kindsPart("experience", "Experience", "kind of experience"),
    diePart,
  ],
  lists: [nobles, contracts],
  partsAfter: [],
};
