"""Lists the later entries and ship cards that an undo or a correction changes."""

from game.entries import CardChange, Change
from game.record import Record
from game.replay import ReplayedEntry
from rules.views import Card
from tabletop import Units, format_length


def changed_entries(before: Record, after: Record) -> tuple[Change, ...]:
    return tuple(
        Change(
            entry=number,
            was=old.standing,
            now=new.standing,
            before=_lines(old),
            after=_lines(new),
            reason=str(new.refusal) if new.refusal else None,
        )
        for number, (old, new) in enumerate(zip(before.steps, after.steps, strict=False), 1)
        if old is not new and (old.standing, _lines(old)) != (new.standing, _lines(new))
    )


def changed_cards(before: Record, after: Record) -> tuple[CardChange, ...]:
    units = before.header.setup.units
    old_cards = {card.tag: _readings(card, units) for card in _cards(before)}
    changes = []
    for card in _cards(after):
        old, new = old_cards.get(card.tag, {}), _readings(card, units)
        changes += [
            CardChange(tag=card.tag, name=card.name, what=what, before=was, after=now)
            for what in old | new
            if (was := old.get(what, "none")) != (now := new.get(what, "none"))
        ]
    return tuple(changes)


def _lines(step: ReplayedEntry) -> tuple[str, ...]:
    return tuple(line for result in step.results for line in (result.summary, *result.warnings))


def _cards(record: Record) -> tuple[Card, ...]:
    return record.rules.referee_view(record.now.state, record.now.floor).cards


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
