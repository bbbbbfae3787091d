"""Where streaming wins, and where it loses."""

from checkout import read_kernel
from measuring import Bench
from perceptron import make_perceptron
from reporting import check_goal, print_table

MOST_OVER_BOUND = 1.15


def measure_streams(bench: Bench) -> None:
    chain = read_kernel("distance")
    network = make_perceptron(batch=1024, width=64, layers=4)
    workloads = [
        ("`distance.mlir`", chain, ["sw.fusion=off"]),
        ("`distance.mlir`", chain, []),
        ("Perceptron", network, ["hw.global_bytes=8"]),
        ("Perceptron", network, []),
        ("`heat3d.mlir`", read_kernel("heat3d"), []),
    ]
    rows = []
    ratios = []
    for name, kernel, settings in workloads:
        options = [f"--set={setting}" for setting in settings]
        runs = [bench.run(kernel, *options, f"--set=sw.stream={on}") for on in ("false", "true")]
        ratios.append(runs[1].cycles / runs[1].result["bound_cycles"])
        rows.append(
            [
                ", ".join([name, *(f"`{setting}`" for setting in settings)]),
                *(f"{run.cycles:,}" for run in runs),
                f"{runs[0].cycles / runs[1].cycles:.2f}",
                *(f"{run.result['counters']['global_bytes']:,}" for run in runs),
            ]
        )
    header = ["Workload", "Cycles", "Streamed", "Speed-up", "`global_bytes`", "Streamed"]
    print_table("Streams", header, rows)
    goal = f"an unfused chain within {MOST_OVER_BOUND} times its bound, at {ratios[0]:.2f}"
    check_goal(ratios[0] <= MOST_OVER_BOUND, goal)
