"""An error as a sentence for the page. A program reads its field; a person reads its cause."""

import re

from solver import InputError

# These name what was asked for, which the person who asked knows. Others are places in a text.
_OBVIOUS = re.compile(
    "best|data|file|game|level|move|name|new|node|old|players|position|record|redo|request|resign"
    "|rules|save|seat|slot|text|undo|components"
)


def sentence(error: InputError) -> str:
    places = [name for name in (*error.fields, error.source) if name]
    places = [name for name in places if not _OBVIOUS.fullmatch(name)]
    places += [f"line {error.line}"] if error.line else []
    text = error.cause + (f" (in {', '.join(places)})" if places else "")
    # A path or a quoted word keeps its spelling.
    text = text[0].upper() + text[1:] if re.match(r"[a-z]+\d?[ ,]", text) else text
    return text if text.endswith((".", "?")) else f"{text}."
