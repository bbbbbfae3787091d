"""Fits the logic area of the built-in targets to Yosys, and checks it on points left out."""

import json
import re
import tomllib
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from checkout import CONFIGS
from measuring import Bench
from reporting import check_goal, print_table
from synthesis import Synthesiser

POINTS = Path(__file__).with_name("area_points.json")
TARGETS = CONFIGS / "targets"

GREATEST_ERROR = 0.15


@dataclass(frozen=True)
class Point:
    held_out: bool
    target: str
    settings: list[str]
    transistors: int


@dataclass(frozen=True)
class Term:
    """Of [costs.area.logic.terms] in the file of `target`."""

    target: str
    name: str
    count: str
    each: int

    def applies_to(self, point: Point) -> bool:
        return self.target in ("tile", point.target)


def read_target(name: str) -> dict[str, Any]:
    return tomllib.loads((TARGETS / f"{name}.toml").read_text())


def read_terms() -> list[Term]:
    return [
        Term(target, name, term["count"], term["each"])
        for target in ("tile", "stencil", "pim")
        for name, term in read_target(target)["costs"]["area"]["logic"]["terms"].items()
    ]


def get_parameters(bench: Bench, point: Point, target: str | Path) -> list[dict[str, Any]]:
    settings = [f"--set={setting}" for setting in point.settings]
    process = bench.execute("params", "--json", "--target", target, *settings)
    return list(json.loads(process.output)["parameters"])


def count_terms(bench: Bench, point: Point, terms: list[Term]) -> list[int]:
    """hilt evaluates each count, as the default of a parameter that is added for it."""
    text = f'extends = "{point.target}"\n'
    for number, term in enumerate(terms):
        count = json.dumps(term.count if term.applies_to(point) else "0")
        text += f'[parameters.sw.term{number}]\nhelp = "A count"\n'
        text += f"range = [0, {2**62}]\ndefault = {count}\n"
    target = bench.folder / "terms.toml"
    target.write_text(text)
    values = {each["name"]: each["value"] for each in get_parameters(bench, point, target)}
    return [values[f"sw.term{number}"] for number in range(len(terms))]


def synthesise(bench: Bench, synthesiser: Synthesiser, point: Point) -> Point:
    sizes = read_target(point.target).get("rtl", {}).get("parameters", {})
    straps = {}
    for parameter in get_parameters(bench, point, point.target):
        if "verilog_parameter" in parameter:
            sizes[parameter["verilog_parameter"]] = parameter["value"]
        if "strap" in parameter:
            straps[parameter["strap"]] = parameter["value"]
    return replace(point, transistors=synthesiser.count_tile(sizes, straps))


def dot(left: list[float] | list[int], right: list[float] | list[int]) -> float:
    return sum(a * b for a, b in zip(left, right, strict=True))


def fit(counts: list[list[int]], measured: list[int]) -> list[int]:
    """The coefficients, none negative, with the least sum of squared relative errors. The problem
    is convex, so improving one of them at a time finds these."""
    rows = [[count / total for count in row] for row, total in zip(counts, measured, strict=True)]
    columns = [list(column) for column in zip(*rows, strict=True)]
    products = [[dot(one, other) for other in columns] for one in columns]
    solution = [0.0] * len(columns)
    while True:
        before = solution.copy()
        for i, column in enumerate(columns):
            if any(column):
                step = (sum(column) - dot(products[i], solution)) / products[i][i]
                solution[i] = max(0.0, solution[i] + step)
        if all(abs(a - b) < 1e-4 for a, b in zip(before, solution, strict=True)):
            return [round(each) for each in solution]


def write_points(version: str, points: list[Point]) -> None:
    lines = ",\n".join(f"    {json.dumps(asdict(point))}" for point in points)
    POINTS.write_text(f'{{\n  "synthesis": "{version}",\n  "points": [\n{lines}\n  ]\n}}\n')


def write_term(term: Term) -> None:
    path = TARGETS / f"{term.target}.toml"
    before, header, rest = path.read_text().partition("[costs.area.logic.terms]\n")
    rest = re.sub(rf"(?m)^({term.name} = {{ each = )\d+", rf"\g<1>{term.each}", rest, count=1)
    path.write_text(before + header + rest)


def measure_area(bench: Bench) -> None:
    recorded = json.loads(POINTS.read_text())
    version = recorded["synthesis"]
    points = [Point(**point) for point in recorded["points"]]
    if bench.yosys:
        synthesiser = Synthesiser(bench.yosys, bench.folder / "area", bench.cache / "area")
        version = synthesiser.version
        points = [synthesise(bench, synthesiser, point) for point in points]

    terms = read_terms()
    counts = [count_terms(bench, point, terms) for point in points]
    used = [number for number, point in enumerate(points) if not point.held_out]
    fitted = fit([counts[i] for i in used], [points[i].transistors for i in used])
    if bench.refit:
        write_points(version, points)
        for term, each in zip(terms, fitted, strict=True):
            write_term(replace(term, each=each))
        terms = read_terms()
    shipped = [term.each for term in terms]

    print_table(
        "Transistors of logic, by term",
        ["Target", "Term", "Count", "Fitted", "In the target file"],
        [
            [term.target, term.name, f"`{term.count}`", f"{each:,}", f"{term.each:,}"]
            for term, each in zip(terms, fitted, strict=True)
        ],
    )
    if fitted == shipped:
        print("\nThe target files hold this fit.")

    rows = []
    worst = 0.0
    for point, row in zip(points, counts, strict=True):
        modelled = dot(row, shipped)
        error = modelled / point.transistors - 1
        if point.held_out:
            worst = max(worst, abs(error))
        settings = " ".join(setting.removeprefix("hw.") for setting in point.settings)
        use = "left out" if point.held_out else "fitted"
        figures = [f"{point.transistors:,}", f"{modelled:,}", f"{error:+.1%}"]
        rows.append([use, point.target, settings, *figures])
    header = ["Point", "Target", "`hw.` settings", "Yosys", "Model", "Error"]
    print_table(f"Transistors of a tile's logic, by {version}", header, rows)
    check_goal(worst <= GREATEST_ERROR, f"within {GREATEST_ERROR:.0%} on the points left out")
