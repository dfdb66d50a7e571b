"""Starts the server for `serve` and `demo`, and tells the referee how to reach it."""

import contextlib
import os
import signal
import sys
import threading
import webbrowser
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import click
import segno
from flask import Flask

from server import Access, Host, close_games, create_app, referee_path
from server.auth.encryption import Network
from server.services import Demo
from server.setup.plan_choices import read_choices
from server.setup.setup_files import SetupFiles
from server.web.addresses import network_addresses
from server.web.tls import ClubCertificate, tls_context
from vision.cameras.sources import NO_CAMERA
from vision.lookout import FloorWatcher, Watch
from vision.lookout.switch import Switch, resting
from vision.network.certificates import Certificate
from vision.network.hub import Hub

port_option = click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    envvar="FORETOP_PORT",
    show_default=True,
    help="0 takes any free port.",
)
no_browser_option = click.option("--no-browser", is_flag=True, help="Only print the link.")
DEMO_IS_FIXED = "The demo has its own hall and fleet. To rehearse setting up, run foretop demo --setup."
FOLDER = click.Path(file_okay=False, path_type=Path)


@dataclass(frozen=True)
class Server:
    """A running server."""

    host: Host
    app: Flask
    access: Access
    lookout: Switch

    def announce(self, link_lasts_s: float, terms: str) -> str:
        """Prints the ways to sign in, and returns the link for this computer."""
        path, phone_origin = referee_path(self.app, link_lasts_s), self.host.phone_origin()
        if phone_origin:
            # After the #, the key stays in the browser until there is encryption.
            print_qr_code(phone_link := phone_origin + path.replace("/join/", "/join#"))
            click.echo(f"On a phone: {phone_link}")
            if self.host.phone_address and (others := network_addresses()[1:]):
                click.echo(f"If the phone cannot reach that, try it with {' or '.join(others)}.")
        click.echo(f"Referee's link: {self.host.local_origin}{path}")
        click.echo(f"It signs in whoever opens it, {terms}.")
        show_new_passphrase(self.access)
        click.echo("Press Ctrl-C to stop.")
        return self.host.local_origin + path


def is_at_a_desktop(system: str = sys.platform) -> bool:
    """Returns whether a person typed this command at a screen, as no service, script or remote shell does."""
    has_screen = system in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
    is_unattended = any(map(os.environ.get, ("SSH_CONNECTION", "NOTIFY_SOCKET", "FORETOP_INSTALLED", "CI")))
    return has_screen and not is_unattended and sys.stdout.isatty()


def open_browser(link: str) -> None:
    # A text browser would not return until it was closed.
    threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()


def show_new_passphrase(access: Access) -> None:
    """Prints the passphrase once, if it has just been made."""
    if access.new_passphrase:
        click.echo(f"Passphrase: {click.style(access.new_passphrase, bold=True)}")
        click.echo("Write that down: it will not be shown again.")
        access.new_passphrase = None


@contextlib.contextmanager
def until_stopped() -> Iterator[None]:
    """Makes Ctrl-C and a request to terminate both end the block tidily."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with contextlib.suppress(KeyboardInterrupt):
            yield
    finally:
        signal.signal(signal.SIGTERM, before)


@contextlib.contextmanager
def run_server(
    host: Host,
    access: Access,
    data_folder: Path,
    watch: Watch,
    demo: Demo | None = None,
    *,
    camera: bool = True,
    setup_files: SetupFiles | None = None,
    broker_port: int = 0,
    club_certificate: ClubCertificate | None = None,
    plain_http: Sequence[Network] = (),
    change_camera: Callable[[FloorWatcher, str], None] | None = None,
) -> Iterator[Server]:
    def mains_hz() -> int | None:
        return read_choices(data_folder).mains_hz

    setup_files = setup_files or SetupFiles.within(data_folder, fixed=DEMO_IS_FIXED)
    certificate = Certificate.kept_in(setup_files.data_folder, network_addresses())
    watch = watch if camera else replace(watch, source=NO_CAMERA)
    hub = Hub(resting(watch), data_folder / "nodes.json", certificate, host.address, broker_port, mains_hz)
    lookout = Switch(watch, hub)
    app = create_app(
        lookout,
        access,
        data_folder,
        phone_origin=host.phone_origin,
        phone_address=host.phone_address,
        demo=demo,
        setup_files=setup_files,
        plain_http=plain_http,
        certified_host=club_certificate.host_name if club_certificate else None,
        change_camera=partial(change_camera, lookout) if change_camera else None,
    )
    try:
        with lookout, host.serving(app, tls_context(certificate, club_certificate)):
            yield Server(host, app, access, lookout)
    finally:
        close_games(app)


def qr_code(link: str) -> list[str]:
    """Returns a QR code as lines of block characters, with two rows of modules to each."""
    rows = [list(row) for row in segno.make_qr(link).matrix_iter(border=3)]
    rows.append([0] * len(rows))
    return [
        "".join(" ▀▄█"[bool(top) + 2 * bool(bottom)] for top, bottom in zip(upper, lower, strict=True))
        for upper, lower in zip(rows[::2], rows[1::2], strict=True)
    ]


def print_qr_code(link: str) -> None:
    # Dark on light, whatever the terminal's own colours.
    lines = (click.style(line, fg="black", bg="bright_white") for line in qr_code(link))
    try:
        click.echo("\n".join(lines))
    except UnicodeEncodeError:
        click.echo("This terminal cannot draw a QR code. The page has one, under Settings.")
