"""Which format suits which matrix, and what a large one costs."""

from pathlib import Path
from random import Random

from checkout import PLATE, read_kernel
from measuring import Bench
from reporting import check_goal, print_table

FORMATS = ["csr", "csc", "dcsr", "coo", "bsr"]
ROWS = 100_000
ENTRIES_PER_ROW = 10
MOST_MIB = 1024


def write_large_matrix(path: Path) -> None:
    rng = Random(0)
    with path.open("w") as file:
        print("%%MatrixMarket matrix coordinate real general", file=file)
        print(ROWS, ROWS, ROWS * ENTRIES_PER_ROW, file=file)
        for row in range(ROWS):
            for column in rng.sample(range(ROWS), ENTRIES_PER_ROW):
                print(row + 1, column + 1, f"{rng.uniform(-1, 1):.4f}", file=file)


def compare_formats(bench: Bench, kernel: str) -> None:
    rows = []
    for matrix in bench.matrices or [PLATE]:
        runs = [
            bench.run(kernel, f"--in=0={matrix}", f"--set=sw.format={name}") for name in FORMATS
        ]
        over_bound = runs[0].cycles / runs[0].result["bound_cycles"]
        rows.append([matrix.stem, *(f"{run.cycles:,}" for run in runs), f"{over_bound:.2f}"])
    print_table("Sparse formats", ["Matrix", *FORMATS, "csr / `bound_cycles`"], rows)


def measure_sparse(bench: Bench) -> None:
    kernel = read_kernel("spmv")
    compare_formats(bench, kernel)
    matrix = bench.folder / "large.mtx"
    write_large_matrix(matrix)
    runs = {
        name: bench.run(kernel, f"--in=0={matrix}", f"--set=sw.format={name}")
        for name in ["csr", "csc", "coo"]
    }
    rows = [
        [
            name,
            f"{run.cycles:,}",
            f"{run.cycles / run.result['bound_cycles']:.1f}",
            f"{run.wall_seconds:.0f}",
            f"{run.peak_mib:.0f}",
        ]
        for name, run in runs.items()
    ]
    header = ["Format", "Cycles", "Cycles / `bound_cycles`", "Host, s", "Peak MiB"]
    print_table("A million entries", header, rows)
    peak = max(run.peak_mib for run in runs.values())
    check_goal(peak <= MOST_MIB, f"a million entries within {MOST_MIB} MiB, at {peak:.0f}")
