"""Reads `hilt test --json`, and checks that each case passed with its floats on the lanes."""

import json
import sys
from typing import Any


def find_fault(case: dict[str, Any]) -> str | None:
    if case["status"] != "pass":
        return f"{case['status']}: {case['message']}"
    on_core = case["counters"]["core_fp_ops"]
    total = on_core + case["counters"]["vector_fp_ops"]
    if 10 * on_core > total:
        return f"{on_core} of {total} float ops ran on the cores, which is more than a tenth"
    return None


def main() -> int:
    report = json.load(sys.stdin)
    if "cases" not in report:
        sys.exit(report["message"])
    faults = [f"{case['path']}: {fault}" for case in report["cases"] if (fault := find_fault(case))]
    summary = f"{len(report['cases']) - len(faults)} of {len(report['cases'])} ran on the lanes"
    print(*faults, summary, sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
