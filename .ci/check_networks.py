"""check_networks.py HILT SHARED: runs trained networks on the RTL, and checks their answers."""

import json
import resource
import struct
import subprocess
import sys
import tempfile
from ast import literal_eval
from pathlib import Path
from typing import Any

from claims import Claims, report_claims

DIGITS = 100
LEAST_DIGITS_RIGHT = 98
MNIST_MACS = 786_560
RESNET_MACS = 12_501_632
MAX_MEMORY_KIB = 2 << 20

hilt = sys.argv[1]
models = Path(sys.argv[2]) / "cases" / "onnx"
digits = Path(sys.argv[2]) / "mnist-digits"
images = f"--in=0={digits / 'images.npy'}"


def read_rows(path: Path) -> list[tuple[float, ...]]:
    """Reads a .npy file of float32 or uint8, with a tuple for each index of its first axis."""
    text, data = path.read_bytes()[10:].split(b"\n", 1)
    header = literal_eval(text.decode())
    code = {"<f4": "f", "|u1": "B"}[header["descr"]]
    width = len(data) // header["shape"][0] // struct.calcsize(code)
    return list(struct.iter_unpack(f"<{width}{code}", data))


def run(model: str, *options: str) -> tuple[dict[str, Any], list[tuple[float, ...]]]:
    """Gives the report of a run that passes, and its first result."""
    with tempfile.TemporaryDirectory() as folder:
        command = [hilt, "run", str(models / model), "--json", "--out", folder, *options]
        output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
        return json.loads(output), read_rows(Path(folder) / "result_0.npy")


def check_resnet() -> Claims:
    report, _ = run("resnet8-f32", "--quantize=int8")
    memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(f"resnet8-f32 took {report['seconds']} seconds")
    yield "quantised resnet8-f32 keeps its class", report["metrics"]["top1_agreement"] == 1
    yield "its products are on crossbars", report["counters"]["crossbar_macs"] >= RESNET_MACS
    yield f"it needs {memory >> 10} MiB", report["model_built"] or memory <= MAX_MEMORY_KIB


def check_integer_mnist() -> Claims:
    report, logits = run("mnist-12-int8", images)
    stored = read_rows(digits / "logits-mnist-12-int8.npy")
    macs = report["counters"]["crossbar_macs"]
    yield "mnist-12-int8 gives the stored logits", logits == stored
    yield "its products are on crossbars", macs >= DIGITS * MNIST_MACS


def check_quantised_mnist() -> Claims:
    _, logits = run("mnist-8", images, "--quantize=int8")
    labels = read_rows(digits / "labels.npy")
    right = sum(row.index(max(row)) == label for row, (label,) in zip(logits, labels, strict=True))
    yield f"quantised mnist-8 gets {right} of {DIGITS} digits right", right >= LEAST_DIGITS_RIGHT


if __name__ == "__main__":
    sys.exit(report_claims([*check_resnet(), *check_integer_mnist(), *check_quantised_mnist()]))
