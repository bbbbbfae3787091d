"""Runs a random kernel for each seed of the command line: FOLDER FIRST_SEED COUNT.

The kernel of a seed stays in the folder, and a failure prints how to repeat it.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

Report = dict[str, Any]

# Every run gets these too.
EXTRA_OPTIONS = os.getenv("EXTRA_OPTIONS", "").split()


@dataclass
class Trial:
    kernel: str
    options: list[str]
    # What a run must show, besides passing in no fewer cycles than its bound.
    accepts: Callable[[Report], bool] = lambda _: True
    # Further options for a second run, from the report of the first.
    repeats_with: Callable[[Report], list[str]] | None = None
    # With any files, by their names, the kernel is run as a case.
    files: dict[str, str] = field(default_factory=dict)


def spell_shape(sizes: Sequence[int | str], element: str) -> str:
    """What stands between the brackets of a tensor's or a memref's type."""
    return "".join(f"{size}x" for size in sizes) + element


def spell_settings(settings: Mapping[str, object]) -> list[str]:
    return [f"--set={key}={value}" for key, value in settings.items()]


def choose_stalls(rng: Random, greatest_seed: int) -> list[str]:
    return rng.choice([[], [f"--stall-seed={rng.randint(1, greatest_seed)}"]])


def passes(trial: Trial, path: Path) -> bool:
    if trial.files:
        path = path.with_suffix("")
        shutil.rmtree(path, ignore_errors=True)
        path.mkdir()
        for name, text in {"kernel.mlir": trial.kernel, **trial.files}.items():
            (path / name).write_text(text)
    else:
        path.write_text(trial.kernel)
    command = ["hilt", "run", str(path), *trial.options, *EXTRA_OPTIONS]
    run = subprocess.run([*command, "--json"], capture_output=True, text=True, check=False)
    if run.returncode == 0:
        report = json.loads(run.stdout)
        if report["cycles"] >= report["bound_cycles"] and trial.accepts(report):
            if not trial.repeats_with:
                return True
            options = [*trial.options, *trial.repeats_with(report)]
            return passes(Trial(trial.kernel, options, trial.accepts), path)
    print(f"failed: {shlex.join(command)}", run.stdout, run.stderr, sep="\n", flush=True)
    return False


def run_seeds(make: Callable[[Random], Trial]) -> int:
    """Returns the exit status."""
    folder, first, count = Path(sys.argv[-3]), int(sys.argv[-2]), int(sys.argv[-1])
    folder.mkdir(parents=True, exist_ok=True)
    passed = sum(
        passes(make(Random(seed)), folder / f"kernel{seed}.mlir")
        for seed in range(first, first + count)
    )
    print(f"{passed} of {count} passed")
    return 0 if passed == count else 1
