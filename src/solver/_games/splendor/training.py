"""What self-play and the batched environment need from Splendor."""

from solver._core.rules import Rules
from solver._games.splendor.board import Noble
from solver._games.splendor.cards import CARDS, EXTRA_NOBLES, LEVELS, NOBLES, slot_label
from solver._games.splendor.game import TARGET, Splendor
from solver._games.splendor.gems import LETTERS
from solver._games.training import ColourRotation, EnvLayout, Training

LONG_TARGET = 21


class SplendorTraining(Training[Splendor]):
    self_play_options = ("", "", "", "", "", "fewer,cap", "fewer,cap", "fewer", "cap")
    further_options = (f"target={LONG_TARGET}",)

    def self_play_rules(self) -> Rules:
        return self._dealing(NOBLES + EXTRA_NOBLES).rules

    def untrained_reason(self) -> str | None:
        target = self.game.variant.target
        if TARGET <= target <= LONG_TARGET:
            return None
        return f"the target is {target} points, not {TARGET} to {LONG_TARGET}"

    def colour_rotation(self) -> ColourRotation:
        """Each colour becomes the next.

        That maps the nobles and level 3 onto themselves, and most other cards onto similar ones.
        """
        gems = (1, 2, 3, 4, 0)
        tokens = (*gems, 5)
        colour_sets = [(bits << 1 | bits >> 4) & 31 for bits in range(32)]
        blocks_by_gem = ("card", "bonuses", "wealth", "demand", "wanted")
        return {block: {1: gems} for block in blocks_by_gem} | {
            "tokens": {1: tokens},
            "bank": {1: tokens},
            "noble": {1: colour_sets},
            "take": {0: colour_sets + [32 + colour for colour in gems]},
            "reserve": {0: gems},
            "buy": {0: gems},
            "give": {0: tokens},
        }

    def env_layout(self) -> EnvLayout:
        from solver._core.games.splendor.encoder import SplendorEncoder  # it imports NumPy

        target = self.game.variant.target
        rules = ",".join([*self.game.house_rules, *[f"target={target}"] * (target != TARGET)])
        cards = {"unseen": tuple(card.name for card in CARDS)}
        return EnvLayout(SplendorEncoder, self._dealing(NOBLES), rules, _action_names(), cards)

    def _dealing(self, nobles: tuple[Noble, ...]) -> Splendor:
        return self.game.of(self.game.variant._replace(nobles=nobles))


def _action_names() -> tuple[str, ...]:
    """In the order of the action numbers in the core's encoder.pyx."""
    gems = LETTERS[:-1]
    takes = ("".join(gem for i, gem in enumerate(gems) if bits >> i & 1) for bits in range(1, 32))
    return (
        *(f"take {take}" for take in takes if len(take) <= 3),
        *(f"take {gem}{gem}" for gem in gems),
        *(f"reserve L{level}" for level in LEVELS),
        *(f"reserve {slot_label(place)}" for place in range(12)),
        *(f"buy {slot_label(place)}" for place in range(15)),
        "pass",
        *(f"return {token}" for token in LETTERS),
        *(f"gold for {gem}" for gem in gems),
        "paid",
        *(f"noble {number}" for number in range(1, 6)),
    )
