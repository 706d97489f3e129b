"""MIR that is large along one axis, for any of the three targets."""
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Machine:
    """How a target spells the few instructions that the generators use."""

    name: str
    flags: tuple[str, ...]
    reg_class: str
    pool: tuple[str, ...]  # physical registers of that class
    base: str  # a physical register that holds an address
    access: str  # the type that a load or store moves
    constant: str
    add: str
    load: str
    store: str
    branch: str  # conditional
    ret: str


X86 = Machine(
    "x86", ("-mtriple=x86_64-linux-gnu", "-mcpu=btver2"), "gr64_nosp",
    tuple(f"$r{name}" for name in "ax cx dx si 8 9 10 11".split()), "$rdi", "s64",
    constant="{d} = MOV64ri32 {n}",
    add="{d} = LEA64r {a}, 1, {b}, 0, $noreg",
    load="{d} = MOV64rm {base}, 1, $noreg, {n}, $noreg",
    store="MOV64mr {base}, 1, $noreg, {n}, $noreg, {a}",
    branch="JCC_1 %bb.{n}, 4, implicit undef $eflags",
    ret="RET64 implicit {a}")
PPC = Machine(
    "ppc", ("-mtriple=powerpc64le-linux-gnu", "-mcpu=pwr10"), "g8rc",
    tuple(f"$x{n}" for n in range(4, 12)), "$x3", "s64",
    constant="{d} = LI8 {n}",
    add="{d} = ADD8 {a}, {b}",
    load="{d} = LD {n}, {base}",
    store="STD {a}, {n}, {base}",
    branch="BCC 76, undef $cr0, %bb.{n}",
    ret="BLR8 implicit $lr8, implicit $rm, implicit {a}")
AMDGPU = Machine(
    "amdgpu", ("-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900"), "vgpr_32",
    tuple(f"$vgpr{n}" for n in range(8)), "$sgpr4", "s32",
    constant="{d} = V_MOV_B32_e32 {n}, implicit $exec",
    add="{d} = V_ADD_U32_e64 {a}, {b}, 0, implicit $exec",
    load="{d} = SCRATCH_LOAD_DWORD_SADDR {base}, {n}, 0, implicit $exec, implicit $flat_scr",
    store="SCRATCH_STORE_DWORD_SADDR {a}, {base}, {n}, 0, implicit $exec, implicit $flat_scr",
    branch="S_CBRANCH_SCC1 %bb.{n}, implicit undef $scc",
    ret="S_ENDPGM 0, implicit {a}")
MACHINES = (X86, PPC, AMDGPU)


class Builder:
    """Writes one function, in SSA form or on physical registers."""

    def __init__(self, machine: Machine, physical: bool) -> None:
        self.machine, self.physical = machine, physical
        self.fields: list[str] = []
        self.lines: list[str] = []
        self.values = self.blocks = 0
        self.block()

    def block(self) -> None:
        self.lines.append(f"  bb.{self.blocks}:")
        self.blocks += 1
        if self.physical:
            self.emit("liveins: " + ", ".join((self.machine.base, *self.machine.pool)))

    def emit(self, line: str) -> None:
        self.lines.append("    " + line)

    def define(self, template: str, **operands: object) -> str:
        self.values += 1
        pool = self.machine.pool
        name = pool[self.values % len(pool)] if self.physical else f"%{self.values}"
        written = name if self.physical else f"{name}:{self.machine.reg_class}"
        self.emit(template.format(d=written, **operands))
        return name

    def constant(self, value: int) -> str:
        return self.define(self.machine.constant, n=value)

    def add(self, a: str, b: str) -> str:
        return self.define(self.machine.add, a=a, b=b)

    def copy(self, source: str) -> str:
        return self.define("{d} = COPY {a}", a=source)

    def skip_next_block(self) -> None:
        self.emit(self.machine.branch.format(n=self.blocks + 1))

    def finish(self, result: str, name: str = "f") -> str:
        self.emit(self.machine.ret.format(a=result))
        head = ["---", f"name: {name}", "tracksRegLiveness: true", *self.fields, "body: |"]
        return "\n".join([*head, *self.lines, "...", ""])


def chain(fn: Builder, value: str, steps: int) -> str:
    """Four instructions a step, with something for each pass to do."""
    for step in range(steps):
        value = fn.copy(fn.add(fn.copy(fn.constant(step % 60)), value))
    return value


def instructions(machine: Machine, physical: bool, size: int) -> str:
    fn = Builder(machine, physical)
    return fn.finish(chain(fn, fn.constant(1), size // 4))


def blocks(machine: Machine, physical: bool, size: int) -> str:
    """A ladder of conditional blocks, with one value live through all of them."""
    fn = Builder(machine, physical)
    first = value = fn.constant(1)
    for _ in range(size // 2):
        value = fn.copy(fn.add(value, first))
        fn.skip_next_block()
        fn.block()
        chain(fn, value, 1)
        fn.block()
    return fn.finish(value)


def uses(machine: Machine, physical: bool, size: int) -> str:
    fn = Builder(machine, physical)
    value = fn.constant(1)
    shared = fn.copy(fn.constant(7))
    for _ in range(size // 2):
        value = fn.add(fn.copy(shared), value)
    return fn.finish(value)


def operands(machine: Machine, physical: bool, size: int) -> str:
    fn = Builder(machine, physical)
    values = [fn.copy(fn.constant(n % 60)) for n in range(size)]
    return fn.finish(", implicit ".join(values))


def stack_objects(machine: Machine, physical: bool, size: int) -> str:
    fn = Builder(machine, physical)
    fn.fields = ["stack:", *(f"  - {{ id: {n}, size: 8, alignment: 8 }}" for n in range(size))]
    value = fn.constant(1)
    for n in range(size):
        slot = f"%stack.{n}"
        fn.emit(machine.store.format(base=slot, n=0, a=value)
                + f" :: (store ({machine.access}) into {slot})")
        value = fn.define(machine.load + f" :: (load ({machine.access}) from {slot})",
                          base=slot, n=0)
    return fn.finish(value)


def functions(machine: Machine, physical: bool, size: int) -> str:
    def documents() -> Iterator[str]:
        for n in range(size):
            fn = Builder(machine, physical)
            yield fn.finish(chain(fn, fn.constant(1), 2), f"f{n}")

    return "".join(documents())


def metadata(machine: Machine, physical: bool, size: int) -> str:
    """Each value has a source variable of its own."""
    module = [
        "define void @f() !dbg !3 { ret void }",
        "!llvm.dbg.cu = !{!0}",
        "!llvm.module.flags = !{!2}",
        "!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)",
        '!1 = !DIFile(filename: "f.c", directory: "")',
        '!2 = !{i32 2, !"Debug Info Version", i32 3}',
        '!3 = distinct !DISubprogram(name: "f", file: !1, spFlags: DISPFlagDefinition, unit: !0)',
    ]
    fn = Builder(machine, physical)
    value = fn.constant(1)
    for n in range(size):
        variable, place = 4 + 2 * n, 5 + 2 * n
        module += [f'!{variable} = !DILocalVariable(name: "v{n}", scope: !3, file: !1)',
                   f"!{place} = !DILocation(line: {n + 1}, scope: !3)"]
        value = fn.copy(fn.add(value, value))
        fn.emit(f"DBG_VALUE {value}, $noreg, !{variable}, !DIExpression(), debug-location !{place}")
    return "--- |\n" + "".join(f"  {line}\n" for line in module) + "...\n" + fn.finish(value)


def copies(machine: Machine, count: int, num_blocks: int) -> str:
    """Two variables that are copied back and forth, as after PHI elimination."""
    fn = Builder(machine, physical=False)
    variables = [fn.constant(1), fn.constant(2)]
    for number in range(num_blocks - 1):
        for step in range(count // num_blocks // 2):
            variable = variables[step % 2]
            fn.emit(f"{variable} = COPY {fn.add(fn.copy(variable), variables[1 - step % 2])}")
        if number % 2 == 0 and number + 2 < num_blocks:
            fn.skip_next_block()
        fn.block()
    return fn.finish(", implicit ".join(variables))


def region(machine: Machine, size: int) -> str:
    """Loads, adds and stores at random offsets from one pointer."""
    fn = Builder(machine, physical=True)
    choose = random.Random(size)
    value = fn.constant(1)
    for _ in range(size // 3):
        loaded = fn.define(machine.load + f" :: (load ({machine.access}))",
                           base=machine.base, n=8 * choose.randrange(256))
        value = fn.add(loaded, choose.choice(machine.pool))
        fn.emit(machine.store.format(base=machine.base, n=8 * choose.randrange(256), a=value)
                + f" :: (store ({machine.access}))")
    return fn.finish(value)


Axis = Callable[[Machine, bool, int], str]
# Each axis with its smaller size, which is large enough that start-up does not hide the growth.
AXES: dict[Axis, int] = {
    blocks: 4000,
    instructions: 20000,
    uses: 20000,
    operands: 5000,
    stack_objects: 5000,
    functions: 1000,
    metadata: 5000,
}
