"""Measures how much of what llc-14 and llc-19 print before the coalescer upgrades for llc-22.

Programs come from csmith, llvm-stress and sample.c, through the clang of the same release. Their
MIR is kept in the work folder, so only the first run compiles them.
"""
import argparse
import collections
import itertools
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Iterator, NamedTuple

COALESCER = {14: "simple-register-coalescing", 19: "register-coalescer"}
MACHINES = {
    "x86": [("x86_64-linux-gnu", "x86-64"), ("x86_64-linux-gnu", "haswell"),
            ("i686-linux-gnu", "pentium4"), ("x86_64-linux-gnu", "skylake-avx512"),
            ("x86_64-apple-macosx", "penryn"), ("x86_64-windows-msvc", "znver2"),
            ("x86_64-linux-gnu", "nehalem")],
    "ppc": [("powerpc64le-linux-gnu", "pwr8"), ("powerpc64le-linux-gnu", "pwr9"),
            ("powerpc64-linux-gnu", "pwr7"), ("powerpc-linux-gnu", "ppc"),
            ("powerpc64le-linux-gnu", "pwr10"), ("powerpc64-ibm-aix", "pwr7"),
            ("powerpc64-linux-gnu", "970")],
    "amdgpu": [("amdgcn-amd-amdhsa", cpu)
               for cpu in ("gfx900", "gfx803", "gfx1030", "gfx90a", "gfx700", "gfx906", "gfx1010")],
}
OPTIONS = [["-O2"], ["-O1", "-g"], ["-O2", "-fPIC"], ["-Os"], ["-O2", "-g"], ["-O0"]]
# Stands in for csmith.h, which needs the target's C library, and keeps the code from being dropped.
PRELUDE = b"""#include <limits.h>
#include <stdint.h>
#define STATIC static
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#define FUNC_NAME(name) (safe_##name)
#define UNSAFE_FLOAT
#include "safe_math.h"
#define static
"""
GOAL = 0.95
SECONDS = 120


class Recipe(NamedTuple):
    release: int
    target: str
    seed: int


class Verdict(NamedTuple):
    kind: str  # "verified", "refused", or "WRONG" if mirpass printed what llc-22 does not take
    reason: str


def run(command: list[str], text: bytes = b"", cwd: Path | None = None
        ) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, input=text, capture_output=True, timeout=SECONDS, cwd=cwd,
                          env={**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"})


def make_ir(recipe: Recipe, triple: str, cpu: str, folder: Path) -> bytes:
    release, target, seed = recipe
    if seed % 5 == 3:
        return run([f"llvm-stress-{release}", f"-seed={seed}", "-size=60"]).stdout
    if seed % 5 == 4:
        source = Path(__file__).with_name("sample.c").read_bytes()
    else:
        source = run(["csmith", "--seed", str(seed), "--max-funcs", "3", "--max-block-depth", "3",
                      "--nomain"], cwd=folder).stdout.replace(b'#include "csmith.h"', PRELUDE)
    return run([f"clang-{release}", f"--target={triple}",
                f"-march={cpu}" if target == "x86" else f"-mcpu={cpu}",
                *(["-nogpulib"] if target == "amdgpu" else []), *OPTIONS[seed % len(OPTIONS)],
                "-w", "-ffreestanding", "-I/usr/include/csmith", "-S", "-emit-llvm", "-o", "-",
                "-xc", "-"], source).stdout


def make_mir(recipe: Recipe, folder: Path) -> Path | None:
    """The file is empty, and None is returned, if the old release cannot compile the program."""
    path = folder / f"{recipe.target}-{recipe.release}-{recipe.seed}.mir"
    if not path.exists():
        machines = MACHINES[recipe.target]
        triple, cpu = machines[recipe.seed % len(machines)]
        ir = make_ir(recipe, triple, cpu, folder)
        llc = run([f"llc-{recipe.release}", f"-mtriple={triple}", f"-mcpu={cpu}",
                   f"-stop-before={COALESCER[recipe.release]}", "-o", "-"], ir)
        path.write_bytes(llc.stdout if b"\nbody:" in llc.stdout and not llc.returncode else b"")
    return path if path.stat().st_size else None


def programs(release: int, target: str, folder: Path) -> Iterator[Path]:
    failures = 0
    for seed in itertools.count(1):
        path = make_mir(Recipe(release, target, seed), folder)
        failures = 0 if path else failures + 1
        if failures == 20:
            sys.exit(f"LLVM {release} compiles nothing for {target}")
        if path:
            yield path


def first_complaint(messages: bytes) -> str:
    found = re.search(r"\*\*\* (.*) \*\*\*|error: (?:\S+:\d+:\d+: )?(.*)|ERROR: (.*)",
                      messages.decode(errors="replace"))
    return "".join(found.groups("")) if found else "no message"


def judge(tool: str, path: Path) -> Verdict:
    upgraded = run([tool, "-upgrade", str(path)])
    if upgraded.returncode:
        return Verdict("refused" if upgraded.returncode == 1 else "WRONG",
                       first_complaint(upgraded.stderr))
    llc = run(["llc-22", "-x", "mir", "-run-pass=machineverifier", "-o", os.devnull],
              upgraded.stdout)
    if llc.returncode:
        return Verdict("WRONG", first_complaint(llc.stderr))
    return Verdict("verified", "")


def report(title: str, verdicts: dict[Path, Verdict]) -> bool:
    kinds = collections.Counter(verdict.kind for verdict in verdicts.values())
    print(f"{title}: {kinds['verified']} of {len(verdicts)} verified, {kinds['refused']} refused, "
          f"{kinds['WRONG']} wrong")
    examples = {verdict: path for path, verdict in verdicts.items()}
    for verdict, count in collections.Counter(verdicts.values()).most_common():
        if verdict.reason:
            print(f"  {count:3} {verdict.kind}: {verdict.reason} ({examples[verdict].name})")
    return kinds["verified"] >= GOAL * len(verdicts) and not kinds["WRONG"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=100, help="programs per release and target")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)

    def measure(release: int, target: str) -> dict[Path, Verdict]:
        paths = itertools.islice(programs(release, target, args.folder), args.count)
        return {path: judge(args.tool, path) for path in paths}

    with ThreadPoolExecutor(args.jobs) as pool:
        groups = {f"llc-{release} {target}": pool.submit(measure, release, target)
                  for release in COALESCER for target in MACHINES}
        passes = [report(title, group.result()) for title, group in groups.items()]
    return 0 if all(passes) else 1


if __name__ == "__main__":
    sys.exit(main())
