"""What the steps of a City of Glass turn share: the board, and what its cards are worth."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import islice
from math import inf

from solver._games.explainer import Change, Choice, Effect, Phrase
from solver._games.glass.board import Amounts, Card, Contract, Noble, Player, RowName, cards_in
from solver._games.glass.counterfactuals import Counterfactual
from solver._games.glass.game import Glass
from solver._games.glass.wording import NEAR_EXPERIENCE, BoardWording
from solver._games.sentences import phrase, seat_name
from solver._text import plural

# The part of a card's worth that a player has, by the experience or materials that it still lacks.
NOBLE_NEARNESS = 1, 0.45, 0.2, 0.08
CONTRACT_NEARNESS = 1, 0.6, 0.3, 0.15, 0.05
FAME_WORTH, WIN_WORTH, MATERIAL_WORTH = 2, 8, 0.25  # in points; one experience is worth one
MIN_CHANCE = 0.15  # a less likely draw or roll is not worth telling


def nearness_on(scale: tuple[float, ...], lacking: Amounts) -> float:
    return scale[lacking.total] if lacking.total < len(scale) else 0


class DescribedMove(BoardWording):
    """The board before a move, and what the steps of a turn share."""

    other_name = ""  # for after a move of the same kind has been named

    def __init__(self, game: Glass, choice: Choice) -> None:
        super().__init__(game, choice.state)
        self.choice, self.seat, self.who = choice, self.mover.seat, seat_name(self.mover.seat)
        options = choice.move, choice.other
        self.move, self.other = (game.parts(choice.state, each.steps) for each in options)
        self.after, self.after_other = (BoardWording(game, each.after) for each in options)
        self.player, self.otherwise = (self.mover_in(each.after) for each in options)

    def names(self) -> Sequence[Phrase]:
        raise NotImplementedError

    def effects(self) -> Iterator[Effect]:
        raise NotImplementedError

    def mover_in(self, state: bytes) -> Player:
        return self.game.board(state).players[self.seat - 1]

    # Changes that take a difference away.

    def changing(self, change: Callable[[Counterfactual], Counterfactual]) -> Change:
        return lambda state: change(Counterfactual(self.game, state)).state()

    def dull(self, card: Card) -> Change:
        """Replaces each copy of a card on show by one that nobody is near."""
        row: RowName = "contracts" if isinstance(card, Contract) else "nobles"

        def change(state: bytes) -> bytes:
            cards = cards_in(self.game.board(state).row(row))
            slots = [slot for slot, each in cards.items() if each == card]
            return Counterfactual(self.game, state).make_dull(row, slots, self.board).state()

        return change

    def all_dull(self, cards: Sequence[Card]) -> Change:
        return lambda state: reduce(lambda changed, card: self.dull(card)(changed), cards, state)

    def without_materials(self, rival: Player, card: Contract) -> Change:
        return self.changing(lambda table: table.remove(rival.seat, card.cost))

    def mover_with(self, amounts: Amounts) -> Change:
        return self.changing(lambda table: table.set_amounts(self.seat, amounts))

    # What cards are worth to a player.

    def noble_worth(self, player: Player, noble: Noble) -> float:
        return WIN_WORTH if self.wins_with(player, noble) else FAME_WORTH * noble.fame

    def nobles_gain(self, player: Player, gained: Amounts) -> list[tuple[float, Noble]]:
        """What more experience is worth towards each noble, the greatest first."""
        gains = []
        for noble in dict.fromkeys(self.nobles.values()):
            lack = player.lacks(noble)
            nearer = nearness_on(NOBLE_NEARNESS, lack.beyond(gained)) - nearness_on(
                NOBLE_NEARNESS, lack
            )
            # A rival who is ready for the noble gets it first, unless it has another to choose.
            ready = [p for p in self.board.players if p.seat != player.seat and not p.lacks(noble)]
            if len(ready) >= self.board.nobles.count(noble):
                choices = (sum(not p.lacks(each) for each in self.nobles.values()) for p in ready)
                nearer *= 0.5 * (min(choices) > 1)
            if nearer:
                gains.append((nearer * self.noble_worth(player, noble), noble))
        return sorted(gains, key=lambda gain: -gain[0])

    def contract_worth(self, player: Player, card: Contract) -> float:
        gains = self.nobles_gain(player, card.experience)
        return card.experience.total + sum(gain / n for n, (gain, _) in enumerate(gains, 1))

    def goal(self, player: Player, card: Contract) -> str:
        """Such as "a winning noble", for which the contract would qualify the player; or empty."""
        gains = self.nobles_gain(player, card.experience)
        met = [n for _, n in gains if not player.lacks(n).beyond(card.experience)]
        if not met:
            return ""
        if (winning := sum(self.wins_with(player, noble) for noble in met)) > 1:
            return "more than one winning noble"
        return "a winning noble" if winning else f"a {met[0].fame}-Fame noble"

    def leads_to(self, player: Player, card: Contract) -> Phrase:
        """Such as "would qualify p1 for a winning noble".

        It is empty if no noble is met, or if another contract that either move names does as much.
        """
        goal = self.goal(player, card)
        named = {self.move.contract, self.other.contract} - {card} if player is self.mover else ()
        if not goal or any(each and not self.leads_further(card, each) for each in named):
            return []
        return phrase("would qualify {} for {}", seat_name(player.seat), goal)

    def leads_further(self, card: Contract, other: Contract) -> bool:
        """Whether a contract would qualify the mover for a better noble than the other would."""
        ours, theirs = (
            max(
                (self.noble_worth(self.mover, n) for n in self._nobles_met(c.experience)), default=0
            )
            for c in (card, other)
        )
        return ours > theirs

    def rival_for(self, slot: int) -> Player | None:
        """The nearest rival that could complete a contract on its next turn."""
        card = self.contracts[slot]
        near = (r for r in self.rivals if self.can_bid(r, slot) and r.lacks(card).total <= 1)
        return min(near, key=lambda rival: rival.lacks(card).total, default=None)

    def alternatives(self, rival: Player, slot: int) -> list[Contract]:
        """The other contracts that a rival could complete as easily as this one."""
        most = rival.lacks(self.contracts[slot]).total
        near = self.contracts_by_nearness(rival, most)
        return [self.contracts[n] for n in near if n != slot and self.can_bid(rival, n)]

    def has_substitute(self, rival: Player, slot: int) -> bool:
        """Whether a rival loses nothing with a contract, since another gives all that it does."""
        reward = self.contracts[slot].experience
        return any(not reward.beyond(each.experience) for each in self.alternatives(rival, slot))

    def stake(self, rival: Player, slot: int) -> str:
        """The rival's `goal` for a contract; empty if another contract would do as much."""
        goal = self.goal(rival, self.contracts[slot])
        return goal * all(self.goal(rival, each) != goal for each in self.alternatives(rival, slot))

    def with_stakes(self, race: Phrase, rival: Player, slot: int) -> list[Phrase]:
        """A race for a contract, and what it leads to. The mover's own win comes first."""
        card = self.contracts[slot]
        players = [rival, self.mover] if self.stake(rival, slot) else [self.mover]
        if self._wins_among(self._nobles_met(card.experience)):
            players.reverse()
        if (goal := self.stake(rival, slot)) and goal == self.goal(self.mover, card):
            return [
                phrase("{}. That contract would qualify either player for {}", race, goal),
                race,
            ]
        stakes = filter(None, (self.leads_to(player, card) for player in players))
        return [*(phrase("{}. That contract {}", race, each) for each in islice(stakes, 1)), race]

    def with_use(self, start: Phrase, player: Player, card: Contract) -> list[Phrase]:
        """For a phrase that ends with a contract's name."""
        leads_to = self.leads_to(player, card)
        gain = phrase("{}, which gives {}", start, self.words(card.experience))
        return [phrase("{}, which {}", start, leads_to) if leads_to else gain, start]

    def experience(self, card: Contract, other: Contract | None, verb: str) -> list[Effect]:
        """How much a contract gives, and what that does towards the nobles."""
        mover, gained, gives = (
            self.mover,
            card.experience,
            phrase("{} {}", verb, self.words(card.experience)),
        )
        others = {n: gain for gain, n in self.nobles_gain(mover, other.experience)} if other else {}
        helped = [n for gain, n in self.nobles_gain(mover, gained) if gain > others.get(n, 0)]
        met, goal = self._nobles_met(gained), self.goal(mover, card)
        other_met = self._nobles_met(other.experience) if other else []
        is_goal_shared = bool(other and goal and goal == self.goal(mover, other))
        contested = self._more_contested(other_met, met)
        if is_goal_shared and len(met) <= len(other_met) and not contested:
            helped = [noble for noble in helped if noble not in met]
        most = NEAR_EXPERIENCE if other else 1  # only between contracts does a far noble decide
        helped = [n for n in helped if mover.lacks(n).beyond(gained).total <= most]
        more = phrase(f"{verb} {gained.total} experience")
        amount = Effect(
            "experience",
            gained.total / 2,
            # Where it helps with a noble, the other effect tells what it gives.
            merit=[more] * (gained.total > other.experience.total)
            if other
            else [gives] * (not helped),
            also=phrase("gives more experience in all") * bool(other),
            contrast=phrase(f"{verb} only {gained.total} experience"),
            concession=phrase("{} more experience", verb) if other else gives,
            without=self.dull(card),
        )
        contrast = phrase("does less toward that")
        if other and len(met) < len(other_met) and (met or self.goal(mover, other)):
            count = f"only {plural(len(met), 'noble')}" if met else "no new noble"
            contrast = phrase("qualifies {} for {}", self.who, count)
            if met and len(set(other_met) - set(met)) == 1 and self._wins_among(other_met) < 2:
                contrast = phrase("is not enough for that noble")
        elif nobles_at_risk := self._more_contested(met, other_met):
            rival = self.rivals_near(nobles_at_risk[0])[0]
            aim = "is after too" if rival.lacks(nobles_at_risk[0]) else "can befriend first"
            template = "qualifies {} for a noble that {} {}"
            contrast = phrase(template, self.who, seat_name(rival.seat), aim)
        if other and gained.total <= other.experience.total:  # or else that is conceded first
            contrast = phrase("{}, which {}", gives, contrast)
        only_here = [noble for noble in helped if noble in met]
        is_plural = len(only_here) > 1 or (only_here and len(met) > max(len(other_met), 1))
        told = met if is_plural else only_here or helped[:1]
        leads_to = [] if is_goal_shared else self.leads_to(mover, card)
        nobles = Effect(
            "nobles",
            (1.5 if other or met else 0.7) * (self.contract_worth(mover, card) - gained.total / 2),
            "nears",
            [phrase("{}, {}", gives, each) for each in self._nobles_words(told, gained)],
            contrast=contrast,
            concession=leads_to if other else gives,
            without=self.all_dull((only_here or helped)[:2]),
        )
        # Qualifying for a noble now counts even where the other contract nears a greater one.
        is_only = bool(other and met and not other_met)
        qualifies = replace(nobles, topic=("nobles", "now"), worth=is_only, concession=())
        return [nobles, qualifies, amount, *self._demand(card, other, gives)]

    def _demand(self, card: Contract, other: Contract | None, gives: Phrase) -> Iterator[Effect]:
        """Only this contract gives the kind of experience that most nobles on show still ask for."""
        if not other:
            return
        lacks = [self.mover.lacks(noble) for noble in self.nobles.values()]
        counts = {kind: sum(bool(lack[kind]) for lack in lacks) for kind in card.experience}
        ours, theirs = (
            max(
                (kind for kind in counts if one.experience[kind] and not two.experience[kind]),
                key=counts.__getitem__,
                default=None,
            )
            for one, two in ((card, other), (other, card))
        )
        if ours and (lead := counts[ours] - (counts[theirs] if theirs else 1)) > 0:
            name = self.game.experience.plural(ours)
            which = f"all {len(lacks)}" if counts[ours] == len(lacks) else str(counts[ours])
            need = phrase("{} lacks {} for {} nobles on show", self.who, name, which)
            yield Effect(
                ("nobles", "demand"),
                0.45 * lead * (counts[ours] > 1),
                "nears",
                [phrase("{}, and {}", gives, need)],
                without=self.dull(card),
            )

    def _more_contested(self, nobles: Sequence[Noble], others: Sequence[Noble]) -> list[Noble]:
        """Those that a rival is after, and is nearer to than to the safest of the `others`."""

        def lack(noble: Noble) -> float:
            return min((rival.lacks(noble).total for rival in self.rivals_near(noble)), default=inf)

        safest = max(map(lack, others), default=inf)
        return [noble for noble in nobles if noble not in others and lack(noble) < safest]

    def _wins_among(self, nobles: Sequence[Noble]) -> int:
        return sum(self.wins_with(self.mover, noble) for noble in nobles)

    def _nobles_met(self, gained: Amounts) -> list[Noble]:
        """Those for which more experience gives all that the mover lacks."""
        lacks = ((noble, self.mover.lacks(noble)) for noble in self.nobles.values())
        return [noble for noble, lack in lacks if lack and not lack.beyond(gained)]

    def _nobles_words(self, nobles: Sequence[Noble], gained: Amounts) -> list[Phrase]:
        """What more experience does towards these nobles, with and without their worth."""
        if not nobles:
            return []
        if len(nobles) > 1:
            result = phrase("which qualifies {} for {} nobles", self.who, str(len(nobles)))
            winning = self._wins_among(nobles)
            which = "each" if winning == len(nobles) else str(winning)
            return [phrase("{}, {} of them enough to win", result, which) if winning else result]
        noble, name = nobles[0], self.prize(nobles[0])
        result = phrase("which qualifies {} for {}", self.who, name)
        if left := self.mover.lacks(noble).beyond(gained):
            result = phrase("bringing {} within {} of {}", self.who, self.words(left), name)
        wins = self.wins_with(self.mover, noble)
        worth = f"whose {noble.fame} Fame would win" if wins else f"worth {noble.fame} Fame"
        wordings = [phrase("{}, {}", result, worth), result]
        if not left and (rivals := self.rivals_near(noble)) and rivals[0].lacks(noble):
            race = "which qualifies {} for a {}-Fame noble ahead of {}, who lacks only {}"
            rival, lack = seat_name(rivals[0].seat), self.words(rivals[0].lacks(noble))
            wordings[0] = (
                phrase(race, self.who, str(noble.fame), rival, lack) if not wins else wordings[0]
            )
        return wordings
