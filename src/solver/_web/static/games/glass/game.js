// City of Glass: nobles above contracts, the dice, and the players.

import { gem } from "../../art/gems.js";
import { portrait } from "../../art/scenes.js";
import { badge, figure, playerPanel, spot } from "../../board/pieces.js";
import { h, times } from "../../dom.js";
import { capital, listed, plural } from "../../words.js";
import { experience, material, materials } from "./sorts.js";

export const emblem = () =>
  h("span.emblem", gem("cyan", "diamond"), gem("white", "round"), gem("gold", "hexagon"));

/** The contracts or the noble on the table that a move names. */
function named({ action, row, slot, from_slot }, scene) {
  const slots = action === "draw" ? [] : [from_slot, slot].filter(Boolean);
  const cards = (key) => (key === row ? slots.map((at) => scene[key][at - 1]) : []);
  return { contracts: cards("contracts"), nobles: cards("nobles") };
}

export function spots(parts, { scene }) {
  const { contracts, nobles } = named(parts, scene);
  return [
    ...contracts.map(({ slot }) => `contract:${slot}`),
    ...nobles.map(({ slot }) => `noble:${slot}`),
    ...(["take", "reroll"].includes(parts.action) ? ["dice"] : []),
  ];
}

export function task({ phase, turn, seats, contracts, dice_in_hand: dice, owes }) {
  const free = seats[turn - 1].free_workers;
  const card = contracts.some(({ state }) => state === "waiting") ? "contract" : "noble";
  return {
    bidding: free ? `Place ${plural(free, "worker")}.` : "Move one worker or leave them.",
    rolling: `Roll ${dice} ${dice === 1 ? "die" : "dice"}.`,
    choosing: "Take what the dice show, or give up a die.",
    acting: "Take an action.",
    paying: `Pay ${plural(owes, "more material")} of a bribe.`,
    drawing: `A ${card} is to be dealt.`,
  }[phase];
}

export { sketch } from "./moves.js";

export function draw(view, names) {
  const { scene } = view;
  const slots = (kind, cards, face) =>
    h(
      `div.${kind}s`,
      cards.map((card) => (card.name ? face(card, scene) : blank(kind, card))),
    );
  return h(
    "div.glass",
    { class: scene.seats.length > 3 && "crowded", "--columns": scene.nobles.length },
    h(
      "div.workshop",
      slots("patron", scene.nobles, noble),
      slots("contract", scene.contracts, contract),
      tray(scene),
    ),
    h(
      "div.players",
      scene.seats.map((seat, at) => player(seat, at + 1, view, names)),
    ),
  );
}

const blank = (kind, { state }) =>
  figure(
    `span.${kind}.gap`,
    state === "waiting" ? "Waiting for a card" : "An empty slot",
    {},
    state === "waiting" && "?",
  );

const noble = ({ slot, face, words, need, fame, bribe }, scene) =>
  spot(
    "patron",
    `noble:${slot}`,
    `${capital(words)}; a bribe costs ${bribe}`,
    { "data-piece": `${slot} ${face}` },
    h("span.face", portrait(face)),
    h("span.fame", "★".repeat(fame)),
    h("span.need", experience(scene, need)),
  );

const contract = ({ slot, face, words, cost, gain, bidders }, scene) =>
  spot(
    "contract",
    `contract:${slot}`,
    `${slot}: ${words}${bidders.length ? `; workers of ${listed(bidders.map((seat) => `player ${seat}`))}` : ""}`,
    { "data-piece": `${slot} ${face}` },
    h("span.bidders", h("small", `#${slot}`), bidders.map(badge)),
    materials(scene, cost),
    h("span.gain", experience(scene, gain)),
  );

function tray(scene) {
  const { dice, round, rounds, decks } = scene;
  const rolled = dice.map((letter) => scene.materials.find((sort) => sort.letter === letter).name);
  const die = (at) =>
    h("span.die", { class: !dice[at] && "gap" }, dice[at] && material(scene, dice[at]));
  return h(
    "div.tray",
    figure(
      "span.dice",
      `Dice: ${rolled.join(", ") || "not rolled"}`,
      { "data-spot": "dice" },
      times(3, die),
    ),
    round && h("b", `Turn ${round} of ${rounds}`),
    h("span", `Decks: ${decks.contracts} contracts, ${decks.nobles} nobles`),
  );
}

function player({ materials: held, experience: earned, free_workers }, seat, view, names) {
  const { scene } = view;
  return playerPanel(
    view,
    names,
    seat,
    `/ ${scene.target} Fame`,
    h("div.stores", materials(scene, held, true)),
    h(
      "div.row.spread",
      experience(scene, earned, true),
      figure(
        "span.bidders",
        `${free_workers} free workers`,
        {},
        times(free_workers, () => badge(seat)),
      ),
    ),
  );
}
