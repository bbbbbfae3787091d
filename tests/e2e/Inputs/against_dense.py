"""against_dense.py FOLDER [OPTION...]: runs each kernel of the folder on random sparse inputs.

The host reference has the same sparsifier as the device. So the expected results come from the
kernel without its encodings, unless it asks which entries are stored.
"""

import re
import subprocess
import sys
from pathlib import Path
from random import Random

from sparse_tensors import Tensor, list_points

ALIASES = Path(__file__).with_name("sparse_aliases.mlir")
OPEN_SIZE = 24
DENSITY = 0.15


def run(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def write_inputs(case: Path, text: str) -> None:
    rng = Random(case.name)
    signature = re.findall(r"func.func @.*", text)[-1]
    for number, sizes in re.findall(r"%arg(\d+): tensor<([\d?x]+)x\w+, #sparse", signature):
        shape = tuple(OPEN_SIZE if size == "?" else int(size) for size in sizes.split("x"))
        points = [point for point in list_points(shape) if rng.random() < DENSITY]
        values = [1] if "xi1, " in signature else [-3, -2, -1, 1, 2, 3]
        tensor = Tensor(shape, {point: rng.choice(values) for point in points})
        for name, contents in tensor.write(rng, f"in_{number}").items():
            (case / name).write_text(contents)


def make_case(path: Path) -> None:
    case = path.with_suffix("")
    case.mkdir()
    kernel = case / "kernel.mlir"
    source = ALIASES.read_text() + path.read_text()
    kernel.write_text(source)
    text = run("hilt-opt", kernel)
    write_inputs(case, text)
    if not re.search(r"(?<!#)sparse_tensor\.(?!convert)", text):
        dense = re.sub(r", #sparse\d*>", ">", text)
        dense = re.sub(r"tensor.empty\(\)(?=.*f32>)", "arith.constant dense<0.0>", dense)
        kernel.write_text(dense.replace("sparse_tensor.convert", "tensor.cast"))
        run("hilt", "run", case, "--out", case / "dense")
        for result in (case / "dense").glob("*.npy"):
            result.rename(case / result.name)
        kernel.write_text(source)


if __name__ == "__main__":
    for source_path in sorted(Path(sys.argv[1]).glob("*.mlir")):
        make_case(source_path)
    sys.exit(subprocess.run(["hilt", "test", *sys.argv[1:]], check=False).returncode)
