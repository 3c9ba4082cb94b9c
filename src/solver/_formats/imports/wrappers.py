"""Takes a page out of what a browser wrapped it in."""

import html
import re

_SOURCE_VIEW = re.compile(r"""<(?:td class=["']?line-content|body[^<>]* id=["']?viewsource)""")


def page_in_mhtml(text: str) -> str:
    """Its HTML, frames included; empty if it has none."""
    from email import message_from_bytes

    try:
        parts = list(message_from_bytes(text.encode(errors="replace")).walk())
    except RecursionError:
        return ""
    bodies = (p.get_payload(decode=True) for p in parts if p.get_content_type() == "text/html")
    # The game's data is ASCII, so the page's own encoding does not matter.
    pages = [body.decode(errors="replace") for body in bodies if isinstance(body, bytes)]
    return "<!-- MHTML -->" + "\n".join(pages) if pages else ""


def page_in_source_view(page: str) -> str:
    """A saved `view-source:` tab holds the page as coloured text. Any other page is unchanged."""
    if not _SOURCE_VIEW.search(page):
        return page
    return html.unescape(re.sub(r"<[^<>]*>", "", page.replace("</tr>", "\n")))
