from typing import final

from solver._core.env.encoder import Encoder

@final
class GlassEncoder(Encoder): ...
