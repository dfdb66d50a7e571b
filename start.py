"""Installs Foretop into .venv beside this file if need be, and runs it. It needs nothing but Python.

python3 start.py --install   only installs
python3 start.py             runs foretop serve, with any options that follow
python3 start.py demo        runs that command, or any other
"""

# An old Python must be able to read this file, so that it can find a newer one.
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ENVIRONMENT = HERE / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = ENVIRONMENT / ".installed-from"
OLDEST = (3, 11)


def new_enough_python() -> str:
    if sys.version_info >= OLDEST:
        return sys.executable
    # A Mac's own python3 is too old, and may come before a newer one on the path.
    for minor in range(OLDEST[1], 20):
        found = shutil.which(f"python3.{minor}")
        if found:
            return found
    sys.exit("Foretop needs Python 3.11 or newer. Install it from python.org, and try again.")


def succeeds(*command: object, quietly: bool = False) -> bool:
    output = subprocess.DEVNULL if quietly else None
    try:
        return subprocess.call([str(each) for each in command], stdout=output, stderr=output) == 0
    except OSError:
        return False


def install() -> None:
    """Does nothing unless the dependencies have changed, or the folder has been moved."""
    wanted = os.fsencode(HERE) + (HERE / "pyproject.toml").read_bytes()
    if PYTHON.exists() and STAMP.exists() and STAMP.read_bytes() == wanted:
        return
    print(f"Installing Foretop in {ENVIRONMENT}. This needs the internet, and a minute or two.", flush=True)
    pip = (PYTHON, "-m", "pip", "--quiet", "--disable-pip-version-check")
    if not (
        succeeds(*pip, "--version", quietly=True) or succeeds(new_enough_python(), "-m", "venv", ENVIRONMENT)
    ):
        sys.exit(
            "Python could not make an environment. Check that this folder can be written to. "
            "On Debian or Ubuntu, first run: sudo apt install python3-venv"
        )
    if not succeeds(*pip, "install", "--prefer-binary", "--editable", HERE):
        sys.exit("Foretop could not be installed, for the reason above. Check the internet, and try again.")
    STAMP.write_bytes(wanted)


def main(arguments: "list[str]") -> None:
    install()
    if arguments == ["--install"]:
        print("Foretop is installed. To start it, run this again without --install.")
        return
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments = ["serve", *arguments]
    # With -P, a folder here that is called game or rules is not taken for one of Foretop's packages.
    command = [str(PYTHON), "-P", "-m", "foretop", *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows cannot replace a process. Ctrl-C reaches both, and this one waits for Foretop to stop.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main(sys.argv[1:])
