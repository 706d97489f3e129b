"""check_errors.py TABLE TOOL [FLAGS...]

Each case in TABLE is some lines of a function's body, and then a line with a caret under the place
of the error and its message. TOOL must refuse every case with exactly that first message.
"""
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

PROLOGUE = """\
--- |
  @data = global i32 0
  define void @f(ptr %p, i32 %n) {
  start:
    %slot = alloca i32
    ret void, !note !0
  }
  !0 = !{}
...
---
name: f
stack:
  - { id: 0, name: slot, size: 4 }
body: |
  bb.0:
"""
INDENT = "  "


def cases(table: str) -> Iterator[tuple[list[str], str]]:
    body: list[str] = []
    for line in table.splitlines():
        caret = re.fullmatch(r"( *)\^ (.*)", line)
        if caret:
            row = PROLOGUE.count("\n") + len(body)
            yield body, f"{row}:{len(INDENT + caret[1]) + 1}: {caret[2]}"
            body = []
        elif line and not line.startswith("#"):
            body.append(line)


def main() -> int:
    table, *tool = sys.argv[1:]
    command = [*tool, "-x", "mir", "-run-pass=none", "-o", "/dev/null"]
    count = failures = 0
    for body, wanted in cases(Path(table).read_text()):
        text = PROLOGUE + "".join(f"{INDENT}{line}\n" for line in body)
        done = subprocess.run(command, input=text, capture_output=True,
                              text=True, errors="replace", timeout=20)
        first = done.stderr.partition("\n")[0]
        count += 1
        if done.returncode != 1 or first != f"error: <stdin>:{wanted}":
            failures += 1
            print(*body, f"wanted {wanted}", f"got {first}\n", sep="\n")
    return 1 if failures or not count else 0


if __name__ == "__main__":
    sys.exit(main())
