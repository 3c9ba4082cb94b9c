// City of Glass's table: nobles above contracts, the dice, and the players.

import { portrait } from "../../art/scenes.js";
import { badge, figure, playerPanel, spot, tick } from "../../board/pieces.js";
import { h, times } from "../../dom.js";
import { capital, listed, plural } from "../../words.js";
import { nobleInline, stars } from "./moves.js";
import { experience, material, materials, nameOf } from "./sorts.js";

const DICE = 3;

export function draw(view, names) {
  const { scene } = view;
  const slots = (kind, cards, face) =>
    h(
      `div.${kind}s`,
      cards.map((card) => (card.name ? face(card, view, names) : blank(kind, card))),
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

function blank(kind, { state }) {
  const waiting = state === "waiting";
  const label = waiting ? "Waiting for a card" : "An empty slot";
  return figure(`span.${kind}.gap`, label, {}, waiting && "?");
}

const allows = ({ moves }, action, slot) =>
  moves.some(({ parts }) => parts.action === action && parts.slot === slot);

function noble({ slot, face, words, need, fame, bribe }, view) {
  const ready = allows(view, "befriend", slot);
  return spot(
    "patron",
    `noble:${slot}`,
    `${capital(words)}; a bribe costs ${bribe}${ready ? "; can be befriended" : ""}`,
    { "data-piece": `${slot} ${face}` },
    h("span.face", portrait(face)),
    h("span.fame", stars(fame)),
    h("span.need", experience(view.scene, need)),
    ready && tick(),
  );
}

function contract({ slot, face, words, cost, gain, bidders }, view, names) {
  const [ready, locked] = [allows(view, "complete", slot), bidders.length > 1];
  const facts = [
    `Number ${slot}, ${words}`,
    bidders.length && `workers: ${listed(bidders.map((seat) => names[seat - 1]))}`,
    locked && "contested",
    ready && "can be completed",
  ];
  return spot(
    "contract",
    `contract:${slot}`,
    facts.filter(Boolean).join("; "),
    { "data-piece": `${slot} ${face}` },
    h("span.bidders", { class: locked && "locked" }, h("small", `#${slot}`), bidders.map(badge)),
    materials(view.scene, cost),
    h("span.gain", experience(view.scene, gain)),
    ready && tick(),
  );
}

function tray(scene) {
  const { taken, round, rounds, decks } = scene;
  const dice = taken.length ? taken : scene.dice;
  const die = (at) =>
    h("span.die", { class: !dice[at] && "gap" }, dice[at] && material(scene, dice[at]));
  const shown = dice.map((key) => nameOf(scene, key)).join(", ") || "not rolled";
  return h(
    "div.tray",
    spot(
      "dice",
      "dice",
      `${taken.length ? "Dice taken" : "Dice"}: ${shown}`,
      {},
      times(DICE, die),
      taken.length > 0 && h("span", "taken"),
    ),
    round && h("b", `Turn ${round} of ${rounds}`),
    h("span", `Decks: ${plural(decks.contracts, "contract")}, ${plural(decks.nobles, "noble")}`),
  );
}

function player({ materials: held, experience: earned, free_workers: free }, seat, view, names) {
  const { scene, sheet } = view;
  const { nobles } = sheet.scores[seat - 1];
  const workers = times(free, () => badge(seat));
  return playerPanel(
    view,
    names,
    seat,
    `/ ${scene.target} Fame`,
    h("div.stores", materials(scene, held, true)),
    h(
      "div.row.spread",
      experience(scene, earned, true),
      figure("span.bidders", plural(free, "free worker"), {}, workers),
    ),
    nobles.length > 0 &&
      h(
        "div.nobles-won",
        { role: "group", "aria-label": "Befriended" },
        nobles.map((won) => nobleInline(scene, won)),
      ),
  );
}
