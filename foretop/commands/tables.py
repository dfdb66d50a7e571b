"""Prints tables for people at a terminal."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text


def print_table(
    title: str, headings: Sequence[str], rows: Iterable[Sequence[object]], words: int = 1
) -> None:
    """Prints a table whose first `words` columns are aligned left, and the figures after them right."""
    table = Table(
        title=title, title_justify="left", title_style="bold", box=box.SIMPLE_HEAD, show_header=any(headings)
    )
    for number, heading in enumerate(headings):
        table.add_column(heading, justify="left" if number < words else "right", overflow="fold")
    for row in rows:
        # As `Text`, a name with brackets in it is not taken for markup.
        table.add_row(*(Text(str(cell)) for cell in row))
    console = Console()
    if not console.is_terminal:
        console.width = 160
    console.print(table)
