"""Gives the sizes of paper that Foretop prints on, and the lock for rendering a PDF."""

import threading
from enum import StrEnum

RENDERING = threading.Lock()
"""pdfium serves one thread at a time."""


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"

    @property
    def size_in(self) -> tuple[float, float]:
        """The page's width and height, when it is upright."""
        return (210 / 25.4, 297 / 25.4) if self is Paper.A4 else (8.5, 11.0)
