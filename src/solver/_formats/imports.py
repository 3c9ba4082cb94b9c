"""Other sites' files."""

from solver._model.record import Record


def imported(text: str) -> Record | None:
    """The game in another site's file; None if the text is no such file."""
    return None
