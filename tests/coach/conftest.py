import pytest

from solver._coach import searches


@pytest.fixture
def searched(monkeypatch):
    """The position and the nodes of each search that a review makes."""
    calls, search = [], searches.search

    def counted(position, settings, *others, **options):
        calls.append((position, settings.nodes))
        return search(position, settings, *others, **options)

    monkeypatch.setattr(searches, "search", counted)
    return calls
