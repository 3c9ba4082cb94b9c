"""The engine that .ci/site builds: it is whole, and in Chromium it gives the native results."""

import ast
import io
import json
import runpy
import zipfile
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import pytest

import solver
from web.site_python import site_python, unpacked_files
from web.static_site import read_site


@pytest.fixture(scope="module")
def in_browser(browser, site):
    with site_python(browser, site) as call:
        yield call


def assert_same(in_browser, function, *arguments):
    assert in_browser(function, *arguments) == json.loads(json.dumps(function(*arguments)))


def kernels():
    from solver._core.eval.network import KERNELS

    return KERNELS


def test_the_browser_uses_the_simd_kernel(in_browser):
    assert in_browser(kernels) == ["plain", "wasm-simd"]


def signatures(game):
    from solver._engine import bench

    samples = bench.positions(game)
    by_formula = [
        bench.searches(samples, name, "heuristic", 3000) for name in ("mcts", "expectimax")
    ]
    return bench.measure(samples).signature, *map(bench.signature, by_formula)


@pytest.mark.parametrize("game", solver.GAMES)
def test_the_bench_signatures_agree(in_browser, game):
    assert_same(in_browser, signatures, game)


def findings(game, players):
    import solver

    analysis = solver.analyse(solver.new(game, players, seed=1), nodes=5000, seed=1)
    return [(str(m.move), m.nodes, m.win, [*map(str, m.line)]) for m in analysis.moves]


@pytest.mark.parametrize("game", solver.GAMES)
def test_win_chances_and_lines_agree_to_the_bit_for_any_players(in_browser, game):
    for players in solver.game_info(game).players:
        assert_same(in_browser, findings, game, players)


def not_importable(modules):
    from importlib import import_module

    failed = []
    for module in modules:
        try:
            import_module(module)
        except ImportError:
            failed.append(module)
    return failed


def imported_by(module):
    """Wherever it is imported, even inside a function that few requests reach."""
    for node in ast.walk(ast.parse(Path(find_spec(module).origin).read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


def test_the_engine_lacks_only_what_the_page_never_does(in_browser, site):
    names = zipfile.ZipFile(io.BytesIO(unpacked_files(site)["packages.zip"])).namelist()
    paths = [name for name in names if name.startswith("solver/") and name.endswith(".pyc")]
    modules = {path[:-4].replace("/", ".").removesuffix(".__init__") for path in paths}
    assert "solver._web.routes" in modules
    needed = modules | {name for module in modules for name in imported_by(module)}
    assert set(in_browser(not_importable, sorted(needed))) == {
        # Arrays, and evaluators that take them
        *("numpy", "numpy.typing", "solver._core.env.encoder", "solver._core.search.batched"),
        *(f"solver._core.games.{game}.encoder" for game in solver.GAMES),
        "solver._engine.function_evaluator",
        # Pictures for notebooks, and Windows' command lines
        *("matplotlib.figure", "rich.cells", "solver._games.svg", "mslex"),
    }


def uses_of_libraries():
    """These import more of the standard library as they run."""
    from email import message_from_bytes, policy
    from pathlib import Path
    from tempfile import TemporaryDirectory

    from solver import InputError, _files
    from solver._coach.records import _parse_date

    texts = [_files.decode("Zoë, Привет".encode(name)).text for name in ("utf-8", "utf-16")]
    texts.append(_files.decode("Игрок Наталья взяла три камня".encode("cp1251")).text)
    try:
        _files.decode(b"%PDF-1.7\n\0\0\0")
    except InputError as error:
        texts.append(str(error))
    with TemporaryDirectory() as folder, _files.locked(Path(folder, "game.txt")):
        texts.append(str(_parse_date("3 May 2026 10:15 +0200", True)))
    page = (
        b'Content-Type: text/html; charset="shift_jis"\nContent-Transfer-Encoding: base64\n\ngqA='
    )
    return *texts, message_from_bytes(page, policy=policy.default).get_content()


def test_the_pruned_libraries_work_as_they_do_natively(in_browser):
    assert_same(in_browser, uses_of_libraries)


def test_each_bundled_library_comes_with_its_licence(site):
    names = zipfile.ZipFile(io.BytesIO(unpacked_files(site)["packages.zip"])).namelist()
    lines = (site / "licences.txt").read_text("utf-8-sig").splitlines()
    headings = " ".join(above for above, line in pairwise(lines) if line == "=" * len(above))
    for library in {name.split("/")[0] for name in names} - {"solver"} | {"Pyodide", "Python"}:
        assert library in headings.replace("-", "_")


@pytest.fixture(scope="module")
def replace_output():
    return runpy.run_path(Path(__file__).parents[2] / ".ci/build_site.py")["replace_output"]


def contents(folder):
    return {name: text for name, text in read_site(folder).items() if name != ".solver-site"}


def test_a_rebuild_replaces_its_own_files_and_no_others(replace_output, tmp_path):
    replace_output(tmp_path, {"index.html": b"1", "page/old/main.js": b"1"})
    (tmp_path / "CNAME").write_bytes(b"mine")
    (tmp_path / "empty").mkdir()
    replace_output(tmp_path, {"index.html": b"2", "page/new/main.js": b"2"})
    assert contents(tmp_path) == {"CNAME": b"mine", "index.html": b"2", "page/new/main.js": b"2"}
    assert (tmp_path / "empty").exists() and not (tmp_path / "page/old").exists()
    with pytest.raises(SystemExit, match="CNAME is in the way"):
        replace_output(tmp_path, {"index.html": b"3", "CNAME": b"3"})
    assert contents(tmp_path)["index.html"] == b"2"


@pytest.mark.parametrize("target", ["", "index.html"])
def test_a_build_refuses_a_place_that_is_not_its_own(replace_output, tmp_path, target):
    (tmp_path / "index.html").write_bytes(b"mine")
    with pytest.raises(SystemExit, match="neither an empty folder nor"):
        replace_output(tmp_path / target, {"index.html": b"new"})
    assert read_site(tmp_path) == {"index.html": b"mine"}
