"""`foretop serve` watches the floor and serves the pages."""

import ipaddress
import math
import os
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path

import click

from foretop import systemd
from foretop.commands.camera_options import camera_opener, camera_options, data_option
from foretop.commands.options import FILE, warn
from foretop.data_folder import claimed
from foretop.hall_files import HallFiles
from foretop.running_server import answers, sharing_link
from foretop.serving import (
    is_at_a_desktop,
    no_browser_option,
    open_browser,
    port_option,
    run_server,
    show_new_passphrase,
    until_stopped,
)
from server import Access, Host, referee_path
from server.auth.encryption import Network
from server.cameras.choice import note_start, starting_source
from server.setup.setup_files import SetupFiles
from server.web.tls import ClubCertificate
from vision.cameras.recorded_frames import is_recording
from vision.network.hub import USUAL_BROKER_PORT
from vision.recording import CALIBRATION_NAME, FLEET_NAME

LINK_MINUTES = 30


def _networks(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> list[Network]:
    try:
        return [ipaddress.ip_network(each, strict=False) for each in given]
    except ValueError:
        raise click.BadParameter(
            "Give an address such as 10.42.0.37, or a network such as 10.42.0.0/24."
        ) from None


@click.command()
@port_option
@data_option
@click.option("--host", default="0.0.0.0", show_default=True, help="The address to listen on.")
@camera_options
@click.option("--calibration", type=FILE, help=f"In place of the data folder's {CALIBRATION_NAME}.")
@click.option("--fleet", type=FILE, help=f"In place of the data folder's {FLEET_NAME}.")
@click.option(
    "--broker-port",
    type=click.IntRange(0, 65535),
    default=USUAL_BROKER_PORT,
    show_default=True,
    help="For further cameras. 0 takes any free port.",
)
@click.option(
    "--certificate",
    type=FILE,
    envvar="FORETOP_CERTIFICATE",
    help="The club's own TLS certificate, in PEM form.",
)
@click.option(
    "--certificate-key",
    type=FILE,
    envvar="FORETOP_CERTIFICATE_KEY",
    help="Its key, if that is in another file.",
)
@click.option(
    "--plain-http",
    multiple=True,
    envvar="FORETOP_PLAIN_HTTP",
    metavar="ADDRESS",
    callback=_networks,
    help="Let this device, or a network such as 10.42.0.0/24, sign in without encryption.",
)
@click.option("--new-passphrase", is_flag=True, help="Replace the passphrase, and sign every device out.")
@no_browser_option
def serve(
    port: int,
    data: Path,
    host: str,
    camera: str | None,
    mains: str | None,
    half_size: bool,
    calibration: Path | None,
    fleet: Path | None,
    broker_port: int,
    certificate: Path | None,
    certificate_key: Path | None,
    plain_http: list[Network],
    new_passphrase: bool,
    no_browser: bool,
) -> None:
    """Watch the floor, and serve the referee's page."""
    source = starting_source(data, camera)
    replay = is_recording(Path(source))
    if replay:
        calibration, fleet = calibration or Path(source, CALIBRATION_NAME), fleet or Path(source, FLEET_NAME)
    setup_files = SetupFiles(
        data,
        calibration or data / CALIBRATION_NAME,
        fleet or data / FLEET_NAME,
        fixed="A recording keeps the hall and fleet that it was made with." if replay else None,
        camera_source=camera or "",
        power_folder=_path_in("FORETOP_POWER_FOLDER"),
        hotspot_path=_path_in("FORETOP_HOTSPOT_FILE"),
    )
    files = HallFiles(setup_files, camera_opener(data, mains, half_size))
    required = [path for path in (calibration, fleet) if path]
    club_certificate = ClubCertificate.read(certificate, certificate_key) if certificate else None
    with until_stopped(), ExitStack() as stack:
        listener = stack.enter_context(Host(host, port))
        stack.enter_context(claimed(data))
        if calibration is None:
            note_start(setup_files, source)
        watch = files.read(source, required)
        # A replay's calls must not turn up among the next game's.
        kept = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="foretop-"))) if replay else data
        access = Access(data, reset=new_passphrase)
        # A start that fails must not leave a passphrase that nobody saw.
        stack.callback(show_new_passphrase, access)
        running = stack.enter_context(
            run_server(
                listener,
                access,
                kept,
                watch,
                setup_files=setup_files,
                broker_port=broker_port,
                club_certificate=club_certificate,
                plain_http=plain_http,
                change_camera=files.change_camera,
            )
        )
        stack.enter_context(sharing_link(data, listener.local_origin + referee_path(running.app, math.inf)))
        link = running.announce(LINK_MINUTES * 60, f"for the next {LINK_MINUTES} minutes")
        if is_at_a_desktop() and not no_browser:
            open_browser(link)
        stack.enter_context(systemd.reporting(lambda: answers(listener.local_origin)))
        files.follow(running.lookout, warn, threading.Event())


def _path_in(variable: str) -> Path | None:
    return Path(os.environ[variable]) if os.environ.get(variable) else None
