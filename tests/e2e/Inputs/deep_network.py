"""deep_network.py LAYERS: prints a small image's way through many padded convolutions.

Each layer has its own bias and its own leaky ReLU, and the channels change now and then.
"""

import sys

SIDE = 4
MAPS = "#all, affine_map<(n, h, w, c) -> (c)>, #all"


def image(side: int, channels: int) -> str:
    return f"tensor<1x{side}x{side}x{channels}xf32>"


def write_layer(n: int, before: int, after: int) -> str:
    padded, out = image(SIDE + 2, before), image(SIDE, after)
    weights, biases = f"tensor<3x3x{before}x{after}xf32>", f"tensor<{after}xf32>"
    return f"""
  %p{n} = tensor.pad %x{n} low[0, 1, 1, 0] high[0, 1, 1, 0] {{
  ^bb0(%n: index, %h: index, %w: index, %c: index):
    tensor.yield %zero : f32
  }} : {image(SIDE, before)} to {padded}
  %w{n} = arith.constant dense<{(1 + n / 1000) / (6 * before):.6f}> : {weights}
  %z{n} = arith.constant dense<0.0> : {out}
  %s{n} = linalg.conv_2d_nhwc_hwcf ins(%p{n}, %w{n} : {padded}, {weights})
      outs(%z{n} : {out}) -> {out}
  %b{n} = arith.constant dense<{[(n + c) % 7 / 8 for c in range(after)]}> : {biases}
  %x{n + 1} = linalg.generic {{indexing_maps = [{MAPS}],
      iterator_types = ["parallel", "parallel", "parallel", "parallel"]}}
      ins(%s{n}, %b{n} : {out}, {biases}) outs(%z{n} : {out}) {{
  ^bb0(%sum: f32, %bias: f32, %old: f32):
    %slope = arith.constant {(n + 1) / 1024} : f32
    %biased = arith.addf %sum, %bias : f32
    %leak = arith.mulf %biased, %slope : f32
    %top = arith.maximumf %biased, %leak : f32
    linalg.yield %top : f32
  }} -> {out}"""


def main() -> None:
    layers = int(sys.argv[1])
    channels = [4 + 4 * (n * 4 // (layers + 1)) for n in range(layers + 1)]
    last = image(SIDE, channels[-1])
    print("#all = affine_map<(n, h, w, c) -> (n, h, w, c)>")
    print(f"func.func @network(%x0: {image(SIDE, channels[0])}) -> {last} {{")
    print("  %zero = arith.constant 0.0 : f32")
    for n in range(layers):
        print(write_layer(n, channels[n], channels[n + 1]))
    print(f"  return %x{layers} : {last}\n}}")


if __name__ == "__main__":
    main()
