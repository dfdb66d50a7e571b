"""System programs that some tests need."""

import os
import shutil

import pytest


def require(program, *other_names):
    """The program's path. Without it a user's run skips the test, and CI fails it."""
    for name in (program, *other_names):
        if path := shutil.which(name):
            return path
    if os.environ.get("CI"):
        pytest.fail(f"{program} is not installed")
    pytest.skip(f"{program} is not installed")
