"""Prints the parameter reference, from what `hilt params` says of the built-in targets."""

import json
import subprocess
from collections.abc import Iterable
from typing import Any

TARGETS = ("stencil", "pim")

PAGE = """\
# Parameters

<!-- Generated: python3 tests/docs/write_parameters.py > docs/usage/parameters.md -->

`--set KEY=VALUE` sets a parameter for one run, and a [sweep](../sweeps.md#spaces) ranges over
several. This page is [generated](../architecture.md#the-manual) from the declarations in
`configs/targets`. `hilt params --target TARGET` lists the same for any target, including
[your own](../own-rtl/targets.md). It takes `--set`, to show what the defaults then become, and
`--json`, which adds each parameter's binding to the RTL.

A value that a parameter cannot take is `invalid`. A broken [constraint](#constraints), or a
computed default outside its range, is `infeasible`.

## Hardware

All values up to a parameter's *shared maximum* run on one [model](../architecture.md#models), and a
greater one causes a larger build. A parameter without that maximum never causes a build.

{hardware}

## Compiler

The pages of [the compiler](../compiler.md#further-pages) explain the effect of each.

{compiler}

## Computed defaults

These defaults are [expressions](../own-rtl/targets.md#expressions) over other parameters. The
tables above give their values when nothing is set.

{computed}

## Constraints

{constraints}
"""

Parameter = dict[str, Any]


def describe_target(target: str) -> Any:
    return json.loads(subprocess.check_output(["hilt", "params", "--target", target, "--json"]))


def code(value: object) -> str:
    return f"`{value if isinstance(value, str) else json.dumps(value)}`"


def describe_values(parameter: Parameter) -> str:
    if "range" not in parameter:
        return ", ".join(map(code, parameter.get("choices", [True, False])))
    span = "{:,} to {:,}".format(*parameter["range"])
    if parameter["type"] == "mesh":
        return f"`COLUMNSxROWS`, each {span}"
    return f"{span}, a power of two" if parameter["power_of_two"] else span


def describe_maximum(parameter: Parameter) -> str:
    return f"{parameter['shared_maximum']:,}" if "shared_maximum" in parameter else ""


def is_computed(parameter: Parameter) -> bool:
    return parameter["type"] == "integer" and isinstance(parameter["default"], str)


def format_table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [
        "| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |"
        for row in [header, *rows]
    ]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def main() -> None:
    parameters: dict[str, Parameter] = {}
    targets: dict[str, list[str]] = {}
    constraints: dict[str, str] = {}
    for target in TARGETS:
        description = describe_target(target)
        for parameter in description["parameters"]:
            if parameters.setdefault(parameter["name"], parameter) != parameter:
                raise ValueError(f"{parameter['name']} needs a row for each target")
            targets.setdefault(parameter["name"], []).append(target)
        constraints |= {each["condition"]: each["message"] for each in description["constraints"]}

    def make_row(name: str) -> list[str]:
        parameter = parameters[name]
        return [
            code(name),
            parameter["help"],
            code(parameter["value"]) + (", computed" if is_computed(parameter) else ""),
            describe_values(parameter),
            "all" if len(targets[name]) == len(TARGETS) else ", ".join(map(code, targets[name])),
        ]

    header = ["Parameter", "Meaning", "Default", "Values", "Targets"]
    hardware = [
        [*make_row(name), describe_maximum(parameter)]
        for name, parameter in parameters.items()
        if name.startswith("hw.")
    ]
    compiler = [make_row(name) for name in parameters if name.startswith("sw.")]
    computed = [
        [code(name), code(parameter["default"])]
        for name, parameter in parameters.items()
        if is_computed(parameter)
    ]
    reasons = [[code(condition), message] for condition, message in constraints.items()]
    page = PAGE.format(
        hardware=format_table([*header, "Shared maximum"], hardware),
        compiler=format_table(header, compiler),
        computed=format_table(["Parameter", "Default"], computed),
        constraints=format_table(["Condition", "Reason"], reasons),
    )
    print(page, end="")


if __name__ == "__main__":
    main()
