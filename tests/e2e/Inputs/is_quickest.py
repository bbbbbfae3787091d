"""is_quickest.py FIRST OTHER...: whether the first run's JSON has fewer cycles than all others."""

import json
import sys
from pathlib import Path

cycles = {name: json.loads(Path(name).read_text())["cycles"] for name in sys.argv[1:]}
print(cycles)
first, *others = cycles.values()
sys.exit(0 if first < min(others) else 1)
