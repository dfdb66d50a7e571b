"""A few minutes of `benchmarks.soak`, which gives the figures for memory and disk."""

from benchmarks.soak import soak


def test_threads_and_file_handles_do_not_grow_with_play(in_full):
    first, *_, last = soak(minutes=30 if in_full else 1.5, readings=3)
    assert last.entries > first.entries + 12
    assert last.threads <= first.threads + 1
    assert last.handles <= first.handles + 1
