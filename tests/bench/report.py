"""How long `hilt report` takes over a million trials, and how large its page is."""

from measuring import Bench
from queries import KERNEL, SHAPES, fill
from reporting import check_goal, print_table


def measure_report(bench: Bench) -> None:
    rows = []
    largest = 0.0
    for shape in SHAPES[:2]:
        path = bench.folder / "report.db"
        page = bench.folder / "report.html"
        bench.execute("run", KERNEL, "--db", path)
        fill(path, shape)
        (seconds,) = bench.time_in_turn([[bench.hilt, "report", "--db", path, "-o", page]])
        kib = page.stat().st_size / 1024
        largest = max(largest, kib)
        rows.append([shape.title, f"{seconds:.1f}", f"{kib:.0f}"])
        path.unlink()

    print_table("`hilt report` over a million trials", ["Trials", "Seconds", "KiB"], rows)
    check_goal(largest <= 1024, "a page takes at most 1 MiB")
