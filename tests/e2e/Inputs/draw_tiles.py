"""Draws the mesh of `hilt run --per-tile --json`: `#` computes, `o` only moves data, `.` idles."""

import json
import sys
from itertools import groupby


def draw(counters: dict[str, int]) -> str:
    if counters["core_fp_ops"] + counters["vector_fp_ops"] + counters["vector_int_ops"]:
        return "#"
    return "o" if counters["dma_bytes"] else "."


for _, row in groupby(json.load(sys.stdin)["tiles"], key=lambda tile: tile["y"]):
    print("|", *(draw(tile["counters"]) for tile in row), "|")
