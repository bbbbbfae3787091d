"""How many cycles stencils take on the mesh. Cycles are the same on every host and in every run."""

from math import prod

from kernels import BOX27, STAR7, STAR25, Shape, Taps, make_stencil
from measuring import Bench
from reporting import check_goal, format_size, print_table

STARS = {"star7": STAR7, "star25": STAR25}
STENCILS = STARS | {"box27": BOX27}
BLOCK_SIDE = 8
LANES = 4

LEAST_EFFICIENCY = 0.8
MOST_SLOWDOWN = 1.1


def choose_stencils(bench: Bench, default: dict[str, Taps]) -> dict[str, Taps]:
    return {bench.stencil: STENCILS[bench.stencil]} if bench.stencil else default


def make_domain(mesh_side: int, depth: int) -> Shape:
    """The domain that gives each tile the same block on any square mesh."""
    return (BLOCK_SIDE * mesh_side, BLOCK_SIDE * mesh_side, depth)


def count_step_cycles(bench: Bench, taps: Taps, mesh_side: int) -> float:
    """The difference of two runs, in which loading and storing the fields cancels."""
    domain = make_domain(mesh_side, bench.depth)
    hardware = [f"--set=hw.mesh={mesh_side}x{mesh_side}", f"--set=hw.lanes={LANES}"]
    short, long = (
        bench.run(make_stencil(taps, domain, steps), *hardware).cycles
        for steps in (bench.steps, 2 * bench.steps)
    )
    return (long - short) / bench.steps


def measure_efficiency(bench: Bench) -> None:
    mesh_side = 4
    domain = make_domain(mesh_side, bench.depth)
    rows = []
    efficiencies = []
    for name, taps in choose_stencils(bench, STARS).items():
        at_peak = prod(domain) * len(taps) / (mesh_side**2 * LANES)
        cycles = count_step_cycles(bench, taps, mesh_side)
        efficiencies.append(at_peak / cycles)
        rows.append([name, f"{cycles:,.0f}", f"{at_peak:,.0f}", f"{efficiencies[-1]:.1%}"])
    print_table(
        f"Lane efficiency on {format_size(domain)} points",
        ["Stencil", "Cycles a step", "At the lanes' peak", "Efficiency"],
        rows,
    )
    check_goal(min(efficiencies) >= LEAST_EFFICIENCY, f"efficiency of {LEAST_EFFICIENCY:.0%}")


def measure_scaling(bench: Bench) -> None:
    rows = []
    slowdowns = []
    for name, taps in choose_stencils(bench, STENCILS).items():
        small, large = (count_step_cycles(bench, taps, mesh_side) for mesh_side in (4, 8))
        slowdowns.append(large / small)
        rows.append([name, f"{small:,.0f}", f"{large:,.0f}", f"{slowdowns[-1]:.3f}"])
    print_table(
        f"Weak scaling with {format_size(make_domain(1, bench.depth))} points a tile",
        ["Stencil", "Cycles a step on 4x4", "On 8x8", "Ratio"],
        rows,
    )
    check_goal(max(slowdowns) <= MOST_SLOWDOWN, f"8x8 within {MOST_SLOWDOWN} times 4x4")


def measure_tiling(bench: Bench) -> None:
    """Every step goes through global memory, so a short run has no start-up to subtract."""
    domain, steps = (256, 256, bench.depth), 2
    # Building the model would count towards the first run's time and memory.
    bench.run(make_stencil(STAR7, (1, 1, 1), steps))
    rows = []
    for name, taps in choose_stencils(bench, STARS).items():
        kernel = make_stencil(taps, domain, steps)
        for double_buffer in ("true", "false"):
            run = bench.run(kernel, f"--set=sw.double_buffer={double_buffer}")
            rows.append(
                [
                    name,
                    double_buffer,
                    f"{run.cycles / steps:,.0f}",
                    f"{run.cycles / run.result['bound_cycles']:.2f}",
                    f"{run.wall_seconds:.0f}",
                    f"{run.peak_mib:.0f}",
                ]
            )
    header = ["Stencil", "`sw.double_buffer`", "Cycles a step", "Cycles / `bound_cycles`"]
    print_table(f"Tiling {format_size(domain)} points", [*header, "Host, s", "Peak MiB"], rows)
