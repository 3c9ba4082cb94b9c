import pytest

from solver._coach.searches import SearchPool


@pytest.fixture
def searched(monkeypatch):
    """The position and the nodes of each search that a review makes."""
    calls, analyse = [], SearchPool.analyse

    def counted(pool, position, limit, *others, **options):
        calls.append((position, limit.nodes))
        return analyse(pool, position, limit, *others, **options)

    monkeypatch.setattr(SearchPool, "analyse", counted)
    return calls
