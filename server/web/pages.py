"""What each page is made of. templates/page.html is the frame that they share."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Page:
    title: str
    script: str
    own_styles: tuple[str, ...]

    @property
    def styles(self) -> list[str]:
        """Paths under static/, in the order in which they cascade."""
        return [f"css/{name}.css" for name in ("theme", "layout", *self.own_styles)]


REFEREE = Page(
    "Foretop",
    "referee/main.js",
    (
        "chart",
        "readout",
        "panels",
        "ground",
        "described",
        "calls",
        "problems",
        "desk",
        "orders",
        "results",
        "shot",
        "marks",
        "scenario",
        "forms",
        "scenario-sides",
        "scenario-plan",
        "scenario-tables",
        "phones",
    ),
)
SETUP = Page(
    "Set up Foretop",
    "setup/main.js",
    ("panels", "forms", "setup", "setup-plan", "setup-fleet", "setup-kit", "setup-hall", "setup-checkup"),
)
REVIEW = Page("Foretop review", "review/main.js", ("review", "ground", "review-sea", "review-papers"))
PLAY = Page(
    "Foretop: your side",
    "players/main.js",
    (
        "panels",
        "orders",
        "shot",
        "ground",
        "described",
        "review-sea",
        "players",
        "players-cards",
        "players-orders",
    ),
)
BOARD = Page("Foretop: the board", "board/main.js", ("panels", "ground", "review-sea", "board"))
