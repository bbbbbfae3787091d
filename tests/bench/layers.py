"""How many cycles tensor kernels and whole networks take."""

import statistics

from measuring import Bench, Run
from reporting import check_goal, print_table

MOST_OVER_BOUND = 1.25
MOST_COMPILE_SECONDS = 5
MOST_SIMULATE_SECONDS = 120
MOST_MIB = 2048

# A name, the op, and the shapes of its two factors and its result.
Layer = tuple[str, str, str, str, str]
LARGE_PRODUCT: Layer = ("matmul, 1024x256x256", "matmul", "1024x256", "256x256", "1024x256")
LAYERS: list[Layer] = [
    LARGE_PRODUCT,
    ("matmul, 512x512x512", "matmul", "512x512", "512x512", "512x512"),
    ("matmul, 256x1024x512", "matmul", "256x1024", "1024x512", "256x512"),
    ("matmul, 16x4096x32", "matmul", "16x4096", "4096x32", "16x32"),
    ("matmul, 1x2048x1024", "matmul", "1x2048", "2048x1024", "1x1024"),
    ("3x3 convolution, 32x32x16", "conv_2d_nhwc_hwcf", "1x34x34x16", "3x3x16x16", "1x32x32x16"),
    ("the same, channels first", "conv_2d_nchw_fchw", "1x16x34x34", "16x16x3x3", "1x16x32x32"),
    ("3x3, 14x14x256", "conv_2d_nhwc_hwcf", "1x16x16x256", "3x3x256x256", "1x14x14x256"),
    ("3x3 depthwise, 28x28x32", "depthwise_conv_2d_nhwc_hwc", "1x30x30x32", "3x3x32", "1x28x28x32"),
]


def make_layer(layer: Layer, accumulates: bool) -> str:
    """An int8 layer whose i32 sums start from an argument, or from zero."""
    _, op, inputs, weights, sums = layer
    x, w, y = f"tensor<{inputs}xi8>", f"tensor<{weights}xi8>", f"tensor<{sums}xi32>"
    return f"""\
func.func @layer(%x: {x}, %w: {w}{f", %start: {y}" if accumulates else ""}) -> {y} {{
  {"" if accumulates else f"%start = arith.constant dense<0> : {y}"}
  %y = linalg.{op} ins(%x, %w : {x}, {w}) outs(%start : {y}) -> {y}
  return %y : {y}
}}
"""


def get_share_of_programming(run: Run) -> str:
    counters = run.result["counters"]
    return f"{counters['crossbar_program_cycles'] / max(counters['crossbar_busy_cycles'], 1):.0%}"


def measure_layers(bench: Bench) -> None:
    runs = {
        "matmul, 1024x256x256, onto given sums": bench.run(
            make_layer(LARGE_PRODUCT, accumulates=True)
        )
    }
    runs |= {layer[0]: bench.run(make_layer(layer, accumulates=False)) for layer in LAYERS}
    ratios = [run.cycles / run.result["bound_cycles"] for run in runs.values()]
    print_table(
        "Layers on the crossbars",
        ["Layer", "Cycles", "Cycles / `bound_cycles`", "Programming"],
        [
            [name, f"{run.cycles:,}", f"{ratio:.2f}", get_share_of_programming(run)]
            for (name, run), ratio in zip(runs.items(), ratios, strict=True)
        ],
    )
    goal = f"1024x256x256 within {MOST_OVER_BOUND} times its bound"
    check_goal(max(ratios[:2]) <= MOST_OVER_BOUND, goal)


def measure_networks(bench: Bench) -> None:
    """Runs each model as it is and, if no product of it reaches a crossbar, quantised."""
    if not bench.models:
        print("\nThe networks suite needs --model.")
        return
    rows = []
    is_met = True
    for model in bench.models:
        for options in ([], ["--quantize=int8"]):
            # The first run may build the RTL model, and is not counted.
            runs = [bench.run_path(model, *options) for _ in range(bench.repeats + 1)][1:]
            compiling, simulating = (
                statistics.median(run.seconds(phase) for run in runs)
                for phase in ("compile", "simulate")
            )
            peak, result = max(run.peak_mib for run in runs), runs[0].result
            error = result["metrics"]["relative_rms_error"]
            rows.append(
                [
                    ", ".join([model.stem, *(f"`{option}`" for option in options)]),
                    f"{result['cycles'] // result['data_sets']:,}",
                    f"{error:.1%}" if options else "",
                    f"{compiling:.2f}",
                    f"{simulating / result['data_sets']:.2f}",
                    f"{peak:.0f}",
                ]
            )
            is_met &= compiling < MOST_COMPILE_SECONDS and simulating < MOST_SIMULATE_SECONDS
            is_met &= peak < MOST_MIB
            if result["counters"]["crossbar_macs"]:
                break
    header = ["Model", "Cycles", "RMS error", "Compile, s", "Simulate, s", "Peak MiB"]
    print_table("Networks", header, rows)
    limits = f"{MOST_COMPILE_SECONDS} s to compile, {MOST_SIMULATE_SECONDS} s to simulate"
    check_goal(is_met, f"at most {limits} and {MOST_MIB} MiB")
