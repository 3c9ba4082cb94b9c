import pytest

from solver import load


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def sit(command):
    """Types lines at `play` or `table`. Gives the screen, unwrapped, and the record saved."""

    def run(arguments, *lines, save="game.txt", status=0):
        flags = ["--nodes", 50, "--seed", 1, *(["--save", save] if save else [])]
        result = command(*arguments, *flags, input="".join(f"{line}\n" for line in lines))
        assert result.exit_code == status, result.output
        return " ".join(result.stdout.split()), load(save or "game.txt")

    return run
