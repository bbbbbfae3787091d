"""Kernels of any size for the benchmarks."""

Shape = tuple[int, int, int]


def make_star(shape: Shape, radius: int, steps: int) -> str:
    """An f32 star stencil in a time loop, with a distinct weight for each tap."""
    offsets = [[0, 0, 0]] + [
        [distance * (axis == other) for other in range(3)]
        for axis in range(3)
        for distance in range(-radius, radius + 1)
        if distance != 0
    ]
    bounds = "x".join(f"[{-radius},{size + radius}]" for size in shape)
    field = f"!stencil.field<{bounds}xf32>"
    temp = "!stencil.temp<?x?x?xf32>"

    body = []
    for i, offset in enumerate(offsets):
        weight = 2 * (i + 1) / (len(offsets) * (len(offsets) + 1))
        product = f"%product{i}" if i else "%sum0"
        body += [
            f"%weight{i} = arith.constant {weight:.6e} : f32",
            f"%tap{i} = stencil.access %u{offset} : {temp}",
            f"{product} = arith.mulf %weight{i}, %tap{i} : f32",
        ]
        if i:
            body.append(f"%sum{i} = arith.addf %sum{i - 1}, {product} : f32")
    body.append(f"stencil.return %sum{len(offsets) - 1} : f32")
    lines = "\n      ".join(body)

    return f"""\
func.func @star(%a: {field}, %b: {field}) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %steps = arith.constant {steps} : index
  scf.for %t = %c0 to %steps step %c1 iter_args(%old = %a, %new = %b) -> ({field}, {field}) {{
    %in = stencil.load %old : {field} -> {temp}
    %out = stencil.apply(%u = %in : {temp}) -> ({temp}) {{
      {lines}
    }}
    stencil.store %out to %new(<[0, 0, 0], {list(shape)}>) : {temp} to {field}
    scf.yield %new, %old : {field}, {field}
  }}
  return
}}
"""


def make_matmul(rows: int, depth: int, columns: int) -> str:
    """An int8 product that is added to an i32 matrix."""
    a = f"tensor<{rows}x{depth}xi8>"
    w = f"tensor<{depth}x{columns}xi8>"
    c = f"tensor<{rows}x{columns}xi32>"
    return f"""\
func.func @matmul(%a: {a}, %w: {w}, %c: {c}) -> {c} {{
  %r = linalg.matmul ins(%a, %w : {a}, {w}) outs(%c : {c}) -> {c}
  return %r : {c}
}}
"""
