"""perceptron.py BATCH WIDTH LAYERS: prints an int8 network of equal, fully connected layers."""

import sys


def make_perceptron(batch: int, width: int, layers: int) -> str:
    x, w = f"tensor<{batch}x{width}xi8>", f"tensor<{width}x{width}xi8>"
    sums = f"tensor<{batch}x{width}xi32>"
    body = "".join(
        f"""\
  %sums{i} = linalg.matmul ins(%x{i}, %w{i} : {x}, {w}) outs(%zeros : {sums}) -> {sums}
  %x{i + 1} = linalg.map ins(%sums{i} : {sums}) outs(%empty : {x}) (%sum: i32, %unused: i8) {{
    %scaled = arith.shrsi %sum, %shift : i32
    %positive = arith.maxsi %scaled, %least : i32
    %clamped = arith.minsi %positive, %most : i32
    %byte = arith.trunci %clamped : i32 to i8
    linalg.yield %byte : i8
  }}
"""
        for i in range(layers)
    )
    return f"""\
func.func @perceptron(%x0: {x}, {", ".join(f"%w{i}: {w}" for i in range(layers))}) -> {x} {{
  %zeros = arith.constant dense<0> : {sums}
  %empty = tensor.empty() : {x}
  %shift = arith.constant 9 : i32
  %least = arith.constant 0 : i32
  %most = arith.constant 127 : i32
{body}  return %x{layers} : {x}
}}
"""


if __name__ == "__main__":
    print(make_perceptron(*map(int, sys.argv[1:])))
