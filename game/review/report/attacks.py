"""Gathers a review's events into attacks, each with all that it did to one ship, and puts them into words."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from game.review.losses import BY_HAND
from game.review.models import Event, Loss, Review
from game.review.report.words import Words, capitalised, owned, some
from rules.results import Damage, DepthChargeRun, Milestone, Salvo, Sinking, TorpedoRun
from tabletop.wording import listed

_GUNS = ("gunfire", "guns", "cannon")
_TORPEDOES = ("torpedo", "a torpedo", "torpedoes")
_BLAMED = {
    **dict.fromkeys(
        _GUNS,
        (
            "{ship} sank under {bys} guns",
            "{by} finished off {ship}",
            "{by} sent {ship} to the bottom",
            "{by} sank {ship}",
        ),
    ),
    **dict.fromkeys(
        _TORPEDOES, ("a torpedo from {by} sank {ship}", "{ship} was sunk by a torpedo from {by}")
    ),
    "depth charges": ("{bys} depth charges sank {ship}",),
    "her damage": (
        "{ship} went down, last hit by {by}",
        "{ship} sank from her damage",
        "{ship} foundered",
    ),
    "fire": ("{ship} was lost to a fire that {by} had started",),
    "flooding": ("{ship}, holed by {by}, filled and sank",),
    "a magazine explosion": ("{ship} blew up when a shell from {by} reached a magazine",),
    "grenades": ("{ship} blew up when {bys} grenades reached her powder",),
}
"""The wordings of a sinking for which another ship is to blame, by its cause. They are used in turn."""
_ENDINGS = {"explodes": "blew up", "blows up": "blew up", "is destroyed": "was destroyed"}
_BLAMELESS = {
    **dict.fromkeys(_GUNS, "{ship} was sunk by gunfire"),
    **dict.fromkeys(_TORPEDOES, "a torpedo sank {ship}"),
    "her damage": "{ship} went down",
    "flooding": "{ship} filled and sank",
    "a magazine explosion": "{ship} blew up",
    "backfire": "{ship} was sunk by the bursting of her own gun",
    "a collision": "{ship} was lost in a collision",
    BY_HAND: "the referee ruled {ship} sunk",
}


@dataclass(eq=False)
class Attack:
    """What one ship, or else no ship, did to another with one kind of weapon in one turn."""

    turn: int
    beat: int
    ship: int
    by: int | None
    shot: Salvo | TorpedoRun | DepthChargeRun | None = None
    shots: int = 0
    """The salvos or torpedoes that hit. A salvo that was guessed is an attack of its own."""
    entry: int = 0
    """The last entry that it covers."""
    points: int = 0
    remaining: float | None = None
    criticals: list[str] = field(default_factory=list)
    """What each critical hit did. One that only added to the damage is an empty text."""
    loss: Loss | None = None
    losses_before: int = 0
    secret: bool = False
    cause: str = ""
    ending: str = "sank"
    """How she went, if she was sunk."""

    @property
    def is_from_elsewhere(self) -> bool:
        """Whether it is damage from something that is no ship, such as mines or aircraft."""
        return self.by is None and self.points > 0 and self.cause in ("mines", "aircraft")

    @property
    def effects(self) -> list[str]:
        return [effect for effect in dict.fromkeys(self.criticals) if effect]


def attacks_of(review: Review) -> list[Attack]:
    """Returns every attack that hit or did harm, and every loss, in order."""
    ships = {ship.tag for ship in review.ships}
    attacks: list[Attack] = []
    latest: dict[tuple[int, int, int | None], Attack] = {}

    def attack_for(when: Event | Loss, ship: int, by: int | None, shot: object = None) -> Attack:
        key = when.turn, ship, by if by in ships else None
        found = latest.get(key)
        is_guess = isinstance(shot, Salvo) and shot.estimate_in is not None
        if found is None or is_guess or (shot and type(shot) is not type(found.shot)):
            found = latest[key] = Attack(when.turn, when.beat, ship, key[2])
            attacks.append(found)
        found.entry = when.entry
        return found

    # A loss comes after the facts of its own entry.
    happenings: list[Event | Loss] = [*review.events, *review.figures.losses]
    lost = 0
    for each in sorted(happenings, key=lambda each: (each.turn, each.entry)):
        if isinstance(each, Loss):
            attack = attack_for(each, each.ship, each.by)
            attack.loss, attack.losses_before, lost = each, lost, lost + 1
            continue
        shot = each.fact if isinstance(each.fact, Salvo | TorpedoRun | DepthChargeRun) else None
        for ship, by in (pair for pair in _parties(each) if pair[0] in ships):
            _add(attack_for(each, ship, by, shot), each)
    return sorted(attacks, key=lambda each: (each.turn, each.entry))


def _parties(event: Event) -> Iterator[tuple[int, int | None]]:
    match event.fact:
        case (
            Salvo(verdict="hit", target=ship, firer=by)
            | TorpedoRun(outcome="hit", target=int(ship), firer=by)
        ):
            yield ship, by
        case DepthChargeRun() as run:
            yield from ((boat, run.ship) for boat in run.hits)
        case Damage() | Sinking() as harm:
            yield harm.ship, harm.by
        case Milestone(fact="critical") as critical:
            yield critical.ship, critical.other


def _add(attack: Attack, event: Event) -> None:
    match event.fact:
        case Salvo() | TorpedoRun() | DepthChargeRun() as shot:
            attack.shot, attack.shots, attack.beat = shot, attack.shots + 1, event.beat
        case Damage() as damage:
            attack.points, attack.remaining = attack.points + damage.points, damage.remaining
            attack.cause = attack.cause or damage.cause
        case Milestone() as critical:
            attack.criticals.append(critical.effect)
        case Sinking() as sinking:
            attack.secret, attack.ending = sinking.secret, _ENDINGS.get(sinking.verb, "sank")


def loss_clause(words: Words, attack: Attack) -> str:
    """Words a ship's loss, with no capital letter and no full stop."""
    loss, ship = attack.loss, words.name(attack.ship)
    assert loss
    by = "" if attack.by is None or attack.by == attack.ship else words.name(attack.by)
    if loss.fate == "taken":
        return f"{by} boarded {ship} and took her as a prize" if by else f"{ship} was taken as a prize"
    if loss.fate != "sunk":
        return (
            f"{ship} left the battle" if loss.fate == "left" else f"the referee took {ship} out of the battle"
        )
    wordings = _BLAMED.get(loss.cause, ("{ship} was lost to {cause} from {by}",))
    wording = wordings[attack.losses_before % len(wordings)] if by else _BLAMELESS.get(loss.cause)
    if attack.ending != "sank" and attack.ending not in (wording or ""):
        wording = f"{{ship}} {attack.ending}" + ", last hit by {by}" * bool(by)
    elif loss.cause == BY_HAND and attack.losses_before % 2:
        wording = "{ship} was ruled to have gone down"
    text = (wording or "{ship} was lost to {cause}").format(ship=ship, by=by, bys=owned(by), cause=loss.cause)
    if by and not words.are_foes(attack.by, attack.ship):
        return f"{text}, though they were on the same side"
    return f"{text}, though only her own side knew it" if attack.secret else text


def critical_clause(words: Words, attack: Attack) -> str:
    """Words an attack's `effects`, with no capital letter and no full stop."""
    ship, effects = words.name(attack.ship), listed(attack.effects[:3])
    if attack.by == attack.ship:
        return f"one of {owned(ship)} own guns burst, which {effects}"
    if attack.by is None:
        harm = f"took {words.damage(attack.points)} from {attack.cause}"
        return f"{ship} {listed([harm] * attack.is_from_elsewhere + attack.effects[:2])}"
    hits = "a hit" if len(attack.effects) == 1 else "hits"
    return f"{ship} took {hits} from {words.name(attack.by)} that {effects}"


def torpedo_clause(words: Words, attack: Attack) -> str:
    """Words a hit by torpedoes, with no capital letter and no full stop."""
    if attack.by == attack.ship:
        return f"{words.name(attack.ship)} ran into her own torpedo"
    whose = "" if attack.by is None else f" from {words.name(attack.by)}"
    own = ", of her own side" * bool(whose and not words.are_foes(attack.by, attack.ship))
    return f"{some(attack.shots, 'torpedo')}{whose} struck {words.name(attack.ship)}{own}"


def harm_to(words: Words, ship: int, attacks: Iterable[Attack]) -> str:
    """Words all the damage that some attacks did to a ship, such as "9 hits, mostly from Lion"."""
    blame = Counter[int | None]()
    for each in attacks:
        blame[each.by if words.are_foes(each.by, ship) else None] += each.points * (each.ship == ship)
    ((by, share),), points = blame.most_common(1), blame.total()
    if by is None or share * 2 <= points:
        return words.damage(points)
    return f"{words.damage(points)}{' from' if share == points else ', mostly from'} {words.name(by)}"


def sentence(clause: str) -> str:
    return f"{capitalised(clause)}."
