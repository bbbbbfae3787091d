"""What a run costs the host: compiling, building the model, simulating, and memory."""

import statistics
from collections.abc import Iterable
from dataclasses import replace

from kernels import BOX27, STAR7, STAR25, make_stencil
from layers import LARGE_PRODUCT, make_layer
from measuring import Bench, Run
from reporting import check_goal, print_table


def get_median_speed(runs: Iterable[Run]) -> float:
    return statistics.median(run.tile_cycles_per_second for run in runs)


def measure_speed(bench: Bench) -> None:
    star7 = make_stencil(STAR7, (32, 32, 64), steps=20)
    workloads: dict[str, tuple[str, ...]] = {
        "7-point star, 32x32x64, 20 steps": (star7,),
        "the same with `--exact`": (star7, "--exact"),
        "25-point star, 32x32x64, 5 steps": (make_stencil(STAR25, (32, 32, 64), steps=5),),
        "int8 matmul, 1024x256x256": (make_layer(LARGE_PRODUCT, accumulates=True),),
    }
    first = {name: bench.run(*arguments) for name, arguments in workloads.items()}
    warm = run_in_turn(bench, workloads)

    rows = []
    speeds = []
    for name, cold in first.items():
        runs = warm[name]
        speeds.append(get_median_speed(runs))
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


def run_cached(bench: Bench, *arguments: str) -> Run:
    """A run that builds its model has the C++ compiler's peak of memory, so it is repeated."""
    run = bench.run(*arguments)
    return bench.run(*arguments) if run.result["model_built"] else run


def run_in_turn(bench: Bench, workloads: dict[str, tuple[str, ...]]) -> dict[str, list[Run]]:
    """Rounds go through all the workloads, so that a drifting machine biases none."""
    rounds = [
        [run_cached(bench, *each) for each in workloads.values()] for _ in range(bench.repeats)
    ]
    return dict(zip(workloads, map(list, zip(*rounds, strict=True)), strict=True))


def measure_meshes(bench: Bench) -> None:
    """Each tile has the same block, and each row the same bandwidth."""

    def on_mesh(side: int, steps: int, *options: str) -> tuple[str, ...]:
        kernel = make_stencil(STAR7, (4 * side, 4 * side, 32), steps)
        return (
            kernel,
            f"--set=hw.mesh={side}x{side}",
            f"--set=hw.global_bytes={16 * side}",
            *options,
        )

    runs = run_in_turn(
        bench,
        {
            "4x4": on_mesh(4, 100),
            "8x8, `--exact`": on_mesh(8, 25, "--exact"),
            "8x8, `--threads 1`": on_mesh(8, 25, "--threads=1"),
            "8x8": on_mesh(8, 25),
            "32x32, `--threads 1`": on_mesh(32, 8, "--threads=1"),
            "32x32": on_mesh(32, 8),
        },
    )
    speeds = {name: get_median_speed(each) for name, each in runs.items()}
    peaks = {name: max(run.peak_mib for run in each) for name, each in runs.items()}
    print_table(
        "Meshes",
        ["Mesh", "Cycles", "Million active tile-cycles/s", "Against 4x4", "Peak MiB"],
        [
            [
                name,
                f"{runs[name][0].cycles:,}",
                f"{speed / 1e6:.2f}",
                f"{speed / speeds['4x4']:.2f}",
                f"{peaks[name]:,.0f}",
            ]
            for name, speed in speeds.items()
        ],
    )
    gain = speeds["8x8"] / speeds["8x8, `--exact`"]
    check_goal(
        gain >= 2, f"8x8 simulates at least twice as fast as the flat model: {gain:.1f} times"
    )
    check_goal(
        peaks["32x32"] <= 4096 and speeds["32x32"] >= speeds["4x4"] / 2,
        "32x32 takes at most 4 GiB, at no less than half the rate of 4x4",
    )


def measure_profiles(bench: Bench) -> None:
    """The profile comes from another kernel than those that are timed."""
    guided = replace(bench, cache=bench.folder / "guided")
    training = bench.write("training", make_stencil(BOX27, (16, 16, 32), steps=4))
    guided.execute("target", "profile", training)
    rows = []
    for name, taps in {"7-point star": STAR7, "25-point star": STAR25}.items():
        kernel = make_stencil(taps, (32, 32, 64), steps=5)
        rounds = [(bench.run(kernel), guided.run(kernel)) for _ in range(bench.repeats)]
        plain, better = (get_median_speed(runs) for runs in zip(*rounds, strict=True))
        rows.append([name, f"{plain / 1e6:.2f}", f"{better / 1e6:.2f}", f"{better / plain:.2f}"])
    print_table("Profiles", ["Million active tile-cycles/s", "Plain", "Guided", "Ratio"], rows)
