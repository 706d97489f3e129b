"""What is compared for each program, and how one comparison is judged."""
import difflib
import enum
import re
from dataclasses import dataclass, field
from typing import Iterator, Optional

from . import execute
from .commands import Result, Tools, run
from .programs import Program

INTERVALS = "print<live-intervals>"
GRAPH = "post-ra-dag"
RESUMABLE = ("register-coalescer", "post-RA-sched")

# For each target: where llc is stopped, and the passes that are tried on its code there.
COMMON_STAGES = {
    "dead-mi-elimination": ["none", "dead-mi-elimination"],
    "register-coalescer": [INTERVALS, "register-coalescer"],
}
LATE_PASSES = ["none", "post-RA-sched", GRAPH]
STAGES = {
    "x86": COMMON_STAGES | {"post-RA-sched": LATE_PASSES},
    "ppc": COMMON_STAGES | {"postmisched": LATE_PASSES},
    "amdgpu": COMMON_STAGES | {
        "peephole-opt": ["peephole-opt"],
        "si-fold-operands": ["si-fold-operands"],
        "si-shrink-instructions": ["si-shrink-instructions"],
        "si-shrink-instructions,1": ["si-shrink-instructions"],
        "postmisched": LATE_PASSES,
    },
}


class Verdict(enum.Enum):
    AGREES = "agree"
    DIFFERS = "differ"
    NO_REFERENCE = "skipped"  # llc, or the program as llc compiles it, fails


@dataclass(frozen=True)
class Finding:
    check: str
    verdict: Verdict
    stage: str = ""
    mir: bytes = b""
    args: list[str] = field(default_factory=list)  # for mirpass, to show it again
    detail: str = ""


def pass_flags(program: Program, name: str) -> list[str]:
    flags = [*program.machine_flags, "-x", "mir"]
    if name == INTERVALS:
        return flags + [f"-passes={name}", "-filetype=null"]
    flags.append(f"-run-pass={name}")
    if name == GRAPH:
        return flags + ["-dag-format=edges", "-dag-output=-", "-o", "/dev/null"]
    if name == "post-RA-sched":
        flags.append("-post-RA-scheduler")
        if program.machine.target != "amdgpu" and program.seed % 4 < 2:
            flags.append(f"-break-anti-dependencies={('critical', 'all')[program.seed % 4]}")
    return flags + ["-verify-machineinstrs", "-o", "-"]


def readable_by_llc(program: Program, mir: bytes) -> bytes:
    """Works around three things that llc prints and then refuses to read."""
    if program.machine.target == "ppc":
        # MIR does not say that the TOC pointer is reserved, so its reads seem to lack a def.
        return re.sub(rb"^ +(?!liveins:)\S.*\$x2\b.*", lambda line: re.sub(
            rb"(,|implicit|[A-Z]\w*) \$x2\b(?! =)", rb"\1 undef $x2", line[0]), mir, flags=re.M)
    if program.machine.target == "amdgpu":
        # In wave32 the parser wants $vcc, and narrows it itself.
        mir = re.sub(rb"(implicit[\w -]* \$vcc)_lo\b", rb"\1", mir)
        # Stack objects are renumbered on the way in, but this reference is not.
        return re.sub(rb"^  scavengeFI:.*\n", b"", mir, flags=re.M)
    return mir


def comparable(name: str, result: Result) -> list[str]:
    """The functions alone, with metadata numbered by first use: llc renumbers, mirpass does not."""
    text = result.err if name == INTERVALS else result.out
    text = re.sub(rb"\A--- \|\n.*?^\.\.\.\n", b"", text, count=1, flags=re.S | re.M)
    numbers: dict[bytes, bytes] = {}
    text = re.sub(rb"!\d+", lambda old: numbers.setdefault(old[0], b"!%d" % len(numbers)), text)
    return text.decode(errors="replace").splitlines()


def failure(result: Result) -> str:
    return f"exit status {result.status}\n{result.err.decode(errors='replace')[-4000:]}"


def compare_runs(tools: Tools, program: Program, name: str, ours: bytes,
                 llcs: bytes) -> tuple[Verdict, str]:
    wanted = execute.reference_output(tools, program)
    if wanted is None:
        return Verdict.NO_REFERENCE, ""
    got = execute.resume(tools, program, ours, name)
    if not got.status and got.out == wanted:
        return Verdict.AGREES, ""
    # MIR does not hold all of llc's state, so llc may be unable to resume even its own code.
    if execute.resume(tools, program, llcs, name).out != wanted:
        return Verdict.NO_REFERENCE, ""
    return Verdict.DIFFERS, f"the program prints {got.out!r}, not {wanted!r}\n{failure(got)}"


def breaks_code(tools: Tools, program: Program, output: bytes) -> bool:
    """Whether llc refuses what its own pass has made, as when it renames an implied register."""
    return bool(tools.llvm("llc", pass_flags(program, "none"),
                           readable_by_llc(program, output)).status)


def check_pass(tools: Tools, program: Program, stage: str, name: str,
               mir: bytes) -> Iterator[Finding]:
    args = pass_flags(program, name)
    plugin = [f"-load={tools.oracle}"] if name == GRAPH else []
    want = tools.llvm("llc", plugin + args, mir)

    def finding(verdict: Verdict, detail: str = "", is_compat: bool = True) -> Finding:
        return Finding(name, verdict, stage, mir, ["-llc-compat"] * is_compat + args, detail)

    # The default mode may differ from llc, but its code must verify, and it must never crash.
    plain = run([str(tools.mirpass), "-j1", *args], mir)
    if plain.status and not (want.status and plain.status == 1):
        yield finding(Verdict.DIFFERS, failure(plain), is_compat=False)
        return
    if want.status:
        yield finding(Verdict.NO_REFERENCE)
        return
    got = run([str(tools.mirpass), "-j1", "-llc-compat", *args], mir)
    difference = failure(got) if got.status else "\n".join(difflib.unified_diff(
        comparable(name, want), comparable(name, got), "llc", "mirpass", lineterm=""))
    if difference and name not in (GRAPH, INTERVALS) and breaks_code(tools, program, want.out):
        yield finding(Verdict.NO_REFERENCE)
    else:
        yield finding(Verdict.DIFFERS if difference else Verdict.AGREES, difference)
    if program.can_run and name in RESUMABLE:
        verdict, detail = compare_runs(tools, program, name, plain.out, mir)
        yield Finding(f"{name}, run", verdict, stage, mir, args, detail)


def check_program(tools: Tools, program: Program, only: Optional[list[str]]) -> Iterator[Finding]:
    for stage, names in STAGES[program.machine.target].items():
        names = [name for name in names
                 if (not only or name in only) and (name != GRAPH or tools.oracle)]
        if not names:
            continue
        stopped = tools.llvm("llc", [*program.machine_flags, *program.llc_flags,
                                     f"-stop-before={stage}", "-o", "-"], program.ir)
        mir = readable_by_llc(program, stopped.out)
        for name in names:
            if stopped.status:
                yield Finding(name, Verdict.NO_REFERENCE)
            else:
                yield from check_pass(tools, program, stage, name, mir)
