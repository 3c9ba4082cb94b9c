"""Spells and reads City of Glass's moves, and says which rule an illegal one breaks.

The core alone decides what is legal. A typed move becomes the steps that it may mean, and those are
looked up among the core's. The rules are worded here only to explain a refusal.
"""

import re
from collections.abc import Iterator, Sequence

from solver._core.games.glass import rules as core
from solver._errors import IllegalMoveError, NotationError
from solver._games.glass.board import Board, Phase, Player, RowName
from solver._games.glass.cards import slot_name
from solver._games.glass.game import Glass
from solver._games.glass.parts import VERBS, Action, Parts
from solver._games.notation import UNEXPLAINED_REFUSAL, within
from solver._text import listing, plural, quote, suggestion

# The actions that name one card on show, and its row.
_ROW_OF: dict[Action, RowName] = {
    "bid": "contracts",
    "complete": "contracts",
    "befriend": "nobles",
    "bribe": "nobles",
}
_ACTIONS_IN: dict[Phase, tuple[Action, ...]] = {
    "bidding": ("bid", "move", "stay"),
    "rolling": ("roll",),
    "choosing": ("take", "reroll"),
    "acting": ("complete", "befriend", "bribe", "pass"),
    "paying": ("pay",),
    "drawing": ("draw",),
}
_IF_RESHUFFLED = "if they have been shuffled in, correct the position to `bribed=-`"


def spell_move(game: Glass, state: bytes, move: Parts) -> str:
    if move.action == "pay":
        [(_, material)] = game.materials.present(move.payment)
        return f"pay {material.letter}"
    if move.action == "roll":
        return f"roll {game.materials.spell(game.materials.tally(move.dice))}"
    if move.action == "draw":
        card = move.contract or move.noble
        return f"draw {card.name if card else '-'}"
    if not (move.row and move.slot):
        return move.action
    row = game.row(state, move.row)
    source = f"{slot_name(row, move.from_slot)} to " if move.from_slot else ""
    return f"{move.action} {source}{slot_name(row, move.slot)}"


def split_line(game: Glass, line: str) -> list[str]:
    """Cuts a line into one text for each step: `bid 1 4 7` is three, as is `bribe 3R pay 2r`."""
    line = re.sub(r" ?([:@]) ?", r"\1", re.sub(r"[,;]", " ", line))
    line = re.sub(r"-?>|\N{RIGHTWARDS ARROW}", " to ", line)
    clauses: list[list[str]] = []
    for word in line.split():
        if word in VERBS or not clauses:
            clauses.append([word])
        elif word not in ("and", "then", "on", "from"):
            clauses[-1].append(word)
    return [text for verb, *rest in clauses for text in _split_clause(game, verb, rest)] or [line]


def _split_clause(game: Glass, verb: str, words: list[str]) -> list[str]:
    if not words:
        return [verb]
    action, text = VERBS.get(verb), " ".join(words)
    if action == "pay":
        with within("pay"):
            payment = game.materials.present(game.materials.read(text))
        return [f"pay {kind.letter}" for count, kind in payment for _ in range(count)] or ["pay -"]
    if action == "reroll":
        return ["reroll", f"roll {text}"]
    # `bid 2 rubies 1 pearl` names one card in words, whereas `bid 2 1` names two.
    in_words = any(
        word.lstrip("0123456789") in kinds.words_for_kinds
        for kinds in (game.materials, game.experience)
        for word in words
    )
    if action in ("bid", "draw") and not in_words:
        return [f"{verb} {word}" for word in words]
    return [f"{verb} {text}"]


def legal_steps(game: Glass, state: bytes, action: Action) -> list[int]:
    """The moves or chance outcomes with this action that the core lists."""
    listed = game.rules.moves(state) or game.rules.chances(state)
    return [entry[0] for entry in listed if core.action_of(entry[0]) == action]


def impossible_dice(game: Glass, dice: Sequence[str]) -> Iterator[str]:
    """A message for each material rolled that is on no face of the die."""
    for material in game.materials.kinds:
        if material.name in dice and material.name not in game.die:
            yield f"no face of a die shows {material.plural}"


class MoveReader:
    """Reads the text of one step in one position."""

    def __init__(self, game: Glass, state: bytes) -> None:
        self.game, self.state = game, state

    # Most legal moves are read without the board, so it is built only when it is needed.
    @property
    def board(self) -> Board:
        return self.game.board(self.state)

    @property
    def mover(self) -> Player:
        return self.board.moving_player()

    def read(self, move: str) -> int:
        verb, _, text = move.partition(" ")
        if verb not in VERBS:
            hint = suggestion(verb, VERBS) or f"; {self.board.task}"
            raise NotationError("move", f"{quote(verb)} is no move in City of Glass{hint}")
        action = VERBS[verb]
        with within(action):
            if not (legal := legal_steps(self.game, self.state, action)):
                self._check_phase(action)
            if action == "draw" and text == "-":
                return self._run_out()
            # A verb alone, such as `complete`, means whichever card allows it.
            if text or action not in _ROW_OF:
                meant = self._steps_meant(action, text)
                if not (legal := [step for step in meant if step in legal]):
                    raise IllegalMoveError(self._refusal(meant))
            elif not legal:
                raise IllegalMoveError(f"no {self.game.deck(_ROW_OF[action]).noun} allows it now")
            if len(legal) > 1:
                self._check_equivalent(action, legal, text)
            return legal[0]

    def _steps_meant(self, action: Action, text: str) -> list[int]:
        """Every step that the text after the verb may mean, whether or not it is legal."""
        game, materials = self.game, self.game.materials
        if action in _ROW_OF:
            row_name = _ROW_OF[action]
            slots = game.deck(row_name).find_slots(game.row(self.state, row_name), text)
            return [core.make_step(action, slot) for slot in slots]
        match action:
            case "move":
                row = game.row(self.state, "contracts")
                sources, targets = (game.contracts.find_slots(row, end) for end in _move_ends(text))
                return [core.make_step("move", to, source) for source in sources for to in targets]
            case "pay" if text and sum(payment := materials.read(text).counts()) == 1:
                return [core.make_step("pay", payment.index(1))]
            case "pay":
                held = materials.spell(self.mover.materials)
                raise NotationError(f"name a material; you hold {held}")
            case "roll" if text:
                dice = materials.read(text).counts()
                if max(dice) > core.DICE:  # too many to fit in a step
                    raise IllegalMoveError(next(self._roll_faults(materials.elements(dice))))
                return [core.roll_step(dice)]
            case "roll":
                wanted = plural(self.board.dice_in_hand, "material")
                raise NotationError(f"name the {wanted} rolled: {materials.legend()}")
            case "draw" if text:
                return [core.make_step("draw", n) for n in game.deck_to_draw(self.board).find(text)]
            case "draw":
                raise NotationError(f"name the {game.deck_to_draw(self.board).noun} that was dealt")
            case "take" if text and text != "all":
                if materials.read(text) != (shown := materials.tally(self.board.dice)):
                    advice = "take them all, or `reroll` with one fewer"
                    raise IllegalMoveError(f"the dice show {materials.words(shown)}; {advice}")
            case _ if text and action != "take":
                raise NotationError(f"nothing follows it, but here is {quote(text)}")
        return [core.make_step(action)]

    def _check_equivalent(self, action: Action, steps: list[int], text: str) -> None:
        """Raises if the text is ambiguous, which is when it matters which step is played."""
        moves = [self.game.parts(self.state, (step,)) for step in steps]
        targets = {move.slot for move in moves if move.slot}
        if action == "draw":
            deck = self.game.deck_to_draw(self.board)
            cards = filter(None, (move.contract or move.noble for move in moves))
            deck.check_unambiguous([deck.number_of(card) for card in cards], text)
        elif action == "move":
            sources = {move.from_slot for move in moves if move.from_slot}
            for slots, end in zip((sources, targets), _move_ends(text), strict=True):
                self._check_equivalent_slots("contracts", slots, end)
        else:
            self._check_equivalent_slots(_ROW_OF[action], targets, text)

    def _check_equivalent_slots(self, row_name: RowName, slots: set[int], text: str) -> None:
        """Two copies of a card are interchangeable, unless different seats have bid on them."""
        row, has_bids = self.board.row(row_name), row_name == "contracts"
        if len({(row[slot - 1], has_bids and self.board.bidders(slot)) for slot in slots}) > 1:
            raise self.game.deck(row_name).ambiguous_slots_error(row, sorted(slots), text)

    # The rest words the rule behind a refusal.

    def _run_out(self) -> int:
        if self.game.rules.may_run_out(self.state):
            return core.RUN_OUT
        if self.board.decks_exact and "spend" not in self.board.rules:
            noun = self.game.deck_to_draw(self.board).noun
            raise IllegalMoveError(f"every card is accounted for, and a {noun} is left")
        raise IllegalMoveError(f"bribed nobles refill an empty deck; {_IF_RESHUFFLED}")

    def _check_phase(self, action: Action) -> None:
        task, free_workers = self.board.task, self.mover.free_workers
        if self.board.phase == "ended":
            raise IllegalMoveError(f"the game is over: {task}")
        if action not in _ACTIONS_IN[self.board.phase]:
            order = "A turn is workers, then dice, then one action"
            raise IllegalMoveError(f"not now: {task}. {order}")
        if free_workers and action in ("move", "stay"):
            raise IllegalMoveError(
                f"you have {plural(free_workers, 'free worker')} to place with `bid`; "
                "only a turn that begins with none free may move one or stay"
            )
        if not free_workers and action == "bid":
            raise IllegalMoveError("all your workers are placed; `move` one, or `stay`")

    def _refusal(self, steps: list[int]) -> str:
        """Of the steps that a text may mean, explains the one that is nearest to being legal."""

        def distance(move: Parts) -> tuple[bool, bool]:
            has_worker = move.contract and (move.from_slot or move.slot) in self.mover.bids
            return not has_worker, any(self._source_faults(move))

        nearest = min((self.game.parts(self.state, (step,)) for step in steps), key=distance)
        return next(self._faults(nearest), UNEXPLAINED_REFUSAL)

    def _faults(self, move: Parts) -> Iterator[str]:
        game, board, mover = self.game, self.board, self.mover
        name = slot_name(board.contracts, move.slot) if move.contract and move.slot else ""
        match move.action:
            case "bid" | "move":
                yield from self._source_faults(move)
                if move.slot in mover.bids:
                    yield f"you have a worker on {name} already, and may not add a second"
            case "complete" if move.contract:
                if move.slot not in mover.bids:
                    yield f"you have no worker on {name}, and only a bidder may complete it"
                if lacking := mover.lacks(move.contract):
                    yield f"you lack {game.materials.words(lacking)} for {name}"
            case "befriend" if move.noble and (lacking := mover.lacks(move.noble)):
                words = game.experience.words(lacking)
                yield f"your experience lacks {words} for {move.noble.name}"
            case "bribe" if move.noble:
                if (held := mover.materials.total) < move.noble.bribe:
                    price = f"{move.noble.bribe} materials for {move.noble.name}"
                    yield f"a bribe costs twice the noble's Fame: {price}, and you hold {held}"
                if not (board.decks.nobles or board.decks.bribed):
                    yield "no noble is left to replace it"
            case "pay":
                for _, material in game.materials.present(move.payment.beyond(mover.materials)):
                    yield f"you have no {material.plural} left"
            case "roll":
                yield from self._roll_faults(move.dice)
            case "draw":
                yield from self._draw_faults(move)

    def _source_faults(self, move: Parts) -> Iterator[str]:
        """Why a worker may not leave the contract that it is to be moved from."""
        if move.from_slot is None:
            return
        name = slot_name(self.board.contracts, move.from_slot)
        if move.from_slot not in self.mover.bids:
            yield f"you have no worker on {name}"
        if move.from_slot in self.board.contested:
            seats = listing(f"p{seat}" for seat in self.board.bidders(move.from_slot))
            rule = "whose workers are locked there until it is completed"
            yield f"{name} is contested by {seats}, {rule}"

    def _roll_faults(self, dice: Sequence[str]) -> Iterator[str]:
        yield from impossible_dice(self.game, dice)
        if len(dice) != self.board.dice_in_hand:
            yield f"this roll shows {plural(self.board.dice_in_hand, 'material')}, not {len(dice)}"

    def _draw_faults(self, move: Parts) -> Iterator[str]:
        rules, deck = self.game.rules, self.game.deck_to_draw(self.board)
        card = move.contract or move.noble
        if card and deck.number_of(card) not in rules.drawable_faces(self.state):
            _, _, bribed = rules.discards(self.state)
            if move.noble and deck.number_of(card) in bribed:
                yield f"{card.name} is among the bribed nobles; {_IF_RESHUFFLED}"
            yield f"no {deck.noun} {card.name} is left in the deck"


def _move_ends(text: str) -> list[str]:
    """The two contracts of `move FROM to TARGET`. The word `to` is optional."""
    ends = text.split(" to ") if " to " in text else text.split()
    if len(ends) != 2 or "to" in ends:
        raise NotationError("name two contracts: move FROM to TARGET")
    return ends
