"""Writes kernels with random bodies for against_dense.py: FOLDER COUNT [SEED...].

The seeds are those below COUNT, and those given. All values are small integers.
"""

import sys
from pathlib import Path
from random import Random

from sparse_tensors import choose_encoding

SHAPE = (8, 12)
UNARY = ["math.absi", "arith.subi %zero,", "arith.muli %two,", "arith.addi %two,"]
BINARY = ["addi", "addi", "subi", "muli", "muli", "muli", "andi", "ori", "xori", "maxsi"]


def make_step(rng: Random, name: str, values: list[str]) -> str:
    a, b = rng.choice(values[-2:]), rng.choice(values)
    a, b = rng.sample([a, b], 2)
    kind = rng.random()
    if kind < 0.15:
        return f"{name} = {rng.choice(UNARY)} {a} : i32"
    if kind < 0.25:
        return (
            f"{name}_loop = linalg.index {rng.randrange(2)} : index\n"
            f"{name} = arith.index_cast {name}_loop : index to i32"
        )
    if kind < 0.35:
        test = (
            f"{name}_flag = arith.cmpi {rng.choice(['eq', 'ne', 'slt', 'sge'])}, {a}, {b} : i32\n"
        )
        widen = f"{name} = arith.extui {name}_flag : i1 to i32"
        return test + rng.choice([widen, f"{name} = arith.select {name}_flag, {a}, {b} : i32"])
    return f"{name} = arith.{rng.choice(BINARY)} {a}, {b} : i32"


def make_kernel(rng: Random) -> str:
    def get_type(indices: str, *, is_sparse: bool) -> str:
        shape = tuple(SHAPE["ij".index(index)] for index in indices)
        encoding = f", {choose_encoding(rng, shape)}" if is_sparse else ""
        return f"tensor<{''.join(f'{size}x' for size in shape)}i32{encoding}>"

    inputs = ["ij", *rng.choices(["ij", "ij", "ji", "i", "j"], k=rng.randrange(3))]
    output = rng.choice(["ij", "ij", "ij", "ji", "i", "j", ""])
    types = [get_type(its, is_sparse=n == 0 or rng.random() < 0.3) for n, its in enumerate(inputs)]
    types.append(get_type(output, is_sparse=len(output) == 2 and rng.random() < 0.4))
    numbers = range(len(types))

    values = [f"%x{n}" for n in numbers if n < len(inputs) or rng.random() < 0.25]
    steps = []
    for number in range(rng.randint(1, 4)):
        steps.append(make_step(rng, f"%v{number}", values))
        values.append(f"%v{number}")
    if len(output) < 2 or rng.random() < 0.3:
        steps.append(f"%sum = arith.addi %x{len(inputs)}, {values[-1]} : i32")
        values.append("%sum")

    maps = [f"affine_map<(i, j) -> ({', '.join(its)})>" for its in [*inputs, output]]
    kinds = ['"parallel"' if loop in output else '"reduction"' for loop in "ij"]
    return "\n".join([
        f"func.func @kernel({', '.join(f'%a{n}: {types[n]}' for n in numbers)}) -> {types[-1]} {{",
        "%zero = arith.constant 0 : i32",
        "%two = arith.constant 2 : i32",
        f"%r = linalg.generic {{indexing_maps = [{', '.join(maps)}],",
        f"    iterator_types = [{', '.join(kinds)}]}}",
        f"    ins({', '.join(f'%a{n}' for n in numbers[:-1])} : {', '.join(types[:-1])})",
        f"    outs(%a{numbers[-1]} : {types[-1]}) {{",
        f"^bb0({', '.join(f'%x{n}: i32' for n in numbers)}):",
        *steps,
        f"linalg.yield {values[-1]} : i32",
        f"}} -> {types[-1]}",
        f"return %r : {types[-1]}",
        "}",
    ])  # fmt: skip


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    count, *seeds = map(int, sys.argv[2:])
    folder.mkdir(parents=True)
    for seed in {*range(count), *seeds}:
        (folder / f"kernel{seed}.mlir").write_text(make_kernel(Random(seed)))
