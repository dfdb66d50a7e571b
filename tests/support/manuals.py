"""Where the examples and snippets of today's manual, and of each release's, are kept."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
RELEASES = sorted((ROOT / "tests/promises/manual").iterdir())
EXAMPLES = [folder / "examples" for folder in (ROOT, *RELEASES)]
