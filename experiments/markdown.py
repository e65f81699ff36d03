"""Results, printed as the manual's tables."""

from collections.abc import Iterable, Mapping


def _cell(value: object) -> str:
    if value is None or value != value:
        return ""
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def show(title: str, rows: Iterable[Mapping[str, object]]) -> None:
    """Print a DataFrame, or rows as they come, as a Markdown table."""
    print(f"\n{title}\n" if title else "")
    for number, row in enumerate(rows.to_dict("records") if hasattr(rows, "to_dict") else rows):
        if not number:
            print(f"| {' | '.join(row)} |\n{'|---' * len(row)}|")
        print(f"| {' | '.join(map(_cell, row.values()))} |", flush=True)
