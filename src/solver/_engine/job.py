"""The name by which tests/web/test_routes.py imports `PositionSearch`."""

from solver._engine.search import PositionSearch

Job = PositionSearch
