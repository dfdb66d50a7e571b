"""`foretop serve`"""

import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import click

from foretop.commands.options import FILE, warn
from foretop.hall_files import HallFiles
from foretop.serving import FOLDER, port_option, station, until_stopped
from server import Access, Host
from server.setup.premises import Premises
from vision.cameras import open_camera
from vision.cameras.recorded import is_recording
from vision.lookout import Lookout
from vision.recording import CALIBRATION_NAME, FLEET_NAME

LINK_MINUTES = 30
NO_CAMERA = "none"


@click.command()
@port_option
@click.option(
    "--data",
    type=FOLDER,
    default=click.get_app_dir("foretop"),
    show_default=True,
    help="Where the passphrase, calibration, fleet, games, calls and recordings are kept.",
)
@click.option("--host", default="0.0.0.0", show_default=True, help="The address to listen on.")
@click.option(
    "--camera",
    metavar="SOURCE",
    default="pi",
    show_default=True,
    help="pi, usb, usb:1, a stream's URL, a video, a picture, a folder of pictures, a recording or none.",
)
@click.option(
    "--mains", type=click.Choice(["50", "60"]), help="Time a Pi camera to the lights' flicker, in Hz."
)
@click.option("--half-size", is_flag=True, help="Run a Pi camera at half its width and height.")
@click.option("--calibration", type=FILE, help=f"In place of the data folder's {CALIBRATION_NAME}.")
@click.option("--fleet", type=FILE, help=f"In place of the data folder's {FLEET_NAME}.")
@click.option("--new-passphrase", is_flag=True, help="Replace the passphrase, and sign every device out.")
def serve(
    port: int,
    data: Path,
    host: str,
    camera: str,
    mains: str | None,
    half_size: bool,
    calibration: Path | None,
    fleet: Path | None,
    new_passphrase: bool,
) -> None:
    """Watch the floor, and serve the referee's page."""
    replay = is_recording(Path(camera))
    if replay:
        calibration, fleet = calibration or Path(camera, CALIBRATION_NAME), fleet or Path(camera, FLEET_NAME)
    opener = partial(open_camera, camera, mains_hz=int(mains) if mains else None, half_size=half_size)
    premises = Premises(
        data,
        calibration or data / CALIBRATION_NAME,
        fleet or data / FLEET_NAME,
        "A recording keeps the hall and fleet that it was made with." if replay else None,
    )
    files = HallFiles(premises.calibration_path, premises.fleet_path, opener, camera=camera != NO_CAMERA)
    watch = files.read(required=[path for path in (calibration, fleet) if path])
    with until_stopped(), ExitStack() as stack:
        listener = stack.enter_context(Host(host, port))
        # A replay's calls must not turn up among the next game's.
        kept = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="foretop-"))) if replay else data
        # The passphrase comes last, so that a start that fails never makes one that nobody saw.
        access = Access(data, reset=new_passphrase)
        running = stack.enter_context(
            station(listener, access, kept, watch, camera=camera != NO_CAMERA, premises=premises)
        )
        running.announce(LINK_MINUTES * 60, f"for the next {LINK_MINUTES} minutes")
        _attend(running.lookout, files)


def _attend(lookout: Lookout, files: HallFiles) -> None:
    """Follows changes to the files, and prints each new trouble once."""
    told: tuple[str, ...] = ()
    while True:
        if files.changed():
            lookout.assign(files.read())
        outlook = lookout.outlook
        troubles = (*outlook.watch.wanting, *filter(None, [outlook.fault]))
        for trouble in troubles:
            if trouble not in told:
                warn(trouble)
        told = troubles
        time.sleep(0.5)
