"""Finishes compiling an X86 program with llc, links it and runs it."""
import tempfile
from pathlib import Path
from typing import Optional

from .commands import INPUTS, Result, Tools, run
from .programs import Program

# A program that llc's own code finishes within the first limit is given ample time afterwards.
REFERENCE_LIMIT_MS = 50
RESUMED_LIMIT_MS = 2000


def link_and_run(tools: Tools, code: bytes, limit_ms: int) -> Result:
    runtime = tools.llvm("clang", ["-O1", "-c", "-o", "-", "-x", "c", "-"],
                         (INPUTS / "runtime.c").read_bytes()).out

    def compute() -> Result:
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "program.o").write_bytes(code)
            Path(scratch, "runtime.o").write_bytes(runtime)
            linked = run(["cc", "-no-pie", "program.o", "runtime.o"], cwd=scratch)
            if linked.status:
                return linked
            return run(["./a.out"], cwd=scratch, TIME_LIMIT_MS=str(limit_ms))

    return tools.remember((code, runtime, limit_ms), compute)


def finish(tools: Tools, program: Program, text: bytes, flags: list[str], limit_ms: int) -> Result:
    code = tools.llvm("llc", [*program.machine_flags, *flags, "-filetype=obj", "-o", "-"], text)
    return code if code.status else link_and_run(tools, code.out, limit_ms)


def reference_output(tools: Tools, program: Program) -> Optional[bytes]:
    """None if the program does not end in time, or needs instructions that this host lacks."""
    result = finish(tools, program, program.ir, [], REFERENCE_LIMIT_MS)
    return None if result.status else result.out


def resume(tools: Tools, program: Program, mir: bytes, after: str) -> Result:
    return finish(tools, program, mir, ["-x", "mir", f"-start-after={after}"], RESUMED_LIMIT_MS)
