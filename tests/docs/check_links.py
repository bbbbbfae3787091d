"""Checks the relative links and anchors of the manual, and the pages that sources name."""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

CODE_BLOCK = re.compile(r"^```.*?^```$", re.MULTILINE | re.DOTALL)
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)
RELATIVE_LINK = re.compile(r"\]\((?!\w+:)([^)\s]+)\)")
NAMED_PAGE = re.compile(r"\bdocs/[\w/-]+\.md(?:#[\w-]+)?")
SOURCE_FOLDERS = ("cli", "cmake", "compiler", "configs", "db", "harness", "rtl", "tests", "tuner")


def read_prose(page: Path) -> str:
    return CODE_BLOCK.sub("", page.read_text(encoding="utf-8"))


def list_anchors(page: Path) -> set[str]:
    """As GitHub and GitLab make them."""
    headings = HEADING.findall(read_prose(page))
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}


def find_faults(root: Path) -> Iterator[str]:
    readme = root / "README.md"
    pages = sorted(root.glob("docs/**/*.md"))
    # The file that has a link, the folder that the link is relative to, and the link.
    links = [
        (page, page.parent, link)
        for page in [readme, *pages]
        for link in RELATIVE_LINK.findall(read_prose(page))
    ]
    links += [
        (source, root, link)
        for folder in SOURCE_FOLDERS
        for source in sorted((root / folder).rglob("*"))
        if source.is_file() and source.suffix != ".pyc"
        for link in NAMED_PAGE.findall(source.read_text(encoding="latin-1"))
    ]

    listed = set()
    for file, folder, link in links:
        path, _, anchor = link.partition("#")
        target = (folder / path).resolve() if path else file
        if not target.exists():
            yield f"{file.relative_to(root)}: {link}: no such file"
        elif anchor and anchor not in list_anchors(target):
            yield f"{file.relative_to(root)}: {link}: no such heading"
        if file == readme:
            listed.add(target)
    for page in pages:
        if page not in listed:
            yield f"README.md: no link to {page.relative_to(root)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the folder of README.md")
    if faults := list(find_faults(parser.parse_args().root.resolve())):
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
