"""Has Kernel Tuner run a command on every point of a space, and prints the cycles of each.

Its C backend takes the number that a function returns as the time. Each point runs once.
"""

import json
import shlex
import sys
from typing import Any

import kernel_tuner

SOURCE = """
#include <stdio.h>

extern "C" float trial() {
  FILE *output = popen(COMMAND, "r");
  char line[4096];
  long cycles = -1;
  while (fgets(line, sizeof line, output))
    sscanf(line, " cycles %ld", &cycles);
  return pclose(output) == 0 ? cycles : -1;
}
"""


def main() -> None:
    job = json.loads(sys.argv[1])
    names = {key.replace(".", "_"): key for key in job["space"]}

    def write_source(values: dict[str, Any]) -> str:
        settings = [f"--set={key}={values[name]}" for name, key in names.items()]
        return SOURCE.replace("COMMAND", json.dumps(shlex.join(job["command"] + settings)))

    results, _ = kernel_tuner.tune_kernel(
        *("trial", write_source, 1, [], {name: job["space"][key] for name, key in names.items()}),
        lang="C",
        iterations=1,
        quiet=True,
    )
    print(json.dumps([[[each[name] for name in names], int(each["time"])] for each in results]))


if __name__ == "__main__":
    main()
