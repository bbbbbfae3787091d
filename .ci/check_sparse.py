"""check_sparse.py HILT SHARED: holds sparse kernels on real matrices to their units and bounds."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from claims import Claims, report_claims

MOST_OVER_BOUND = {"spmv_csr_trefethen": 2, "spmv_csr_bcsstk13": 2, "spmv_csr_adder": 4}

hilt = sys.argv[1]
cases = Path(sys.argv[2]) / "cases" / "sparse"
matrices = Path(sys.argv[2]) / "matrices"
kernels = Path(__file__).parents[1] / "configs" / "kernels"


def run(kernel: Path, *options: str) -> Any:
    command = [hilt, "run", str(kernel), "--json", "--per-tile", *options]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def check_bounds() -> Claims:
    for name, most in MOST_OVER_BOUND.items():
        report = run(cases / name)
        ratio = report["cycles"] / report["bound_cycles"]
        yield f"{name} takes {ratio:.2f} times its bound", ratio <= most


def check_units() -> Claims:
    reports = [
        run(cases / name) for name in [*MOST_OVER_BOUND, "spmm_erdos", "mttkrp", "sum_zenios"]
    ]
    reports.append(run(kernels / "sddmm.mlir", f"--in=0={matrices / '1138_bus.mtx'}"))
    for report in reports:
        tiles = [tile["counters"] for tile in report["tiles"]]
        busy = all(tile["vector_fp_ops"] + tile["vector_int_ops"] for tile in tiles)
        yield f"{report['workload']} uses every vector unit", busy


if __name__ == "__main__":
    sys.exit(report_claims([*check_bounds(), *check_units()]))
