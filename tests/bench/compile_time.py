"""How long `hilt compile` takes: as the problem grows, and against xDSL's pipeline."""

from pathlib import Path

import csl_pipeline
from cycles import make_domain
from kernels import SEISMIC25, make_stencil
from measuring import Bench, Command, execute
from reporting import check_goal, format_size, print_table

LEAST_SPEEDUP = 5


def make_command(bench: Bench, kernel: Path, program: Path, *options: str) -> Command:
    return [bench.hilt, "compile", kernel, "-o", program, *options]


def measure_growth(bench: Bench) -> None:
    sizes = [(10, 4), (1_000, 4), (1_000_000, 4), (10, 8), (10, 16), (10, 64), (1_000_000, 64)]
    commands = []
    rows = []
    for steps, mesh_side in sizes:
        mesh = format_size((mesh_side, mesh_side))
        domain = make_domain(mesh_side, bench.depth)
        kernel = bench.write(f"{steps}-on-{mesh}", make_stencil(SEISMIC25, domain, steps))
        program = kernel.with_suffix(".elf")
        commands.append(make_command(bench, kernel, program, f"--set=hw.mesh={mesh}"))
        execute(commands[-1])
        rows.append([f"{steps:,}", mesh, format_size(domain), f"{program.stat().st_size:,}"])

    times = bench.time_in_turn(commands)
    for row, seconds in zip(rows, times, strict=True):
        row += [f"{seconds:.3f}", f"{seconds / times[0]:.2f}"]
    header = ["Steps", "Mesh", "Domain", "ELF bytes", "Seconds", "Against the first"]
    print_table("Compile time as the problem grows", header, rows)


def measure_against_xdsl(bench: Bench) -> None:
    kernel = bench.kernel or bench.write("seismic", make_stencil(SEISMIC25, (12, 10, 16), steps=3))
    ours = make_command(bench, kernel, bench.folder / "seismic.elf")
    theirs = csl_pipeline.make_command(kernel)
    # These runs also warm the file cache and Python's bytecode cache.
    execute(ours)
    csl_pipeline.check_output(execute(theirs).output)

    our_seconds, their_seconds = bench.time_in_turn([ours, theirs])
    speedup = their_seconds / our_seconds
    print_table(
        "Compile time against xDSL",
        ["Kernel", "hilt to ELF, s", "xDSL to CSL, s", "Ratio"],
        [[kernel.name, f"{our_seconds:.3f}", f"{their_seconds:.3f}", f"{speedup:.1f}"]],
    )
    check_goal(speedup >= LEAST_SPEEDUP, f"{LEAST_SPEEDUP} times as fast as xDSL")
