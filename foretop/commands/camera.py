"""`foretop camera` runs a further camera for a server on another Pi."""

import threading
from functools import partial
from pathlib import Path

import click

from foretop import systemd
from foretop.commands.camera_options import camera_options, data_option
from foretop.serving import until_stopped
from vision.cameras import Camera, open_camera
from vision.network.node import Node


@click.command()
@click.option("--server", required=True, envvar="FORETOP_SERVER", metavar="URL", help="The main Pi's page.")
@click.option(
    "--name", default="", help="What to call it until it is paired. By default, this computer's name."
)
@data_option
@camera_options
def camera(
    server: str, name: str, data: Path, camera: str | None, mains: str | None, half_size: bool
) -> None:
    """Be a further camera for a Foretop that runs on another Pi."""
    node = Node(
        server,
        data,
        partial(open_node_camera, camera or "pi", int(mains) if mains else None, half_size),
        name,
    )
    with until_stopped(), node, systemd.reporting(lambda: True):
        node.serve(threading.Event(), click.echo)


def open_node_camera(
    source: str, usual_hz: int | None, half_size: bool, lens_position: float | None, mains_hz: int | None
) -> Camera:
    return open_camera(
        source, lens_position=lens_position, mains_hz=mains_hz or usual_hz, half_size=half_size
    )
