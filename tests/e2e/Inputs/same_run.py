"""Checks that two results of `hilt run --json --per-tile` agree in cycles and in every counter."""

import json
import sys
from pathlib import Path

first, second = (json.loads(Path(name).read_text()) for name in sys.argv[1:])
if first["provenance"]["model_key"] == second["provenance"]["model_key"]:
    sys.exit("both runs used the same model")
for key in ("status", "cycles", "counters", "tiles"):
    if first[key] != second[key]:
        sys.exit(f"{key}: {first[key]} and {second[key]}")
