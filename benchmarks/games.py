"""Whether seeded games finish and open as they were saved: `python -m benchmarks.games`."""

import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

import click

from game import Game, simulate
from rules.catalogue import RULE_SETS, rule_set_names


@click.command()
@click.option("--rules", type=click.Choice(rule_set_names()), default=RULE_SETS[0], show_default=True)
@click.option("--games", type=click.IntRange(1), default=200, show_default=True)
def main(rules: str, games: int) -> None:
    winners: Counter[str] = Counter()
    failed, turns, entries, sizes_kb, opening_s = [], [], [], [], []
    with tempfile.TemporaryDirectory(prefix="foretop-") as folder:
        for seed in range(games):
            path = Path(folder, f"{seed}.foretop")
            played = simulate(rules, seed, path)
            began_s = time.process_time()
            with Game.open(path, clock=time.time, writable=False) as game:
                opening_s.append(time.process_time() - began_s)
                whole = all(step.standing == "stands" for step in played.steps)
                if not (played.outcome and whole and game.record.now == played.now):
                    failed.append(seed)
            winners[(played.outcome and played.outcome.winner) or "nobody"] += 1
            turns.append(played.now.turn)
            entries.append(len(played.entries))
            sizes_kb.append(path.stat().st_size / 1000)
            path.unlink()
    click.echo(
        f"{games - len(failed)} of {games} games finished, and opened in the state in which they ended."
    )
    click.echo("Winners: " + ", ".join(f"{side} {count}" for side, count in winners.most_common()))
    for label, values in (
        ("Turns", turns),
        ("Entries", entries),
        ("kB", sizes_kb),
        ("CPU s to open", opening_s),
    ):
        click.echo(f"{label}: median {statistics.median(values):.4g}, most {max(values):.4g}")
    if failed:
        raise click.ClickException(f"These seeds failed: {failed}")


if __name__ == "__main__":
    main()
