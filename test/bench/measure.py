"""Timing whole processes, and checking that two of them print the same functions."""
import json
import re
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str]
# A run this long is not repeated.
LONG_RUN_SECONDS = 4


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def functions_in(mir: bytes) -> bytes:
    """The machine function documents, with metadata numbered in order of first use."""
    numbers: dict[bytes, bytes] = {}
    text = re.sub(rb"\A--- \|\n.*?^\.\.\.\n", b"", mir, count=1, flags=re.DOTALL | re.MULTILINE)
    return re.sub(rb"!\d+", lambda found: numbers.setdefault(found[0], b"!%d" % len(numbers)), text)


@dataclass(frozen=True)
class Stopwatch:
    folder: Path
    seconds_each: float

    @property
    def output(self) -> Path:
        """What the last command printed."""
        return self.folder / "output"

    def cost(self, command: Command) -> Cost:
        """The median time, with standard output going to a file, and the peak resident memory."""
        report = self.folder / "report"
        with self.output.open("wb") as output:
            subprocess.run(["/usr/bin/time", "-f", "%e %M", "-o", report, *command], stdout=output,
                           check=True)
        once, kilobytes = map(float, report.read_text().split())
        if once > LONG_RUN_SECONDS:
            return Cost(once, kilobytes / 1024)
        runs = max(3, min(200, round(self.seconds_each / (once + 0.004))))
        subprocess.run(["hyperfine", "--shell=none", "--style=none", f"--runs={runs}",
                        f"--output={self.output}", f"--export-json={report}", shlex.join(command)],
                       check=True, capture_output=True)
        return Cost(json.loads(report.read_text())["results"][0]["median"], kilobytes / 1024)
