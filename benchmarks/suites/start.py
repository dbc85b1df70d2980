"""Starting the program, and its peak memory."""

from collections.abc import Iterator

from benchmarks.fresh import measure
from benchmarks.harness import Row
from benchmarks.peers import orange
from explorer.engine.data.samples import cylinder_bell_funnel


def run() -> Iterator[Row]:
    runs = [measure("start", "cbf") for _ in range(4)]
    theirs = min(orange(cylinder_bell_funnel(), [2]).get("start", 0) for _ in range(3)) or None
    yield Row(
        "Start to a visible window",
        min(run["window"] for run in runs),
        "Orange",
        theirs,
        2 if theirs else 1.25,
    )
    yield Row("Start to a sample's tree", min(run["tree"] for run in runs))
    for sample in ("el_nino", "cbf"):
        first = measure("start", sample, compiled=False)
        yield Row(f"First ever start to the tree of {sample}", first["tree"], goal=5)
        yield Row(f"First ever start to the cards of {sample}", first["cards"])
    yield Row("Longest stall while compiling", first["stall"], goal=0.1)
    found = measure("explore", 10_000, "{}")
    theirs = orange(cylinder_bell_funnel(10_000, seed=3), [2]).get("memory")
    yield Row("Peak memory, 10,000 series", found["peak"], "Orange", theirs, 2 if theirs else 1.6, "GB")
    yield Row("Peak memory, with an older result kept", found["peak with two"], goal=2, unit="GB")
