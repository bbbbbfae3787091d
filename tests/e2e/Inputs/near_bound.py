"""near_bound.py RATIO < RESULT: whether a run passed within RATIO times its bound_cycles."""

import json
import sys

result = json.load(sys.stdin)
ratio = result["cycles"] / result["bound_cycles"]
print(f"{result['status']} in {result['cycles']} cycles, {ratio:.2f} times the bound")
sys.exit(0 if result["status"] == "pass" and ratio <= float(sys.argv[1]) else 1)
