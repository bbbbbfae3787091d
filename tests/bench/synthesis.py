"""Counts the transistors of a tile's logic with Yosys, by the flow of docs/hardware/costs.md."""

import hashlib
import json
import shutil
import subprocess
import sys
from functools import cached_property
from pathlib import Path
from typing import Any

from checkout import RTL
from measuring import execute

Json = dict[str, Any]
# A net's number, or a constant.
Bit = int | str

READ = "read_slang -F rtl/files.f --keep-hierarchy --ignore-assertions --relax-enum-conversions"

# Memories and crossbars are counted apart, and all FPUs are the same. Two words of the scratchpad
# stay, so that the gearboxes of its ports do.
TILE = (
    "--top tile -G tile.u_memory.u_array.NumWords=2 --blackboxed-module instruction_memory"
    " --blackboxed-module crossbar_array --blackboxed-module fpu"
)

# Each round of opt_hier carries constants and unused bits across one level of modules.
PROPAGATE = ["opt -fast -hier", *["opt_hier", "opt_expr"] * 2, "opt_clean", "memory_collect"]

# `stat` knows no transistor counts for flip-flops with enables or resets, so those become gates.
MAP = [
    "synth -noabc -noshare -nofsm",
    "dfflegalize -cell $_DFF_P_ x -cell $_DLATCH_N_ x",
    "abc -g cmos -script +strash;dc2;map,-a",
    "opt_clean",
]

NUM_STRAPS = 24
STRAP_BITS = 32


def get_bits(cell: Json, direction: str) -> list[Bit]:
    ports = sorted(port for port, way in cell["port_directions"].items() if way == direction)
    return [bit for port in ports for bit in cell["connections"][port]]


def isolate(module: Json) -> Json:
    """The module's own cells, cut from those of its children. Names and numbers follow a walk back
    from its outputs, so that two instances of the same logic come out equal."""
    leaving = [
        bit
        for port in module["ports"].values()
        if port["direction"] == "output"
        for bit in port["bits"]
    ]
    drivers: dict[Bit, Json] = {}
    for _, cell in sorted(module["cells"].items()):
        if cell["type"].startswith("$"):
            drivers |= dict.fromkeys(get_bits(cell, "output"), cell)
        else:
            leaving += get_bits(cell, "input")
    outputs = [bit for bit in dict.fromkeys(leaving) if bit in drivers]

    walk = list(outputs)
    cells: dict[int, Json] = {}
    for bit in walk:
        if (cell := drivers.get(bit)) and id(cell) not in cells:
            cells[id(cell)] = cell
            walk += get_bits(cell, "output") + get_bits(cell, "input")
    nets = [bit for bit in dict.fromkeys(walk) if isinstance(bit, int)]
    numbers: dict[Bit, Bit] = {bit: number for number, bit in enumerate(nets, start=2)}

    def renumber(bits: list[Any]) -> list[Bit]:
        return [numbers.get(bit, bit) for bit in bits]

    return {
        "ports": {
            "i": {"direction": "input", "bits": renumber([n for n in nets if n not in drivers])},
            "o": {"direction": "output", "bits": renumber(outputs)},
        },
        "cells": {
            f"$cell{number}": {
                "type": cell["type"],
                "parameters": cell["parameters"],
                "connections": {port: renumber(bits) for port, bits in cell["connections"].items()},
            }
            for number, cell in enumerate(cells.values())
        },
    }


class Synthesiser:
    """Maps each distinct module once, and keeps its count in `cache`."""

    def __init__(self, yosys: str, folder: Path, cache: Path) -> None:
        program = shutil.which(yosys)
        if (
            not program
            or "--keep-hierarchy" not in execute([program, "-p", "help read_slang"]).output
        ):
            sys.exit(
                f"the area suite needs a Yosys that has read_slang, and '{yosys}' is none. Get one"
                " with `micromamba create -p DIR -c conda-forge yosys=0.69`, and pass"
                " `--yosys DIR/bin/yosys`; or pass --recorded."
            )
        self.program = Path(program).absolute()
        self.version = " ".join(execute([self.program, "-V"]).output.split()[:2])
        self.folder = folder
        self.cache = cache
        for each in folder, cache:
            each.mkdir(parents=True, exist_ok=True)
        (folder / "rtl").symlink_to(RTL)

    def count_tile(self, parameters: dict[str, int], straps: dict[int, int]) -> int:
        """Straps that are not given stay inputs."""
        overrides = " ".join(f"-G {name}={value}" for name, value in parameters.items())
        modules = self.elaborate(f"{TILE} {overrides}", tie_straps(straps))
        types = [cell["type"] for module in modules for cell in module["cells"].values()]
        return sum(map(self.count_module, modules)) + types.count("fpu") * self.fpu_transistors

    @cached_property
    def fpu_transistors(self) -> int:
        return sum(map(self.count_module, self.elaborate("--top fpu", [])))

    def run(self, commands: list[str]) -> Json:
        """What the commands write to out.json."""
        (self.folder / "script.ys").write_text("\n".join(commands))
        # With -q, Yosys would not say what is wrong with a source.
        process = subprocess.run(
            [self.program, "script.ys"],
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=False,
        )
        if process.returncode != 0:
            sys.exit(f"Yosys failed:\n{process.stdout[-4000:]}{process.stderr}")
        return dict(json.loads((self.folder / "out.json").read_text()))

    def elaborate(self, options: str, edits: list[str]) -> list[Json]:
        """A module for each instance."""
        design = self.run([f"{READ} {options}", *edits, *PROPAGATE, "write_json out.json"])
        return list(design["modules"].values())

    def count_module(self, module: Json) -> int:
        logic = isolate(module)
        if not logic["cells"]:
            return 0
        netlist = json.dumps({"modules": {"logic": logic}}, sort_keys=True)
        entry = self.cache / hashlib.sha256(f"{self.version}{MAP}{netlist}".encode()).hexdigest()
        if not entry.exists():
            (self.folder / "in.json").write_text(netlist)
            report = self.run(["read_json in.json", *MAP, "tee -o out.json stat -json -tech cmos"])
            # A plus stands for the latch of a clock gate, which has no count.
            count = report["modules"]["\\logic"]["estimated_num_transistors"].rstrip("+")
            entry.with_suffix(".new").write_text(count)
            entry.with_suffix(".new").replace(entry)
        return int(entry.read_text())


def tie_straps(straps: dict[int, int]) -> list[str]:
    """The tile's straps_i becomes a wire, fed by constants and by a new input for the others."""
    commands = ["cd tile", "delete -port w:straps_i"]
    for strap in range(NUM_STRAPS):
        source = f"{STRAP_BITS}'d{straps[strap]}" if strap in straps else f"strap{strap}"
        if strap not in straps:
            commands.append(f"add -input {source} {STRAP_BITS}")
        # The first element of an unpacked array has the highest bits.
        low = (NUM_STRAPS - 1 - strap) * STRAP_BITS
        commands.append(f"connect -nounset -set straps_i[{low + STRAP_BITS - 1}:{low}] {source}")
    return [*commands, "cd"]
