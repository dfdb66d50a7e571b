"""Defines the `foretop` command. Each subcommand is a module in `foretop.commands`, imported when it runs."""

import importlib
import io
import os
import sys
from typing import Any

import click

COMMANDS = (
    "demo",
    "serve",
    "camera",
    "plan",
    "kit",
    "doctor",
    "calibrate",
    "fit",
    "detect",
    "measure",
    "track",
    "simulate",
    "review",
    "export",
    "salvage",
)


class BadInput(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(importlib.import_module(f"foretop.commands.{cmd_name}"), cmd_name)
        return command

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # Our matrices are small, and numpy's spare threads would only spin. This must precede its import.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        if sys.platform == "win32":
            # Output to a file or a pipe would be in a code page that has no ′ or ″.
            for stream in (sys.stdout, sys.stderr):
                if isinstance(stream, io.TextIOWrapper):
                    stream.reconfigure(encoding="utf-8", errors=stream.errors)
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        from tabletop import InputError
        from vision.cameras import CameraError

        try:
            return super().invoke(ctx)
        except InputError as error:
            raise BadInput(str(error)) from error
        except CameraError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="foretop")
def main() -> None:
    """Foretop measures a naval wargame from a camera on the ceiling."""
