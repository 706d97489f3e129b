"""Runs llc and mirpass on generated programs, and compares. See docs/differential.md."""
import argparse
import collections
import concurrent.futures
import os
import re
import shlex
import sys
from pathlib import Path

from .checks import STAGES, Finding, Verdict, check_program
from .commands import Tools, run
from .programs import MACHINES, Program, make_program, seed_target


def parse_options() -> argparse.Namespace:
    passes = {name for stages in STAGES.values() for names in stages.values() for name in names}
    parser = argparse.ArgumentParser(prog="differential", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="the first program's")
    parser.add_argument("--count", type=int, default=100, help="how many seeds, from that one on")
    parser.add_argument("--passes", nargs="*", choices=sorted(passes), help="only these")
    parser.add_argument("--targets", nargs="*", choices=list(MACHINES), help="only their seeds")
    parser.add_argument("--oracle", type=Path, help="an llc plugin that prints post-ra-dag's edges")
    parser.add_argument("--tool", type=Path, default=Path("build/mirpass"))
    parser.add_argument("--llvm-bin", type=Path, default=Path("/usr/lib/llvm-22/bin"))
    parser.add_argument("--cache", type=Path, default=Path("build/differential/cache"))
    parser.add_argument("--failures", type=Path, default=Path("build/differential/failures"))
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    return parser.parse_args()


def keep_failure(tools: Tools, folder: Path, program: Program, finding: Finding) -> Path:
    """Saves the input, and beside it a command that shows the fault and what went wrong."""
    folder.mkdir(parents=True, exist_ok=True)
    name = re.sub(r"[^\w-]+", "-", f"{program.seed}-{finding.check}-before-{finding.stage}")
    mir, report = folder / f"{name}.mir", folder / f"{name}.txt"
    mir.write_bytes(finding.mir)
    report.write_text(f"{shlex.join([str(tools.mirpass), *finding.args, str(mir)])}\n"
                      f"{finding.detail}\n")
    (folder / f"{program.seed}.ll").write_bytes(program.ir)
    return report


def print_table(rows: dict[tuple[str, str], collections.Counter[Verdict]]) -> None:
    print(f"{'':36}" + "".join(f"{verdict.value:>9}" for verdict in Verdict))
    total: collections.Counter[Verdict] = collections.Counter()
    for counts in rows.values():
        total += counts
    for (target, check), counts in [*sorted(rows.items()), (("all", ""), total)]:
        print(f"{target:8}{check:28}" + "".join(f"{counts[verdict]:9}" for verdict in Verdict))


def main() -> int:
    options = parse_options()
    options.cache.mkdir(parents=True, exist_ok=True)
    version = run([str(options.llvm_bin / "llc"), "--version"]).out.splitlines()[0]
    tools = Tools(options.tool, options.llvm_bin, version, options.cache,
                  options.oracle.resolve() if options.oracle else None)

    def try_seed(seed: int) -> list[tuple[str, Verdict]]:
        program = make_program(tools, seed)
        if not program:
            return []
        findings = list(check_program(tools, program, options.passes))
        for finding in findings:
            if finding.verdict is Verdict.DIFFERS:
                report = keep_failure(tools, options.failures, program, finding)
                print(f"FAIL {report} ({program.origin}, {program.machine.cpu})", flush=True)
        return [(finding.check, finding.verdict) for finding in findings]

    seeds = [seed for seed in range(options.seed, options.seed + options.count)
             if not options.targets or seed_target(seed) in options.targets]
    rows: dict[tuple[str, str], collections.Counter[Verdict]]
    rows = collections.defaultdict(collections.Counter)
    compared = failed = 0
    with concurrent.futures.ThreadPoolExecutor(options.jobs) as pool:
        for seed, outcomes in zip(seeds, pool.map(try_seed, seeds)):
            for check, verdict in outcomes:
                rows[seed_target(seed), check][verdict] += 1
            verdicts = {verdict for _, verdict in outcomes}
            compared += bool(verdicts - {Verdict.NO_REFERENCE})
            failed += Verdict.DIFFERS in verdicts
    print_table(rows)
    print(f"Seeds {options.seed} to {options.seed + options.count - 1}: {compared} programs "
          f"compared, {failed} with a difference, {len(seeds) - compared} that LLVM cannot compile")
    return 1 if failed or not compared else 0


if __name__ == "__main__":
    sys.exit(main())
