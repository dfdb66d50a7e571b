from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from tests.support.lookouts import PATIENCE_S, eventually, pi_camera_on_a_laptop
from vision.lookout import Lookout, Watch
from vision.lookout.switch import Switch


def test_each_change_wakes_a_waiter_with_a_higher_number_and_the_new_watch():
    watch = Watch(None, source="usb")
    switch = Switch(watch, Lookout(watch))
    with ThreadPoolExecutor(1) as pool:
        for source in ("photographs", "photographs", "none", "photographs", "usb", None):
            before = switch.outlook.number
            waiter = pool.submit(switch.wait, before, 2 * PATIENCE_S)
            eventually(waiter.running)
            switch.assign(watch := replace(watch, source=source)) if source else switch.announce()
            woken = waiter.result(PATIENCE_S)
            assert woken.number > before
            assert switch.outlook.watch is watch
            assert (switch.live.outlook.watch is watch) != (switch.photographs.outlook.watch is watch)


def test_a_camera_that_cannot_be_there_is_not_tried_again(monkeypatch):
    pauses_s, pause = [], Lookout._pause
    monkeypatch.setattr(Lookout, "_pause", lambda *given: (pauses_s.append(given[2]), pause(*given)))
    with Lookout(Watch(pi_camera_on_a_laptop), retry_s=0) as lookout:
        eventually(lambda: pauses_s)
        assert "picamera2 is not installed" in lookout.outlook.fault
    assert pauses_s == [None]
