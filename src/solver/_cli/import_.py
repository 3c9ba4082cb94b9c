"""`solver import`."""

import sys

import click

from solver._cli import options


@click.command("import")
@click.argument("source", metavar="FILE")
def import_(source: str) -> None:
    """Print another site's Splendor game as a record.

    FILE is a saved Board Game Arena page or its folder, a Spendee document, or - for standard
    input. Every command that takes a record takes such a file too.

    Once a game is over, open its replay on Board Game Arena, let it load, and save the page
    (Ctrl+S) as "Webpage, Complete". Keep the folder that is saved with it. No site is ever
    contacted.
    """
    text = str(options.read_record(source))
    # A record is UTF-8, whatever encoding the system gives to redirected output.
    click.echo(text if sys.stdout.isatty() else text.encode(), nl=False)
