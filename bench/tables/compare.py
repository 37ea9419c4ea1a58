"""Runs each job in a Silicus cell and in pandas, on the same files, and prints the best times."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

CELL = """
timed := func(job string, most int, run func()) {
	best := math.Inf(1)
	for i := 0; i < repeats && rows <= most; i++ {
		runtime.GC()
		start := time.Now()
		run()
		best = min(best, time.Since(start).Seconds())
	}
	fmt.Printf("timed|%s|%g\\n", job, best)
}
d := play(portfolio(rounds(25)), subjects(rows/25, atRandom()))
people := d.Summarise("subject", "mean(xA)")
for _, ext := range []string{"csv", "parquet", "jsonl", "xlsx"} {
	most := map[string]int{"csv": rows, "parquet": rows, "jsonl": 860000, "xlsx": 30000}[ext]
	timed("save "+ext, most, func() { save("ours."+ext, d) })
	timed("load "+ext, most, func() { load("ours." + ext) })
}
timed("group", rows, func() { d.Summarise("subject", "mean(xA)", "sd(xA)") })
timed("join", rows, func() { d.Join(people) })
timed("order", rows, func() { d.OrderBy("xA") })
"""


def time_ours(silicus: str, folder: Path, rows: int, repeats: int) -> dict[str, float]:
    (folder / "cell.go").write_text(f"rows, repeats := {rows}, {repeats}" + CELL)
    output = subprocess.check_output([silicus, "run", "cell.go"], cwd=folder, text=True)
    fields = [line.split("|") for line in output.splitlines() if line.startswith("timed|")]
    return {job: float(seconds) for _, job, seconds in fields if seconds != "+Inf"}


def pandas_jobs(folder: Path) -> list[tuple[str, str, Callable[[], Any]]]:
    d = pd.read_parquet(folder / "ours.parquet")
    keys = ["source", "subject"]
    people = d.groupby(keys, as_index=False).agg(mean_xA=("xA", "mean"))
    return [
        ("load csv", "read_csv", lambda: pd.read_csv(folder / "ours.csv")),
        ("load csv", "read_csv, pyarrow engine", lambda: pd.read_csv(folder / "ours.csv", engine="pyarrow")),
        ("save csv", "to_csv", lambda: d.to_csv(folder / "theirs.csv", index=False)),
        ("load parquet", "read_parquet", lambda: pd.read_parquet(folder / "ours.parquet")),
        ("save parquet", "to_parquet", lambda: d.to_parquet(folder / "theirs.parquet")),
        ("load jsonl", "read_json", lambda: pd.read_json(folder / "ours.jsonl", lines=True)),
        ("save jsonl", "to_json", lambda: d.to_json(folder / "theirs.jsonl", orient="records", lines=True)),
        ("load xlsx", "read_excel", lambda: pd.read_excel(folder / "ours.xlsx")),
        ("save xlsx", "to_excel", lambda: d.to_excel(folder / "theirs.xlsx", index=False)),
        ("group", "groupby.agg", lambda: d.groupby(keys, sort=False)["xA"].agg(["mean", "std"])),
        ("join", "merge", lambda: d.merge(people, how="left", on=keys)),
        ("order", "sort_values", lambda: d.sort_values("xA", kind="stable")),
    ]


def seconds_of(job: Callable[[], Any]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def main() -> None:
    silicus, folder = sys.argv[1], Path(sys.argv[2])
    print(f"| Rows | Job | Silicus, ms | pandas {pd.__version__} | ms | Times as fast |")
    print("| ---: | --- | ---: | --- | ---: | ---: |")
    for rows in map(int, sys.argv[3:]):
        repeats = 3 if rows < 100_000 else 2 if rows < 1_000_000 else 1
        ours = time_ours(silicus, folder, rows, repeats)
        for job, call, run in pandas_jobs(folder):
            if job in ours:
                theirs = min(seconds_of(run) for _ in range(repeats))
                times = f"{1e3 * ours[job]:,.1f} | {call} | {1e3 * theirs:,.1f}"
                print(f"| {rows:,} | {job} | {times} | {theirs / ours[job]:.1f} |", flush=True)


main()
