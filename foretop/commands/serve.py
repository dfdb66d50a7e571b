"""`foretop serve`"""

import time
from functools import partial
from pathlib import Path

import click

from foretop.commands.options import FILE, warn
from foretop.hall_files import CALIBRATION_NAME, FLEET_NAME, HallFiles
from foretop.serving import FOLDER, port_option, station, until_stopped
from server import Access, Host
from vision.cameras import open_camera
from vision.lookout import Lookout

LINK_MINUTES = 30


@click.command()
@port_option
@click.option(
    "--data",
    type=FOLDER,
    default=click.get_app_dir("foretop"),
    show_default=True,
    help="Where the passphrase, calibration and fleet are kept.",
)
@click.option("--host", default="0.0.0.0", show_default=True, help="The address to listen on.")
@click.option(
    "--camera",
    metavar="SOURCE",
    default="pi",
    show_default=True,
    help="pi, usb, usb:1, a stream's URL, a video, a picture or a folder of pictures.",
)
@click.option("--calibration", type=FILE, help=f"In place of the data folder's {CALIBRATION_NAME}.")
@click.option("--fleet", type=FILE, help=f"In place of the data folder's {FLEET_NAME}.")
@click.option("--new-passphrase", is_flag=True, help="Replace the passphrase, and sign every device out.")
def serve(
    port: int,
    data: Path,
    host: str,
    camera: str,
    calibration: Path | None,
    fleet: Path | None,
    new_passphrase: bool,
) -> None:
    """Watch the floor, and serve the referee's page."""
    files = HallFiles(
        calibration or data / CALIBRATION_NAME, fleet or data / FLEET_NAME, partial(open_camera, camera)
    )
    watch = files.read(required=[path for path in (calibration, fleet) if path])
    # The passphrase comes last, so that a start that fails never makes one that nobody saw.
    with (
        until_stopped(),
        Host(host, port) as listener,
        station(listener, Access(data, reset=new_passphrase), watch) as running,
    ):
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
