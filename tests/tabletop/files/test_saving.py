import os
import threading
from concurrent.futures import ThreadPoolExecutor

from tabletop.files.saving import save


def test_two_threads_that_save_one_file_at_once_both_succeed_and_it_is_whole(tmp_path, monkeypatch):
    path, contents = tmp_path / "fleet.csv", [b"the longer of the two", b"short"]
    both_have_written = threading.Barrier(2, timeout=5)
    monkeypatch.setattr(os, "fsync", lambda _: both_have_written.wait())
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(lambda data: save(path, data), contents))
    assert path.read_bytes() in contents
    assert list(tmp_path.iterdir()) == [path]
