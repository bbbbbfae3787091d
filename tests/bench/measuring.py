"""Runs hilt and other programs, and measures them."""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Process:
    output: str
    wall_seconds: float
    peak_mib: float


def execute(command: Command) -> Process:
    """Measures a whole process, which must succeed."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode != 0:
            sys.exit(f"failed: {shlex.join(map(str, command))}\n{output.read()}{errors.read()}")
        return Process(output.read(), seconds, usage.ru_maxrss / 1024)


@dataclass(frozen=True)
class Run:
    """A `hilt run` that passed."""

    result: dict[str, Any]
    wall_seconds: float
    peak_mib: float

    def seconds(self, phase: str) -> float:
        return float(self.result["seconds"][phase])

    @property
    def cycles(self) -> int:
        return int(self.result["cycles"])

    @property
    def tile_cycles_per_second(self) -> float:
        return float(self.result["active_tile_cycles"]) / self.seconds("simulate")


@dataclass(frozen=True)
class Bench:
    """What the suites share: the program, a scratch folder and the options of run.py."""

    hilt: Path
    folder: Path
    repeats: int
    steps: int
    depth: int
    stencil: str | None
    kernel: Path | None
    models: list[Path]
    matrices: list[Path]
    mutants: int
    seed: int
    cache: Path
    yosys: str | None
    refit: bool

    def write(self, name: str, kernel: str) -> Path:
        path = self.folder / f"{name}.mlir"
        path.write_text(kernel)
        return path

    def execute(self, *arguments: str | Path) -> Process:
        return execute(["env", f"XDG_CACHE_HOME={self.cache}", self.hilt, *arguments])

    def run(self, kernel: str, *options: str) -> Run:
        return self.run_path(self.write("kernel", kernel), *options)

    def run_path(self, path: Path, *options: str) -> Run:
        process = self.execute("run", path, "--json", *options)
        return Run(json.loads(process.output), process.wall_seconds, process.peak_mib)

    def time_in_turn(self, commands: Sequence[Command]) -> list[float]:
        """The median seconds of each. They alternate, so that a drifting machine biases none."""
        rounds = [[execute(each).wall_seconds for each in commands] for _ in range(self.repeats)]
        return [statistics.median(seconds) for seconds in zip(*rounds, strict=True)]
