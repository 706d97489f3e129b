"""Runs a tangle on symbolic values, to tell whether a pass has changed what it does."""
import random
import re
from typing import NamedTuple, Optional

from .dialects import Dialect, Span, opcode_of

Value = Optional[int]  # None is undefined, which any value may stand for
Lanes = list[Value]
WIDEST = 16
MOST_BLOCKS = 14
PATHS = 4


class Operand(NamedTuple):
    reg: str
    span: Optional[Span]  # None for a whole virtual register
    is_def: bool
    flags: str


class Instr(NamedTuple):
    opcode: str
    operands: list[Operand]
    text: str


class Code:
    def __init__(self, dialect: Dialect, mir: str) -> None:
        self.dialect = dialect
        # Only the input's classes are all known; and only its widths matter.
        self.widths = {f"%{reg}": dialect.classes.get(name, WIDEST)
                       for reg, name in re.findall(r"id: (\d+), class: (\w+)", mir)}
        self.blocks: list[list[Instr]] = []
        for line in mir.partition("\nbody:")[2].splitlines():
            if line.startswith("  bb."):
                self.blocks.append([])
            elif re.match(r"    (?!successors:|DBG_VALUE)\S", line):
                self.blocks[-1].append(self.parse(line.strip()))

    def parse(self, text: str) -> Instr:
        operands = []
        for found in re.finditer(r"((?:[a-z-]+ )*)(%\d+|\$\w+)(?:\.(\w+))?", text):
            flags, reg, subreg = found.groups()
            span = self.dialect.subregs[subreg] if subreg else None
            if reg[1:] in self.dialect.physical:
                reg, span = "$", self.dialect.physical[reg[1:]]
            elif reg[1:] in self.dialect.reserved:
                reg, span = "reserved", Span(0, self.dialect.reserved[reg[1:]])
            elif reg[0] == "$":
                continue
            is_def = "implicit-def" in flags or found.end() <= text.find(" = ")
            operands.append(Operand(reg, span, is_def, flags))
        return Instr(opcode_of(text), operands, text)


class Run:
    """One path through the code. `seen` is what each instruction with side effects read."""

    def __init__(self, code: Code, path: int) -> None:
        self.code = code
        self.regs: dict[str, dict[int, Value]] = {"reserved": dict(enumerate(range(WIDEST)))}
        self.seen: list[Lanes] = []
        rng, block = random.Random(path), 0
        for _ in range(MOST_BLOCKS):
            for instr in code.blocks[block]:
                target = re.search(r"%bb\.(\d+)", instr.text)
                if not target:
                    self.step(instr)
                elif instr.opcode == opcode_of(code.dialect.jump) or rng.random() < 0.5:
                    block = int(target[1])
                    break
            else:
                return

    def span(self, op: Operand) -> Span:
        return op.span or Span(0, self.code.widths[op.reg])

    def read(self, op: Operand) -> Lanes:
        held = {} if "undef" in op.flags else self.regs.get(op.reg, {})
        return [held.get(lane) for lane in self.span(op).lanes()]

    def write(self, op: Operand, values: Lanes) -> None:
        if "undef" in op.flags or not op.span:
            self.regs[op.reg] = {}
        padded = values + [None] * WIDEST
        self.regs.setdefault(op.reg, {}).update(zip(self.span(op).lanes(), padded))
        if "dead" in op.flags and op.reg != "$":
            self.regs[op.reg] = {}

    def result(self, instr: Instr, sources: list[Lanes]) -> Lanes:
        dialect = self.code.dialect
        if instr.opcode in ("COPY", "SUBREG_TO_REG"):
            return sources[0]
        if instr.opcode in ("IMPLICIT_DEF", "KILL"):
            return []
        if instr.opcode == opcode_of(dialect.effect):
            self.seen += sources or [[]]
            return [hash((len(self.seen), lane)) for lane in range(WIDEST)]
        for text, width in dialect.commutative:
            if opcode_of(text) == instr.opcode:
                inputs = frozenset(tuple(source[:width]) for source in sources)
                is_defined = all(None not in lanes for lanes in inputs)
                return [hash((inputs, lane)) for lane in range(width) if is_defined]
        number = re.search(rf"{instr.opcode} (\d+)", instr.text)
        return [hash((int(number[1]) if number else 0, lane, 0)) for lane in range(WIDEST)]

    def step(self, instr: Instr) -> None:
        result = self.result(instr, [self.read(op) for op in instr.operands if not op.is_def])
        for op in instr.operands:
            if op.is_def:
                self.write(op, result)
                return


def behaves_alike(dialect: Dialect, before: str, after: str) -> bool:
    old, new = Code(dialect, before), Code(dialect, after)
    for path in range(PATHS if len(old.blocks) > 2 else 1):
        wanted, got = Run(old, path).seen, Run(new, path).seen
        if len(wanted) != len(got):
            return False
        for wanted_lanes, got_lanes in zip(wanted, got):
            padded = got_lanes + [None] * WIDEST
            if any(lane is not None and lane != other for lane, other in zip(wanted_lanes, padded)):
                return False
    return True
