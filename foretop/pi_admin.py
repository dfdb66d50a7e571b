"""Does what the scripts in deploy/ ask of Python, as `python -m foretop.pi_admin`."""

import contextlib
import secrets
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import click

from foretop.running_server import answers, referee_session
from foretop.serving import FOLDER, print_qr_code, run_server
from server import Access, Host
from server.auth.passphrases import WORDS
from server.checkup.machine import Machine
from server.checkup.pi import Hotspot, read_hotspot
from server.web.addresses import network_addresses
from tabletop import Fleet, InputError
from vision.lookout import Watch
from vision.network.node import own_password
from vision.network.paired_nodes import code_of, node_id
from vision.reading.detector import detect_tags
from vision.simulator import Hall, Optics, SimulatedCamera


@click.group()
def main() -> None:
    pass


@main.command()
def trial() -> None:
    """Fails unless this environment reads tags and serves pages, and picamera2 works where it is needed."""
    machine = Machine()
    found = machine.installation("pi" if machine.is_pi else "")
    if found.is_trouble:
        raise click.ClickException(f"{found.text} {found.cure}")
    hall = Hall(Optics(position_in=(0, 0, 50), size_px=(1152, 648)), Fleet(()), anchor_size_in=4)
    if {sighting.tag for sighting in detect_tags(hall.photograph())} != hall.anchors.keys():
        raise click.ClickException(f"These libraries misread a test picture: {found.text}")
    with tempfile.TemporaryDirectory() as folder, Host("127.0.0.1", 0) as host:
        watch = Watch(lambda: SimulatedCamera(hall))
        with run_server(host, Access(Path(folder)), Path(folder), watch, camera=False):
            if not answers(host.local_origin):
                raise click.ClickException("The server starts, but does not answer.")
    click.echo(found.text)


@main.command()
@click.argument("data", type=FOLDER)
def new_passphrase(data: Path) -> None:
    try:
        click.echo(Access(data, reset=True).new_passphrase)
    except InputError as error:
        raise click.ClickException(str(error)) from None


@main.command()
@click.argument("data", type=FOLDER)
def node_code(data: Path) -> None:
    try:
        click.echo(code_of(node_id(own_password(data))))
    except InputError as error:
        raise click.ClickException(str(error)) from None


@main.command()
def wifi_password() -> None:
    click.echo("-".join(secrets.choice(WORDS) for _ in range(4)))


@main.command()
@click.argument("name")
@click.argument("password")
@click.argument("address")
def describe_hotspot(name: str, password: str, address: str) -> None:
    click.echo(Hotspot(name=name, password=password, address=address).model_dump_json())


@main.command()
@click.argument("data", type=FOLDER)
@click.argument("port", type=int)
@click.argument("hotspot_path", type=Path)
def welcome(data: Path, port: int, hotspot_path: Path) -> None:
    """Says how to reach the page, with a link that signs in if the server is up."""
    hotspot, addresses = read_hotspot(hotspot_path), network_addresses()
    if hotspot:
        click.echo(f"Wi-Fi: {hotspot.name}\nIts password: {hotspot.password}")
        addresses = [hotspot.address, *(address for address in addresses if address != hotspot.address)]
    origins = [f"http://{address}:{port}" for address in addresses] or [f"http://localhost:{port}"]
    click.echo(f"The page: {', or '.join(origins)}")
    invitation = None
    with referee_session(data) as ask, contextlib.suppress(InputError):
        invitation = ask("POST", "/api/invitations") if ask else None
    if invitation is None:
        print_qr_code(origins[0])
        click.echo("The server or its network is not up yet. Once it is, sign in with the passphrase.")
        return
    link = f"{origins[0]}/join#{urlsplit(invitation['link']).fragment}"
    print_qr_code(link)
    click.echo(f"Referee's link: {link}")
    click.echo(
        f"It signs in one phone within {invitation['lasts_s'] / 60:.0f} minutes. For another: sudo "
        "foretop-pi link"
    )


if __name__ == "__main__":
    main()
