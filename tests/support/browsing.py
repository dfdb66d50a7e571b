"""Runs `foretop serve` or `foretop demo` on loopback, and drives Chromium at it."""

import contextlib
import os
import re
import subprocess
import sys
from dataclasses import dataclass

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.support.lookouts import PATIENCE_S
from tests.support.programs import require

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}
_WCAG = {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
_STILL = """() => document.getAnimations()
    .filter((each) => each.effect.getComputedTiming().endTime < Infinity).forEach((each) => each.finish())"""
# Sticky bars are laid flat meanwhile, so that a control is measured whole wherever the page has scrolled to.
_AXE = """async (rules) => {
    const bars = [...document.querySelectorAll("body *")]
        .filter((e) => getComputedStyle(e).position === "sticky");
    bars.forEach((bar) => (bar.style.position = "static"));
    const {violations} = await axe.run({runOnly: rules, resultTypes: ["violations"]});
    bars.forEach((bar) => (bar.style.position = ""));
    return violations;
}"""
_SUBMITS = "[...document.forms].map((form) => [...form].filter((each) => each.type === 'submit').length)"
_WORDS = """(skipped) => [...document.querySelectorAll("body *:not(script, style, code, pre, textarea)")]
    .filter((each) => !(skipped && each.closest(skipped)))
    .flatMap((each) => [...each.childNodes].filter((node) => node.nodeType === 3).map((node) => node.data))
    .join(" ")"""
IDENTIFIER = re.compile(r"\b[a-z]+_[a-z_]+\b|\b\d{1,3}-\d+-\d+\b|\b(?:undefined|null|NaN)\b|\[object")
RULE_ID = re.compile(r".{0,60}\([HJOPS]R?\d+[,)]")
INCH = re.compile(r"""(?i)\binch|\bfeet\b|\ba foot\b|[′″]|\d(?:"|' ?\d| ft\b| in(?! [a-z]+ *\w)\b)""")
HALL_HOST = "hall.test"
"""A name for this computer that Chromium does not trust as it does 127.0.0.1."""
_HALL = (f"--host-resolver-rules=MAP {HALL_HOST} 127.0.0.1", "--no-proxy-server")
_QUIET = ("gpu", "quic", "background-networking", "component-update", "sync")


@dataclass
class Server:
    process: subprocess.Popen
    greeting: str

    @property
    def link(self):
        return re.search(r"http://\S+", self.greeting)[0]

    @property
    def origin(self):
        return self.link.partition("/join/")[0]

    @property
    def passphrase(self):
        found = re.search("Passphrase: (.+)", self.greeting)
        return found and found[1]


@contextlib.contextmanager
def running(command, *options, port=0, within=(), stderr=None, program="foretop"):
    arguments = [sys.executable, "-m", program, command, "--host", "127.0.0.1", "--port", port, *options]
    with subprocess.Popen(
        [*within, *map(str, arguments)], stdout=subprocess.PIPE, stderr=stderr, text=True
    ) as process:
        try:
            greeting = ""
            while "Ctrl-C" not in greeting:
                line = process.stdout.readline()
                assert line, f"the server stopped after saying: {greeting}"
                greeting += line
            yield Server(process, greeting)
        finally:
            process.terminate()


@contextlib.contextmanager
def chromium():
    path = require("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=PATIENCE_S * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=path, args=[*(f"--disable-{name}" for name in _QUIET), *_HALL]
        )
        with contextlib.closing(browser):
            yield browser


@contextlib.contextmanager
def visit(browser, address, device):
    """A page, which must raise no error and break no rule of the content security policy."""
    faults = []
    with contextlib.closing(browser.new_context(**device)) as context:
        context.set_default_timeout(PATIENCE_S * 1000)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda note: "Content Security Policy" in note.text and faults.append(note.text))
        page.goto(address)
        try:
            yield page
        except Exception:
            _shoot(page, "failure")
            raise
    assert not faults


def _shoot(page, name):
    if folder := os.environ.get("FORETOP_SHOTS"):
        page.screenshot(path=f"{folder}/{name}.png")


def audit(page, name):
    """Holds the page to plain words, and to WCAG 2.2 AA in light and dark. FORETOP_SHOTS saves both."""
    faults = {}
    for scheme, rules in (("dark", {"type": "rule", "values": ["color-contrast"]}), ("light", _WCAG)):
        page.emulate_media(color_scheme=scheme)
        page.wait_for_function(f"() => document.documentElement.dataset.theme === '{scheme}'")
        page.evaluate(_STILL)
        _shoot(page, f"{name}-{scheme}")
        if not page.evaluate("'axe' in window"):
            page.evaluate(Axe().axe_script)
        for fault in page.evaluate(_AXE, rules):
            faults[scheme, fault["id"]] = [(n["target"], n["failureSummary"]) for n in fault["nodes"][:4]]
    assert not faults, f"{name}: {faults}"
    internal = IDENTIFIER.findall(page.evaluate(_WORDS)) + RULE_ID.findall(page.evaluate(_WORDS, ".working"))
    assert not internal, f"{name} shows {internal}"
    assert max(page.evaluate(_SUBMITS), default=0) <= 1, f"in {name}, Enter may press the wrong button"
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), f"{name} scrolls sideways"


def assert_metric(page):
    typed = page.evaluate(
        "[...document.querySelectorAll('input')].map((each) => each.value + ' ' + each.placeholder)"
    )
    found = [text for text in (*page.locator("body").inner_text().splitlines(), *typed) if INCH.search(text)]
    assert not found, found


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def mast(page, tag):
    return middle(page.locator(f'[data-tag="{tag}"] .mast'))
