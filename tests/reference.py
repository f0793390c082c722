"""Writes docs/commands.md from the commands' own help."""

import re
from pathlib import Path
from textwrap import indent

from typer.testing import CliRunner

from mpeg7engine.cli import application

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
OPENING = """# Commands

The library is `--library DIR`, which every command takes, else `MPEG7_LIBRARY`, else `./mpeg7-library`.
Results go to standard output; progress and messages go to standard error. VIDEO is a path or an ID.

| Exit status | Meaning |
|---|---|
| 0 | Success, also with no hits |
| 1 | Something failed, such as one file of a batch |
| 2 | A wrong call or query |
| 130 | Stopped by Ctrl-C |
"""


def helps(app, *words):
    """Each command's name and help, without the options that all have."""
    text = CliRunner().invoke(app, [*words, "--help"], prog_name="mpeg7", terminal_width=108).output
    if group := re.findall(r"^  (\S+)", text.partition("\nCommands:\n")[2], re.MULTILINE):
        for word in sorted(group):
            yield from helps(app, *words, word)
    else:
        text = re.sub(
            r"^  (-h, --help|--library DIR +The library's) .*\n( {6}.*\n)*", "", text, flags=re.MULTILINE
        )
        yield " ".join(words), re.sub(r"^(Arguments:|Options:)?\n", "", text, flags=re.MULTILINE).strip()


if __name__ == "__main__":
    sections = (f"\n## {name}\n\n{indent(text, ' ' * 4)}\n" for name, text in helps(application()))
    PAGE.write_text(OPENING + "".join(sections), encoding="utf-8")
