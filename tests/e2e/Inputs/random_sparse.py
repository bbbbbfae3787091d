"""Random sparse kernels, each checked against the dense result: FOLDER FIRST_SEED COUNT.

All values are small integers, so that every element type gives the same result.
"""

import sys
from collections import Counter
from dataclasses import dataclass
from math import prod
from random import Random

from seeds import Trial, choose_stalls, run_seeds, spell_settings
from sparse_tensors import (
    Point,
    Tensor,
    choose_encoding,
    list_points,
    make_dense,
    make_sparse,
    spell,
)

# In NumPy's notation. The first operand is sparse.
CONTRACTIONS = [
    "ij,j->i", "ij,j->i", "ij,j->i", "ij,i->j", "ij,jk->ik", "ij,jk->ik", "ij,kj->ik", "ij,ki->kj",
    "ij->", "ij->i", "ij->j", "ij->ji", "ij,i,j->", "ij,i->ij", "ij,ij->ij", "ij,ij->i",
    "ij,ik,jk->ij", "ij,ik,kj->ij", "i,i->", "i,ij->j", "i,j->ij", "ijk,k->ij", "ijk,j,k->i",
    "ikl,kj,lj->ij", "ijk,kl->ijl", "ijk->k", "ijk->j", "ijk->", "ijk,ik->ij",
]  # fmt: skip


# A small scratchpad takes such a dense loop in strips, of which the last is shorter.
LONG_PRIME = 307
FEW_POINTS = 5000


@dataclass
class Case:
    """`body` takes %a0 and so on, and gives %r. T0, ... and TR stand for their types."""

    inputs: list[Tensor]
    result: Tensor
    body: str
    # Of the first inputs, if it is not the result's.
    narrow: int = 0


class Maker:
    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.element = rng.choice(["f32", "f32", "f64", "i32"])

    def arith(self, name: str) -> str:
        return f"arith.{name}{self.element[0]}"

    def choose_shape(self, rank: int) -> Point:
        sizes = [1, 2, 5, 8, 12, 24] + ([37, 48, 90] if rank < 3 else [])
        return tuple(self.rng.choices(sizes, k=rank))

    def sparse(self, shape: Point, *, any_order: bool = True) -> Tensor:
        return make_sparse(self.rng, shape, choose_encoding(self.rng, shape, any_order=any_order))

    def maybe_encoding(self, shape: Point) -> str:
        return self.rng.choice(["", choose_encoding(self.rng, shape, any_order=False)])

    def generic(self, formula: str, scalars: list[str], start: str, narrow: int = 0) -> str:
        """`scalars` compute %new from %x0 and so on, and %old."""
        operands, result = formula.split("->")
        indices = [*operands.split(","), result]
        loops = list(dict.fromkeys("".join(indices)))
        maps = [f"affine_map<({', '.join(loops)}) -> ({', '.join(its)})>" for its in indices]
        kinds = ['"parallel"' if loop in result else '"reduction"' for loop in loops]
        numbers = range(len(indices) - 1)
        elements = [f"%x{n}: {'i8' if n < narrow else self.element}" for n in numbers]
        return "\n".join([
            f"%r = linalg.generic {{indexing_maps = [{', '.join(maps)}],",
            f"    iterator_types = [{', '.join(kinds)}]}}",
            f"    ins({', '.join(f'%a{n}' for n in numbers)}",
            f"        : {', '.join(f'T{n}' for n in numbers)})",
            f"    outs({start} : TR) {{",
            f"^bb0({', '.join(elements)}, %old: {self.element}):",
            *scalars,
            f"linalg.yield %new : {self.element}",
            "} -> TR",
        ])  # fmt: skip

    def zeros(self) -> str:
        return f"%start = arith.constant dense<{'0' if self.element == 'i32' else '0.0'}> : TR\n"

    def contraction(self) -> Case:
        rng = self.rng
        formula = rng.choice(CONTRACTIONS)
        operands, result = formula.split("->")
        indices = operands.split(",")
        sizes = {loop: rng.choice([1, 3, 4, 16]) for loop in "ijkl"}
        sizes |= zip(indices[0], self.choose_shape(len(indices[0])), strict=True)
        if "k" not in indices[0] and prod(sizes.values()) < FEW_POINTS and rng.random() < 0.3:
            sizes["k"] = LONG_PRIME
        shapes = [tuple(sizes[loop] for loop in its) for its in [*indices, result]]
        inputs = [self.sparse(shapes[0]), *(make_dense(rng, shape) for shape in shapes[1:-1])]
        start = rng.choice([make_dense(rng, shapes[-1]), None])
        sign = rng.choice([1, 1, 1, -1])

        sums = Counter(start.entries if start else {})
        others = [loop for loop in dict.fromkeys(operands) if loop not in indices[0] + ","]
        for entry in inputs[0].entries:
            for rest in list_points(tuple(sizes[loop] for loop in others)):
                at = dict(zip([*indices[0], *others], entry + rest, strict=True))
                points = [tuple(at[loop] for loop in its) for its in [*indices, result]]
                sums[points[-1]] += sign * prod(map(Tensor.__getitem__, inputs, points))

        narrow = len(inputs) if self.element == "i32" and rng.random() < 0.6 else 0
        scalars = [f"%y{n} = arith.extsi %x{n} : i8 to i32" for n in range(narrow)]
        term, *factors = [f"%{'y' if narrow else 'x'}{n}" for n in range(len(inputs))]
        for number, factor in enumerate(factors):
            scalars.append(f"%p{number} = {self.arith('mul')} {term}, {factor} : {self.element}")
            term = f"%p{number}"
        scalars.append(
            f"%new = {self.arith('add' if sign > 0 else 'sub')} %old, {term} : {self.element}"
        )
        body = self.generic(formula, scalars, f"%a{len(inputs)}" if start else "%start", narrow)
        if start:
            return Case([*inputs, start], Tensor(shapes[-1], sums), body, narrow)
        return Case(inputs, Tensor(shapes[-1], sums), self.zeros() + body, narrow)

    def elementwise(self) -> Case:
        """A union or an intersection."""
        shape = self.choose_shape(self.rng.choice([1, 2, 2]))
        a, b = (self.sparse(shape, any_order=False) for _ in range(2))
        name = self.rng.choice(["add", "sub", "mul"])
        values = {
            point: {
                "add": a[point] + b[point],
                "sub": a[point] - b[point],
                "mul": a[point] * b[point],
            }[name]
            for point in a.entries | b.entries
        }
        body = "%e = tensor.empty() : TR\n"
        body += f"%r = linalg.{name} ins(%a0, %a1 : T0, T1) outs(%e : TR) -> TR"
        return Case([a, b], Tensor(shape, values, self.maybe_encoding(shape)), body)

    def product(self) -> Case:
        rows, depth, columns = self.choose_shape(3)
        a, b = (self.sparse(shape, any_order=False) for shape in [(rows, depth), (depth, columns)])
        values: dict[Point, int] = {
            (i, j): sum(a[i, k] * b[k, j] for k in range(depth))
            for i, j in list_points((rows, columns))
        }
        outer = self.rng.choice(["", "dense", "compressed"])
        encoding = outer and spell(2, [("d0", outer), ("d1", "compressed")])
        start = "%start = tensor.empty() : TR\n" if encoding else self.zeros()
        body = start + "%r = linalg.matmul ins(%a0, %a1 : T0, T1) outs(%start : TR) -> TR"
        return Case([a, b], Tensor((rows, columns), values, encoding), body)

    def update(self) -> Case:
        """Changes the values of a sparse tensor, and keeps its pattern."""
        shape = self.choose_shape(2)
        factors, a = make_dense(self.rng, shape[1:]), self.sparse(shape)
        values = {point: value * factors[point[1:]] for point, value in a.entries.items()}
        scalars = [f"%new = {self.arith('mul')} %old, %x0 : {self.element}"]
        return Case(
            [factors, a], Tensor(shape, values, a.encoding), self.generic("j->ij", scalars, "%a1")
        )

    def sample(self) -> Case:
        """An SDDMM, whose result has the pattern of its sparse factor."""
        shape, depth = self.choose_shape(2), self.rng.choice([1, 5, 16])
        a = self.sparse(shape)
        u, v = (make_dense(self.rng, (size, depth)) for size in shape)
        values: dict[Point, int] = {
            (i, j): value * sum(u[i, k] * v[j, k] for k in range(depth))
            for (i, j), value in a.entries.items()
        }
        scalars = [
            f"%p = {self.arith('mul')} %x1, %x2 : {self.element}",
            f"%q = {self.arith('mul')} %x0, %p : {self.element}",
            f"%new = {self.arith('add')} %old, %q : {self.element}",
        ]
        body = "%e = tensor.empty() : TR\n" + self.generic("ij,ik,jk->ij", scalars, "%e")
        return Case([a, u, v], Tensor(shape, values, a.encoding), body)

    def conversion(self) -> Case:
        shape = self.choose_shape(self.rng.choice([1, 2, 2, 3]))
        a = self.sparse(shape)
        ends = self.rng.sample(
            [a.encoding, self.rng.choice(["", choose_encoding(self.rng, shape)])], 2
        )
        a.encoding = ends[0]
        return Case(
            [a], Tensor(shape, a.entries, ends[1]), "%r = sparse_tensor.convert %a0 : T0 to TR"
        )

    def reshape(self) -> Case:
        rows, columns = self.choose_shape(2)
        matrix = self.sparse((rows, columns), any_order=False)
        entries: dict[Point, int] = {
            (i * columns + j,): value for (i, j), value in matrix.entries.items()
        }
        vector = Tensor((rows * columns,), entries, spell(1, [("d0", "compressed")]))
        if self.rng.random() < 0.5:
            return Case([matrix], vector, "%r = tensor.collapse_shape %a0 [[0, 1]] : T0 into TR")
        body = (
            f"%r = tensor.expand_shape %a0 [[0, 1]] output_shape [{rows}, {columns}] : T0 into TR"
        )
        return Case([vector], matrix, body)

    def slice(self) -> Case:
        rng = self.rng
        shape = self.choose_shape(2)
        kinds = [rng.choice(["dense", "compressed"]), "compressed"]
        a = make_sparse(rng, shape, spell(2, list(zip(["d0", "d1"], kinds, strict=True))))
        offsets = [rng.randrange(size) for size in shape]
        strides = [rng.randint(1, 3) for _ in shape]
        ranges = list(map(range, offsets, shape, strides))
        sizes = [rng.randint(1, len(indices)) for indices in ranges]
        x = make_dense(rng, (sizes[1],))
        values: dict[Point, int] = {
            (i,): sum(a[ranges[0][i], ranges[1][j]] * x[(j,)] for j in range(sizes[1]))
            for i in range(sizes[0])
        }
        dimensions = ", ".join(
            f"d{d} : #sparse_tensor<slice({offsets[d]}, {sizes[d]}, {strides[d]})>"
            for d in range(2)
        )
        part = Tensor(tuple(sizes), {}, a.encoding.replace("(d0, d1)", f"({dimensions})"))
        view = part.get_type(self.element)
        body = (
            f"%s = tensor.extract_slice %a0{offsets} {sizes} {strides} : T0 to {view}\n"
            f"{self.zeros()}%r = linalg.matvec ins(%s, %a1 : {view}, T1) outs(%start : TR) -> TR"
        )
        return Case([a, x], Tensor((sizes[0],), values), body)

    def convolution(self) -> Case:
        rng = self.rng
        window, shape = ((rng.randint(1, most), rng.randint(1, most)) for most in (3, 9))
        kinds = [rng.choice(["dense", "compressed"]), "compressed"]
        whole = (shape[0] + window[0] - 1, shape[1] + window[1] - 1)
        a = make_sparse(rng, whole, spell(2, list(zip(["d0", "d1"], kinds, strict=True))))
        weights = make_dense(rng, window)
        values: dict[Point, int] = {
            (i, j): sum(a[i + p, j + q] * weights[p, q] for p, q in list_points(window))
            for i, j in list_points(shape)
        }
        body = self.zeros() + "%r = linalg.conv_2d ins(%a0, %a1 : T0, T1) outs(%start : TR) -> TR"
        return Case([a, weights], Tensor(shape, values), body)

    def write(self, case: Case) -> str:
        types = [
            tensor.get_type("i8" if number < case.narrow else self.element)
            for number, tensor in enumerate(case.inputs)
        ]
        arguments = ", ".join(f"%a{number}: T{number}" for number in range(len(types)))
        text = f"func.func @kernel({arguments}) -> TR {{\n{case.body}\nreturn %r : TR\n}}\n"
        for number, its in enumerate(types):
            text = text.replace(f"T{number}", its)
        return text.replace("TR", case.result.get_type(self.element))


def choose_options(rng: Random) -> list[str]:
    settings = {
        "hw.mesh": rng.choice(["4x4", "4x4", "3x2", "1x1", "1x3"]),
        "hw.spm_kib": rng.choice([256, 256, 256, 8]),
        "sw.vector_width": rng.choice([1, 3, 4, 4]),
        "sw.format": rng.choice(["declared"] * 12 + ["csr", "csc", "dcsr", "coo"]),
        "sw.index_width": rng.choice([0, 0, 0, 0, 16, 64]),
        "sw.partition": rng.choice(["entries", "entries", "entries", "rows"]),
        "sw.chunk_entries": rng.choice([0, 0, 0, 1, 5]),
        "sw.double_buffer": rng.choice(["true", "true", "true", "false"]),
        "sw.strict_fp": rng.choice(["false"] * 9 + ["true"]),
    }
    options = spell_settings(settings) + choose_stalls(rng, 99)
    return [f"--target={rng.choice(['pim', 'pim', 'stencil'])}", *options]


def make_trial(rng: Random) -> Trial:
    maker = Maker(rng)
    others = [
        maker.elementwise,
        maker.product,
        maker.update,
        maker.sample,
        maker.conversion,
        maker.reshape,
        maker.slice,
        maker.convolution,
    ]
    is_contraction = rng.random() < 0.6
    case = (maker.contraction if is_contraction else rng.choice(others))()
    options = choose_options(rng)
    if is_contraction and rng.random() < 0.15:
        options += ["--set=sw.format=bsr", f"--set=sw.block_size={rng.randint(1, 5)}"]
    files = case.result.write(rng, "result_0")
    for number, tensor in enumerate(case.inputs):
        files |= tensor.write(rng, f"in_{number}")
    return Trial(maker.write(case), options, files=files)


if __name__ == "__main__":
    sys.exit(run_seeds(make_trial))
