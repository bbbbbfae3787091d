"""Runs random stencils on random hardware, with random parameters.

Each must agree with the host reference, and do its arithmetic on the vector units. The kernel of
a seed stays in the folder, and a failure prints the command that repeats it.
"""

import argparse
import json
import shlex
import subprocess
import sys
from pathlib import Path

from seeds import EXTRA_OPTIONS
from stencil_generator.dice import Dice, Feature
from stencil_generator.programs import write_program

# Every tile's core computes what is the same at all points, which can dominate below this.
FEWEST_JUDGED_OPS = 1000

Settings = dict[str, int | str]


def choose_settings(dice: Dice) -> Settings:
    lanes = dice.choice([1, 2, 4, 4, 8])
    settings: Settings = {
        "hw.mesh": f"{dice.randint(1, 6)}x{dice.randint(1, 5)}",
        "hw.lanes": lanes,
        "hw.fifo_depth": dice.choice([1, 1, 2, 3, 16]),
        "sw.vector_width": dice.choice([lanes, dice.randint(1, lanes)]),
        "sw.chunks": dice.choice([1, 2, 3, 5, 40]),
        "sw.border": dice.choice(["edge", "edge", "ring"]),
        "sw.fusion": dice.choice(["off", "store", "store", "recompute", "recompute"]),
        "sw.double_buffer": dice.choice(["true", "true", "false"]),
    }
    if dice.chance(0.25):
        for axis in dice.sample("xyz", dice.randint(1, 3)):
            settings[f"sw.block_{axis}"] = dice.choice([1, 2, 3, 4, 7, 12])
    return settings


def choose_trial(dice: Dice) -> tuple[str, list[str]]:
    """A kernel, and the options of `hilt run` for it."""
    settings = choose_settings(dice)
    points = None
    if dice.chance(0.2):
        # Two fields of four-byte elements fill all scratchpads, so the domain must be tiled.
        columns, rows = dice.choice([(1, 1), (2, 1), (1, 3), (2, 2)])
        kib = dice.randint(8, 16)
        points = columns * rows * kib * 1024 // 8
        settings = {key: value for key, value in settings.items() if "block" not in key}
        settings |= {"hw.mesh": f"{columns}x{rows}", "hw.spm_kib": kib}

    options = [f"--target={dice.choice(['stencil', 'stencil', 'pim'])}"]
    options += [f"--set={key}={value}" for key, value in settings.items()]
    if dice.chance(0.25):
        options.append("--strict-fp")
    if dice.chance(0.4):
        options.append(f"--stall-seed={dice.randint(1, 999)}")
    return write_program(dice, points), options


def find_fault(command: list[str]) -> str | None:
    run = subprocess.run([*command, "--json"], capture_output=True, text=True, check=False)
    if run.returncode < 0:
        return f"killed by signal {-run.returncode}\n{run.stderr}"
    result = json.loads(run.stdout)
    if run.returncode != 0:
        return f"{result['status']}: {result['message']}"
    for remark in result["remarks"]:
        if "control core" in remark or "NaN" in remark:
            return f"remark: {remark}"
    on_core = result["counters"]["core_fp_ops"]
    total = on_core + result["counters"]["vector_fp_ops"]
    if total >= FEWEST_JUDGED_OPS and 10 * on_core > total:
        return f"{on_core} of {total} float ops ran on the cores"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("first_seed", type=int)
    parser.add_argument("count", type=int)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)

    passed = 0
    untried = set(Feature)
    for seed in range(options.first_seed, options.first_seed + options.count):
        dice = Dice(seed)
        program, run_options = choose_trial(dice)
        kernel = options.folder / f"random{seed}.mlir"
        kernel.write_text(program)
        command = ["hilt", "run", str(kernel), *run_options, *EXTRA_OPTIONS, f"--seed={seed}"]
        if fault := find_fault(command):
            print(f"failed: {shlex.join(command)}\n{fault}\n", flush=True)
        else:
            passed += 1
        untried -= dice.used

    print(f"{passed} of {options.count} passed")
    print(f"Features that no seed had: {', '.join(sorted(untried)) or 'none'}")
    return 0 if passed == options.count else 1


if __name__ == "__main__":
    sys.exit(main())
