"""Compiles the core to WebAssembly, and packs the static site. .ci/site runs this in its tools.

The engine is made here, and site_page.py puts the page around it.
"""

import hashlib
import io
import json
import marshal
import os
import re
import runpy
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from functools import cache
from importlib.metadata import distributions
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from typing import Any

Files = dict[str, bytes]  # the content of each file, by its path

TOOLS = Path(sys.prefix)
BUILT = TOOLS / "built"  # each file here is named by a hash of all that it was made from
PYODIDE = TOOLS / "pyodide"
LIBRARIES = TOOLS / "libraries"
PACKAGE = Path("src/solver")
CORE = Path("src/core")

# What no route reaches, as patterns of module names. A package stands for all that it holds.
# This is a list, since a scan of imports would miss those that compiled modules make.
UNUSED = {
    "solver": """
        __main__ _arena _bench _cli _env _train env _core.env _core.games.*.encoder
        _core.search.batched _core.search.selfplay _engine.function_evaluator _games.*.suite
        _web.guards _web.server""",
    "dateutil": "easter rrule tz.win tzwin zoneinfo",
    "filelock": "_async_lock _sqlite asyncio",
    "platformdirs": "__main__ _android android ios macos pytest_plugin testing windows",
    # The standard library
    "": """
        _pydatetime _pyio _pyrepl argparse bdb cmd compileall configparser cProfile ctypes doctest
        fileinput ftplib imaplib mailbox modulefinder multiprocessing netrc optparse pdb pickletools
        plistlib poplib profile pstats pyclbr pydoc shelve smtplib socketserver sqlite3 tabnanny
        tarfile timeit trace unittest wave wsgiref xmlrpc zipapp""",
    "asyncio": "__main__ proactor_events tools windows_*",
    "concurrent": "futures.interpreter futures.process interpreters",
    "email": "mime",
    "http": "cookiejar cookies server",
    "logging": "config handlers",
    "urllib": "request robotparser",
    "xml": "dom sax",
}
PYODIDE_FILES = "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"
# Pyodide's package holds no licence file.
PYODIDE_NOTICE = """\
Pyodide is used under the Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/
Its source is at https://github.com/pyodide/pyodide/tree/{version}, with the build recipes of the
libraries that it links. Its copy of Python's standard library is pruned and compiled here.
"""
OUTPUT_LIST = ".solver-site"  # marks a folder as this script's, and lists the files that it wrote

ABI_FLAGS = ["-fwasm-exceptions", "-sSUPPORT_LONGJMP=wasm"]  # as Pyodide was built
# Python's usual -fno-strict-overflow lets pointers wrap too, which costs an addition in each load.
COMPILE_FLAGS = [*ABI_FLAGS, "-msimd128", "-fPIC", "-DNDEBUG", "-fwrapv", "-fvisibility=hidden"]
# Above -O1, emcc passes wasm-opt options that conda-forge's version of it lacks.
LINK_FLAGS = [*ABI_FLAGS, "-O1", "-g0", "-sSIDE_MODULE=2", "-Wno-version-check"]


def digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()


def cached(inputs: Iterable[bytes], make: Callable[[], bytes]) -> bytes:
    """What `make` gives, from an earlier run if that had the same inputs."""
    path = BUILT / digest(inputs)
    if not path.exists():
        content = make()
        with tempfile.NamedTemporaryFile(dir=BUILT, delete=False) as file:
            file.write(content)
        os.replace(file.name, path)  # another run may be reading the cache
    return path.read_bytes()


def read_folder(folder: Path) -> Files:
    paths = (path for path in sorted(folder.rglob("*")) if "__pycache__" not in path.parts)
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in paths if p.is_file()}


def write_folder(folder: Path, files: Files) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def is_used(path: str) -> bool:
    """Whether a file, such as solver/_web/play.py, belongs in the engine."""
    module = path.partition(".")[0].replace("/", ".")
    patterns = (
        f"{package}.{name}.*" for package, names in UNUSED.items() for name in names.split()
    )
    return not any(fnmatchcase(f"{module}.", pattern.lstrip(".")) for pattern in patterns)


@cache
def pyodide_stdlib() -> Files:
    with zipfile.ZipFile(PYODIDE / "python_stdlib.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist() if name.endswith(".py")}


def python_headers() -> Files:
    """This Python's headers, with the configuration of Pyodide's, which ships no headers."""
    headers = read_folder(Path(sysconfig.get_path("include")))
    module: dict[str, Any] = {}
    exec(pyodide_stdlib()["_sysconfigdata__emscripten_wasm32-emscripten.py"], module)
    values = {**module["build_time_vars"], "_GNU_SOURCE": 1}
    names = re.findall(r"^(?:/\* )?# *(?:define|undef) (\w+)", headers["pyconfig.h"].decode(), re.M)
    lines = (f"#define {name} {values[name]}\n" for name in sorted(set(names)) if values.get(name))
    return {**headers, "pyconfig.h": "".join(lines).encode()}


def with_headers(source: Path) -> list[bytes]:
    """A C file, and each of the core's headers that it includes, directly or not."""
    content = source.read_bytes()
    names = map(bytes.decode, re.findall(rb'^#include "(.+)"', content, re.M))
    headers = (header for name in names for header in CORE.rglob(name))
    return [content, *(part for header in headers for part in with_headers(header))]


def compile_module(source: Path, flags: list[str], include: Path) -> bytes:
    link_flags = [*LINK_FLAGS, f"-sEXPORTED_FUNCTIONS=_PyInit_{source.stem}"]

    def make() -> bytes:
        print(f"Compiling {source}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            compiled, linked = Path(scratch, "module.o"), Path(scratch, "module.so")
            # From standard input, since Cython leaves copies of headers beside the file. Those
            # would be found first, but the cache knows only the originals.
            arguments = [
                *flags,
                f"-I{CORE}",
                f"-I{include}",
                "-c",
                "-x",
                "c",
                "-",
                "-o",
                str(compiled),
            ]
            subprocess.run(["emcc", *arguments], input=source.read_bytes(), check=True)
            subprocess.run(["emcc", *link_flags, compiled, "-o", linked], check=True)
            return linked.read_bytes()

    options = " ".join([*flags, *link_flags]).encode()
    return cached([options, (include / "pyconfig.h").read_bytes(), *with_headers(source)], make)


def compile_core() -> Files:
    """The compiled modules, by their paths. The C is that of the native build."""
    setup = runpy.run_path("setup.py")

    def path_of(module: Any) -> str:
        return f"{module.name.replace('.', '/')}.so"

    wanted = [module for module in setup["extensions"]() if is_used(path_of(module))]
    cores = os.cpu_count()
    modules = setup["generate_c"](wanted, cache=str(TOOLS / "cython"), nthreads=cores, quiet=True)
    flags = [*setup["compile_flags"]("wasm32"), *COMPILE_FLAGS]
    with tempfile.TemporaryDirectory() as include, ThreadPoolExecutor(cores) as pool:
        write_folder(Path(include), python_headers())
        built = pool.map(
            lambda m: compile_module(Path(m.sources[0]), flags, Path(include)), modules
        )
        return dict(zip(map(path_of, modules), built, strict=True))


def bytecode(name: str, source: bytes) -> bytes:
    """A .pyc file. Its header's date and size are zeros, since no source is shipped to check."""
    # Only other people's code loses its docstrings and assertions.
    optimize = 0 if name.startswith("solver/") else 2

    def make() -> bytes:
        code = compile(source, name, "exec", dont_inherit=True, optimize=optimize)
        return MAGIC_NUMBER + bytes(12) + marshal.dumps(code)

    return cached([f"{name} {optimize}".encode(), source], make)


def pack(files: Files) -> bytes:
    """A zip archive of the files in use, with bytecode in place of each source.

    It is not compressed: the site compresses it as a whole, which saves a tenth. Equal files give
    equal archives, so that a visitor downloads again only what has changed.
    """
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(filter(is_used, files)):
            if name.endswith(".py"):
                archive.writestr(zipfile.ZipInfo(f"{name}c"), bytecode(name, files[name]))
            else:
                archive.writestr(zipfile.ZipInfo(name), files[name])
    return buffer.getvalue()


def packages() -> Files:
    """What the worker unpacks into site-packages: solver and its libraries."""
    libraries = {n: c for n, c in read_folder(LIBRARIES).items() if n.endswith((".py", ".so"))}
    # Python reads the list of public names, and looks which games have a script.
    kinds = ".py", ".csv", ".toml", "solver/__init__.pyi", "/game.js"
    own = {f"solver/{name}": content for name, content in read_folder(PACKAGE).items()}
    return libraries | {n: c for n, c in own.items() if n.endswith(kinds)} | compile_core()


def engine_files() -> Files:
    lock = json.loads((PYODIDE / "pyodide-lock.json").read_bytes())
    return {
        **{name: (PYODIDE / name).read_bytes() for name in PYODIDE_FILES},
        "pyodide-lock.json": json.dumps({"info": lock["info"], "packages": {}}).encode(),
        "python_stdlib.zip": pack(pyodide_stdlib()),
        "packages.zip": pack(packages()),
    }


def licences() -> bytes:
    """The terms of all that the site bundles."""
    (emscripten,) = TOOLS.glob("lib/emscripten-*")
    version = json.loads((PYODIDE / "package.json").read_bytes())["version"]
    texts = {
        f"Pyodide {version}": PYODIDE_NOTICE.format(version=version),
        "Python": Path(sysconfig.get_path("stdlib"), "LICENSE.txt").read_text(),
        "Emscripten": (emscripten / "LICENSE").read_text(),
        "musl": (emscripten / "system/lib/libc/musl/COPYRIGHT").read_text(),
    }
    for library in sorted(distributions(path=[str(LIBRARIES)]), key=lambda found: found.name):
        files = [file for file in library.files or [] if file.name.startswith("LICENSE")]
        if not files:
            sys.exit(f"{library.name} has no licence file, so it cannot be published.")
        texts[f"{library.name} {library.version}"] = "\n".join(file.read_text() for file in files)
    sections = (f"{name}\n{'=' * len(name)}\n\n{text}\n\n" for name, text in texts.items())
    # A host may name no encoding for a text file, so the byte order mark tells the browser.
    return "".join(["This site includes the following software.\n\n", *sections]).encode(
        "utf-8-sig"
    )


def site_files(engine: Files) -> Files:
    """site_page.py imports solver. It runs on the new engine, so no native build is needed."""
    with tempfile.TemporaryDirectory() as scratch:
        source, site = Path(scratch, "engine"), Path(scratch, "site")
        write_folder(source, engine)
        command = ["node", ".ci/in_pyodide.mjs", str(source), ".ci/site_page.py"]
        subprocess.run([*command, source, site], check=True)
        return read_folder(site) | {"licences.txt": licences()}


def earlier_output(target: Path) -> set[str]:
    """The files that an earlier run wrote. It exits if the folder is something else."""
    if (target / OUTPUT_LIST).is_file():
        return set((target / OUTPUT_LIST).read_text().splitlines())
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        sys.exit(f"{target} is neither an empty folder nor one that .ci/site built.")
    return set()


def replace_output(target: Path, files: Files) -> None:
    """Only files of an earlier run are replaced or deleted. Others, such as a CNAME, stay."""
    earlier = earlier_output(target)
    for name in files.keys() - earlier:
        if os.path.lexists(target / name):
            sys.exit(f"{target / name} is in the way, and .ci/site did not write it.")
    # The list comes first, so that it also covers what an interrupted run leaves.
    write_folder(target, {OUTPUT_LIST: "\n".join(sorted(earlier | files.keys())).encode(), **files})
    stale = {target / name for name in earlier - files.keys()}
    folders = {folder for path in stale for folder in path.parents}
    for path in sorted(target.rglob("*"), reverse=True):  # each folder after its files
        if path in stale and path.is_file():
            path.unlink()
        elif path in folders and path.is_dir() and not any(path.iterdir()):
            path.rmdir()
    (target / OUTPUT_LIST).write_text("\n".join(sorted(files)))


def main() -> None:
    *options, folder = sys.argv[1:]
    target = Path(folder).resolve()
    earlier_output(target)  # to refuse a folder before the work, and not after it
    os.chdir(Path(__file__).parents[1])
    BUILT.mkdir(exist_ok=True)
    try:
        engine = engine_files()
        replace_output(target, engine if "--engine" in options else site_files(engine))
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error.cmd[0]} failed, and {target} is unchanged.")
    print(f"Built {target}")


if __name__ == "__main__":
    main()
