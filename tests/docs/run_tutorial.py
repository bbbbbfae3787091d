"""Follows a tutorial in an empty folder, and checks the output that it shows.

A code block whose paragraph ends with "as `NAME`:" is saved as that file. In a `console` block,
a line that starts with "$ " is a command, which must succeed. The lines below it are its
standard output and standard error, in which "..." stands for any number of lines.
"""

import argparse
import difflib
import re
import subprocess
import sys
import tempfile
from pathlib import Path

BLOCK = re.compile(
    r"(?:as\s`(?P<file>[^`]+)`:\n\n)?^```(?P<language>\w*)\n(?P<text>(?s:.*?))^```$", re.MULTILINE
)
COMMAND = re.compile(r"^\$ (?P<command>.*)\n(?P<shown>(?:(?!\$ ).*\n)*)", re.MULTILINE)
GAP = "...\n"


def excerpt(output: str, shown: str) -> str:
    """The lines of `output` that `shown` has, whatever their numbers; or else all of them."""
    lines = shown.splitlines(keepends=True)
    pattern = ""
    for line in lines:
        if line == GAP:
            pattern += r"(?:.*\n)*?"
        else:
            words = re.split(r"[\d. ]+", line)
            pattern += "(" + r"[\d. ]+".join(map(re.escape, words)) + ")"
    match = re.fullmatch(pattern, output)
    if not match:
        return output
    found = iter(match.groups())
    return "".join(line if line == GAP else next(found) for line in lines)


def run(command: str, folder: Path) -> str:
    print("$", command, flush=True)
    done = subprocess.run(
        command,
        shell=True,
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        check=False,
    )
    if done.returncode:
        sys.exit(f"{done.stdout}exit status {done.returncode}")
    return done.stdout


def follow(page: str, folder: Path) -> str:
    """The page, with the output that its commands give now."""

    def redo_command(match: re.Match[str]) -> str:
        output = run(match["command"], folder)
        return f"$ {match['command']}\n{excerpt(output, match['shown'])}"

    def redo_block(match: re.Match[str]) -> str:
        if match["file"]:
            (folder / match["file"]).write_text(match["text"], encoding="utf-8")
            return match[0]
        if match["language"] != "console":
            sys.exit(f"neither a file nor commands:\n{match[0]}")
        return f"```console\n{COMMAND.sub(redo_command, match['text'])}```"

    return BLOCK.sub(redo_block, page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    parser.add_argument("--update", action="store_true", help="write the output into the page")
    options = parser.parse_args()

    shown = options.page.read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        actual = follow(shown, Path(folder))
    if options.update:
        options.page.write_text(actual, encoding="utf-8")
    elif actual != shown:
        changes = difflib.unified_diff(
            shown.splitlines(), actual.splitlines(), str(options.page), "actual", lineterm=""
        )
        sys.exit("\n".join(changes))


if __name__ == "__main__":
    main()
