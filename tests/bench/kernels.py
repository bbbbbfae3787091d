"""Kernels of any size for the benchmarks."""

from itertools import product

Shape = tuple[int, int, int]
Offset = tuple[int, ...]
Taps = dict[Offset, float]


def weigh_distinctly(offsets: list[Offset]) -> Taps:
    """No two weights are equal, so none can be factored out, and their sum is 1."""
    total = len(offsets) * (len(offsets) + 1) / 2
    return {offset: (i + 1) / total for i, offset in enumerate(offsets)}


def list_star_offsets(radius: int) -> list[Offset]:
    return [(0, 0, 0)] + [
        tuple(distance * (axis == other) for other in range(3))
        for axis in range(3)
        for distance in range(-radius, radius + 1)
        if distance != 0
    ]


STAR7 = weigh_distinctly(list_star_offsets(radius=1))
STAR25 = weigh_distinctly(list_star_offsets(radius=4))
BOX27 = weigh_distinctly(list(product([-1, 0, 1], repeat=3)))
SEISMIC25 = dict.fromkeys(STAR25, 1 / 25)


def make_stencil(taps: Taps, shape: Shape, steps: int) -> str:
    """An f32 weighted sum in a time loop, in a syntax that xDSL reads too."""
    radius = max(abs(distance) for offset in taps for distance in offset)
    bounds = "x".join(f"[{-radius},{size + radius}]" for size in shape)
    field = f"!stencil.field<{bounds}xf32>"
    temp = "!stencil.temp<?x?x?xf32>"

    weights = {weight: f"%weight{i}" for i, weight in enumerate(dict.fromkeys(taps.values()))}
    body = [f"{name} = arith.constant {weight:.6e} : f32" for weight, name in weights.items()]
    for i, (offset, weight) in enumerate(taps.items()):
        term = f"%term{i}" if i else "%sum0"
        body += [
            f"%tap{i} = stencil.access %u{list(offset)} : {temp}",
            f"{term} = arith.mulf %tap{i}, {weights[weight]} : f32",
        ]
        if i:
            body.append(f"%sum{i} = arith.addf %sum{i - 1}, {term} : f32")
    body.append(f"stencil.return %sum{len(taps) - 1} : f32")
    lines = "\n      ".join(body)

    return f"""\
func.func @sweep(%a: {field}, %b: {field}) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %steps = arith.constant {steps} : index
  %last, %before = scf.for %t = %c0 to %steps step %c1
      iter_args(%old = %a, %new = %b) -> ({field}, {field}) {{
    %in = stencil.load %old : {field} -> {temp}
    %out = stencil.apply(%u = %in : {temp}) -> ({temp}) {{
      {lines}
    }}
    stencil.store %out to %new(<[0, 0, 0], {list(shape)}>) : {temp} to {field}
    scf.yield %new, %old : {field}, {field}
  }}
  func.return
}}
"""
