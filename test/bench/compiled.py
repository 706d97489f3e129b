"""MIR of real code: C and C++ through clang, and libclc for AMDGPU. Every step is cached."""
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from synthetic import AMDGPU, Machine

SOURCES = Path(__file__).parent / "Inputs"
LIBCLC = Path("/usr/lib/clc/amdgcn-amd-amdhsa.bc")
# These two settings give modules of about 5 to 7 MB, without and with debug information.
ELEMENT_TYPES = {False: 6, True: 1}
VECTOR_WIDTHS = {False: "4|8", True: "2|3|4"}
MATHS = "sin|pow|exp|log|erf|asin|atan|cbrt|sinh|fmod"


def output_of(*command: str | Path, text: str | None = None) -> str:
    return subprocess.run(command, input=text, check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def without_target(module: str) -> str:
    """IR for one 64-bit target then compiles for another, whose C++ headers are not installed."""
    return re.sub(r'^target .*| "(target-cpu|target-features|tune-cpu)"="[^"]*"', "", module,
                  flags=re.MULTILINE)


@dataclass(frozen=True)
class Workshop:
    llvm_bin: Path
    folder: Path

    def cached(self, name: str, make: Callable[[], str]) -> Path:
        path = self.folder / name
        if not path.exists():
            path.write_text(make())
        return path

    def library_ir(self, debug: bool) -> str:
        return without_target(output_of(
            self.llvm_bin / "clang++", "-O2", "-g" if debug else "-g0", "-S", "-emit-llvm", "-o-",
            "-mlong-double-64", "-mllvm", "-inline-threshold=5000",
            f"-DKINDS={ELEMENT_TYPES[debug]}", SOURCES / "library.cpp"))

    def libclc_ir(self, debug: bool) -> str:
        """Some of the library's mathematics. It has no debug information, so lines are added."""
        symbols = output_of(self.llvm_bin / "llvm-nm", "--defined-only", "-gj", LIBCLC).split()
        wanted = re.compile(rf"_Z\d+({MATHS})Dv({VECTOR_WIDTHS[debug]})_[fd]")
        kept = ",".join(filter(wanted.match, symbols))
        module = output_of(self.llvm_bin / "opt", "-S", "-passes=internalize,globaldce",
                           f"-internalize-public-api-list={kept}", LIBCLC)
        module = without_target(module).replace("define linkonce_odr ", "define ")
        passes = "-passes=debugify" if debug else "-passes=verify"
        return output_of(self.llvm_bin / "opt", "-S", passes, "-debugify-level=locations",
                         text=module)

    def stop_before(self, machine: Machine, stage: str, module: Path, *flags: str) -> str:
        mir = output_of(self.llvm_bin / "llc", *machine.flags, *flags, f"-stop-before={stage}",
                        text=module.read_text())
        # llc cannot read back its own scavengeFI, or PowerPC's conditional returns.
        mir = re.sub(r"  scavengeFI: .*\n", "", mir)
        return re.sub(r"(BCC?LRn? .*implicit \$lr)8", r"\1", mir)

    def module(self, machine: Machine, stage: str, debug: bool) -> Path:
        suffix = "-g" if debug else ""
        if machine is AMDGPU:
            ir = self.cached(f"libclc{suffix}.ll", lambda: self.libclc_ir(debug))
        else:
            ir = self.cached(f"library{suffix}.ll", lambda: self.library_ir(debug))
        return self.cached(f"{machine.name}-{stage}{suffix}.mir",
                           lambda: self.stop_before(machine, stage, ir))

    def small_test(self, machine: Machine, stage: str) -> Path:
        def compile_source() -> str:
            module = output_of(self.llvm_bin / "clang", "-O2", "-fno-strict-aliasing", "-fno-ident",
                               "-S", "-emit-llvm", "-o-", SOURCES / "small.c")
            return re.sub(r"^(attributes|!|source_filename|;).*\n| #0", "", without_target(module),
                          flags=re.MULTILINE)

        ir = self.cached("small.ll", compile_source)
        return self.cached(f"{machine.name}-{stage}-small.mir",
                           lambda: self.stop_before(machine, stage, ir, "-simplify-mir"))
