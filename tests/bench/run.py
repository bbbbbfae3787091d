"""Measures hilt's compile time, model build time, simulation speed and memory.

Every figure comes from `hilt run --json` at the default parameters. Run this on an idle machine.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kernels import make_matmul, make_star

HILT = Path(__file__).parents[2] / "build" / "bin" / "hilt"


@dataclass(frozen=True)
class Run:
    result: dict[str, Any]
    peak_mib: float

    def seconds(self, phase: str) -> float:
        return float(self.result["seconds"][phase])

    @property
    def tile_cycles_per_second(self) -> float:
        return float(self.result["active_tile_cycles"]) / self.seconds("simulate")


@dataclass(frozen=True)
class Bench:
    folder: Path
    cache: Path
    repeats: int

    def run(self, kernel: str, *options: str) -> Run:
        """One run of the kernel, which must pass."""
        path = self.folder / "kernel.mlir"
        path.write_text(kernel)
        with tempfile.TemporaryFile() as output:
            process = subprocess.Popen(
                [HILT, "run", path, "--json", *options],
                stdout=output,
                env=os.environ | {"XDG_CACHE_HOME": str(self.cache)},
            )
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            result = json.load(output)
        if process.returncode != 0:
            sys.exit(f"a benchmark ended as {result['status']}: {result['message']}")
        return Run(result, usage.ru_maxrss / 1024)


def print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    print(f"\n## {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print(f"| {' | '.join(row)} |", flush=True)


def measure_speed(bench: Bench) -> None:
    """Rounds go through all the workloads in turn, so that a drifting machine biases none."""
    star7 = make_star((32, 32, 64), radius=1, steps=20)
    workloads = {
        "7-point star, 32x32x64, 20 steps": (star7,),
        "the same with `--exact`": (star7, "--exact"),
        "25-point star, 32x32x64, 5 steps": (make_star((32, 32, 64), radius=4, steps=5),),
        "int8 matmul, 1024x256x256": (make_matmul(1024, 256, 256),),
    }
    first = {name: bench.run(*arguments) for name, arguments in workloads.items()}
    rounds = [
        {name: bench.run(*arguments) for name, arguments in workloads.items()}
        for _ in range(bench.repeats)
    ]

    rows = []
    speeds = []
    for name, cold in first.items():
        runs = [each[name] for each in rounds]
        speeds.append(statistics.median(run.tile_cycles_per_second for run in runs))
        rows.append(
            [
                name,
                f"{cold.result['cycles']:,}",
                f"{statistics.median(run.seconds('compile') for run in runs):.2f}",
                f"{cold.seconds('model_build'):.0f}" if cold.result["model_built"] else "cached",
                f"{speeds[-1] / 1e6:.2f}",
                f"{max(run.peak_mib for run in runs):.0f}",
            ]
        )
    header = ["Workload", "Cycles", "Compile, s", "Model build, s"]
    print_table("Speed", [*header, "Million active tile-cycles/s", "Peak MiB"], rows)
    print(f"\nThe strapped model runs at {speeds[0] / speeds[1]:.0%} of the flat model's speed.")


def main() -> None:
    suites = {"speed": measure_speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=suites, help="run one suite")
    parser.add_argument("--repeats", type=int, default=5, help="runs behind each median")
    parser.add_argument("--cache", type=Path, help="reuse this XDG_CACHE_HOME, not an empty one")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        bench = Bench(folder, (options.cache or folder).resolve(), options.repeats)
        for suite in [options.only] if options.only else suites:
            suites[suite](bench)


if __name__ == "__main__":
    main()
