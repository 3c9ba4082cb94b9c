"""Component sets in the data folder: their versions, partial sets, and moving a game to another."""

import pickle
import random
import shutil
from copy import deepcopy
from io import BytesIO
from pathlib import Path

import pytest

import solver
from solver import InputError, Record, Session, SetStore

SAMPLES = Path(__file__).parents[1] / "samples"
GAMES = pytest.mark.parametrize("game", ["lydia", "glass"])


def whole_set(game):
    """Not the stand-in, whose positions need no set."""
    if game == "glass":
        return solver.built_in_set(game).edited(die=["r", "r", "s", "e", "d", "p", "g"])
    return solver.built_in_set(game).edited(track=[{"limit": 9}, {"points": 1}])


def changed(component_set, key, index, **values):
    entries = component_set.entries()[key]
    entries[index] |= values
    return component_set.edited(**{key: entries})


def played(components, until, seed=1):
    """A game of random moves, as far as the first that begins with the word `until`."""
    rng = random.Random(seed)
    record = Record(solver.new(components.game, 2, seed, components=components))
    while not str(record.end).startswith(until):
        moves = record.position.moves()
        wanted = [move for move in moves if str(move).startswith(until)]
        record.play(rng.choice(wanted or moves), rng)
    return record


def moved_copy(record, components):
    moved = deepcopy(record)
    moved.change_set(components)
    return moved


def index_of(component_set, key, name):
    cards = [piece.get("front", piece) for piece in component_set.pieces()[key]]
    return [card["name"] for card in cards].index(name)


@pytest.fixture
def store():
    return SetStore()


@GAMES
def test_a_position_finds_its_set_even_after_a_correction_and_a_deletion(store, game):
    name = store.add(whole_set(game))
    position = solver.new(game, seed=1, components=store.open(name))
    assert solver.parse(str(position)) == position
    key, values = ("gold", {"points": 9}) if game == "lydia" else ("nobles", {"fame": 4})
    corrected = store.save(name, changed(store.open(name), key, 0, **values))
    assert corrected.id != position.component_set.id
    assert store.corrected(position.component_set).id == corrected.id
    assert store.corrected(corrected) is None
    assert solver.parse(str(position)) == position
    store.remove(name)
    assert solver.parse(str(position)) == position
    assert (store.sets(), store.add(whole_set(game))) == ([], f"{game}-2")


@GAMES
def test_a_saved_game_keeps_the_set_of_a_file_that_is_then_corrected(tmp_path, game):
    file = Path(shutil.copy(SAMPLES / f"{game}-set-1.toml", tmp_path))
    session = Session.new(game, seed=1, components=file)
    text = file.read_text()
    file.write_text(text.replace("points = 1", "points = 2").replace("fame = 1", "fame = 3"))
    assert solver.load_set(file).id != session.position.component_set.id
    session.save(tmp_path / "game.txt")
    assert pickle.loads(pickle.dumps(session.position)) == session.position
    for components in None, file:
        assert Session.open(tmp_path / "game.txt", components=components).record == session.record


def test_a_set_that_is_edited_by_hand_is_a_new_version(store):
    name = store.add(whole_set("lydia"))
    first = solver.new("lydia", components=store.open(name))
    path = store.find(name).path
    path.write_text(path.read_text().replace("limit = 9", "limit = 8"))
    second = solver.new("lydia", components=store.open(name))
    assert [solver.parse(str(each)).board.track[0].limit for each in (first, second)] == [9, 8]


def test_a_set_has_a_title_which_finds_it(store):
    names = [store.add(solver.blank_set("glass")) for _ in range(2)]
    assert [store.open(name).title for name in names] == ["My City of Glass", "My City of Glass 2"]
    title = 'Zoë\'s "Box" \\ #1 👩\u200d💻'
    store.save(names[0], store.open(names[0]).titled(title))
    assert (store.find(title.upper()).name, store.open(names[0]).title) == (names[0], title)
    for name in "../sets/glass-1", "":
        with pytest.raises(InputError, match="no set is called"):
            store.open(name)
    with pytest.raises(InputError, match=r"title: .*cannot be printed"):
        store.open(names[0]).titled("a\x1b[31m")


def test_an_imported_file_keeps_its_comments(store):
    file = SAMPLES / "lydia-set-1.toml"
    kept = store.open(store.add(solver.load_set(file), "Ann"))
    assert kept.text == f'title = "Ann"\n{file.read_text()}'


def test_a_stale_correction_is_refused(store):
    name = store.add(whole_set("lydia"))
    seen = store.open(name)
    newer = store.save(name, changed(seen, "gold", 0, points=5), replacing=seen)
    with pytest.raises(InputError, match="changed elsewhere"):
        store.save(name, changed(seen, "gold", 1, points=5), replacing=seen)
    assert store.open(name).id == newer.id


def test_unnamed_cards_are_numbered_and_keep_their_names():
    cards = [{"cost": "1r"}, {"cost": "2r"}, {"cost": "3r", "name": "silver1"}]
    first = solver.blank_set("lydia").edited(silver=cards)
    assert [card["name"] for card in first.pieces()["silver"]] == ["silver2", "silver3", "silver1"]
    second = first.edited(silver=[*first.entries()["silver"][1:], {"cost": "4r"}])
    assert [card["name"] for card in second.pieces()["silver"]] == ["silver3", "silver1", "silver4"]


@GAMES
def test_a_set_written_again_is_the_same_set(game):
    original = solver.load_set(SAMPLES / f"{game}-set-1.toml")
    again = solver.load_set(BytesIO(original.edited().text.encode()))
    assert (again.id, again.pieces()) == (original.id, original.pieces())


def test_lydia_begins_with_the_cards_of_one_table(store):
    partial = solver.load_set(SAMPLES / "lydia-set-2.toml")
    position = solver.new("lydia", 2, 1, components=partial)
    assert sum(map(len, position.board.market)) == 20
    assert "make no difference to a game on the table" in position.notes[0]
    assert solver.analyse(position, nodes=50).best in position.moves()
    with pytest.raises(InputError, match="needs 1 more start card and 4 more silver cards"):
        solver.new("lydia", 3, components=partial)
    with pytest.raises(InputError, match="start: expected 4 entries, not 2"):
        partial.edited(partial=False)


def test_glass_assumes_that_the_rest_is_like_the_cards_entered():
    partial = solver.load_set(SAMPLES / "glass-set-2.toml")
    position = solver.new("glass", 2, 1, components=partial)
    assert "63 contracts from the 9 entered and 24 nobles from the 3 entered" in position.notes[0]
    assert (position.board.decks.contracts, position.board.decks.nobles) == (63 - 9, 24 - 3)
    assert solver.analyse(position, nodes=50).best in position.moves()


def test_the_ids_of_stored_sets_never_change():
    ids = [solver.load_set(SAMPLES / f"{game}-set-2.toml").id for game in ("lydia", "glass")]
    assert ids == ["f8a24b74", "5efdb7af"]


def test_a_lydia_game_moves_to_a_set_with_a_corrected_and_a_renamed_card(store):
    name = store.add(whole_set("lydia"))
    record = played(old := store.open(name), "buy")
    card = record.end.move.parts.card
    record.end.comment = "A bargain"
    record.undo(record.play(record.position.moves()[0]))
    index = index_of(old, card.kind, card.name)
    renamed = moved_copy(record, store.save(name, changed(old, card.kind, index, name="mill")))
    assert (str(renamed.end).split()[:2], renamed.end.comment) == (["buy", "mill"], "A bargain")
    assert renamed.redo()
    moved = moved_copy(record, store.save(name, changed(old, card.kind, index, points=20)))
    seat = record.end.seat - 1
    assert moved.position.scores[seat] == record.position.scores[seat] + 20 - card.points
    assert solver.loads(str(moved)) == moved
    with pytest.raises(InputError, match=rf"keeps its set, since move {record.end.ply}, 'buy"):
        record.change_set(store.save(name, changed(old, card.kind, index, cost="12c")))
    assert record.position.component_set.id == old.id


def test_a_glass_game_follows_its_cards_when_their_names_change(store):
    name = store.add(solver.load_set(SAMPLES / "glass-set-2.toml"))
    record = played(old := store.open(name), "complete")
    contract = record.end.move.parts.contract.name
    twin = {"front": f"{contract}:6C"}
    grown = store.save(name, old.edited(contracts=[*old.entries()["contracts"], twin]))
    new_name = old.renamed_in(grown)[contract]
    moved = moved_copy(record, grown)
    assert new_name.startswith(f"{contract}:")
    assert moved.end.move.parts.contract.name == new_name
    assert moved.position.board.players == record.position.board.players
    noble = record.start.board.nobles[0].name
    index = [piece["noble"]["name"] for piece in old.pieces()["nobles"]].index(noble)
    corrected = store.save(name, changed(old, "nobles", index, needs="9R"))
    assert record.change_set(corrected).endswith(f"where {noble} is now 9R")
    assert record.start.board.nobles[0].name == "9R"


def test_a_position_of_a_newer_version_takes_the_whole_game_there(store):
    name = store.add(whole_set("lydia"))
    record = played(old := store.open(name), "take")
    grown = store.save(name, old.edited(gold=[*old.entries()["gold"], {"cost": "5c"}]))
    gold = next(card.name for card in record.position.board.market[0] if card.kind == "gold")
    text = str(record.position).replace(old.id, grown.id).replace(gold, "gold9")
    assert record.correct_position(solver.parse(text)) == "Corrected 1 card"
    assert record.start.component_set.id == grown.id
    assert "gold9" in str(record.start)


def test_another_store_is_merged_with_all_its_versions(store):
    name = store.add(whole_set("lydia"))
    position = solver.new("lydia", components=store.open(name))
    latest = store.save(name, changed(store.open(name), "gold", 0, points=5))
    paths = store.folder.rglob("*.toml")
    files = {path.relative_to(store.folder).as_posix(): path.read_bytes() for path in paths}
    shutil.rmtree(store.folder)
    store.add(solver.blank_set("lydia"))
    with pytest.raises(InputError, match=r"bad\.toml"):
        store.merge(files | {"bad.toml": b"game ="})
    assert (store.merge(files), store.merge(files)) == (["lydia-2"], [])
    assert store.corrected(solver.parse(str(position)).component_set).id == latest.id
