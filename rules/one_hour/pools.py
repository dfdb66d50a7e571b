"""Works out how many dice an attack has, and what they need (O6, O7 and the options)."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from rules.floor import Floor
from rules.one_hour import sighting
from rules.one_hour.actions import Assault, Guns, Torpedoes
from rules.one_hour.state import Engagement, Unit
from rules.toolkit import Book, Plan, Sight, first_of
from rules.toolkit.tables import Row

_FOG_RANGE, _EXTENSION, _TOUCHING = 2, 6, 0.25

Modifier = tuple[str, str, int]
"""A modifier's rule, its reason, and the dice that it adds."""


@dataclass(frozen=True, kw_only=True)
class Pool(Plan):
    basic: int
    needs: int
    modifiers: tuple[Modifier, ...] = ()
    veiled: bool = False
    """Whether the line runs through fog or smoke."""
    dark: bool = False
    """Whether the night's die must bring the target into sight."""

    @property
    def dice(self) -> int:
        return self.basic + sum(change for *_, change in self.modifiers)


def dice_in(book: Book, pool: Pool) -> int:
    return max(pool.dice, int("minimum_one_die" in book.options))


def traditional_bonus(book: Book, pool: Pool) -> int:
    return int(book.tables["traditional"].covering(pool.needs)["plus"]) + pool.dice - 3


def _finished(book: Book, pool: Pool) -> Pool:
    traditional, dice = "traditional" in book.options, dice_in(book, pool)
    note = (
        f"D6{traditional_bonus(book, pool):+} hits"
        if traditional
        else f"{dice} {'die' if dice == 1 else 'dice'}, hitting on {pool.needs}+"
    )
    empty = None if dice or traditional else "The modifiers leave no dice."
    return replace(pool, note="" if pool.obstacle or empty else note, obstacle=pool.obstacle or empty)


def _holding(*modifiers: tuple[object, str, str, int]) -> tuple[Modifier, ...]:
    return tuple((rule, reason, change) for holds, rule, reason, change in modifiers if holds)


def plain(book: Book, attack: str, modifiers: Iterable[Modifier] = ()) -> Pool:
    row = book.tables["attacks"][attack]
    return _finished(book, Pool(basic=row["dice"], needs=row["hit"], modifiers=tuple(modifiers)))


def _hard_to_hit(target: Unit) -> tuple[Modifier, ...]:
    return _holding(
        (target.row["size"] == "small", "O6", "Small target", -1), (target.armored, "O6", "Armored", -1)
    )


def from_the_air(book: Book, attack: str, target: Unit) -> Pool:
    large = _holding((target.row["size"] == "large" or target.ashore, "O12", "Large target", 1))
    return plain(book, attack, _hard_to_hit(target) + large)


def torpedoes_of(book: Book, ship: Unit) -> Row | None:
    navy = ship.navy if "national_torpedoes" in book.options else "other"
    if ship.row["torpedoes"] == "no" and (navy, ship.kind) != ("japanese", "cruiser"):
        return None
    return book.tables["attacks"]["torpedoes" if navy == "other" else f"{navy} torpedoes"]


def why_she_holds_fire(state: Engagement, ship: Unit) -> str | None:
    options, go, first = state.book.options, state.present_go, state.turn == 1
    return first_of(
        (go is None or go.side != ship.side, f"It is not {ship.side}'s go."),
        (ship.sinking and "sinking_may_fire" not in options, f"{ship.name} is sinking."),
        (first and "confusion" in options, "In the confusion of turn 1, nobody fires."),
        (options.get("mist") == state.turn, "Mist stops all fire this turn."),
        (first and "surprise" in options and ship.side == state.book.sides[-1], f"{ship.side} is surprised."),
    )


def _why_not(state: Engagement, floor: Floor, ship: Unit, shot: Guns | Torpedoes) -> str | None:
    options, target = state.book.options, state.unit_at(shot.target)
    if isinstance(shot, Guns):
        splits = "split_fire" in options and ship.kind in ("battleship", "cruiser")
        own = first_of(
            (ship.submerged, "A submerged boat has no gun."),
            (shot.dice < 3 and not splits, "She cannot split her fire."),
            (ship.gun_dice_used and ship.gun_dice_used + shot.dice != 3, "Her guns have fired."),
            (shot.target in ship.targets, "Her other dice must go at another target."),
        )
    else:
        own = first_of(
            ("torpedoes" in ship.used, "She has fired torpedoes this turn."),
            (ship.salvos_fired >= options.get("salvos", ship.salvos_fired + 1), "She has no torpedoes left."),
            (target.ashore or target.submerged, "Torpedoes are only for ships on the surface."),
        )
    other_weapon = {"guns", "torpedoes"} - {shot.type} & ship.used
    return (
        why_she_holds_fire(state, ship)
        or own
        or first_of(
            (other_weapon and "both_weapons" not in options, "It is guns or torpedoes, not both."),
            (
                target.melee_with is not None or ship.melee_with is not None,
                "Nobody shoots into a melee, or out of one.",
            ),
            (sighting.is_blocked(state, floor, ship.tag, shot.target), "The line of sight is blocked."),
        )
    )


def _circumstances(state: Engagement, ship: Unit, shot: Guns | Torpedoes) -> tuple[Modifier, ...]:
    options, target = state.book.options, state.unit_at(shot.target)
    stationary = (
        options.keys() & {"surprise", "disorganized", "crippling"}
        and not target.ashore
        and not state.speed(target)
    )
    guns, again = isinstance(shot, Guns), shot.target in ship.last_targets
    return _hard_to_hit(target) + _holding(
        (target.wooded, "O9", "Wooded island", -1),
        (stationary, "O10", "Stationary target", 1),
        (guns and "new_target" in options and not again, "O17", "New target", -1),
        (guns and "same_target" in options and again, "O17", "Same target", 1),
    )


def planner(state: Engagement, floor: Floor, shot: Guns | Torpedoes) -> Callable[[Sight], Pool]:
    """Returns the function from a sight to this shot's pool. The firer must carry the weapon."""
    book, ship, pair = state.book, state.ships[shot.firer], (state, floor, shot.firer, shot.target)
    options, guns = book.options, isinstance(shot, Guns)
    if isinstance(shot, Guns):
        basic, needs, reach = (
            shot.dice,
            3 if ship.elite and ship.ashore else ship.row["hit"],
            ship.row["range"],
        )
    else:
        row = torpedoes_of(book, ship)
        assert row
        basic, needs, reach = row["dice"] - ("crippling" in options), row["hit"], row["range"]
    fogbound, smoke = sighting.is_fogbound(*pair), sighting.is_behind_smoke(*pair)
    reach = min(reach, _FOG_RANGE) if fogbound else reach
    extension = 0 if fogbound or (not guns and "no_long_torpedoes" in options) else _EXTENSION
    barred, fixed = _why_not(state, floor, ship, shot), _circumstances(state, ship, shot)
    unlit = "night" in options and not sighting.is_lit(state, floor, shot.target)
    all_round = ship.ashore or ship.kind == "submarine"

    def plan(line: Sight) -> Pool:
        abeam, off_deg = 45 <= line.off_bow_deg <= 135, line.off_bow_deg
        dark = unlit and not book.within(line.range_in, options["night"])
        unseen = dark and not ("night_die" in options and book.within(line.range_in, options["night"] + 6))
        obstacle = barred or first_of(
            (unseen, "It cannot be seen in the dark."),
            (not book.within(line.range_in, reach + extension), "It is out of range."),
            (not guns and ship.kind == "submarine" and off_deg > 45, "A submarine's tubes bear only ahead."),
            (not guns and ship.kind != "submarine" and not abeam, "Her tubes bear only to either side."),
            (ship.ashore and "based_batteries" in options and off_deg > 90, "It is behind the battery."),
        )
        modifiers = fixed + _holding(
            (fogbound, "O4", "Fog, or a submerged boat", -1),
            (smoke, "O18", "Behind smoke", -1),
            (book.within(line.range_in, reach / 2), "O6", "Within half range", 1),
            (not book.within(line.range_in, reach), "O6", "Beyond range", -1),
            (guns and not abeam and not all_round, "O6", "Front or rear arc", -1),
        )
        return _finished(
            book,
            Pool(
                basic=basic,
                needs=needs,
                modifiers=modifiers,
                veiled=fogbound or smoke,
                dark=dark,
                obstacle=obstacle,
            ),
        )

    return plan


def assault_planner(state: Engagement, shot: Assault) -> Callable[[Sight], Pool]:
    book, ship, target = state.book, state.ships[shot.firer], state.unit_at(shot.target)
    attack = "melee" if ship.kind == "troops" else "landing"
    pool = plain(book, attack, _holding((target.wooded and attack == "landing", "O9", "Wooded island", -1)))
    barred = why_she_holds_fire(state, ship) or first_of(
        (
            ship.kind not in ("troops", "transport") or not target.ashore,
            "Only transports and troops assault the shore.",
        ),
        ("assault" in ship.used, "They have attacked this turn."),
        (
            attack == "landing" and "based_batteries" in book.options,
            "A battery on its own base must be stormed by troops.",
        ),
    )

    def plan(line: Sight) -> Pool:
        near = book.within(line.range_in, max(book.tables["attacks"][attack]["range"], _TOUCHING))
        obstacle = barred or (None if near else "It is too far off.")
        return replace(pool, obstacle=obstacle, note="") if obstacle else pool

    return plan
