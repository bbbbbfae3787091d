"""Runs ONNX's conformance cases on the RTL: all that a file lists, or a seeded sample."""

import argparse
import json
import random
import subprocess
import sys
from pathlib import Path
from typing import Any

DATA = Path("/usr/share/libonnx-testdata/data")


def find_fault(case: dict[str, Any]) -> str | None:
    outcome = f"{case['status']}: {case['message']}"
    if "training" in case["workload"]:
        # The message begins with the path, which has the word too.
        reason = case["message"].replace(case["path"], "")
        if case["status"] == "invalid" and "training" in reason:
            return None
        return f"expected a refusal of training mode, got {outcome}"
    if case["status"] != "pass":
        return outcome
    # The specification says which way a tie goes, so these cases need no such excuse.
    return next((remark for remark in case["remarks"] if "tip a rounding" in remark), None)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hilt", help="the program")
    parser.add_argument("list", type=Path, help=f"has a folder below {DATA} on each line")
    parser.add_argument("--sample", type=int, metavar="N", help="run only so many")
    parser.add_argument("--seed", type=int, default=0, help="of the sample")
    arguments = parser.parse_args()

    names = arguments.list.read_text().split()
    if arguments.sample:
        names = sorted(random.Random(arguments.seed).sample(names, arguments.sample))
    command = [arguments.hilt, "test", "--json", *(DATA / name for name in names)]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if not run.stdout or "cases" not in (report := json.loads(run.stdout)):
        sys.exit(run.stderr)

    faults = [f"{case['path']}: {fault}" for case in report["cases"] if (fault := find_fault(case))]
    print(*faults, f"{len(report['cases']) - len(faults)} of {len(names)} conform", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
