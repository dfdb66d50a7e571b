"""`foretop demo` runs the server on a simulated hall."""

import math
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import click

from foretop.data_folder import claimed
from foretop.demo.game import game_demo
from foretop.demo.setup import setup_demo
from foretop.demo.staged_attacks import StagedAttacks, staged_hall
from foretop.serving import FOLDER, no_browser_option, open_browser, port_option, run_server, until_stopped
from rules.catalogue import RULE_SETS, rule_set_names
from server import Access, Host


@click.command()
@port_option
@click.option(
    "--rules",
    type=click.Choice([*rule_set_names(), "none"]),
    default=RULE_SETS[0],
    show_default=True,
    help="The game to play. With none, there are only ranges and torpedo alerts.",
)
@click.option(
    "--data",
    type=FOLDER,
    help="Keep the game, sign-ins and recordings between runs, in a folder called demo inside this one.",
)
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets a phone in.")
@no_browser_option
@click.option("--hands/--no-hands", default=True, help="Whether the simulated players start moving at once.")
@click.option(
    "--cameras",
    type=click.IntRange(1, 4),
    default=1,
    show_default=True,
    help="More than one needs Mosquitto.",
)
@click.option("--setup", is_flag=True, help="Rehearse setting up, from an empty hall and with no battle.")
def demo(
    port: int,
    rules: str,
    data: Path | None,
    host: str,
    no_browser: bool,
    hands: bool,
    cameras: int,
    setup: bool,
) -> None:
    """Try Foretop on a simulated hall, with a battle under way."""
    if cameras > 1 and (setup or rules == "none"):
        raise click.UsageError("--cameras goes with a game, not with --setup or --rules none.")
    with until_stopped(), ExitStack() as stack:
        listener = stack.enter_context(Host(host, port))
        folder = (
            data / "demo"
            if data
            else Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="foretop-")))
        )
        stack.enter_context(claimed(folder))
        click.echo("Setting out the simulated hall...")
        if setup:
            running = stack.enter_context(setup_demo(listener, folder / "setup"))
        elif rules == "none":
            hall = staged_hall(playing=hands)
            running = stack.enter_context(run_server(listener, Access(folder), folder, hall.watch(), hall))
            stack.enter_context(hall.running(StagedAttacks(hall).script()))
        else:
            # Each demo has a fleet of its own, whose moves must not reach another's game.
            running = stack.enter_context(
                game_demo(listener, folder / rules, rules, playing=hands, cameras=cameras)
            ).server
        link = running.announce(math.inf, "until the demo stops")
        if not no_browser:
            open_browser(link)
        while True:
            time.sleep(60)
