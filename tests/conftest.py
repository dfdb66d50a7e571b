import pytest


def pytest_addoption(parser):
    parser.addoption("--in-full", action="store_true", help="Run the faults' trials at their full length.")


@pytest.fixture(scope="session")
def in_full(request):
    return request.config.getoption("--in-full")


def pytest_collection_modifyitems(items):
    """The longest files go first, so that no worker is left with one at the end."""
    slow = ("tests/foretop/", "tests/faults/", "tests/test_manual.py", "tests/vision/network/")
    items.sort(key=lambda item: not item.nodeid.startswith(slow))
