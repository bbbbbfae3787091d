"""Random sparse tensors, their encodings, and their files."""

from dataclasses import dataclass
from itertools import product
from random import Random

Point = tuple[int, ...]


@dataclass
class Tensor:
    shape: Point
    entries: dict[Point, int]
    # Empty for a dense tensor.
    encoding: str = ""

    def __getitem__(self, point: Point) -> int:
        return self.entries.get(point, 0)

    def get_type(self, element: str) -> str:
        sizes = "".join(f"{size}x" for size in self.shape)
        return f"tensor<{sizes}{element}{self.encoding and ', '}{self.encoding}>"

    def write(self, rng: Random, stem: str) -> dict[str, str]:
        """A file whose entries come in any order."""
        lines = [
            " ".join(map(str, [*(index + 1 for index in point), value]))
            for point, value in self.entries.items()
        ]
        rng.shuffle(lines)
        sizes = " ".join(map(str, self.shape))
        if len(self.shape) == 2:
            header = ["%%MatrixMarket matrix coordinate integer general", f"{sizes} {len(lines)}"]
            return {f"{stem}.mtx": "\n".join([*header, *lines, ""])}
        header = [f"{len(self.shape)} {len(lines)}", sizes] if self.shape else ["# a number"]
        return {f"{stem}.tns": "\n".join([*header, *lines, ""])}


def list_points(shape: Point) -> list[Point]:
    return list(product(*map(range, shape)))


def make_dense(rng: Random, shape: Point) -> Tensor:
    return Tensor(shape, {point: rng.randint(-3, 3) for point in list_points(shape)})


def make_sparse(rng: Random, shape: Point, encoding: str) -> Tensor:
    """It may be empty or full, and have empty rows or one full row."""
    density = rng.choice([0, 0.03, 0.03, 0.1, 0.1, 0.3, 0.3, 1])
    rows = [0 if rng.random() < 0.3 else density for _ in range(shape[0])]
    if rng.random() < 0.4:
        rows[rng.randrange(shape[0])] = 1
    points = [point for point in list_points(shape) if rng.random() < rows[point[0]]]
    return Tensor(shape, {point: rng.choice([-3, -2, -1, 1, 2, 3]) for point in points}, encoding)


def spell(rank: int, levels: list[tuple[str, str]], widths: str = "") -> str:
    dimensions = ", ".join(f"d{dimension}" for dimension in range(rank))
    results = ", ".join(f"{index} : {kind}" for index, kind in levels)
    return f"#sparse_tensor.encoding<{{map = ({dimensions}) -> ({results}){widths}}}>"


def choose_kinds(rng: Random, rank: int) -> list[str]:
    if rank > 1 and rng.random() < 0.25:
        first = rng.randrange(rank - 1)
        layout = rng.choice([[], ["soa"]])
        singletons = [["nonunique", *layout]] * (rank - first - 2) + [layout]
        return [
            *rng.choices(["dense", "compressed"], k=first),
            "compressed(nonunique)",
            *(f"singleton({', '.join(marks)})" if marks else "singleton" for marks in singletons),
        ]
    kinds = rng.choices(["dense", "compressed"], k=rank)
    kinds[rng.choice([-1, -1, -1, 0])] = rng.choice(["compressed"] * 4 + ["loose_compressed"])
    return kinds


def choose_encoding(rng: Random, shape: Point, *, any_order: bool = True) -> str:
    """Only with `any_order` may it permute the dimensions, or have blocks."""
    rank = len(shape)
    widths = rng.choice(
        [""] * 4 + [f", posWidth = {bits}, crdWidth = {bits}" for bits in (16, 32, 64)]
    )
    order = rng.sample(range(rank), rank) if any_order and rng.random() < 0.3 else range(rank)
    blocks = [rng.choice([n for n in (1, 2, 3, 4, 8) if size % n == 0]) for size in shape]
    if any_order and rank == 2 and min(blocks) > 1 and rng.random() < 0.5:
        outer = [rng.choice(["dense", "compressed"]), "compressed"]
        levels = [
            (f"d{d} floordiv {blocks[d]}", kind) for d, kind in zip(order, outer, strict=True)
        ]
        levels += [(f"d{d} mod {blocks[d]}", "dense") for d in rng.sample(range(2), 2)]
        return spell(rank, levels, widths)
    indices = [f"d{dimension}" for dimension in order]
    return spell(rank, list(zip(indices, choose_kinds(rng, rank), strict=True)), widths)
