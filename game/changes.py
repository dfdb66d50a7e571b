"""Lists the later entries and ship cards that an undo or a correction changes."""

from game.entries import CardChange, Change, ResolvedEntry
from game.position import Position
from game.record import Record
from rules.views import Card
from tabletop import Units, format_length


def change_of(number: int, old: ResolvedEntry, new: ResolvedEntry) -> Change | None:
    """Returns how an entry's new step differs from its old one, if anybody could tell."""
    before, after = _lines(old), _lines(new)
    if (old.standing, before) == (new.standing, after):
        was, now = ([said.text for said in step.heard] for step in (old, new))
        if was == now:
            return None
        before += tuple(text for text in was if text not in now)
        after += tuple(text for text in now if text not in was)
    return Change(
        entry=number, was=old.standing, now=new.standing, before=before, after=after, reason=new.reason
    )


def changed_cards(record: Record, after: Position) -> tuple[CardChange, ...]:
    if after.state is record.now.state:
        return ()
    units = record.header.setup.units
    before, cards = (record.rules.referee_view(each.state, each.floor).cards for each in (record.now, after))
    old_cards = {card.tag: _readings(card, units) for card in before}
    changes = []
    for card in cards:
        old, new = old_cards.get(card.tag, {}), _readings(card, units)
        changes += [
            CardChange(tag=card.tag, name=card.name, what=what, before=was, after=now)
            for what in old | new
            if (was := old.get(what, "none")) != (now := new.get(what, "none"))
        ]
    return tuple(changes)


def _lines(step: ResolvedEntry) -> tuple[str, ...]:
    return tuple(line for result in step.results for line in (result.summary, *result.warnings))


def _readings(card: Card, units: Units) -> dict[str, str]:
    return {
        "Status": card.status,
        **{
            stat.label: format_length(stat.value, units) if stat.is_length else f"{stat.value:g}"
            for stat in card.stats
        },
        **card.further_figures(),
        "Effects": "; ".join(effect.text for effect in card.effects) or "none",
    }
