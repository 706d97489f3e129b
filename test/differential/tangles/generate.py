"""Writes one valid function from a seed."""
import random
from typing import Optional

from .dialects import Dialect, Span

Defined = dict[int, frozenset[int]]  # by register: the lanes that every path has written
Part = tuple[int, str]  # a register, and a subregister or ""


class Tangle:
    def __init__(self, dialect: Dialect, seed: int) -> None:
        self.dialect = dialect
        self.rng = rng = random.Random(seed)
        self.classes: list[str] = []
        self.defined: Defined = {}
        self.written: set[int] = set()
        self.rewritten: set[int] = set()
        self.lines: list[str] = []
        # Each function has its own temper, so that some are plain and some very odd.
        self.freshness = rng.choice([0.1, 0.3, 0.6, 0.8])
        self.partiality = rng.choice([0, 0.2, 0.5, 0.7])
        self.oddity = rng.choice([0, 0, 0.5, 2])
        self.palette = rng.sample(list(dialect.classes), rng.randint(1, len(dialect.classes)))

    def width(self, reg: int) -> int:
        return self.dialect.classes[self.classes[reg]]

    def span(self, part: Part) -> Span:
        return self.dialect.subregs[part[1]] if part[1] else Span(0, self.width(part[0]))

    def parts(self, reg: int, width: int) -> list[Part]:
        if self.width(reg) == width:
            return [(reg, "")]
        return [(reg, name) for name, span in self.dialect.subregs.items()
                if span.width == width and span.first + width <= self.width(reg)]

    def choose(self, parts: list[Part]) -> Optional[Part]:
        if self.rng.random() >= self.partiality:
            parts = [part for part in parts if not part[1]]
        return self.rng.choice(parts[-self.rng.choice([2, 6, 100]):]) if parts else None

    def source(self, width: int) -> Optional[Part]:
        return self.choose([part for reg, lanes in self.defined.items()
                            for part in self.parts(reg, width)
                            if lanes.intersection(self.span(part).lanes())])

    def destination(self, width: int) -> Part:
        part = self.choose([part for reg in range(len(self.classes))
                            for part in self.parts(reg, width)])
        if part and self.rng.random() >= self.freshness:
            return part
        self.classes.append(self.rng.choice(self.palette))
        reg = len(self.classes) - 1
        part = self.choose(self.parts(reg, width))
        if not part:
            self.classes[reg] = self.rng.choice(
                [name for name, size in self.dialect.classes.items() if size == width])
        return part or (reg, "")

    def read(self, part: Part) -> str:
        return f"%{part[0]}.{part[1]}" if part[1] else f"%{part[0]}"

    def write(self, part: Part, may_forget: bool = True) -> str:
        reg, subreg = part
        forgets = reg not in self.defined or (may_forget and self.rng.random() < 0.1)
        (self.rewritten if reg in self.written else self.written).add(reg)
        kept = frozenset() if forgets else self.defined[reg]
        self.defined[reg] = kept.union(self.span(part).lanes())
        return "undef " * bool(subreg and forgets) + self.read(part)

    def effect(self, operands: list[str]) -> str:
        separator = ", " if " " in self.dialect.effect else " "
        return self.dialect.effect + separator + ", ".join(operands)

    def copy(self, width: int) -> Optional[str]:
        source = self.source(width)
        if not source:
            return None
        return f"{self.write(self.destination(width))} = COPY {self.read(source)}"

    def use(self, width: int) -> Optional[str]:
        source = self.source(width)
        return self.effect([f"implicit {self.read(source)}"]) if source else None

    def define(self, width: int) -> str:
        source = self.source(width) if self.rng.random() < 0.4 else None
        result = self.destination(width)
        is_early = self.rng.random() < 0.1 and not (source and source[0] == result[0])
        operands = [f"implicit-def {'early-clobber ' * is_early}{self.write(result)}"]
        return self.effect(operands + ([f"implicit {self.read(source)}"] if source else []))

    def constant(self, _: int) -> str:
        text, width = self.rng.choice(self.dialect.constants)
        return text.format(d=self.write(self.destination(width)), n=self.rng.randrange(1, 60))

    def update(self, _: int) -> Optional[str]:
        if not self.dialect.commutative:
            return None
        text, width = self.rng.choice(self.dialect.commutative)
        a, b = self.source(width), self.source(width)
        if not a or not b:
            return None
        line = text.format(d=self.write(a, may_forget=False), a=self.read(a), b=self.read(b))
        if self.rng.random() < 0.4:
            line += f"\n    {self.write(b)} = COPY {self.read(a)}"
        return line

    def widen(self, _: int) -> Optional[str]:
        if not self.dialect.widen:
            return None
        width = self.dialect.subregs[self.dialect.widen].width
        source = self.source(width)
        if not source:
            return None
        return (f"{self.write(self.destination(width + 1))} = SUBREG_TO_REG 0, "
                f"{self.read(source)}, %subreg.{self.dialect.widen}")

    def to_physical(self, width: int) -> Optional[str]:
        source = self.source(width)
        name = next(name for name, span in self.dialect.physical.items() if span == (0, width))
        if not source:
            return None
        return f"${name} = COPY {self.read(source)}\n    {self.effect([f'implicit ${name}'])}"

    def from_reserved(self, _: int) -> Optional[str]:
        if not self.dialect.reserved:
            return None
        name, width = self.rng.choice(list(self.dialect.reserved.items())[:2])
        return f"{self.write(self.destination(width))} = COPY ${name}"

    def filler(self, width: int) -> str:
        return f"{self.write(self.destination(width))} = IMPLICIT_DEF"

    def undefined_copy(self, width: int) -> str:
        source = self.destination(width)
        return f"{self.write(self.destination(width))} = COPY undef {self.read(source)}"

    def debug_value(self, width: int) -> Optional[str]:
        source = self.source(width)
        return f"DBG_VALUE {self.read(source)}, 0" if source else None

    def fill_block(self) -> None:
        weights = {self.copy: 10, self.use: 4, self.define: 2, self.constant: 2, self.update: 2,
                   self.widen: self.partiality, self.to_physical: 0.5, self.debug_value: 0.5,
                   self.from_reserved: self.oddity / 4, self.filler: self.oddity,
                   self.undefined_copy: self.oddity / 2}
        widths = [self.dialect.classes[name] for name in self.palette]
        for _ in range(self.rng.randrange(2, 12)):
            if self.rng.random() < self.partiality / 2:
                width = self.rng.randint(1, max(widths))
            else:
                width = self.rng.choice(widths)
            line = self.rng.choices(list(weights), list(weights.values()))[0](width)
            self.lines += [f"    {line}"] if line else []

    def supply(self, wanted: Defined) -> None:
        """Before a branch backwards: writes the lanes that its target counts on."""
        for reg, lanes in wanted.items():
            if not lanes <= self.defined.get(reg, frozenset()):
                self.lines.append("    " + self.effect([f"implicit-def {self.write((reg, ''))}"]))

    def body(self) -> None:
        count = self.rng.choice([1, 2, 3, 4, 5, 6, 8])
        arriving: list[list[Defined]] = [[] for _ in range(count)]
        on_entry: list[Defined] = []
        for block in range(count):
            first, *others = arriving[block] or [{}]
            self.defined = {reg: lanes.intersection(*(other.get(reg, ()) for other in others))
                            for reg, lanes in first.items()}
            self.defined = {reg: lanes for reg, lanes in self.defined.items() if lanes}
            on_entry.append(dict(self.defined))
            self.lines.append(f"  bb.{block}:")
            self.fill_block()
            if block == count - 1:
                self.lines += [f"    {self.effect([f'implicit %{reg}'])}"
                               for reg in self.defined if self.rng.random() < 0.4]
                # The verifier refuses a register that is reused for unrelated values, but a dead
                # def makes the analysis divide it first.
                self.lines += [f"    %{reg} = IMPLICIT_DEF" for reg in sorted(self.rewritten)]
                self.lines.append(f"    {self.dialect.end}")
                return
            far, successors = self.rng.randrange(1, count), [block + 1]
            if far > block + 1 and arriving[block + 1] and self.rng.random() < 0.6:
                successors = [far]
            elif far != block + 1:
                self.supply(on_entry[far] if far <= block else {})
                self.lines.append(f"    {self.dialect.branch.format(f'%bb.{far}')}")
                successors.append(far)
            self.lines.append(f"    {self.dialect.jump.format(f'%bb.{successors[0]}')}")
            for successor in successors:
                arriving[successor].append(dict(self.defined))


def generate(dialect: Dialect, seed: int) -> str:
    tangle = Tangle(dialect, seed)
    tangle.body()
    rows = [f"  - {{ id: {reg}, class: {name} }}" for reg, name in enumerate(tangle.classes)]
    return "\n".join(["---", f"name: f{seed}", "tracksRegLiveness: true", "isSSA: false",
                      "registers:", *rows, "body: |", *tangle.lines, "...", ""])
