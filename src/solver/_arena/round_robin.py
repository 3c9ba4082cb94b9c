"""Runs a round robin: one match for each pair of players, all on the same deals."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import Path
from threading import Event
from typing import TypeAlias

from solver import _defaults
from solver._arena.config import MatchConfig, Starts, Timeouts
from solver._arena.folder import MatchFolder
from solver._arena.match import Jobs, check_picklable, configure, play_match, run_match, seed_for
from solver._arena.origins import check_same_players, mixed_engines_note, origin_here
from solver._arena.players import Player, PlayerLike, read_player
from solver._arena.results import MatchResult, Outcome
from solver._arena.standings import Pair, Standings
from solver._errors import InputError
from solver._model.sets import Components

MIN_PLAYERS = 3

Progress: TypeAlias = Callable[[Standings, Pair, Outcome], object]


def round_robin(
    entrants: Iterable[PlayerLike],
    *,
    game: str | None = None,
    players: int | None = None,
    rules: str | None = None,
    components: Components = None,
    start: Starts | None = None,
    games: int | None = None,
    time: float | None = None,
    nodes: int | None = None,
    clock: float | None = None,
    seed: int | None = None,
    startup: float = _defaults.STARTUP_SECONDS,
    grace: float | None = None,
    out: str | os.PathLike[str] | None = None,
    jobs: Jobs = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    cancel: Event | None = None,
) -> Standings:
    """Rates three or more players. The options are those of `match`, and `games` is for each pair.

    Players are numbered from 1 in the order given, and the earlier one of a pair is its A.
    `progress` is called after every game, with the standings, the pair and the game's outcome.
    """
    is_list = isinstance(entrants, Iterable) and not isinstance(entrants, str)
    given = list(entrants) if is_list else []
    if len(given) < MIN_PLAYERS:
        raise InputError("entrants", "give a list of three or more players; `match` rates two")
    roster = {n: read_player(entrant, time, nodes, clock) for n, entrant in enumerate(given, 1)}
    for player in roster.values():
        check_picklable(player, jobs, scheduler)
    pairs = list(combinations(roster, 2))
    folders = {} if out is None else MatchFolder.for_pairs(Path(out), pairs)
    shared, notes = configure(
        (roster[1], roster[2]),
        game=game,
        players=players,
        rules=rules,
        components=components,
        start=start,
        games=games,
        seed=seed_for(seed, folders.values()),
        sprt=None,
        timeouts=Timeouts(startup, grace),
    )
    configs = {(a, b): shared.with_sides((roster[a], roster[b])) for a, b in pairs}

    # Whatever can be refused is refused now, and not after hours of other pairs' games.
    saved = {pair: _saved_games(configs[pair], folders.get(pair)) for pair in pairs}
    unfinished = [pair for pair in pairs if not saved[pair].finished]
    if unfinished:
        _check_engine_is_unchanged(saved.values())
    for number, player in roster.items():
        if player.command and any(number in pair for pair in unfinished):
            _try_program(number, player, shared, jobs, scheduler, cancel)

    standings = Standings(_names(given, list(roster.values())), saved)

    def after_game(pair: Pair, result: MatchResult, outcome: Outcome) -> None:
        standings.matches[pair] = result
        if progress:
            progress(standings, pair, outcome)

    for pair in unfinished:
        if cancel and cancel.is_set():
            break
        report = partial(after_game, pair)
        play_match(configs[pair], jobs, scheduler, folders.get(pair), report, cancel)
    origins = [origin for result in standings.matches.values() for origin in result.origins]
    standings.notes += filter(None, [*notes, mixed_engines_note(origins)])
    return standings


def _names(given: Sequence[PlayerLike], roster: Sequence[Player]) -> list[str]:
    """The names as they were given. Those that occur twice get the player's number: `mcts #3`."""
    names = [
        entrant.strip() if isinstance(entrant, str) else str(player)
        for entrant, player in zip(given, roster, strict=True)
    ]
    return [
        f"{name} #{number}" if names.count(name) > 1 else name
        for number, name in enumerate(names, 1)
    ]


def _saved_games(config: MatchConfig, folder: MatchFolder | None) -> MatchResult:
    """Checks the folder and reads its games. A match that starts out cancelled plays no more."""
    cancelled = Event()
    cancelled.set()
    return run_match(config, None, folder, cancel=cancelled)


def _check_engine_is_unchanged(results: Iterable[MatchResult]) -> None:
    """A match checks only its own games, but a player must be the same in all its matches."""
    for result in results:
        config = result.config
        check_same_players(config, origin_here(config, config.start(0)), result.origins)


def _try_program(
    number: int,
    player: Player,
    shared: MatchConfig,
    jobs: Jobs,
    scheduler: str | None,
    cancel: Event | None,
) -> None:
    """A match of no games consists of the program's trial, on the workers that will run it."""
    trial = replace(shared.with_sides((player, Player("random"))), games=0)
    try:
        play_match(trial, jobs, scheduler, cancel=cancel)
    except InputError as error:
        if error.field != "player A":
            raise
        raise InputError(f"player {number}", error.cause) from None
