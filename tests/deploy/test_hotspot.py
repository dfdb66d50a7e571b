"""The hotspot's script, with shell functions standing in for NetworkManager. No radio is involved."""

import subprocess
from pathlib import Path

import pytest

from tests.support.programs import require

LIBRARY = Path(__file__).parents[2] / "deploy" / "lib"
STAND_INS = """
nmcli() {
  printf '%s\\n' "$*" >>"$CALLS"
  case $* in
    *DEVICE,TYPE*) printf 'eth0:ethernet\\nwlan0:wifi\\n' ;;
    *UUID,DEVICE,NAME*) echo home-uuid:wlan0:Home ;;
    *"device show"*) echo '100 (connected)' ;;
    *GENERAL.STATE*) echo "$STATE" ;;
    *IP4.ADDRESS*) echo "$HOTSPOT_ADDRESS/24" ;;
    *security.psk*) echo earlier-password ;;
  esac
}
iw() { echo 'type AP'; }
raspi-config() { printf '%s\\n' "$*" >>"$CALLS"; }
for name in apt_install admin sleep; do eval "$name() { :; }"; done
install() { cat >/dev/null; }
"""


def run(tmp_path, script, state="activated"):
    calls = tmp_path / "calls"
    calls.touch()
    start = (
        f'set -euo pipefail; . "$1/common.sh"; . "$1/hotspot.sh"; HOTSPOT_FILE=$2/hotspot.json; {STAND_INS}'
    )
    done = subprocess.run(
        [require("bash"), "-c", start + script, "test", LIBRARY, tmp_path],
        env={"PATH": "/usr/bin:/bin", "CALLS": str(calls), "STATE": state},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    return done, calls.read_text()


def test_the_profile_is_wpa2_without_pmf_and_keeps_its_password(tmp_path):
    done, calls = run(tmp_path, "hotspot_option --country uk; save_hotspot")
    assert done.returncode == 0, done.stderr
    for words in (
        "do_wifi_country GB",
        "proto rsn",
        "pairwise ccmp",
        "pmf disable",
        "ap-isolation yes",
        "psk earlier-password",
        "method shared",
    ):
        assert words in calls
    assert "Home" not in calls


@pytest.mark.parametrize(("state", "code"), [("activated", 0), ("", 1)])
def test_the_old_network_comes_back_if_the_hotspot_does_not_come_up(tmp_path, state, code):
    done, calls = run(tmp_path, "raise_hotspot", state)
    assert done.returncode == code
    assert ("up uuid home-uuid" in calls, "autoconnect no" in calls) == (bool(code), bool(code))


@pytest.mark.parametrize("option", ["--country England", "--wifi-password short", "--wifi-name ''"])
def test_a_bad_option_is_refused_before_anything_changes(tmp_path, option):
    done, calls = run(tmp_path, f"hotspot_option {option}; save_hotspot")
    assert (done.returncode, calls) == (2, "")
