"""check_depths.py SIZES COMMAND...: holds the JSON of `hilt size-fifos` to runs of COMMAND."""

import json
import subprocess
import sys
from pathlib import Path

from seeds import Report


def run(depths: dict[str, int]) -> Report:
    options = [f"--set=sw.stream_depth.{name}={depth}" for name, depth in depths.items()]
    process = subprocess.run([*sys.argv[2:], *options, "--json"], capture_output=True, check=False)
    report: Report = json.loads(process.stdout)
    return report


sizes = json.loads(Path(sys.argv[1]).read_text())
given, smallest, full_rate = sizes["given"], sizes["smallest"], sizes["full_rate"]
for point in (smallest, full_rate):
    report = run(point["depths"])
    assert (report["status"], report["cycles"]) == ("pass", point["cycles"]), report
assert full_rate["cycles"] <= 1.01 * given["cycles"] < smallest["cycles"], sizes
assert max(smallest["depths"].values()) > 1, sizes

for name, depth in smallest["depths"].items():
    if depth > 1:
        report = run(smallest["depths"] | {name: depth - 1})
        assert report["status"] == "deadlock", report
        assert f"the FIFO '{name}' is full" in report["message"], report
print(f"{sizes['simulations']} simulations")
