"""What the coach needs to know of a game: its prizes, and what may cause one move to beat another.

A game subclasses `Explainer` to get richer advice. Seats count from 0 here, except in a sentence,
an `Effect` and a `Spot`. A state is always the mover's view.

To explain a mistake, the coach asks for an `Account` of each move: a list of its effects. The same
code describes both moves, and does not know which is better. The coach compares the two lists topic
by topic, so what holds for both moves cancels out. It then tests the differences by search, and
words the reason. A game must only make sure that each effect is true of its own move.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal, NamedTuple, TypeAlias

from solver._games.game import Game, Played, Steps
from solver._games.sentences import Prize as Prize
from solver._games.sentences import Sentence, Span, joined, say, seat_name
from solver._text import plural

LIKELY_CHANCE = 0.3  # a seat that gets a prize less often is not said to be after it

# One step of a playout: (seat, which of that seat's turns it is from 1, step, state before it).
Decision: TypeAlias = tuple[int, int, int, bytes]
Change: TypeAlias = Callable[[bytes], bytes]  # of one thing in a state, to test whether it matters
Phrase: TypeAlias = Sequence[Span]

# Progress counts a player's mistakes by these, so each stands for one habit in any game.
CauseKind: TypeAlias = Literal[
    "count",  # the count to the end of the game: who gets there first, the last round, a tie-break
    "gamble",  # only a lucky draw or roll can help, or one move takes a needless risk
    "denies",  # the better move takes away what a rival is about to get
    "bank",  # it leaves a shared supply without what a rival needs, or the other move refills it
    "gives",  # the other move opens something else to a rival
    "race",  # the better move gets to a prize first, which a rival is also after
    "nears",  # it brings a prize within the mover's reach, or nearer
    "chain",  # it makes two gains possible in a row
    "full",  # the other move runs into a limit on what may be held
    "waste",  # the other move earns nothing, or spends or gives up more than it needs to
    "value",  # the better move gains more at once: more points, or the better card
    "holdings",  # it leaves the mover with better tokens, goods or materials
]


class Spot(NamedTuple):
    """Something on the board for a front end to light up."""

    kind: str  # "piece", "bank", "hand" (what a seat holds), or a game's own, such as "gate"
    name: str  # a piece's `name`, a colour or good as a word, or a place's name; may be empty
    seat: int | None = None  # whose it is


class Claim(NamedTuple):
    """How a seat fares with one prize, in quick games played out after a move."""

    chance: float  # that it gets the prize
    turn: float  # on which of its turns on average, the first being 1; the move is the mover's 1


class Option(NamedTuple):
    """One of the mover's moves, and what the search expects of it."""

    steps: Steps
    after: bytes  # the state right after it; chance may be to act, or the mover again
    win: float  # the mover's win chance
    proven: Literal["win", "loss"] | None
    # The line that the reader is shown, from this move on. Each move has the state before it.
    line: Sequence[tuple[bytes, Steps]]
    won_in_line: Mapping[tuple[int, int], int]  # by (prize, seat): on which of the seat's turns
    claims: Mapping[tuple[int, int], Claim]  # likewise, in the quick games

    def chance(self, prize: int, seat: int) -> float:
        claim = self.claims.get((prize, seat))
        return claim.chance if claim else 0.0


class Choice(NamedTuple):
    """A move to describe, and the move that it is compared with. Either may be the better one."""

    state: bytes
    seat: int  # the mover
    move: Option
    other: Option
    # The mover's win chance in any state, by a search of so many nodes. A thousand nodes take
    # about 2 ms. One effect may spend about 10,000, for example to find which draws would win.
    win_chance: Callable[[bytes, int], float]


@dataclass(frozen=True, slots=True)
class Effect:
    """One thing that a move does, as a player can see it on the board.

    The move with the greater `worth` on a topic is ahead on it, and a move without an effect on a
    topic has 0. The phrases follow the move's name, as "Buying the red card" + "spends the gold".
    Where there are several, they say the same with less and less detail. They use no notation, and
    "points" only for score.
    """

    topic: Hashable
    worth: float  # to the mover, roughly in points; it decides only what is tested and told first
    kind: CauseKind = "value"
    merit: Sequence[Phrase] = ()  # if this is the better move, and is ahead
    _: KW_ONLY
    also: Phrase = ()  # the merit after another one, if its last wording is long or unclear there
    fault: Sequence[Phrase] = ()  # if this is the worse move, and is behind
    contrast: Phrase = ()  # likewise, but only as an answer to the other move's merit
    concession: Phrase = ()  # if this is the worse move, and yet is ahead
    can_wait: Phrase = ()  # a clause on why the concession can still be had later
    # Takes the difference away. It is applied after both moves, so that a change which merely
    # hurts the mover does not seem to close the gap.
    without: Change | None = None
    decisive: bool = False  # the rules or a search show that it decides the game, so no test is run
    # (prize, seat from 0) if the effect is about who gets a prize. The lines must bear that out.
    claim: tuple[int, int] | None = None
    in_hand: bool = False  # the seat has reserved that prize, so it is a plan even beyond the lines
    count: float | None = None  # what the phrases count, such as the tokens that are lacking
    rival: int | None = None  # whom it is about, if not the mover
    colour: str | None = None  # for the kind "bank", as a word
    spots: tuple[Spot, ...] = ()  # the prizes in the phrases are lit without being listed here

    @property
    def subject(self) -> Hashable:
        """What a topic such as ("pile", "red") is about. A reason tells one merit on a subject."""
        return self.topic[0] if isinstance(self.topic, tuple) else self.topic


class Account(NamedTuple):
    """What one move does."""

    name: Phrase  # as the subject of a sentence, with what tells it from the other move
    names_if_worse: Sequence[Phrase]  # the fullest first
    state: bytes  # that the effects describe: after the move, or at the end of its turn
    effects: Iterable[Effect]  # at most one on a topic
    short_name: Phrase = ()  # for the better move, where its name leaves no room for the cause
    other_name: Phrase = ()  # such as "The other bid", for after the better move has been named


class Explainer:
    """With the defaults, advice names no prizes and no threats, and all else works."""

    own_outcomes = range(0)  # the chance steps that come from the mover's own dice or bag
    score_unit = "points"  # in the plural

    def __init__(self, game: Game) -> None:
        self.game = game

    def choice_key(self, steps: Steps) -> Hashable:
        """Equal for moves that differ only in what is paid or given back."""
        return steps

    def prizes(self, state: bytes) -> dict[int, Prize]:
        """The prizes in sight, keyed by a number that claims() and shortfall() use too."""
        return {}

    def claims(self, decisions: Sequence[Decision], end: bytes) -> Iterator[tuple[int, Decision]]:
        """Each prize that was won in a playout, with the decision that won it.

        It may also give cards that came into sight only after the playout began.
        """
        return iter(())

    def prizes_won(self, state: bytes, steps: Steps) -> list[int]:
        """The prizes that a move wins at once."""
        rules, in_sight = self.game.rules, self.prizes(state)
        seat = rules.to_decide(state)
        decisions = [(seat, 1, step, rules.after(state, steps[:n])) for n, step in enumerate(steps)]
        claims = self.claims(decisions, rules.after(state, steps))
        return [number for number, _ in claims if number in in_sight]

    def shortfall(self, state: bytes, seat: int, prize: int) -> int | None:
        """The units that the seat lacks for a prize; None if it cannot have it as things stand."""
        return None

    def account(self, choice: Choice) -> Account:
        """What `choice.move` does. Without effects, a reason names no cause."""
        return Account((), (), choice.move.after, ())

    def purpose(self, state: bytes, option: Option) -> Sentence | None:
        """What a move is for, in one short sentence for a beginner; None if nothing shows."""
        seat, prizes = self.game.rules.to_decide(state), self.prizes(state)
        if won := self.prizes_won(state, option.steps):
            return say("It gets {}.", joined(prizes[number] for number in won))
        wanted = [number for number in prizes if option.chance(number, seat) >= LIKELY_CHANCE]
        for number in sorted(wanted, key=lambda n: -prizes[n].worth * option.chance(n, seat)):
            before, after = (self.shortfall(each, seat, number) for each in (state, option.after))
            if before is not None and after is not None and after < before:
                prize, mover = prizes[number], seat_name(seat + 1)
                if after == 0:
                    return say("It gives {} enough for {}.", mover, prize)
                return say("It brings {} within {} of {}.", mover, plural(after, prize.unit), prize)
        return None

    def turn_number(self, first: Decision, decision: Decision) -> int:
        """Which of its seat's turns the decision is in, counted from the first decision."""
        return decision[1]

    def is_opening(self, state: bytes) -> bool:
        """Whether nobody has gained anything yet, so that advice says what matters on the board."""
        return False

    def after_null_move(self, state: bytes) -> bytes | None:
        """The state if the mover gained nothing from the rest of its turn. Threats start from it.

        It must not hold a useful move, or the threat is one that the mover has already met.
        """
        return None

    def threat_phrase(self, state: bytes, seat: int) -> list[Span] | None:
        """What a rival threatens, as a clause that starts with its name; empty if it is nothing.

        With None, the coach names the rival's best move, or else the prize that it is after.
        """
        return None

    def action_phrase(self, state: bytes, steps: Steps) -> list[str | Prize]:
        """A move in words that follow "can". It counts as a threat only if it names a prize."""
        won = self.prizes_won(state, steps)
        return ["get ", self.prizes(state)[won[0]]] if won else []

    def last_round_sentence(self, state: bytes, best: Steps) -> str:
        """Whether this is the last round, or the advised move makes it so."""
        if self.game.last_round(state):
            return "This is the last round."
        if self.game.last_round(self.game.rules.after(state, best)):
            return "The best move makes this the last round."
        return "Not the last round yet."

    def with_later_secrets(self, before: bytes, played: Played | None, later: bytes) -> bytes:
        """`before`, with the hidden cards filled in that the move `played` or `later` shows.

        `later` is the next state, with its own secrets already filled in. `played` is None where
        the record sets a position by hand.
        """
        return before
