"""Makes faults of one line each in the RTL, by rule."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from checkout import RTL

# Besides these, a condition is negated. Each has patterns, and what replaces a match.
RULES: dict[str, list[tuple[str, str]]] = {
    "equality": [(" == ", " != "), (" != ", " == ")],
    "boundary": [(" < ", " <= "), (" > ", " >= "), (" >= ", " > ")],
    "logic": [(" && ", " || "), (r" \|\| ", " && ")],
    "arithmetic": [(r" \+ ", " - "), (" - ", " + "), (r" \+= ", " -= "), (r" \* ", " + ")],
    "bitwise": [
        (" & ", " | "),
        (r" \| ", " & "),
        (r" \^ ", " | "),
        (" << ", " >> "),
        (" >> ", " << "),
    ],
    "constant": [("1'b0", "1'b1"), ("1'b1", "1'b0"), (r"(?<=[ (])'0", "'1")],
    "lost inversion": [(r"[!~](?=[a-z(])", "")],
    "lost assignment": [(r"^\s+[\w.\[\]]+\s+<= [^;]*;$", ";")],
}

# These lines declare, assert or silence lint. A fault in them is none of the design's logic.
NO_LOGIC = re.compile(
    r"^\s*(input|output|parameter|localparam|typedef|import|module|package)\b"
    r"|unused_|genvar|: gen_|^\s*logic\s+\[[^=]*$"
)
ASSERTION = re.compile(r"\w+: assert .*?;", re.DOTALL)


@dataclass(frozen=True)
class Mutant:
    file: Path
    line: int
    rule: str
    code: str

    def __str__(self) -> str:
        return f"{self.file.relative_to(RTL)}:{self.line}"

    def make_source(self) -> str:
        lines = self.file.read_text().split("\n")
        lines[self.line - 1] = self.code
        return "\n".join(lines)


def negate(code: str, start: int) -> str | None:
    """Of the condition whose bracket opens at `start`, if it closes on this line."""
    depth = 0
    for end in range(start, len(code)):
        depth += (code[end] == "(") - (code[end] == ")")
        if depth == 0:
            return f"{code[:start]}(!{code[start : end + 1]}){code[end + 1 :]}"
    return None


def list_mutants(file: Path) -> Iterator[Mutant]:
    text = ASSERTION.sub(lambda found: "\n" * found[0].count("\n"), file.read_text())
    for number, line in enumerate(text.split("\n"), start=1):
        code = line.split("//")[0].rstrip()
        if NO_LOGIC.search(code):
            continue
        for found in re.finditer(r"\bif (?=\()", code):
            if negated := negate(code, found.end()):
                yield Mutant(file, number, "negated condition", negated)
        for rule, changes in RULES.items():
            for pattern, replacement in changes:
                for found in re.finditer(pattern, code):
                    changed = code[: found.start()] + replacement + code[found.end() :]
                    yield Mutant(file, number, rule, changed)


def draw_mutants(seed: int) -> Iterator[Mutant]:
    """Takes the files in turn, so that all have a fault before any has two."""
    dice = random.Random(seed)
    pools = [list(list_mutants(file)) for file in sorted(RTL.rglob("*.sv"))]
    while pools := [pool for pool in pools if pool]:
        dice.shuffle(pools)
        for pool in pools:
            yield pool.pop(dice.randrange(len(pool)))
