"""How many faults in the RTL the shipped suite catches."""

import json
import subprocess
from collections import Counter
from typing import Any

from checkout import CONFIGS
from measuring import Bench
from mutations import Mutant, draw_mutants
from reporting import check_goal, print_table

SUITE = CONFIGS / "suite"
TARGETS = ("pim", "stencil")

# Survivors that no test could catch, by their file and their code, and why.
EQUIVALENT = {
    ("crossbar_array.sv", "for (int unsigned w = 0; w <= RowWords; w++) begin"): (
        "the body needs 64 * w < rows, and rows is at most 64 * RowWords"
    ),
    ("memory_array.sv", "for (int p = 0; p <= NumWritePorts; p++) begin"): (
        "a grant outside the vector reads as x, which takes no branch"
    ),
}


def find_failure(bench: Bench, mutant: Mutant | None) -> dict[str, Any] | None:
    """The first run of the suite that fails, on either target."""
    sources = []
    if mutant:
        (bench.folder / mutant.file.name).write_text(mutant.make_source())
        sources.append(mutant.file.name)
    for parent in TARGETS:
        target = bench.folder / f"mutant_{parent}.toml"
        target.write_text(f'extends = "{parent}"\nrtl.sources = {json.dumps(sources)}\n')
        process = subprocess.run(
            [bench.hilt, "test", SUITE, "--target", target, "--fail-fast", "--json"],
            capture_output=True,
            check=False,
        )
        if process.returncode != 0:
            runs = json.loads(process.stdout)["cases"]
            return next(dict(run) for run in runs if "signature" in run)
    return None


def measure_mutants(bench: Bench) -> None:
    """A mutant that does not build is no fault that a test could find, and another replaces it."""
    if failure := find_failure(bench, None):
        raise SystemExit(f"the suite fails without a fault: {failure['message']}")
    endings: Counter[str] = Counter()
    files = set()
    for mutant in draw_mutants(bench.seed):
        failure = find_failure(bench, mutant)
        if failure and failure["status"] == "invalid":
            continue
        if failure and failure["status"] in ("error", "infeasible"):
            raise SystemExit(f"{mutant}: {failure['message']}")
        if failure:
            ending, verdict = failure["status"], f"{failure['status']} in {failure['workload']}"
        elif reason := EQUIVALENT.get((mutant.file.name, mutant.code.strip())):
            ending, verdict = "equivalent", f"equivalent: {reason}"
        else:
            ending, verdict = "survived", "SURVIVED"
        endings[ending] += 1
        files.add(mutant.file)
        print(f"{mutant}: {mutant.rule}: {verdict}\n    {mutant.code.strip()}", flush=True)
        if endings.total() == bench.mutants:
            break

    faults = endings.total() - endings["equivalent"]
    caught = 1 - endings["survived"] / max(faults, 1)
    print_table(
        f"Mutants of seed {bench.seed}, in {len(files)} files",
        ["Ending", "Mutants"],
        [[ending, str(count)] for ending, count in endings.most_common()],
    )
    print(f"\nThe suite caught {caught:.1%} of {faults} faults.")
    check_goal(caught >= 0.95, "the suite catches at least 95% of the mutants")
