"""Prints what a check has found."""

from collections.abc import Iterable, Iterator

Claims = Iterator[tuple[str, bool]]


def report_claims(claims: Iterable[tuple[str, bool]]) -> int:
    """Returns the exit status."""
    status = 0
    for claim, holds in claims:
        print("ok    " if holds else "FAILED", claim)
        status |= not holds
    return status
