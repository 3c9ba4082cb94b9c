"""What advice and reviews need to know of City of Glass: its prizes, purposes and threats."""

from collections.abc import Iterator, Sequence

from solver._core.games.glass import rules as core
from solver._games.explainer import Account, Choice, Decision, Explainer, Option
from solver._games.game import Steps
from solver._games.glass.board import Board, Card, Contract, Player, cards_in
from solver._games.glass.effects.account import account
from solver._games.glass.game import Glass
from solver._games.glass.parts import Action
from solver._games.glass.wording import BoardWording
from solver._games.sentences import Prize, Sentence, say, seat_name
from solver._text import plural

_FIRST_NOBLE_PRIZE = 2 * core.MAX_CARDS  # above the number of any contract's face


class GlassExplainer(Explainer):
    """A prize is numbered by its face, so that two copies of a card on show are one prize."""

    game: Glass

    own_outcomes = core.ROLL_STEPS
    score_unit = "Fame"

    def prizes(self, state: bytes) -> dict[int, Prize]:
        wording = BoardWording(self.game, state)
        return {n: wording.prize(card) for n, card in self._cards_on_show(wording.board).items()}

    def _cards_on_show(self, board: Board) -> dict[int, Card]:
        cards = cards_in((*board.contracts, *board.nobles)).values()
        return {self._prize_number(card): card for card in cards}

    def _prize_number(self, card: Card) -> int:
        if isinstance(card, Contract):
            return self.game.contracts.number_of(card)
        return _FIRST_NOBLE_PRIZE + self.game.nobles.number_of(card)

    def claims(self, decisions: Sequence[Decision], end: bytes) -> Iterator[tuple[int, Decision]]:
        """Only the cards on show at the first decision count, and not those that replace them."""
        board = self.game.board(decisions[0][3])
        unclaimed = {"contracts": cards_in(board.contracts), "nobles": cards_in(board.nobles)}
        for decision in decisions:
            _, _, step, state = decision
            if core.action_of(step) in ("complete", "befriend", "bribe"):
                move = self.game.parts(state, (step,))
                assert move.row and move.slot
                card = unclaimed[move.row].pop(move.slot, None)
                if card and move.action != "bribe":
                    yield self._prize_number(card), decision

    def shortfall(self, state: bytes, seat: int, prize: int) -> int | None:
        board = self.game.board(state)
        card = self._cards_on_show(board).get(prize)
        return sum(board.players[seat].lacks(card).counts()) if card else None

    def account(self, choice: Choice) -> Account:
        return account(self.game, choice)

    def turn_number(self, first: Decision, decision: Decision) -> int:
        """In a solo game the mover never changes, so the turns are counted by the round."""
        if self.game.rules.seats > 1:
            return super().turn_number(first, decision)
        return 1 + self._round(decision[3]) - self._round(first[3])

    def _round(self, state: bytes) -> int:
        _, _, round_, *_ = self.game.rules.progress(state)
        return round_

    def is_opening(self, state: bytes) -> bool:
        players = self.game.board(state).players
        return not any(player.points or player.experience for player in players)

    def after_null_move(self, state: bytes) -> bytes | None:
        """None unless a rival is about to take something that the mover could keep from it."""
        wording = BoardWording(self.game, state)
        if not any(_aim(wording, rival, wording.mover.bids) for rival in wording.rivals):
            return None
        # The dice cost the mover nothing, so even an idle turn takes a roll that is on the table.
        if wording.board.phase == "choosing":
            state = self.game.rules.after(state, [core.make_step("take")])
        return self.game.rules.after_null_move(state)

    def action_phrase(self, state: bytes, steps: Steps) -> list[str | Prize]:
        """A turn opens with the workers, so their move stands for the action that it leads to."""
        wording, move = BoardWording(self.game, state), self.game.parts(state, steps)
        if move.action in ("complete", "befriend", "bribe"):
            card = move.contract or move.noble
            assert card
            return [f"{move.action} " + "away " * (move.action == "bribe"), wording.prize(card)]
        contested = wording.board.contested
        return _aim(wording, wording.mover, contested) if wording.board.phase == "bidding" else []

    def purpose(self, state: bytes, option: Option) -> Sentence | None:
        wording, move = BoardWording(self.game, state), self.game.parts(state, option.steps)
        after = self.game.board(option.after).players[wording.mover.seat - 1]
        if card := move.contract or move.noble:
            return _card_purpose(wording, move.action, card, after)
        return None if move.action == "pay" else _materials_purpose(wording, move.action, after)

    def last_round_sentence(self, state: bytes, best: Steps) -> str:
        if self.game.rules.seats > 1:
            return f"{self.game.target} Fame wins at once."
        left = core.SOLO_TURNS - self._round(state)
        return f"{plural(left, 'turn')} to go after this." if left else "This is the last round."


def _card_purpose(wording: BoardWording, action: Action, card: Card, after: Player) -> Sentence:
    """For a move that names a card. `after` is the mover once it is made."""
    mover = wording.mover
    if isinstance(card, Contract):
        gain = wording.words(card.experience)
        if action != "complete":
            return say("{} that contract, which gives {}.", wording.standing(mover, card), gain)
        if nobles := wording.nobles_helped(after.experience, mover.experience):
            useful = wording.words(wording.help_towards(nobles[0], card))
            name, goal = seat_name(mover.seat), wording.prize(nobles[0])
            return say("It gives {} that {} needs for {}.", useful, name, goal)
        return say("It gains {}, and experience is what nobles ask for.", gain)
    if action == "befriend":
        count = f"{card.fame} Fame, making {after.points} of the {wording.board.target} needed"
        return say("It gains {} to win.", count)
    if rivals := wording.rivals_near(card):
        return say("{} that noble.", wording.standing(rivals[0], card))
    return say("It makes room for a new noble.")


def _materials_purpose(wording: BoardWording, action: Action, after: Player) -> Sentence | None:
    """For leaving the workers, taking or giving up a roll, and passing."""
    roll = wording.game.materials.tally(wording.board.dice)
    for slot in wording.contracts_by_nearness(after):
        card, name = wording.contracts[slot], wording.contract_in(slot)
        lack, standing = wording.mover.lacks(card), wording.standing(after, card)
        if action == "take" and (useful := lack.beyond(after.lacks(card))):
            return say("The roll has {} for {}.", wording.words(useful), name)
        if action == "reroll" and lack and lack.beyond(roll) == lack:
            return say("{} {}, and this roll has none.", standing, name)
        if action == "stay" and slot in after.bids:
            return say("{} {}, where a worker already is.", standing, name)
        if action == "pass":
            return say("It keeps the materials: {} {}.", standing, name)
    return (
        say("Every material may be of use, and a reroll gives up a die.")
        if action == "take"
        else None
    )


def _aim(wording: BoardWording, player: Player, slots: Sequence[int]) -> list[str | Prize]:
    """The best that a player is about to get, in words that follow "can"; empty if nothing.

    A contract that leads to no noble counts only if the player has bid on it in one of the `slots`.
    """
    nobles = sorted(wording.nobles.values(), key=lambda noble: -noble.fame)
    for noble in nobles:
        if not player.lacks(noble):
            result = " and win" if wording.wins_with(player, noble) else f" for {noble.fame} Fame"
            return ["befriend ", wording.prize(noble), result]
    for noble in nobles:
        slot = wording.contract_for(player, noble)
        if slot and (lack := player.lacks(wording.contracts[slot])).total <= 1:
            dice = f" by rolling {wording.words(lack)}" if lack else ""
            contract, goal = wording.prize(wording.contracts[slot]), wording.prize(noble)
            result = " to win" * wording.wins_with(player, noble)
            return ["complete ", contract, f"{dice}, and a turn later befriend ", goal, result]
    for slot in wording.contracts_by_nearness(player, 0):
        if slot in player.bids and slot in slots:
            return ["complete ", wording.prize(wording.contracts[slot])]
    return []
