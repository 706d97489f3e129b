"""Runs the commands that Markdown pages show after "$ ", and checks their links.

The lines under a command are its output, in which a line "[...]" stands for any lines.
"""
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

BLOCK = re.compile(r"^```\w*\n(?P<fenced>(?:.*\n)*?)```|(?P<indented>(?:^    .*\n+)+)", re.M)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.M)


def examples(page: str) -> Iterator[tuple[str, str]]:
    for block in BLOCK.finditer(page):
        parts = COMMAND.split(textwrap.dedent(block["fenced"] or block["indented"] or ""))
        yield from zip(parts[1::2], parts[2::2])


def lines_of(text: str) -> list[str]:
    return [line.rstrip() + "\n" for line in text.rstrip().splitlines()]


def check_example(command: str, shown: str) -> None:
    printed = subprocess.run(["bash", "-c", command], stdout=subprocess.PIPE,
                             stderr=subprocess.STDOUT, text=True).stdout
    pattern = "".join(r"(?:.*\n)*?" if line.strip() == "[...]" else re.escape(line)
                      for line in lines_of(shown))
    if not re.fullmatch(pattern, "".join(lines_of(printed))):
        sys.exit(f"$ {command}\nis shown to print\n{shown}\nbut prints\n{printed}")


def main() -> None:
    count = 0
    for path in map(Path, sys.argv[1:]):
        page = path.read_text(encoding="utf-8")
        for link in re.findall(r"\]\((?!https:)([^)#]+)", page):
            if not (path.parent / link).exists():
                sys.exit(f"{path} links to {link}, which does not exist")
        for command, shown in examples(page):
            check_example(command, shown)
            count += 1
    print(f"{count} examples hold")


if __name__ == "__main__":
    main()
