"""Times mirpass beside llc and prints Markdown tables; docs/performance.md gives the method."""
import argparse
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import synthetic
from compiled import Workshop
from measure import Command, Cost, Stopwatch, functions_in
from synthetic import AMDGPU, MACHINES, X86, Machine

GOLDEN_TESTS = 1000
MOST_GROWTH = 12
SSA, COALESCING, ALLOCATED = "dead-mi-elimination", "register-coalescer", "post-RA-sched"
SCHEDULE = ("-run-pass=post-RA-sched", "-post-RA-scheduler")


@dataclass(frozen=True)
class Task:
    """What to do with an input, which llc compiles up to `stage`."""

    name: str
    stage: str
    flags: tuple[str, ...]
    llc_flags: tuple[str, ...] = ()  # if llc cannot do it: its nearest work, which is not compared
    from_pipe: bool = False


def tasks_for(machine: Machine) -> Iterator[Task]:
    def run_pass(name: str, stage: str) -> Task:
        return Task(name, stage, (f"-run-pass={name}",))

    yield run_pass("none", SSA)
    yield Task("-simplify-mir", SSA, ("-run-pass=none", "-simplify-mir"))
    yield Task("standard input", SSA, ("-run-pass=none", "-x", "mir"), from_pipe=True)
    yield run_pass("machineverifier", COALESCING)
    yield run_pass("dead-mi-elimination", SSA)
    if machine is AMDGPU:
        yield run_pass("peephole-opt", "peephole-opt")
        yield run_pass("si-fold-operands", "peephole-opt")
        yield run_pass("si-shrink-instructions", "si-shrink-instructions")
    yield run_pass("liveintervals", COALESCING)
    yield run_pass("register-coalescer", COALESCING)
    yield Task("post-RA-sched", ALLOCATED, SCHEDULE)
    for view in ("edges", "text", "json", "dot"):
        yield Task(f"post-ra-dag {view}", ALLOCATED,
                   ("-run-pass=post-ra-dag", f"-dag-format={view}"), SCHEDULE)


def in_shell(script: str) -> Command:
    return ["sh", "-c", script]


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def milliseconds(cost: Cost) -> str:
    return f"{cost.seconds * 1000:.{2 if cost.seconds < 0.01 else 1}f}"


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.tool, self.llc = str(options.tool.resolve()), str(options.llvm_bin / "llc")
        self.only: str = options.only
        self.workshop = Workshop(options.llvm_bin, options.folder)
        self.stopwatch = Stopwatch(options.folder, options.seconds)
        self.heading: tuple[str, ...] = ()
        self.section = ""
        self.rows = self.short = 0

    def start(self, section: str, *heading: str) -> None:
        self.section, self.heading = section, heading

    def wants(self, *names: str) -> bool:
        return bool(re.search(self.only, " ".join((self.section, *names))))

    def report(self, holds: bool, *cells: object) -> None:
        if self.heading:
            print(f"\n## {self.section}\n")
            print_row(*self.heading, "goal")
            print_row(*["---"] * (len(self.heading) + 1))
            self.heading = ()
        self.rows += 1
        self.short += not holds
        print_row(*cells, "met" if holds else "**short**")

    def command(self, program: Command, machine: Machine, task: Task, path: Path) -> Command:
        flags = task.llc_flags if task.llc_flags and program[0] == self.llc else task.flags
        output = [] if task.llc_flags and flags is task.flags else ["-o", "-"]
        words = [*program, *machine.flags, *flags, *output]
        if task.from_pipe:
            return in_shell(f"cat {shlex.quote(str(path))} | {shlex.join(words)}")
        return [*words, str(path)]

    @lru_cache(maxsize=1)  # the views of the graph share the scheduler's command
    def llc_result(self, command: tuple[str, ...]) -> tuple[Cost, bytes]:
        return self.stopwatch.cost(command), functions_in(self.stopwatch.output.read_bytes())

    def beside_llc(self, machine: Machine, task: Task, path: Path) -> tuple[Cost, Cost]:
        theirs, expected = self.llc_result(tuple(self.command([self.llc], machine, task, path)))
        ours = self.stopwatch.cost(self.command([self.tool, "-llc-compat"], machine, task, path))
        if not task.llc_flags and functions_in(self.stopwatch.output.read_bytes()) != expected:
            sys.exit(f"{task.name} on {path} does not print llc's functions")
        return theirs, ours

    def compare(self, machine: Machine, task: Task, path: Path,
                goal: Callable[[float, Cost, Cost], bool]) -> None:
        theirs, ours = self.beside_llc(machine, task, path)
        ratio, size = theirs.seconds / ours.seconds, path.stat().st_size
        self.report(goal(ratio, theirs, ours), machine.name, task.name, round(size / 1024),
                    milliseconds(theirs), milliseconds(ours), f"{ratio:.1f}",
                    round(size / ours.seconds / 1e6), f"{theirs.megabytes:.0f}",
                    f"{ours.megabytes:.1f}")

    def start_comparison(self, section: str) -> None:
        self.start(section, "target", "task", "KB", "llc ms", "ms", "ratio", "MB/s", "llc MB", "MB")

    def small_tests(self) -> None:
        self.start_comparison("test")
        for machine in MACHINES:
            # Starting the shell and cat would be most of the time of a pipe.
            for task in (task for task in tasks_for(machine) if not task.from_pipe):
                if self.wants(machine.name, task.name):
                    self.compare(machine, task, self.workshop.small_test(machine, task.stage),
                                 lambda ratio, _, ours: ratio >= 25 and ours.megabytes < 5)

    def module(self, machine: Machine, task: Task, debug: bool) -> None:
        path = self.workshop.module(machine, task.stage, debug)
        theirs, ours = self.beside_llc(machine, task, path)
        alone = self.stopwatch.cost(
            self.command([self.tool, "-llc-compat", "-j1"], machine, task, path))
        ratio, ratio_alone = theirs.seconds / ours.seconds, theirs.seconds / alone.seconds
        size = path.stat().st_size / 1e6
        self.report(ratio >= 10 and ratio_alone >= 6 and ours.megabytes <= theirs.megabytes / 3,
                    machine.name, task.name, f"{size:.1f}", milliseconds(theirs),
                    milliseconds(ours), f"{ratio:.1f}", f"{ratio_alone:.1f}",
                    round(size / ours.seconds), f"{theirs.megabytes:.0f}", f"{ours.megabytes:.0f}")

    def modules(self, debug: bool) -> None:
        self.start("module -g" if debug else "module", "target", "task", "input MB", "llc ms", "ms",
                   "ratio", "-j1", "MB/s", "llc MB", "MB")
        for machine in MACHINES:
            for task in tasks_for(machine):
                if self.wants(machine.name, task.name):
                    self.module(machine, task, debug)

    def large_functions(self) -> None:
        self.start_comparison("function")
        for machine in MACHINES:
            texts = {
                "si-fold-operands": partial(synthetic.instructions, machine, False, 200000),
                "register-coalescer": partial(synthetic.copies, machine, 25000, 2500),
                "post-RA-sched": partial(synthetic.region, machine, 15000),
            }
            for task in tasks_for(machine):
                if task.name in texts and self.wants(machine.name, task.name):
                    path = self.workshop.cached(f"{machine.name}-{task.name}-large.mir",
                                                texts[task.name])
                    self.compare(machine, task, path, lambda ratio, *_: ratio >= 10)

    def golden(self) -> None:
        self.start("golden", "tests", "llc and diff in a loop, ms", "-golden, ms", "ratio", "MB")
        if not self.wants():
            return
        folder = self.workshop.folder / "suite"
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "tests").mkdir(parents=True)
        for number in range(GOLDEN_TESTS):
            shutil.copy(self.workshop.small_test(X86, COALESCING), folder / f"tests/{number}.mir")
        flags = [*X86.flags, "-run-pass=register-coalescer"]
        command = [self.tool, *flags, f"-golden={folder / 'golden'}", str(folder / "tests")]
        self.stopwatch.cost([*command, "-update-golden"])
        ours = self.stopwatch.cost(command)
        theirs = self.stopwatch.cost(in_shell(
            f"cd {shlex.quote(str(folder / 'tests'))} && for test in *.mir; do "
            f"{shlex.join([self.llc, *flags])} $test -o - | diff - ../golden/tests/$test.golden; "
            "done; true"))
        ratio = theirs.seconds / ours.seconds
        self.report(ratio >= 50, GOLDEN_TESTS, milliseconds(theirs), milliseconds(ours),
                    f"{ratio:.0f}", f"{ours.megabytes:.0f}")

    def growth(self) -> None:
        self.start("growth", "target", "task", "axis", "size", "ms", "ms at 10x", "time", "memory")
        for machine in MACHINES:
            for task in (task for task in tasks_for(machine) if task.flags[0].endswith(task.name)):
                for axis, size in synthetic.AXES.items():
                    if self.wants(machine.name, task.name, axis.__name__):
                        self.grow(machine, task, axis, size)

    def grow(self, machine: Machine, task: Task, axis: synthetic.Axis, size: int) -> None:
        def cost(count: int) -> Cost:
            physical = task.stage == ALLOCATED
            name = f"{machine.name}-{axis.__name__}-{count}{'-physical' * physical}.mir"
            path = self.workshop.cached(name, partial(axis, machine, physical, count))
            return self.stopwatch.cost(self.command([self.tool], machine, task, path))

        small, large = cost(size), cost(10 * size)
        time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
        self.report(max(time, memory) <= MOST_GROWTH, machine.name, task.name, axis.__name__, size,
                    milliseconds(small), milliseconds(large), f"{time:.1f}", f"{memory:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", type=Path, default=Path("build/mirpass"))
    parser.add_argument("--llvm-bin", type=Path, default=Path("/usr/lib/llvm-22/bin"))
    parser.add_argument("--folder", type=Path, default=Path("build/bench"))
    parser.add_argument("--only", default="", help="a regular expression over 'TABLE TARGET TASK'")
    parser.add_argument("--seconds", type=float, default=0.5, help="time to spend on each figure")
    options = parser.parse_args()
    options.folder = options.folder.resolve()
    options.folder.mkdir(parents=True, exist_ok=True)
    bench = Bench(options)
    bench.small_tests()
    bench.modules(debug=False)
    bench.modules(debug=True)
    bench.large_functions()
    bench.golden()
    bench.growth()
    print(f"\n{bench.rows - bench.short} of {bench.rows} rows meet their goal.")


if __name__ == "__main__":
    main()
