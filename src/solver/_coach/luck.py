"""The name by which tests/terminal/test_review.py reaches `InternalEngine.luck`."""

from collections.abc import Iterable

from solver._coach.searches import Limit, SearchPool
from solver._engine.engine import Shares
from solver._model.position import Move, Position


def luck_of(draws: Iterable[Move], limit: Limit, pool: SearchPool) -> list[Shares]:
    def search_value(position: Position, part: float) -> Shares:
        return pool.analyse(position, limit.scaled(part), thorough=False).win

    return [pool.engine.luck(draw, None, search_value) for draw in draws]
