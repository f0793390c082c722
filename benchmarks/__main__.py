"""Run the named benchmarks, or all, and print a Markdown table for each."""

import ast
import importlib
import sys
from pathlib import Path

from benchmarks.figures import CannotRunError


def topics() -> list[str]:
    """The modules here that define `run`."""
    return sorted(
        file.stem
        for file in Path(__file__).parent.glob("*.py")
        if any(getattr(node, "name", "") == "run" for node in ast.parse(file.read_bytes()).body)
    )


def main(chosen: list[str]) -> None:
    if unknown := set(chosen) - set(topics()):
        sys.exit(f"No benchmark named {', '.join(sorted(unknown))}. There are: {', '.join(topics())}")
    for topic in chosen or topics():
        print(f"\n## {topic}\n\n| What | Measured | Goal | Beside |\n|---|---|---|---|", flush=True)
        try:
            for figure in importlib.import_module(f"benchmarks.{topic}").run():
                print(figure, flush=True)
        except CannotRunError as reason:
            print(f"Skipped: {reason}")


if __name__ == "__main__":
    main(sys.argv[1:])
