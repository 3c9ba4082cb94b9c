"""Compiles Pig's rules into a temporary folder, for the tests that play the game."""

import atexit
import os
import runpy
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

import pytest

HERE = Path(__file__).parent
PROJECT = HERE.parents[1]
COMMAND = [sys.executable, str(HERE / "solver_with_pig.py")]  # it needs `environment()`


def environment():
    """The environment variables for a process that can import `pig` and `solver_with_pig`."""
    folders = [str(_compiled_folder()), str(HERE), os.environ.get("PYTHONPATH")]
    return os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, folders))}


@cache
def _compiled_folder():
    from Cython.Build import cythonize
    from setuptools import Distribution, Extension
    from setuptools.errors import PlatformError

    folder = Path(tempfile.mkdtemp(prefix="solver-pig-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    project_setup, core = runpy.run_path(str(PROJECT / "setup.py")), PROJECT / "src/core"
    source = shutil.copy(HERE / "pig_rules.pyx", folder)  # Cython writes its C beside the source
    extensions = cythonize(
        [Extension("pig_rules", [source], include_dirs=[str(core)])],
        include_path=[project_setup["stage_declarations"](core, folder / "pxd")],
        compiler_directives=project_setup["DIRECTIVES"],
        quiet=True,
    )
    build = Distribution({"ext_modules": extensions}).get_command_obj("build_ext")
    build.build_lib, build.build_temp = str(folder), str(folder / "obj")
    build.ensure_finalized()
    try:
        build.run()
    except PlatformError as error:  # Windows without Microsoft's compiler
        pytest.skip(str(error))
    return folder
