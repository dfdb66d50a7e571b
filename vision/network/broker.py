"""Runs a Mosquitto of Foretop's own, which admits the paired nodes and keeps each to its own topics."""

import contextlib
import getpass
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

from vision.network.certificates import FILE_NAME, Certificate
from vision.network.messages import HUB, MOST_PICTURE_BYTES, from_node, picture_sender, to_node
from vision.network.paired_nodes import PairedNode, broker_key

NOT_INSTALLED = (
    "Further cameras need Mosquitto. On a Pi, run sudo deploy/install --several-cameras. "
    "Elsewhere, install the package called mosquitto."
)
_RETRY_S = 1.0


def mosquitto() -> str | None:
    # Where Debian, Homebrew and the Windows installer put it. None of them adds that to the path.
    usual = ["/usr/sbin", "/usr/local/sbin", "/opt/homebrew/sbin", os.environ.get("MOSQUITTO_DIR")]
    return shutil.which("mosquitto", path=os.pathsep.join(filter(None, [os.environ.get("PATH"), *usual])))


class Broker:
    """Keeps Mosquitto running. Call `maintain` often, from one thread, and `close` at the end."""

    def __init__(self, certificate: Certificate, address: str, port: int) -> None:
        """Port 0 takes any that is free."""
        self.address, self.port = address, port or _free_port(address)
        self._certificate = certificate
        self.password = secrets.token_hex()
        self.process: subprocess.Popen[bytes] | None = None
        self.trouble: str | None = None
        self._folder = tempfile.TemporaryDirectory(prefix="foretop-broker-")
        self._nodes: Mapping[str, PairedNode] | None = None
        self._started_s = 0.0

    @property
    def local_address(self) -> tuple[str, int]:
        return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.address, self.address), self.port

    def maintain(self, nodes: Mapping[str, PairedNode]) -> None:
        running, young = (
            self.process is not None and self.process.poll() is None,
            time.monotonic() - self._started_s < _RETRY_S,
        )
        try:
            if running and not young:
                self.trouble = None
            if self.process and running and not young and nodes is not self._nodes:
                self._reload(self.process, nodes)
            elif not running and not young:
                self._start(nodes)
        except OSError as error:
            self.trouble = f"Mosquitto cannot be started ({error.strerror}). Check the disk."

    def _reload(self, process: subprocess.Popen[bytes], nodes: Mapping[str, PairedNode]) -> None:
        """Has it read its files again, and hang up on whoever is no longer in them."""
        if sys.platform == "win32":
            # Windows has no such signal. The nodes rejoin a new broker by themselves.
            process.kill()
            process.wait()
            self.process = None
            self._start(nodes)
        else:
            self._configure(nodes)
            process.send_signal(signal.SIGHUP)

    def _start(self, nodes: Mapping[str, PairedNode]) -> None:
        self._started_s = time.monotonic()
        if (program := mosquitto()) is None:
            self.trouble = NOT_INSTALLED
            return
        if self.process:
            self.trouble = (
                f"Mosquitto has stopped, and is being restarted. If this goes on, free port {self.port}."
            )
        command = [program, "-c", str(self._configure(nodes))]
        # Or it would outlive a server that was killed, and hold the port against the next.
        if setpriv := shutil.which("setpriv"):
            command = [setpriv, "--pdeathsig", "KILL", *command]
        self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)

    def _configure(self, nodes: Mapping[str, PairedNode]) -> Path:
        folder, keys = (
            Path(self._folder.name),
            {HUB: broker_key(self.password)}
            | {name: each.key for node, each in nodes.items() for name in (node, picture_sender(node))},
        )
        files = {
            "passwords": [f"{name}:{key}" for name, key in keys.items()],
            "topics": [
                f"pattern read {to_node('%u', '#')}",
                f"pattern write {from_node('%u', '#')}",
                f"user {HUB}",
                "topic readwrite foretop/#",
                *(
                    f"user {picture_sender(node)}\ntopic write {from_node(node, 'picture/#')}"
                    for node in nodes
                ),
            ],
            FILE_NAME: [self._certificate.pem.decode()],
            "mosquitto.conf": [
                f"user {getpass.getuser()}",
                f"listener {self.port} {self.address}",
                f"certfile {folder / FILE_NAME}",
                f"keyfile {folder / FILE_NAME}",
                "use_username_as_clientid true",
                "allow_anonymous false",
                f"password_file {folder / 'passwords'}",
                f"acl_file {folder / 'topics'}",
                f"max_packet_size {MOST_PICTURE_BYTES}",
                "retain_available false",
                "set_tcp_nodelay true",
                "log_type error",
                "connection_messages false",
            ],
        }
        for name, lines in files.items():
            (folder / name).touch(0o600)
            (folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        self._nodes = nodes
        return folder / "mosquitto.conf"

    def close(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()
        with contextlib.suppress(OSError):
            self._folder.cleanup()


def _free_port(address: str) -> int:
    with socket.create_server(
        (address, 0), family=socket.AF_INET6 if ":" in address else socket.AF_INET
    ) as probe:
        return int(probe.getsockname()[1])
