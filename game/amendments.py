"""Works out the terms on which earlier entries count, once later ones have amended them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

from pydantic import JsonValue

from game.entries import Correct, Entry, EntryContent, PutBack, Redo, ResolvedEntry, Standing, Undo, Withdraw


class Terms(NamedTuple):
    """All that the referee's amendments say of one entry."""

    struck: Standing | None = None
    corrected: dict[str, JsonValue] | None = None

    @classmethod
    def of(cls, step: ResolvedEntry) -> Self:
        return cls(step.standing if step.is_struck else None, step.corrected)

    def amended(self, content: EntryContent) -> "Terms":
        """Returns the terms after a correction, a withdrawal or a kick that concerns this entry."""
        if isinstance(content, Correct):
            return Terms(None, self.corrected if content.action is None else content.action)
        return Terms("kicked" if isinstance(content, PutBack) else "withdrawn", self.corrected)


def terms_in(entries: Iterable[Entry]) -> Mapping[int, Terms]:
    """Returns the terms of each amended entry, from a whole log. It is for steps that were never saved."""
    amendments = {number: entry for number, entry in enumerate(entries, 1) if entry.concerns}
    terms: dict[int, Terms] = {}
    for entry in amendments.values():
        if isinstance(entry.deed, Undo | Redo):
            terms[entry.deed.entry] = Terms("undone" if isinstance(entry.deed, Undo) else None)
    undone = {number for number, each in terms.items() if each.struck}
    for number, entry in amendments.items():
        if number not in undone and isinstance(entry.deed, Correct | Withdraw | PutBack):
            terms |= {each: terms.get(each, Terms()).amended(entry.deed) for each in entry.concerns}
    return terms
