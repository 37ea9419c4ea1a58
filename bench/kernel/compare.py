"""Silicus beside ipykernel by latency.py, then interrupts and 5,000 reruns of a cell."""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from jupyter_client.manager import run_kernel
from latency import rss_mb, run

CLIENT_WAIT_MS = 200  # jupyter_client always waits this long for a new kernel
RERUN = """type point struct{ x, y float64 }
func twice(p point) float64 { return 2 * p.x }
p := point{%d, 4}
fmt.Println(twice(p))"""


def latency(kernel: str) -> dict[str, float]:
    script = Path(__file__).with_name("latency.py")
    return dict(json.loads(subprocess.check_output([sys.executable, script, kernel, "--launches", "7", "--cells", "300"])))


def interrupt_ms(client: Any, cell: str) -> float:
    client.execute(cell)
    time.sleep(0.5)
    start = time.perf_counter()
    client.parent.interrupt_kernel()
    client.get_shell_msg(timeout=60)
    return 1e3 * (time.perf_counter() - start)


def main() -> None:
    ours, peer = latency("silicus"), latency("python3")
    print("| | Silicus | ipykernel | Ratio |\n| --- | --- | --- | --- |")
    for label, key, less in (
        ("Launch to first result, less the client's 200 ms wait (ms)", "first_result_ms", CLIENT_WAIT_MS),
        ("A cell's round trip (ms)", "round_trip_ms", 0),
        ("Idle memory (MB)", "idle_rss_mb", 0),
    ):
        a, b = ours[key] - less, peer[key] - less
        print(f"| {label} | {a:g} | {b:g} | {b / a:.1f} |")

    with run_kernel(kernel_name="silicus") as client:
        print("\n| Reruns of a cell | Round trip (ms) | Memory (MB) |\n| --- | --- | --- |")
        for thousand in range(5):
            trips = []
            for n in range(1000 * thousand, 1000 * (thousand + 1)):
                start = time.perf_counter()
                run(client, RERUN % n, str(2 * n))
                trips.append(1e3 * (time.perf_counter() - start))
            print(f"| {n + 1:,} | {statistics.median(trips):.2f} | {rss_mb(client.parent.provisioner.pid):.0f} |")

        print("\n| Interrupted | To the reply (ms) |\n| --- | --- |")
        for label, cell in {
            "A loop": "for {}",
            "A channel wait": "<-make(chan int)",
            "A locked mutex": "var mu sync.Mutex; mu.Lock(); mu.Lock()",
            "train": "train(lstm(epochs(1000)), play(persuasion(), subjects(300, reader())))",
        }.items():
            print(f"| {label} | {interrupt_ms(client, cell):.0f} |")


if __name__ == "__main__":
    main()
