"""The sweeps on which searches are compared."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from checkout import PLATE, read_kernel

Value = int | str | bool


@dataclass(frozen=True)
class Space:
    name: str
    kernel: str
    values: Mapping[str, Sequence[Value]]
    fixed: Mapping[str, Value] = field(default_factory=dict)
    matrix: Path | None = None

    def write(self, folder: Path, top: str = "") -> Path:
        """A sweep file, with `top` before its one workload."""
        (folder / f"{self.name}.mlir").write_text(self.kernel)
        lines = [top, "[[workload]]", f'kernel = "{self.name}.mlir"']
        if self.matrix:
            lines.append(f"inputs.0 = {json.dumps(str(self.matrix))}")
        lines += [f"set.{key} = {json.dumps(value)}" for key, value in self.fixed.items()]
        lines += [f"space.{key} = {json.dumps(values)}" for key, values in self.values.items()]
        path = folder / f"{self.name}.toml"
        path.write_text("\n".join(lines) + "\n")
        return path


# The guided search was developed on these.
DEVELOPMENT = [
    Space(
        "stencil",
        read_kernel("heat3d"),
        {
            "hw.mesh": ["2x1", "2x2", "4x2", "4x4"],
            "hw.lanes": [2, 4, 8, 16],
            "hw.spm_kib": [8, 16, 64],
            "hw.fifo_depth": [2, 8, 32],
            "hw.link_bytes": [8, 16, 32],
            "sw.chunks": [1, 2, 4, 8],
        },
    ),
    Space(
        "pim",
        read_kernel("matmul_i8"),
        {
            "hw.mesh": ["1x1", "2x1", "2x2", "4x2"],
            "hw.crossbars": [1, 2, 4, 8],
            "hw.crossbar_rows": [32, 64, 128],
            "hw.crossbar_cols": [32, 64, 128],
            "hw.adc_count": [4, 8, 16, 32],
            "sw.tile_m": [0, 4, 16],
        },
    ),
]

# Nothing may be adjusted to these.
HELD_OUT = [
    Space(
        "stream",
        read_kernel("distance").replace("262144", "8192"),
        {
            "hw.mesh": ["2x2", "2x3", "4x2", "4x4"],
            "hw.lanes": [2, 4, 8, 16],
            "hw.fifo_depth": [4, 16, 64],
            "hw.link_bytes": [8, 16, 32],
            "sw.burst_bytes": [32, 64, 128, 512],
            "sw.stream_step": [0, 64, 256],
        },
        fixed={"sw.stream": True, "sw.fusion": "off"},
    ),
    Space(
        "sparse",
        read_kernel("spmv"),
        {
            "hw.mesh": ["2x1", "2x2", "4x2", "4x4"],
            "hw.lanes": [1, 2, 4, 8],
            "hw.spm_kib": [8, 32, 128],
            "hw.link_bytes": [8, 16, 32],
            "sw.format": ["csr", "dcsr", "bsr"],
            "sw.index_width": [16, 32],
            "sw.partition": ["entries", "rows"],
        },
        matrix=PLATE,
    ),
]
