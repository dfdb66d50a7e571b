"""Packs the pages' own modules and styles into one file, with no build step."""

import base64
import posixpath
import re
from pathlib import Path

from server.web.pages import Page

STATIC = Path(__file__).parents[1] / "static"
_IMPORT = re.compile(r"""(\b(?:from|import)\s*)["'](\.{1,2}/[\w./-]+\.js)["']""")
_FONT = re.compile(r'url\("[./]+(vendor/[\w-]+\.woff2)"\)')


def data_url(data: bytes, mimetype: str) -> str:
    return f"data:{mimetype};base64,{base64.b64encode(data).decode()}"


def import_map(entry: str) -> dict[str, str]:
    """Returns a module and all that it needs, by their paths under static/, each as a data URL."""
    modules: dict[str, str] = {}
    waiting = [entry]
    while waiting:
        if (name := waiting.pop()) in modules:
            continue

        # A module in a data URL has no folder, so it must name the others as the map does.
        def renamed(found: re.Match[str], folder: str = posixpath.dirname(name)) -> str:
            waiting.append(posixpath.normpath(posixpath.join(folder, found[2])))
            return f'{found[1]}"{waiting[-1]}"'

        source = re.sub(r"/\*\* @import .*?\*/", "", (STATIC / name).read_text(encoding="utf-8"))
        modules[name] = data_url(_IMPORT.sub(renamed, source).encode(), "text/javascript;charset=utf-8")
    return modules


def styles_of(page: Page) -> str:
    """Returns the style sheets that a page links to, with their fonts inside them."""

    def inlined(found: re.Match[str]) -> str:
        return f'url("{data_url((STATIC / found[1]).read_bytes(), "font/woff2")}")'

    return "".join(_FONT.sub(inlined, (STATIC / name).read_text(encoding="utf-8")) for name in page.styles)


def licences() -> str:
    """Returns the licences of the vendored code and typeface that a bundle carries."""
    paths = [STATIC / "vendor" / f"{name}.LICENSE" for name in ("preact", "htm", "barlow")]
    return "\n\n".join(path.read_text(encoding="utf-8") for path in paths)
