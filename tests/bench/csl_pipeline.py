"""xDSL's pipeline from the stencil dialect to Cerebras's CSL, which hilt is compared with.

The passes and their order are those that github.com/xdslproject/wse-stencil publishes.
"""

import re
import shutil
import sys
from pathlib import Path

from measuring import Command


def count_columns(kernel: Path) -> tuple[int, int]:
    """The pipeline takes one column for each PE, so the stored range gives its mesh."""
    corner = r"\[(-?\d+),\s*(-?\d+),\s*-?\d+\]"
    store = re.search(rf"stencil\.store\b.*<{corner},\s*{corner}>", kernel.read_text())
    if not store:
        sys.exit(f"{kernel}: xDSL's pipeline needs a stencil.store of rank 3")
    x0, y0, x1, y1 = map(int, store.groups())
    return x1 - x0, y1 - y0


def list_passes(width: int, height: int) -> list[str]:
    clean_up = [
        "canonicalize",
        "stencil-inlining",
        "test-add-timers-to-top-level-funcs",
        "function-persist-arg-names",
        "cse",
        "convert-arith-to-varith",
        "varith-fuse-repeated-operands",
        "convert-varith-to-arith",
        "arith-add-fastmath",
        "mlir-opt[test-math-algebraic-simplification,cse]",
        "canonicalize",
    ]
    distribute = [
        f"distribute-stencil{{strategy=2d-grid slices={width},{height} restrict_domain=true}}",
        "shape-inference",
        "stencil-shape-minimize",
        "canonicalize-dmp",
        "canonicalize",
        "stencil-tensorize-z-dimension",
        "cse",
    ]
    bufferize = [
        "stencil-bufferize",
        "convert-stencil-to-csl-stencil{num_chunks=1}",
        "lift-arith-to-linalg",
        "linalg-fuse-multiply-add{require-scalar-factor=true}",
        "csl-stencil-bufferize",
        "csl-stencil-to-csl-wrapper{target=wse2}",
        "cse",
        "mlir-opt[one-shot-bufferize{allow-unknown-ops analysis-heuristic=top-down},"
        "cse,canonicalize]",
        "csl-stencil-materialize-stores",
    ]
    lower = [
        "linalg-to-csl",
        "csl-stencil-set-global-coeffs",
        "csl-stencil-handle-async-flow{task_ids=8}",
        "lower-csl-stencil",
        "csl-wrapper-hoist-buffers",
        "canonicalize",
        "memref-to-dsd",
        "cse",
        "lower-csl-wrapper",
        "cse",
        "canonicalize",
    ]
    return clean_up + distribute + bufferize + lower


def make_command(kernel: Path) -> Command:
    for tool in ("xdsl-opt", "mlir-opt"):
        if not shutil.which(tool):
            sys.exit(f"{tool} is not on the PATH; ./dev bench provides it")
    passes = ",".join(list_passes(*count_columns(kernel)))
    return ["xdsl-opt", "--target", "csl", "--passes", passes, kernel]


def check_output(csl: str) -> None:
    """xDSL prints an op that it failed to lower as a comment, and still exits with 0."""
    for what, pattern in {
        "layout": r"@set_tile_code\(",
        "halo exchange": r"\.communicate\(",
        "vector arithmetic": r"@f(mac|add|mul)s\(",
    }.items():
        if not re.search(pattern, csl):
            sys.exit(f"xDSL's CSL has no {what}")
    if "unknown op" in csl:
        sys.exit("xDSL left an op that CSL does not have")
