"""Compile src/core/**/*.pyx into the private package solver._core.

SOLVER_CHECKED=1 builds with bounds checks, assertions and the address and undefined-behaviour
sanitizers. SOLVER_CHECKED=threads has ThreadSanitizer in place of those two.
"""

import os
import shutil
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CORE = Path("src/core")
MODE = {"1": "checked", "threads": "threads"}.get(os.environ.get("SOLVER_CHECKED", ""), "release")
CHECKED = MODE != "release"
WORK = Path("build", MODE)
SANITIZERS = {
    "release": [],
    "checked": ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"],
    "threads": ["-fsanitize=thread"],
}[MODE]
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "initializedcheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
    "autotestdict": False,
}


def stage_declarations(core: Path, root: Path) -> str:
    """Cython finds a .pxd by its dotted module name, so copy each to that path under `root`."""
    shutil.rmtree(root, ignore_errors=True)
    for pxd in core.rglob("*.pxd"):
        relative = Path("solver/_core") / pxd.relative_to(core)
        (root / relative).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(pxd, root / relative)  # keeps the mtime, so rebuilds stay incremental
        for package in relative.parents[:-1]:
            (root / package / "__init__.py").touch()
    return str(root)


def compile_flags(platform: str) -> list[str]:
    if sys.platform == "win32":
        return ["/std:c11"]
    level = ["-O1", "-g", "-UNDEBUG"] if CHECKED else ["-O3", "-g0"]
    # Without fused multiply-adds, a seeded search is the same on every processor.
    floats = ["-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"]
    # NumPy already needs POPCNT. Wider instructions are chosen at run time, never by a flag.
    popcount = ["-mpopcnt"] if platform.endswith(("x86_64", "amd64")) else []
    # For Windows, GCC does not align the wide vectors that it puts on the stack.
    unaligned = ["-Wa,-muse-unaligned-vector-move"] if platform == "win-amd64" else []
    return [*level, *floats, *popcount, *unaligned, *SANITIZERS]


def extensions() -> list[Extension]:
    return [
        Extension(
            ".".join(("solver._core", *pyx.relative_to(CORE).with_suffix("").parts)),
            [pyx.as_posix()],
            include_dirs=[str(CORE)],
            depends=[header.as_posix() for header in sorted(CORE.rglob("*.h"))],
            define_macros=[("SOLVER_CHECKED", "1")] if CHECKED else [],
            extra_link_args=SANITIZERS,
        )
        for pyx in sorted(CORE.rglob("*.pyx"))
    ]


def generate_c(modules: list[Extension], **options: object) -> list[Extension]:
    """Runs Cython on the modules that have changed. The result names their C files."""
    generated: list[Extension] = cythonize(
        modules,
        include_path=[stage_declarations(CORE, WORK / "pxd")],
        build_dir=str(WORK / "c"),
        compiler_directives=DIRECTIVES,
        **options,
    )
    return generated


class BuildCore(build_ext):
    """Runs Cython only when compiling, so metadata and sdists never see generated C."""

    def run(self) -> None:
        sources = {extension.name: extension.sources for extension in generate_c(extensions())}
        for extension in self.extensions:
            extension.sources = sources[extension.name]
            extension.extra_compile_args = compile_flags(self.plat_name)
        self.build_temp = str(WORK / "obj")
        self.force = self.mode_changed() or self.force
        self.parallel = self.parallel or os.cpu_count()
        super().run()

    def mode_changed(self) -> bool:
        stamp = Path("build/mode")
        changed = not stamp.exists() or stamp.read_text() != WORK.name
        stamp.write_text(WORK.name)
        return changed


if __name__ == "__main__":
    setup(ext_modules=extensions(), cmdclass={"build_ext": BuildCore})
