"""Runs sweep.toml through the cluster of with_slurm.sh, and compares it with local.db."""

import shutil
import signal
import sqlite3
import subprocess
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

# A shell, or sbatch's patterns for file names, would each make something else of this.
FOLDER = Path("""it's "100%" of $HOME `x` %j %3a""")
TRIALS = """SELECT workload, params, status, message, cycles, bound_cycles, counters
            FROM trials ORDER BY params"""


def query(database: Path | str, sql: str) -> list[tuple[object, ...]]:
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(sql).fetchall()


def list_tasks(states: str) -> list[str]:
    command = ["squeue", "--noheader", "--array", "--format=%i", f"--states={states}"]
    return subprocess.check_output(command, text=True).split()


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)


class Sweep:
    def __init__(self, database: str, *options: str) -> None:
        self.database = FOLDER / database
        command = ["hilt", "tune", str(FOLDER / "sweep.toml"), "--db", str(self.database)]
        self.process = subprocess.Popen([*command, *options], stderr=subprocess.PIPE, text=True)

    def finish(self, status: int) -> str:
        messages = self.process.communicate(timeout=300)[1]
        print(messages, flush=True)
        assert self.process.returncode == status, self.process.returncode
        return messages

    def check_trials(self) -> None:
        expected = query("local.db", TRIALS)
        assert len(expected) == 24
        assert query(self.database, TRIALS) == expected
        hosts = query(self.database, "SELECT DISTINCT provenance ->> 'host' FROM trials")
        assert hosts == [("node1",)], hosts
        assert not list(FOLDER.glob("hilt-*"))


def list_results() -> list[Path]:
    return list(FOLDER.glob("hilt-*/results/*.json"))


def refuses_a_bad_partition() -> None:
    messages = Sweep("a.db", "--partition", "nowhere").finish(2)
    assert "invalid partition specified: nowhere" in messages


def cancels_its_tasks_when_interrupted() -> None:
    sweep = Sweep("a.db", "--partition", "closed")
    # One more than an array may have.
    wait_until(lambda: len(list_tasks("pending")) == 4)
    assert "another `hilt tune` is running this sweep" in Sweep("a.db").finish(2)
    assert len(list_tasks("pending")) == 4
    sweep.process.send_signal(signal.SIGINT)
    sweep.finish(-signal.SIGINT)
    assert not list_tasks("pending")


def outlives_cancelled_tasks() -> None:
    sweep = Sweep("a.db")
    # A task has a log until all of its results are in.
    wait_until(lambda: any(log.stat().st_size for log in FOLDER.glob("hilt-*/logs/*")))
    running, pending = list_tasks("running")[0], max(list_tasks("pending"))
    subprocess.run(["scancel", pending, running], check=True)
    messages = sweep.finish(0)
    assert f"Slurm task {running} ended as CANCELLED; submitting" in messages
    assert f"Slurm task {pending} " in messages
    sweep.check_trials()
    assert query(sweep.database, "SELECT 1 FROM trials WHERE derived_from IS NOT NULL")


def resumes_after_a_kill() -> None:
    sweep = Sweep("b.db")
    wait_until(lambda: list_tasks("pending") and list_tasks("running"))
    stray = max(list_tasks("pending"))
    subprocess.run(["scontrol", "hold", stray], check=True)
    sweep.process.kill()
    sweep.finish(-signal.SIGKILL)
    wait_until(lambda: len(list_results()) >= 6)
    killed_at = query(":memory:", "SELECT julianday()")[0][0]

    sweep = Sweep("b.db")
    assert f"cancelled Slurm job {stray.split('_')[0]}," in sweep.finish(0)
    sweep.check_trials()
    kept = query(sweep.database, f"SELECT 1 FROM trials WHERE julianday(started_at) < {killed_at}")
    assert len(kept) >= 3, kept
    wait_until(lambda: not list_tasks("pending,running"))


def main() -> None:
    FOLDER.mkdir()
    for name in ("sweep.toml", "heat3d.mlir"):
        shutil.copy(name, FOLDER)
    refuses_a_bad_partition()
    cancels_its_tasks_when_interrupted()
    outlives_cancelled_tasks()
    resumes_after_a_kill()


if __name__ == "__main__":
    main()
