from typing import Self

from typing_extensions import disjoint_base

@disjoint_base
class Budget:
    def __new__(cls, seconds: float) -> Self: ...
    def stop(self) -> None: ...
    @property
    def seconds_left(self) -> float: ...
