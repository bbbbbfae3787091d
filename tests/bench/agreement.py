"""The strapped and the flat model, at random hardware points."""

import filecmp
import json
import random
import subprocess
from typing import Any

from checkout import KERNELS, PLATE
from measuring import Bench
from reporting import check_goal, print_table

POINTS = 10
MESHES = ["1x1", "2x1", "1x3", "2x2", "3x2", "2x3", "5x1", "1x6"]
SPMV = ["--in", f"0={PLATE}"]
WORKLOADS = {
    "stencil": {"heat3d": [], "spmv": SPMV, "echo": ["--set=sw.stream=true"]},
    "pim": {"matmul_i8": [], "spmv": SPMV, "echo": ["--set=sw.stream=true"]},
}


def draw_point(dice: random.Random, target: str) -> dict[str, int | str]:
    point: dict[str, int | str] = {
        "mesh": dice.choice(MESHES),
        "lanes": dice.randint(1, 16),
        "spm_kib": dice.randint(32, 512),
        "spm_banks": dice.choice([32, 64]),
        "imem_kib": dice.randint(32, 256),
        "fifo_depth": dice.randint(1, 64),
        "link_bytes": dice.choice([8, 16, 32]),
        "global_bytes": dice.randint(4, 128),
        "global_latency": dice.randint(1, 200),
    }
    if target == "pim":
        point |= {
            "crossbars": dice.randint(1, 8),
            "crossbar_rows": dice.randint(8, 256),
            "crossbar_cols": dice.randint(8, 256),
            "cell_bits": dice.choice([1, 2, 4, 8]),
            "adc_count": dice.randint(1, 32),
        }
    return point


def compare(bench: Bench, options: list[str]) -> tuple[int, bool]:
    """The cycles, and whether they, each tile's counters and the outputs' bytes agree."""
    results: list[dict[str, Any]] = []
    outputs = [bench.folder / "outputs" / name for name in ("strapped", "exact")]
    for folder, model in zip(outputs, ([], ["--exact"]), strict=True):
        for old in folder.glob("*"):
            old.unlink()
        command = ["run", *options, *model, "--json", "--per-tile"]
        results.append(json.loads(bench.execute(*command, "--out", folder).output))
    names = [file.name for file in outputs[0].iterdir()]
    same_files = filecmp.cmpfiles(outputs[0], outputs[1], names, shallow=False)[0]
    same_run = all(results[0][key] == results[1][key] for key in ("cycles", "tiles"))
    return results[0]["cycles"], same_run and bool(names) and same_files == names


def measure_agreement(bench: Bench) -> None:
    dice = random.Random(bench.seed)
    rows = []
    for number in range(POINTS):
        target = list(WORKLOADS)[number % 2]
        point = draw_point(dice, target)
        options = [f"--target={target}", *(f"--set=hw.{key}={point[key]}" for key in point)]
        runs = [
            compare(bench, [str(KERNELS / f"{name}.mlir"), *options, *own, *stalls])
            for name, own in WORKLOADS[target].items()
            for stalls in ([], [f"--stall-seed={number}"])
        ]
        rows.append(
            [
                target,
                " ".join(f"{key}={value}" for key, value in point.items()),
                f"{sum(cycles for cycles, _ in runs):,}",
                "yes" if all(agrees for _, agrees in runs) else "NO",
            ]
        )
    version = subprocess.check_output(["verilator", "--version"], text=True).split()[1]
    print_table(f"Verilator {version}", ["Target", "Hardware", "Cycles", "Agree"], rows)
    check_goal(all(row[-1] == "yes" for row in rows), "both models agree at every point")
