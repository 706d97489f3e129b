"""Turns a seed into a module of LLVM IR and a machine to compile it for."""
import random
import re
import tempfile
from dataclasses import dataclass
from typing import Callable, Optional

from .commands import INPUTS, ROOT, Result, Tools, run


@dataclass(frozen=True)
class Machine:
    target: str
    triple: str
    cpu: str


def machines(target: str, cpus_by_triple: dict[str, str]) -> list[Machine]:
    return [Machine(target, triple, cpu)
            for triple, cpus in cpus_by_triple.items() for cpu in cpus.split()]


MACHINES = {
    "x86": machines("x86", {
        "x86_64-linux-gnu": "x86-64 core2 atom slm goldmont tremont nehalem sandybridge haswell "
                            "skylake skylake-avx512 alderlake diamondrapids knl btver2 bdver2 "
                            "znver1 znver3 znver4",
        "i686-linux-gnu": "i686 pentium4 atom haswell",
    }),
    "ppc": machines("ppc", {
        "powerpc64le-linux-gnu": "pwr8 pwr9 pwr10 future",
        "powerpc64-linux-gnu": "ppc64 970 a2 e5500 pwr6 pwr7 pwr8 pwr9",
        "powerpc-linux-gnu": "ppc 440 7450 e500 e500mc",
    }),
    "amdgpu": machines("amdgpu", {
        "amdgcn-amd-amdhsa": "gfx700 gfx803 gfx900 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1010 "
                             "gfx1030 gfx1100 gfx1150 gfx1200 gfx1250",
        "amdgcn-mesa-mesa3d": "gfx600",
    }),
}


@dataclass(frozen=True)
class Program:
    seed: int
    origin: str
    machine: Machine
    llc_flags: list[str]  # for compiling it up to a pass
    ir: bytes

    @property
    def machine_flags(self) -> list[str]:
        return [f"-mtriple={self.machine.triple}", f"-mcpu={self.machine.cpu}"]

    @property
    def can_run(self) -> bool:
        return self.origin == "csmith" and self.machine.triple.startswith("x86_64")


def clang_flags(rng: random.Random, machine: Machine) -> list[str]:
    cpu_flag = "-march" if machine.target == "x86" else "-mcpu"
    return [f"--target={machine.triple}", f"{cpu_flag}={machine.cpu}", "-nogpulib", "-w",
            rng.choice(["-O1", "-O2", "-O2", "-O3", "-Os"]), rng.choice(["-g0", "-g0", "-g"]),
            "-fdebug-compilation-dir=.", "-fno-pic", "-S", "-emit-llvm", "-o", "-", "-x", "c", "-"]


def from_csmith(tools: Tools, rng: random.Random, machine: Machine) -> Result:
    limits = {"funcs": 3, "block-depth": 4, "block-size": 3, "expr-complexity": 6, "array-dim": 2,
              "array-len-per-dim": 5, "struct-fields": 4}
    argv = ["csmith", "--seed", str(rng.getrandbits(31)), "--no-argc", "--concise"]
    argv += [word for name, most in limits.items() for word in (f"--max-{name}", str(most))]
    if rng.random() < 0.5:
        argv.append("--no-volatiles")
    with tempfile.TemporaryDirectory() as scratch:  # csmith leaves a file where it runs
        source = tools.remember(argv, lambda: run(argv, cwd=scratch))
    header = (INPUTS / "csmith.h").read_bytes()
    return tools.llvm("clang", ["-ffreestanding", "-nostdlibinc", "-I/usr/include/csmith",
                                *clang_flags(rng, machine)],
                      source.out.replace(b'#include "csmith.h"', header))


def from_stress(tools: Tools, rng: random.Random, machine: Machine) -> Result:
    made = tools.llvm("llvm-stress", [f"-seed={rng.getrandbits(31)}",
                                      f"-size={rng.randrange(30, 150)}"])
    ir = made.out
    if machine.target == "amdgpu":
        # Its pointers and stack objects are in an address space that only some GPUs have.
        ir = re.sub(rb"= alloca .*", lambda old: b"= getelementptr i8, ptr %%0, i64 %d"
                    % (rng.randrange(1, 200) * 8), ir)
        ir = re.sub(rb"\bptr\b", b"ptr addrspace(1)", ir)
        if rng.random() < 0.5:  # a kernel's arguments are uniform, which makes scalar code
            ir = ir.replace(b"define void", b"define amdgpu_kernel void")
    return made._replace(out=ir)


def from_own_source(tools: Tools, rng: random.Random, machine: Machine) -> Result:
    """One function of mirpass. Every target gets the text that the host's headers give."""
    path = rng.choice(sorted((ROOT / "lib").rglob("*.c")))
    source = run([str(tools.llvm_bin / "clang"), "-E", "-P", "-std=c23", "-D_GNU_SOURCE",
                  "-Dstatic_assert(...)=", "-D_Static_assert(...)=",
                  f"-I{ROOT}", f"-I{tools.mirpass.parent}", str(path)])
    whole = tools.llvm("clang", ["-std=c23", *clang_flags(rng, machine)], source.out)
    names = re.findall(rb"^define .*?@(\w+)\(", whole.out, re.M)
    if source.status or not names:
        return Result(1, b"", source.err + whole.err)
    return tools.llvm("llvm-extract", ["-S", f"-func={rng.choice(names).decode()}"], whole.out)


GENERATORS: dict[str, Callable[[Tools, random.Random, Machine], Result]] = {
    "csmith": from_csmith, "llvm-stress": from_stress, "mirpass": from_own_source,
}


def seed_target(seed: int) -> str:
    return list(MACHINES)[seed % len(MACHINES)]


def make_program(tools: Tools, seed: int) -> Optional[Program]:
    """None if the front end cannot compile it for the chosen machine."""
    rng = random.Random(seed)
    machine = rng.choice(MACHINES[seed_target(seed)])
    origin = rng.choices(list(GENERATORS), weights=[5, 3, 2])[0]
    made = GENERATORS[origin](tools, rng, machine)
    # GlobalISel cannot select llvm-stress's stores of odd sizes.
    may_choose = machine.target == "amdgpu" and origin != "llvm-stress"
    flags = ["-global-isel"] if may_choose and rng.random() < 0.25 else []
    return None if made.status else Program(seed, origin, machine, flags, made.out)
