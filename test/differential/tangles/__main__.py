"""Coalesces tangles. The result must verify, behave as before and, where llc is right, be llc's."""
import argparse
import collections
import re
import sys
from pathlib import Path
from typing import Optional

from ..commands import run
from .dialects import DIALECTS, Dialect
from .generate import generate
from .interpret import behaves_alike

BATCH = 40


def coalesce(command: list[str], dialect: Dialect, functions: list[str]) -> list[Optional[str]]:
    """None for each function on which the tool crashes or fails its own verifier."""
    if not functions:
        return []
    result = run([*command, *dialect.flags, "-x", "mir", "-run-pass=register-coalescer",
                  "-verify-coalescing", "-o", "-"], "".join(functions).encode())
    if not result.status:
        return re.findall(r"^---\nname:.*?^\.\.\.\n", result.out.decode(), re.S | re.M)
    if len(functions) == 1:
        return [None]
    named = re.search(r"function:? +'?@?(f\d+)", result.err.decode(errors="replace"))
    at = next((at for at, text in enumerate(functions) if named and f"name: {named[1]}\n" in text),
              None)
    if at is None:
        half = len(functions) // 2
        return (coalesce(command, dialect, functions[:half])
                + coalesce(command, dialect, functions[half:]))
    rest = coalesce(command, dialect, functions[:at] + functions[at + 1:])
    return rest[:at] + [None] + rest[at:]


def fault(dialect: Dialect, before: str, after: Optional[str]) -> Optional[str]:
    if after is None:
        return "fails"
    return None if behaves_alike(dialect, before, after) else "miscompiles"


def judge(options: argparse.Namespace, dialect: Dialect, functions: list[str]) -> list[str]:
    ours = coalesce([str(options.tool), "-j1"], dialect, functions)
    verdicts = [fault(dialect, *pair) or "right" for pair in zip(functions, ours)]
    if not options.llc:
        return verdicts
    compatible = coalesce([str(options.tool), "-j1", "-llc-compat"], dialect, functions)
    for at, llcs in enumerate(coalesce([str(options.llc)], dialect, functions)):
        if verdicts[at] == "right" and llcs != compatible[at]:
            llc_fault = fault(dialect, functions[at], llcs)
            verdicts[at] = f"right where llc {llc_fault}" if llc_fault else "differs"
    return verdicts


def main() -> int:
    parser = argparse.ArgumentParser(prog="differential.tangles", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=1000, help="functions for each target")
    parser.add_argument("--targets", nargs="*", choices=list(DIALECTS))
    parser.add_argument("--tool", type=Path, default=Path("build/mirpass"))
    parser.add_argument("--llc", type=Path, help="compare with this llc too")
    parser.add_argument("--failures", type=Path, default=Path("build/differential/failures"))
    options = parser.parse_args()
    failed = False
    for target in options.targets or DIALECTS:
        counts: collections.Counter[str] = collections.Counter()
        for first in range(options.seed, options.seed + options.count, BATCH):
            seeds = range(first, min(first + BATCH, options.seed + options.count))
            functions = [generate(DIALECTS[target], seed) for seed in seeds]
            for seed, text, verdict in zip(seeds, functions,
                                           judge(options, DIALECTS[target], functions)):
                counts[verdict] += 1
                if not verdict.startswith("right"):
                    failed = True
                    options.failures.mkdir(parents=True, exist_ok=True)
                    kept = options.failures / f"{target}-{seed}-{verdict}.mir"
                    kept.write_text(f"# {' '.join(DIALECTS[target].flags)}\n{text}")
                    print(f"FAIL {kept}")
        print(f"{target}:", ", ".join(f"{count} {name}" for name, count in counts.most_common()))
    return failed


if __name__ == "__main__":
    sys.exit(main())
