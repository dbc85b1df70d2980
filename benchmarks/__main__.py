"""`python -m benchmarks [SUITE...]` prints a Markdown table for each suite, then the worst gaps."""

import argparse
import importlib
import pkgutil
from pathlib import Path

from benchmarks.harness import Row


def amount(value: float, unit: str) -> str:
    if unit == "s" and value < 1:
        value, unit = value * 1000, "ms"
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def line(row: Row) -> str:
    peer = ratio = goal = ""
    if row.theirs is not None:
        peer, ratio = f"{row.peer}: {amount(row.theirs, row.unit)}", f"{row.theirs / row.ours:.1f}×"
    if row.goal is not None:
        goal = amount(row.goal, row.unit) if row.theirs is None else f"{row.goal:g}×"
        goal += ", missed" if row.shortfall > 1 else ""
    return f"| {row.work} | {amount(row.ours, row.unit)} | {peer} | {ratio} | {goal} |"


def main() -> None:
    suites = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent / "suites")])]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of {', '.join(suites)}; all by default")
    rows: list[Row] = []
    for name in parser.parse_args().suites or suites:
        print(f"\n### {name}\n\n| Work | Ours | Peer | Ratio | Goal |\n|---|---|---|---|---|")
        for row in importlib.import_module(f"benchmarks.suites.{name}").run():
            print(line(row), flush=True)
            rows.append(row)
    print("\nFurthest from their goals:")
    for row in sorted(rows, key=lambda row: -row.shortfall)[:10]:
        print(f"- {row.work}: {row.shortfall:.2f} times the goal")


if __name__ == "__main__":
    main()
