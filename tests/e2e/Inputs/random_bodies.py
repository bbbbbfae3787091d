"""random_bodies.py FOLDER FIRST_SEED COUNT: random bodies of exact ops, with several results.

They mix all widths, look tables up and branch, and any value may be both a result and an operand.
"""

import sys
from dataclasses import dataclass, field
from random import Random

from random_generic import choose_options, is_offloaded
from seeds import Trial, run_seeds

BITS = {"i1": 1, "i8": 8, "i16": 16, "i32": 32, "i64": 64}
ELEMENTS = ["i1", "i8", "i8", "i8", "i16", "i32", "i32", "i64", "f32", "f32", "f64"]
INTEGER_OPS = ["addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "minui", "maxui"]
FLOAT_OPS = ["minimumf", "maximumf", "minnumf", "maxnumf"]


@dataclass
class Body:
    rng: Random
    # The type of each value that an op may use.
    values: dict[str, str] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)

    def add(self, text: str, result: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        self.values[name] = result
        return name

    def constant(self, number: int, element: str) -> str:
        return self.add(
            f"arith.constant {number if element in BITS else float(number)} : {element}", element
        )

    def clamp(self, value: str, element: str) -> str:
        """To the range of a byte, or to a little less."""
        low, high = self.rng.choice([(-128, 127), (0, 255), (-100, 127), (0, 6)])
        kind = "si" if element in BITS else self.rng.choice(["numf", "imumf"])
        for op, bound in self.rng.sample([("max", low), ("min", high)], 2):
            limit = self.constant(bound, element)
            value = self.add(f"arith.{op}{kind} {value}, {limit} : {element}", element)
        return value

    def convert(self, value: str, target: str) -> str:
        rng, source = self.rng, self.values[value]
        if source == target:
            return value
        if source not in BITS and target in BITS:
            if rng.random() < 0.6:
                value = self.add(f"math.roundeven {value} : {source}", source)
            word = self.add(f"arith.fptosi {self.clamp(value, source)} : {source} to i32", "i32")
            return self.convert(word, target)
        if source not in BITS:
            op = "extf" if target == "f64" else "truncf"
        elif target not in BITS:
            op = rng.choice(["sitofp", "uitofp"])
        elif BITS[source] < BITS[target]:
            op = rng.choice(["extsi", "extui"])
        else:
            op = "trunci"
            if BITS[source] > 8 and rng.random() < 0.5:
                value = self.clamp(value, source)
        return self.add(f"arith.{op} {value} : {source} to {target}", target)

    def pick(self, element: str) -> str:
        """Late values are likelier, so that chains grow."""
        names = list(self.values)
        return self.convert(self.rng.choice(self.rng.choice([names, names[-2:]])), element)

    def look_up(self, element: str) -> None:
        key = self.rng.choice(["i8", "i8", "i1"])
        index = self.add(f"arith.index_castui {self.pick(key)} : {key} to index", "index")
        del self.values[index]
        self.add(f"memref.load %table[{index}] : memref<256x{element}>", element)

    def grow(self, table: str) -> None:
        rng, element = self.rng, self.rng.choice(ELEMENTS)
        form = rng.choice(["binary"] * 4 + ["compare", "select", "branch", "load", "index"])
        if form == "load":
            self.look_up(table)
        elif form == "index":
            index = self.add(f"linalg.index {rng.randrange(2)} : index", "index")
            del self.values[index]
            self.add(f"arith.index_cast {index} : index to i32", "i32")
        else:
            self.combine(form, element)

    def combine(self, form: str, element: str) -> None:
        rng = self.rng
        a, b = self.pick(element), self.pick(element)
        op = rng.choice(INTEGER_OPS if element in BITS else FLOAT_OPS)
        binary = f"arith.{op} {a}, {b} : {element}"
        if form == "binary":
            self.add(binary, element)
        elif form == "compare":
            test = rng.choice(["cmpi slt", "cmpi uge"]) if element in BITS else "cmpf olt"
            self.add(f"arith.{test}, {a}, {b} : {element}", "i1")
        elif form == "select":
            self.add(f"arith.select {self.pick('i1')}, {a}, {b} : {element}", element)
        else:
            then = f"{{ %inner = {binary}\nscf.yield %inner : {element} }}"
            otherwise = f"{{ scf.yield {b} : {element} }}"
            self.add(f"scf.if {self.pick('i1')} -> {element} {then} else {otherwise}", element)


def make_kernel(rng: Random) -> str:
    sizes = {"i": rng.randint(5, 12), "j": rng.randint(13, 40)}
    inputs = ["ij", *(rng.choice(["ij", "ji", "i", "j"]) for _ in range(rng.randint(0, 2)))]
    kept = rng.choice(["ij", "ij", "ij", "i", "j"])
    operands = [(loops, rng.choice(ELEMENTS)) for loops in inputs + [kept] * rng.randint(1, 3)]
    body = Body(rng, {f"%x{n}": element for n, (_, element) in enumerate(operands)})
    block = ", ".join(f"{name}: {element}" for name, element in body.values.items())
    table = rng.choice(ELEMENTS)
    for _ in range(rng.randint(1, 6)):
        body.grow(table)
    elements = [element for _, element in operands[len(inputs) :]]
    results = [body.pick(element) for element in elements]

    names = [f"%a{n}" for n in range(len(operands))]
    types = [
        f"memref<{''.join(f'{sizes[x]}x' for x in loops)}{element}>" for loops, element in operands
    ]
    arguments = ", ".join(f"{name}: {memref}" for name, memref in zip(names, types, strict=True))
    maps = ", ".join(f"affine_map<(i, j) -> ({', '.join(loops)})>" for loops, _ in operands)
    kinds = ", ".join('"parallel"' if x in kept else '"reduction"' for x in sizes)

    def list_operands(part: slice) -> str:
        return f"{', '.join(names[part])} : {', '.join(types[part])}"

    return "\n".join(
        [
            f"func.func @kernel({arguments}, %table: memref<256x{table}>) {{",
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}",
            f"ins({list_operands(slice(len(inputs)))})",
            f"outs({list_operands(slice(len(inputs), None))}) {{",
            f"^bb0({block}):",
            *body.lines,
            f"linalg.yield {', '.join(results)} : {', '.join(elements)}",
            "}\nreturn\n}\n",
        ]
    )


if __name__ == "__main__":
    sys.exit(run_seeds(lambda rng: Trial(make_kernel(rng), choose_options(rng), is_offloaded)))
