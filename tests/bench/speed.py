"""What a run costs the host: compiling, building the model, simulating, and memory."""

import statistics

from kernels import STAR7, STAR25, make_stencil
from layers import LARGE_PRODUCT, make_layer
from measuring import Bench
from reporting import print_table


def measure_speed(bench: Bench) -> None:
    """Rounds go through all the workloads in turn, so that a drifting machine biases none."""
    star7 = make_stencil(STAR7, (32, 32, 64), steps=20)
    workloads = {
        "7-point star, 32x32x64, 20 steps": (star7,),
        "the same with `--exact`": (star7, "--exact"),
        "25-point star, 32x32x64, 5 steps": (make_stencil(STAR25, (32, 32, 64), steps=5),),
        "int8 matmul, 1024x256x256": (make_layer(LARGE_PRODUCT, accumulates=True),),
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
