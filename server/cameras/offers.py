"""Lists the sources that the page may choose from. It names each by a key, and never sees an address."""

from dataclasses import dataclass, field
from pathlib import Path

from server.cameras.choice import CameraChoice
from vision.cameras.addresses import without_secrets
from vision.cameras.finding import may_be_pi, usb_cameras
from vision.cameras.sources import NO_CAMERA, PHOTOGRAPHS, full_name


@dataclass(frozen=True)
class Offer:
    key: str
    name: str
    note: str
    source: str = field(repr=False)


_PHOTOGRAPHS = Offer(PHOTOGRAPHS, "Photographs", "Take each picture with a phone, by hand.", PHOTOGRAPHS)
_NONE = Offer(NO_CAMERA, "No camera", "Use a tape, and drag pieces on the chart.", NO_CAMERA)
_PI = Offer("pi", "Raspberry Pi camera", "On the ribbon cable.", "pi")
_SIMULATED = Offer("simulated", "The simulated camera", "It watches the demo's hall.", "")


def offers(choice: CameraChoice) -> list[Offer]:
    if not choice.opens_cameras:
        return [_SIMULATED, _PHOTOGRAPHS, _NONE]
    found = [_PI] if may_be_pi() else []
    found += (Offer(each.source, each.name, "USB or built in.", each.source) for each in usb_cameras())
    if stream := choice.last_stream:
        found.append(Offer("stream", name_of(stream), "The address that was last given.", stream))
    found += (_PHOTOGRAPHS, _NONE)
    for key, note, source in (
        ("given", "Foretop was started with it.", choice.given),
        ("missing", "It is not plugged in.", choice.source),
    ):
        if source and full_name(source) not in (full_name(each.source) for each in found):
            found.insert(0, Offer(key, name_of(source), note, source))
    return found


def name_of(source: str) -> str:
    """Returns a name that is fit to show, without asking the system."""
    if "://" in source:
        return f"The stream at {without_secrets(source)}"
    source = full_name(source)
    names = {each.source: each.name for each in (_PHOTOGRAPHS, _NONE, _PI, _SIMULATED)}
    return names.get(source) or (
        "A USB camera" if source.startswith(("usb:", "/dev/")) else Path(source).name
    )
