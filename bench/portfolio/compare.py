"""Times Silicus, through a cell, beside its peers."""

import os
import re
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from prefgraph.engine import Engine
from scipy.optimize import minimize

Array: TypeAlias = NDArray[np.float64]
Subject = tuple[Array, Array]  # prices and payoffs, with a row for each round

PRELUDE = """
// processorTime is that of all threads, which Linux counts in hundredths of a second.
func processorTime() float64 {
	status, _ := os.ReadFile("/proc/self/stat")
	fields := strings.Fields(string(status))
	user, _ := strconv.ParseFloat(fields[13], 64)
	system, _ := strconv.ParseFloat(fields[14], 64)
	return (user + system) / 100
}

func timed(runs int, job func()) {
	start, used := time.Now(), processorTime()
	for range runs {
		job()
	}
	fmt.Println("processor", (processorTime()-used)/float64(runs))
	fmt.Println("clock", time.Since(start).Seconds()/float64(runs))
}
"""

STATUS = """
status, _ := os.ReadFile("/proc/self/status")
fmt.Print(string(status))
"""

SIDE_BY_SIDE = """
cases := []table{
	dataset("choi2014"),
	play(portfolio(rounds(1000)), subjects(1, atRandom())),
	play(portfolio(rounds(1000)), subjects(1, da(0.1, 0.6))),
}
for i, choices := range cases {
	save(fmt.Sprint("choices", i, ".csv"), choices)
	save(fmt.Sprint("ccei", i, ".csv"), ccei(choices))
	timed(500, func() { ccei(choices) })
}
save("fits.csv", fitDA(cases[0]))
timed(15, func() { fitDA(cases[0]) })
"""

BOUNDS = [(np.log(0.001), np.log(21)), (np.log(1e-4), np.log(60))]


def cell(source: str, cores: int | None, timer: str) -> tuple[list[float], float]:
    """Returns the mean times that a cell prints by one timer, and its peak memory in MB."""
    Path("cell.go").write_text(PRELUDE + source + STATUS)
    env = os.environ | ({"GOMAXPROCS": str(cores)} if cores else {})
    output = subprocess.check_output([os.environ["SILICUS"], "run", "cell.go"], env=env, text=True, stderr=subprocess.STDOUT)
    times = [float(seconds) for seconds in re.findall(rf"^{timer} (\S+)", output, re.MULTILINE)]
    return times, int(re.findall(r"VmHWM:\s*(\d+)", output)[0]) / 1024


def best_of(runs: int, job: Callable[[], Any]) -> tuple[float, Any]:
    """Counts processor time, which a busy machine does not inflate."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        result = job()
        times.append(time.process_time() - start)
    return min(times), result


def subjects(case: int) -> list[Subject]:
    choices = pd.read_csv(f"choices{case}.csv").groupby("subject", sort=False)
    return [(rows[["pA", "pB"]].to_numpy().copy(), rows[["xA", "xB"]].to_numpy().copy()) for _, rows in choices]


def fit(prices: Array, payoffs: Array) -> float:
    """The least mean squared waste, by a 16 by 16 grid in one numpy call and then Nelder-Mead."""
    income, cheap, dear = (prices * payoffs).sum(1), prices.min(1), prices.max(1)
    high, low, slope = np.log(payoffs.max(1)), np.log(payoffs.min(1)), np.log(dear / cheap)

    def loss(b: Array, log_rho: Array) -> Any:
        rho = np.exp(log_rho)
        gap = np.maximum(0, (slope - b) / rho)
        top = np.log(income / (cheap + dear * np.exp(-gap)))
        chosen = np.logaddexp((1 - rho) * high, b + (1 - rho) * low)
        best = np.logaddexp((1 - rho) * top, b + (1 - rho) * (top - gap))
        return (np.expm1((chosen - best) / (1 - rho)) ** 2).mean(-1)

    grid = np.stack(np.meshgrid(*[np.linspace(*bound, 16) for bound in BOUNDS])).reshape(2, -1, 1)
    start = grid[:, np.argmin(loss(*grid)), 0]
    options = {"xatol": 1e-6, "fatol": 1e-12}
    return float(minimize(lambda at: loss(*at), start, method="Nelder-Mead", bounds=BOUNDS, options=options).fun)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def side_by_side() -> None:
    def compared(job: str, peer: str, theirs: float, ours: float, agreement: str) -> None:
        row(job, peer, f"{theirs * 1e3:.1f}", f"{ours * 1e3:.2f}", f"{theirs / ours:.0f}x", agreement)

    ours, _ = cell(SIDE_BY_SIDE, cores=1, timer="processor")
    row("Job, on one core", "Peer", "Peer, ms", "Silicus, ms", "Ratio", "Results")
    row(*["---"] * 6)
    engine = Engine(metrics=["garp", "ccei"])
    for case, name in enumerate(["1,182 people", "1,000 random rounds", "1,000 consistent rounds"]):
        data = subjects(case)
        seconds, results = best_of(5, lambda: engine.analyze_arrays(data))  # noqa: B023
        apart = np.abs(pd.read_csv(f"ccei{case}.csv").ccei - [r.ccei for r in results]).max()
        compared(f"CCEI of {name}", f"prefgraph ({engine.backend})", seconds, ours[case], f"within {apart:.0e}")
    data = subjects(0)
    with np.errstate(all="ignore"):
        seconds, losses = best_of(2, lambda: [fit(*subject) for subject in data])
    excess = np.sqrt(pd.read_csv("fits.csv").loss) - np.sqrt(losses)
    verdict = f"our optimum is better for {(excess < -1e-8).sum()}, worse for {(excess > 1e-8).sum()}"
    compared("fitDA of 1,182 people", "scipy", seconds, ours[3], verdict)


def scaling() -> None:
    print()
    row("Subjects", "Rounds", "play, s", "ccei, s", "deut, s", "fitDA, s", "Peak memory, MB")
    row(*["---"] * 7)
    for count, rounds in [(1000, 25), (10_000, 25), (100_000, 25), (1, 1000), (1, 10_000)]:
        play = f"play(portfolio(rounds({rounds})), subjects({count}, da(0.1, 0.6, noise(10))))"
        source = f"var t table\ntimed(3, func() {{ t = {play} }})\n"
        source += "".join(f"timed(3, func() {{ {word}(t) }})\n" for word in ["ccei", "deut", "fitDA"])
        times, memory = cell(source, cores=None, timer="clock")
        row(f"{count:,}", f"{rounds:,}", *[f"{seconds:.3g}" for seconds in times], f"{memory:.0f}")


if __name__ == "__main__":
    side_by_side()
    scaling()
