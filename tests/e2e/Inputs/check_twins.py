"""Says how each trial of hilt.db came about, and simulates the derived ones to check them."""

import json
import subprocess
from typing import Any

COMPARED = ("status", "cycles", "bound_cycles", "counters", "metrics", "area", "energy")


def hilt(*arguments: str) -> Any:
    return json.loads(subprocess.run(["hilt", *arguments], capture_output=True, check=False).stdout)


def spell(settings: dict[str, Any]) -> list[str]:
    return [f"{key}={json.dumps(value).strip(chr(34))}" for key, value in settings.items()]


def main() -> None:
    for trial in hilt("db", "export", "--format=json"):
        settings = spell(trial["settings"])
        varied = [setting for setting in settings if not setting.startswith("hw.mesh")]
        print(f"{trial['workload']} {' '.join(varied)}: {trial['derivation'] or 'simulated'}")
        if trial["derived_from"]:
            options = [f"--set={setting}" for setting in settings]
            run = hilt("run", trial["provenance"]["kernel"], "--json", *options)
            for field in COMPARED:
                assert run[field] == trial[field], (field, run[field], trial[field])


if __name__ == "__main__":
    main()
