"""The files of the checkout that the benchmarks read."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RTL = ROOT / "rtl"
CONFIGS = ROOT / "configs"
KERNELS = CONFIGS / "kernels"
PLATE = CONFIGS / "matrices" / "plate.mtx"


def read_kernel(name: str) -> str:
    return (KERNELS / f"{name}.mlir").read_text()
