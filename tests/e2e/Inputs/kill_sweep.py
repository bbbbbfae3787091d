"""kill_sweep.py KILLS DATABASE ARGUMENT...: starts `hilt tune` and kills it, so many times.

Some kills come while it starts, and the others soon after it has stored another trial.
"""

import contextlib
import random
import signal
import sqlite3
import subprocess
import sys
import time


def count_trials(database: str) -> int:
    try:
        with contextlib.closing(sqlite3.connect(f"file:{database}?mode=ro", uri=True)) as reader:
            return int(reader.execute("SELECT count(*) FROM trials").fetchone()[0])
    except sqlite3.OperationalError:
        return 0


def main() -> None:
    kills, database, *arguments = sys.argv[1:]
    dice = random.Random(0)
    stored = 0
    for _ in range(int(kills)):
        sweep = subprocess.Popen(["hilt", "tune", "--db", database, *arguments])
        if dice.random() < 0.7:
            while count_trials(database) <= stored and sweep.poll() is None:
                time.sleep(0.005)
        time.sleep(dice.uniform(0, 0.08))
        seen = count_trials(database)
        sweep.kill()
        assert sweep.wait() == -signal.SIGKILL, "the sweep ended by itself"
        stored = count_trials(database)
        assert stored >= seen, "a stored trial was lost"


if __name__ == "__main__":
    main()
