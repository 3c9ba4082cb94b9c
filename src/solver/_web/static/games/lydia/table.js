// Lions of Lydia's table: the city with its gates and fountain, the market, the track, the players.

import { amount, badge, figure, playerPanel, spot, tick } from "../../board/pieces.js";
import { h } from "../../dom.js";
import { listed, plural } from "../../words.js";
import { crown, good, goods, goodsWords, merchant, merchantWords, pawn } from "./art.js";
import { cardFace, cardWords } from "./cards.js";

export function draw(view, names) {
  const { scene } = view;
  const side = (cards, at) =>
    h(
      "div.side",
      { role: "group", "aria-label": `Market side ${at + 1}` },
      h("b", h("span", "Side "), at + 1),
      h(
        "div.estates",
        cards.map((face) => card(face, view)),
      ),
    );
  return h(
    "div.lydia",
    city(view),
    h("div.sides", scene.sides.map(side)),
    track(scene),
    h(
      "div.players",
      scene.seats.map((seat, at) => player(seat, at + 1, view, names)),
    ),
  );
}

const present = (merchants) => listed(merchants.map(merchantWords)) || "nobody";

function city({ scene, moves }) {
  const { gates, drawn, round } = scene;
  const gateway = ({ colour, merchants, king }) => {
    const ways = moves.filter(({ parts }) => parts.action === "place" && parts.place === colour);
    const income = ways.length === 1 && ways[0].parts.income;
    const facts = [present(merchants), king && "the king", income && `earns ${goodsWords(income)}`];
    return spot(
      `gateway.${colour}`,
      `place:${colour}`,
      `The ${colour} gate: ${facts.filter(Boolean).join("; ")}`,
      {},
      h("span.lintel", good(colour), colour),
      h("span.crowd", merchants.map(pawn), king && crown()),
      income && h("span.income", "+", goodsWords(income) === "nothing" ? 0 : goods(income)),
    );
  };
  return h(
    "div.city",
    gates.map(gateway),
    fountain(scene),
    h("span.corner.round", `Round ${round}`),
    drawn && h("span.corner.in-hand", "Drawn", merchant(drawn)),
  );
}

/** While a merchant is to be taken, each sort is a button. Otherwise the whole fountain is one. */
function fountain({ fountain: merchants, phase }) {
  const sorts = [...Map.groupBy(merchants, (who) => who)];
  const face = ([who, alike]) => [pawn(who), alike.length > 1 && h("b.many", alike.length)];
  const label = `The fountain: ${present(merchants)}`;
  if (phase !== "take") {
    const crowd = sorts.map((sort) => h("span.bather", face(sort)));
    return spot("fountain", "place:fountain", label, {}, crowd);
  }
  const offer = (sort) =>
    spot("bather", `merchant:${sort[0]}`, merchantWords(sort[0]), {}, face(sort));
  return h("div.fountain", { role: "group", "aria-label": label }, sorts.map(offer));
}

function card(face, view, owner = null) {
  const { scene } = view;
  const affordable = canAfford(face, view, owner);
  const score = owner && face.scoring ? `; now scores ${face.points}` : "";
  return spot(
    `estate.${face.kind}-card`,
    `card:${face.name}`,
    `${cardWords(face, scene)}${score}${affordable ? "; can be afforded" : ""}`,
    { class: face.developed && "developed" },
    cardFace(face, scene),
    affordable && tick(),
  );
}

/** At the fountain, whether there is a move for it. Before that, whether the goods would do. */
function canAfford(face, { scene, moves }, owner) {
  if (scene.phase === "shop") return moves.some(({ parts }) => parts.card?.name === face.name);
  if (!["swap", "place"].includes(scene.phase) || face.shortfall !== 0) return false;
  const { cards, limit } = scene.seats[scene.turn - 1];
  return owner ? !face.developed : !limit || cards.length < limit;
}

function track({ track: stages, seats }) {
  const stage = ({ limit, coins, lydian, points }, at) => {
    const here = seats.flatMap(({ influence }, seat) => (influence === at ? [seat + 1] : []));
    const newLimit = at === 0 || limit !== stages[at - 1].limit;
    const facts = [
      limit ? plural(limit, "card") : "any number of cards",
      coins && plural(coins, "coin"),
      lydian && "frees a Lydian",
      points && plural(points, "point"),
      ...here.map((seat) => `player ${seat} is here`),
    ];
    const element = h(
      "span.stage",
      h(
        "span.reward",
        lydian && pawn("lydian"),
        coins > 0 && goods({ coin: coins }),
        points > 0 && h("b", `${points}★`),
      ),
      h("span.limit", newLimit && (limit ? `${limit} cards` : "no limit")),
      h("span.climbers", here.map(badge)),
    );
    return { element, words: `Step ${at}: ${facts.filter(Boolean).join(", ")}` };
  };
  const steps = stages.map(stage);
  return spot(
    "track",
    "track",
    `Influence. ${steps.map(({ words }) => words).join(". ")}`,
    {},
    h("b", "Influence"),
    h(
      "span.stages",
      steps.map(({ element }) => element),
    ),
  );
}

export const purse = (held) =>
  h(
    "span.amounts",
    Object.entries(held).map(([name, count]) => amount(count, good(name), name)),
  );

function player({ goods: held, bag, courtyard, limit, developed, cards }, seat, view, names) {
  const { target, trigger } = view.scene;
  const owned = limit ? `${cards.length} of ${limit} cards` : plural(cards.length, "card");
  return playerPanel(
    view,
    names,
    seat,
    view.scores[seat - 1] === 1 ? "point" : "points",
    h(
      "div.row.spread.stock",
      purse(held),
      h("span", h("small", "Bag "), figure("span.merchant", present(bag), {}, bag.map(pawn))),
      courtyard && h("span", h("small", "Courtyard "), merchant(courtyard)),
    ),
    h(
      "div.row.spread",
      h("span.faint", `${owned}, ${developed} of ${target} developed`),
      trigger === seat && h("span.tag", "coins score"),
    ),
    h(
      "div.estates",
      cards.map((face) => card(face, view, seat)),
    ),
  );
}
