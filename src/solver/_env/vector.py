"""Many games, stepped together in the core."""

import os
import secrets
import weakref
from threading import Lock, Thread
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from solver import _defaults
from solver._core.env.batch import Batch
from solver._core.env.encoder import Encoder
from solver._core.env.pool import CHUNK_ROWS, Pool
from solver._env.encoding import Encoding, Variant, actions_of
from solver._env.opponents import Opponent
from solver._errors import IllegalMoveError, InputError, check_whole
from solver._model.position import Position, make_position, new, read_position
from solver._model.sets import Components

MAX_GAMES = 2**20
MAX_THREADS = 256
FORMAT = 2  # of a pickle; 1 had no options


class Step(NamedTuple):
    """A row for each game."""

    observation: NDArray[np.uint8]  # in the view of `seat`
    mask: NDArray[np.bool_]  # its legal actions
    seat: NDArray[np.int64]  # who acts next, from 1
    reward: NDArray[np.float32]  # each seat's share of the win, on the step that ends a game
    terminated: NDArray[np.bool_]  # the rules ended the game, and the row holds a new one
    truncated: NDArray[np.bool_]  # the same, but the round limit ended it


class Options(NamedTuple):
    """Who plays, and what an illegal action does. `VectorEnv` describes each field."""

    opponent: str | None = None
    seat: int | None = None
    time: float | None = None
    nodes: int | None = None
    forfeit: bool = False


class VectorEnv:
    """Games of one variant. A game that ends is followed at once by a new one in the same row.

    A row's deals and draws depend only on the seed, its number and its own actions.

    An `opponent` plays every seat but the learner's, which each game draws unless `seat` fixes it.
    `time` and `nodes` limit the top level. With `forfeit`, an illegal action loses the game.
    """

    def __init__(
        self,
        game: str = _defaults.GAME,
        games: int = 1,
        players: int = 2,
        seed: int | None = None,
        *,
        rules: str = "",
        components: Components = None,
        threads: int = 1,
        opponent: str | None = None,
        seat: int | None = None,
        time: float | None = None,
        nodes: int | None = None,
        forfeit: bool = False,
    ) -> None:
        check_whole("games", games, 1, MAX_GAMES)
        check_whole("threads", threads, 1, MAX_THREADS)
        seed = secrets.randbits(64) if seed is None else _read_seed(seed)
        sample = new(game, players, 0, rules=rules, components=components)
        if seat is not None:
            check_whole("seat", seat, 1, players)
        for field, value in ("seat", seat), ("time", time), ("nodes", nodes):
            if opponent is None and value is not None:
                raise InputError(field, "it applies only with an opponent")
        self._set_up(sample, games, threads, Options(opponent, seat, time, nodes, forfeit))
        self._batch = self._new_batch(seed)
        # The first reset() deals these same games again, unless they have been played or replaced.
        self._unused_seed: int | None = seed
        if self._opponent:
            self.observe()  # the opponent makes any moves that come before the learner's first

    def _set_up(self, sample: Position, games: int, threads: int, options: Options) -> None:
        self._options, self.opponent, self._opponent = options, options.opponent, None
        if options.opponent is not None:
            self._opponent = Opponent(options.opponent, sample, options.time, options.nodes)
        self._search = self._opponent.search if self._opponent else None
        self.game, self.players = sample.game, sample.players
        self.games, self.threads = int(games), int(threads)
        self.encoding, self._variant = Encoding(sample), Variant(sample)
        self._forms: list[tuple[tuple[int, ...], np.dtype[Any]]] = [
            ((self.games, self.encoding.size), np.dtype(np.uint8)),
            ((self.games, len(self.encoding.actions)), np.dtype(np.bool_)),
            ((self.games,), np.dtype(np.int64)),
            ((self.games, self.players), np.dtype(np.float32)),
            *[((self.games,), np.dtype(np.bool_))] * 2,
        ]
        self._workers = Workers(min(self.threads - 1, (self.games - 1) // CHUNK_ROWS))
        self._lock = Lock()  # the core runs without the GIL

    def _new_batch(self, seed: int) -> Batch:
        style = self._opponent.style if self._opponent else None
        learner = (self._options.seat or 0) - 1
        return Batch(self._variant.encoder, self.games, seed, self._options.forfeit, style, learner)

    def __repr__(self) -> str:
        return f"<VectorEnv of {self.games:,} x {self._variant.name}>"

    def __len__(self) -> int:
        return self.games

    def reset(self, seed: int | None = None) -> Step:
        """Starts a new game in every row."""
        arrays = self._arrays(None)
        with self._lock:
            seed = self._unused_seed if seed is None else _read_seed(seed)
            if seed is not None:
                self._batch.seed(seed)
            self._batch.deal()
            self._unused_seed = None
            self._batch.observe(arrays, self._workers.pool(), self._search)
        return Step._make(arrays)

    def step(
        self, actions: ArrayLike, *, out: Step | None = None, skip: ArrayLike | None = None
    ) -> Step:
        """Plays one action in each game, but for those that `skip` marks.

        The arrays are new, unless `out` is to be overwritten.
        """
        skipped = None if skip is None else self._read_skip(skip)
        given = self._read_actions(actions)
        numbers, arrays = np.ascontiguousarray(given, np.int64), self._arrays(out)
        with self._lock:
            refused = self._batch.step(numbers, skipped, arrays, self._workers.pool(), self._search)
            if refused is not None:
                cause = self._variant.refusal(int(given[refused]))
                raise IllegalMoveError("actions", f"game {refused}: {cause}")
            self._unused_seed = None
        return Step._make(arrays) if out is None else out

    def observe(self) -> Step:
        """The games as they stand, with no reward and none marked as ended."""
        arrays = self._arrays(None)
        with self._lock:
            self._batch.observe(arrays, self._workers.pool(), self._search)
        return Step._make(arrays)

    def random_actions(self, rng: np.random.Generator | None = None) -> NDArray[np.int64]:
        """A legal action for each game, all equally likely."""
        if not isinstance(rng, np.random.Generator | None):
            raise InputError("rng", f"give a numpy.random.Generator, not {type(rng).__name__}")
        seed = secrets.randbits(63) if rng is None else int(rng.integers(2**63))
        with self._lock:
            return self._batch.random_actions(seed)

    def position(self, index: int) -> Position:
        """A game's position, hidden cards included. Within a move, the one at its start."""
        with self._lock:
            encoder, state, _ = self._batch.get(self._row(index))
        return make_position(encoder.game, state)

    def pending(self, index: int) -> tuple[int, ...]:
        """The actions made since `position(index)`, of a move that needs more."""
        with self._lock:
            return actions_of(*self._batch.get(self._row(index)))

    def final_position(self, index: int) -> Position | None:
        """Where a game ended, if the latest step ended it."""
        with self._lock:
            last = self._batch.get_last(self._row(index))
        return last and make_position(last[0].game, last[1])

    def set_position(self, index: int, position: Position) -> None:
        """Replaces one game. Any draw that is due is made, and the round limit counts from here.

        With an opponent, the learner takes the seat that is to move.
        """
        encoder, state = self._variant.encode(position)
        if position.winners is not None:
            raise InputError("position", "the game is over")
        with self._lock:
            self._batch.put(self._row(index), encoder, state)
            self._unused_seed = None

    def copy(self) -> Self:
        """An independent environment, in which the same actions meet the same draws."""
        twin = object.__new__(type(self))
        with self._lock:
            vars(twin).update(vars(self), _batch=self._batch.copy())
        VectorEnv._set_up(twin, self._variant.sample, self.games, self.threads, self._options)
        return twin

    def close(self) -> None:
        """Ends its threads now. A later step starts new ones."""
        with self._lock:
            self._workers.close()
            if self._opponent:
                self._opponent.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, _: object) -> Self:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        """Stores notation and actions, so that pickles survive changes to the core's states."""
        batch, rows = self._batch, []
        with self._lock:
            for index in range(self.games):
                encoder, state, steps = batch.get(index)
                last = batch.get_last(index)
                game = _text(encoder, state), actions_of(encoder, state, steps)
                rows.append((*game, *batch.get_counters(index), last and _text(*last)))
        return {
            "format": FORMAT,
            "sample": self._variant.sample,
            "threads": self.threads,
            "seed": self._unused_seed,
            "options": self._options._asdict(),
            "rows": rows,
        }

    def __setstate__(self, stored: dict[str, Any]) -> None:
        if stored["format"] > FORMAT:
            raise InputError("format", f"{stored['format']} needs a later release than this one")
        options = Options(**stored.get("options", {}))
        self._set_up(stored["sample"], len(stored["rows"]), stored["threads"], options)
        variant, components = self._variant, stored["sample"].components
        self._batch, self._unused_seed = self._new_batch(0), stored["seed"]
        for index, (text, pending, rng, turns, last) in enumerate(stored["rows"]):
            encoder, state = variant.encode(read_position(text, components))
            self._batch.put(index, encoder, state, variant.follow(encoder, state, pending)[0])
            self._batch.put_counters(index, rng, turns)
            if last:
                self._batch.put_last(index, *variant.encode(read_position(last, components)))

    def _row(self, index: int) -> int:
        check_whole("index", index, 0, self.games - 1)
        return int(index)

    def _read_actions(self, actions: ArrayLike) -> NDArray[Any]:
        wanted = f"give one whole number for each game, {self.games:,} in all"
        try:
            given = np.asarray(actions)
        except (TypeError, ValueError) as error:
            raise InputError("actions", f"{wanted}; {error}") from None
        if given.shape != (self.games,) or given.dtype.kind not in "iu":
            raise InputError("actions", f"{wanted}, not {given.dtype} in the shape {given.shape}")
        return given

    def _read_skip(self, skip: ArrayLike) -> NDArray[np.bool_]:
        given = np.ascontiguousarray(skip)
        if given.shape != (self.games,) or given.dtype != np.bool_:
            wanted = f"give one bool for each game, {self.games:,} in all"
            raise InputError("skip", f"{wanted}, not {given.dtype} in the shape {given.shape}")
        return given

    def _arrays(self, out: Step | None) -> tuple[NDArray[Any], ...]:
        if out is None:
            return tuple([np.empty(shape, dtype) for shape, dtype in self._forms])
        if not isinstance(out, Step):
            raise InputError("out", f"give a Step, as from reset(), not {type(out).__name__}")
        for name, array, (shape, dtype) in zip(Step._fields, out, self._forms, strict=True):
            form = isinstance(array, np.ndarray) and (array.shape, array.dtype, array.flags.carray)
            if form != (shape, dtype, True):
                cause = f"`{name}` must be a writable, contiguous {dtype} array of shape {shape}"
                raise InputError("out", cause)
        return tuple(out)


def _read_seed(seed: int) -> int:
    check_whole("seed", seed, -(2**63), 2**64 - 1)
    return int(seed) % 2**64


def _text(encoder: Encoder, state: bytes) -> str:
    return str(make_position(encoder.game, state))


class Workers:
    """One environment's threads. They start when first needed, and end when closed or collected."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._pool = Pool(0)
        self._process: int | None = None  # the id of the process that they run in
        self._threads: list[Thread] = []

    def pool(self) -> Pool:
        if self._process != os.getpid():  # a forked process has none of its parent's threads
            self._process, self._pool = os.getpid(), Pool(self._count)
            weakref.finalize(self, _close, self._pool, self._process).atexit = False
            self._threads = []
            for worker in range(self._count):
                thread = Thread(target=self._pool.serve, args=[worker], name="env", daemon=True)
                thread.start()
                self._threads.append(thread)
        return self._pool

    def close(self) -> None:
        if self._process == os.getpid():
            self._pool.close()
            for thread in self._threads:
                thread.join()
        self._process = None


def _close(pool: Pool, process: int) -> None:
    if process == os.getpid():  # in a forked child, the pool's lock may be held for ever
        pool.close()
