"""What the installed service and its scripts rely on."""

import contextlib
import json
import socket
import stat

import cv2
from click.testing import CliRunner

from foretop import pi_admin
from foretop.cli import main
from foretop.systemd import reporting
from tests.support.browsing import running
from tests.support.lookouts import PATIENCE_S, eventually, small_hall


def doctor(*options):
    result = CliRunner().invoke(main, ["doctor", "--json", *map(str, options)])
    return result.exit_code, {each["topic"]: each for each in json.loads(result.stdout)["findings"]}


def test_the_watchdog_is_fed_with_no_camera_and_the_doctor_asks_the_server(tmp_path, monkeypatch):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(tmp_path / "notify"))
        systemd.settimeout(PATIENCE_S)
        monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "notify"))
        monkeypatch.setenv("WATCHDOG_USEC", "2000000")
        with running("serve", "--data", tmp_path, "--camera", tmp_path / "unplugged"):
            assert [systemd.recv(99) for _ in range(2)] == [b"READY=1\nWATCHDOG=1"] * 2
            assert stat.S_IMODE((tmp_path / "running.link").stat().st_mode) == 0o600
            eventually(lambda: doctor("--data", tmp_path)[0] == 1)
            assert "unplugged" in doctor("--data", tmp_path)[1]["Camera"]["text"]
    assert json.loads((tmp_path / "access.json").read_text())["session_hashes"] == []
    assert not (tmp_path / "running.link").exists()


def test_a_systemd_that_has_stopped_listening_does_not_hold_up_the_stop(tmp_path, monkeypatch):
    asked = []
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as deaf:
        deaf.bind(str(tmp_path / "notify"))
        monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "notify"))
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as other, contextlib.suppress(BlockingIOError):
            while True:
                other.sendto(b"STATUS=", socket.MSG_DONTWAIT, str(tmp_path / "notify"))
        monkeypatch.setenv("WATCHDOG_USEC", "1000")
        with reporting(lambda: asked.append(True) or True):
            eventually(lambda: len(asked) > 1)


def test_the_doctor_opens_the_camera_itself_when_no_server_runs(tmp_path):
    cv2.imwrite(str(tmp_path / "floor.png"), small_hall()[1])
    _, found = doctor("--data", tmp_path / "data", "--camera", tmp_path / "floor.png")
    assert found["Focus"]["verdict"] == "good"
    assert not (tmp_path / "data").exists()
    assert doctor("--data", tmp_path, "--camera", "none")[0] == 0


def test_the_welcome_gives_the_hotspot_and_its_address(tmp_path):
    def admin(*arguments):
        return CliRunner().invoke(pi_admin.main, list(map(str, arguments))).stdout

    (tmp_path / "hotspot.json").write_text(
        admin("describe-hotspot", "--", '-Club "A"', "password", "192.0.2.1")
    )
    said = admin("welcome", tmp_path, 8000, tmp_path / "hotspot.json")
    assert 'Wi-Fi: -Club "A"' in said
    assert "The page: http://192.0.2.1:8000" in said
