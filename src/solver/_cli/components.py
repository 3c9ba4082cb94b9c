"""`solver components`: the template for a set of your own, and the sets that are kept."""

from collections.abc import Sequence
from typing import Any

import click

import solver
from solver import ComponentSet, InputError, SetStore
from solver._cli import options
from solver._cli.options import Command

_ACTIONS = ("keep", "replace", "export", "delete", "records")
_NO_SETS = "No set is kept yet. Enter one in `solver serve`, or give its file with --keep."


@click.command(
    cls=Command,
    examples=["solver components lydia > box.toml", "solver components"],
)
@click.argument("words", nargs=-1, metavar="[GAME] [SET]")
@click.option("--keep", is_flag=True, help="Add the file to your sets.")
@click.option(
    "--replace",
    metavar="NAME",
    help="Keep the file as the corrected version of one of your sets.  [default: none]",
)
@click.option("--export", is_flag=True, help="Print the set's file.")
@click.option("--delete", is_flag=True, help="Take the set off your list. Its games still open.")
@click.option(
    "--move",
    "records",
    multiple=True,
    metavar="RECORD",
    help="Make a saved game use this set, if its moves stay legal. May be repeated.  "
    "[default: none]",
)
def components(
    words: Sequence[str],
    keep: bool,
    replace: str | None,
    export: bool,
    delete: bool,
    records: Sequence[str],
) -> None:
    """Print the template for a set of your own cards, or list a set in words.

    With GAME alone, prints its stand-in set, to be edited. With SET, which is a file or the name
    of a set that you keep, lists its cards. With neither, lists the sets that you keep.

    Other commands take a SET as --components, to deal from it. A saved game finds its own.
    """
    game, given = _game_and_set(words)
    chosen = [name for name in _ACTIONS if options.was_given(name)]
    store = SetStore()
    if given is None:
        if chosen:
            raise InputError("SET", "give a file, or the name of a set that you keep")
        if game:
            options.print_file(solver.built_in_set(game).text)
        else:
            _print_kept_sets(store)
        return
    if len(chosen) > 1:
        raise InputError("give only one of --keep, --replace, --export, --delete and --move")
    if delete:  # a set that cannot be read can still be deleted
        store.remove(given)
        click.echo(f"Deleted {given}. Its games still open.")
        return
    component_set = solver.load_set(options.resolve_set(given))
    if game not in (None, component_set.game):
        raise InputError("game", f"the set is for {component_set.game}, not {game}", source=given)
    if keep:
        name = store.add(component_set)
        click.echo(f"Kept as {name}. To deal from it, give --components {name}.")
    elif replace is not None:
        store.save(replace, component_set)
        click.echo(f"Replaced {replace}. Earlier games keep their version until you --move them.")
    elif export:
        options.print_file(component_set.text)
    elif records:
        _move_games(records, component_set)
    else:
        _print_in_words(component_set)


def _game_and_set(words: Sequence[str]) -> tuple[str | None, str | None]:
    match words:
        case []:
            return None, None
        case [word] if word.lower() in solver.GAMES:
            return word.lower(), None
        case [word]:
            return None, word
        case [game, word]:
            return solver.game_info(game).name, word
    raise InputError("SET", "give one set; a title with spaces needs quotes")


def _print_kept_sets(store: SetStore) -> None:
    if not (sets := store.sets()):
        click.echo(_NO_SETS)
    for saved in sets:
        try:
            click.echo(f"{saved.name}  {_summary(store.open(saved.name))}")
        except InputError as error:
            click.echo(f"{saved.name}  cannot be read: {error}")


def _summary(component_set: ComponentSet[Any]) -> str:
    kind = "part of a box" if component_set.partial else "a set"
    game = solver.game_info(component_set.game).title
    return f"{component_set.label}: {kind} of {game}, set={component_set.id}"


def _print_in_words(component_set: ComponentSet[Any]) -> None:
    click.echo("\n".join([_summary(component_set), *component_set.assumptions]))
    for section in component_set.describe():
        click.echo("\n  ".join([f"\n{section.heading}", *section.paragraphs]))


def _move_games(names: Sequence[str], component_set: ComponentSet[Any]) -> None:
    """Nothing is saved unless every game can be moved."""
    moved = {}
    for path in map(options.resolve_path, names):
        record = solver.load(path)
        try:
            moved[path] = record, record.change_set(component_set)
        except InputError as error:
            raise error.at(path) from None
    for path, (record, words) in moved.items():
        record.save(path)
        click.echo(f"{path}: {words}.")
