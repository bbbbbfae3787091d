"""Prints results as Markdown, in the form that docs/benchmarks.md has them."""


class MissedGoalError(Exception):
    """A suite ran, and its figure is worse than hilt promises."""


def format_size(extents: tuple[int, ...]) -> str:
    return "x".join(map(str, extents))


def print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    print(f"\n## {title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print(f"| {' | '.join(row)} |", flush=True)


def check_goal(is_met: bool, goal: str) -> None:
    if not is_met:
        raise MissedGoalError(goal)
    print(f"\nMet: {goal}.")
