"""Checks on random code that scheduling keeps the meaning of every instruction.

    random_blocks.py generate MACHINE SEED > before.mir
    random_blocks.py check MACHINE before.mir after.mir...

The check runs both versions on symbols and knows nothing of dependence graphs. A value is the
operand that wrote it, so renamed registers compare equal. Instructions carry their identity in
pre-instr-symbol.
"""
import random
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from machines import MACHINES, Machine

FUNCTIONS = 40
REGISTER = re.compile(r"((?:[a-z-]+ )*)(\$\w+)")
SLOT = re.compile(r"(?:\$rsp, 1, \$noreg, (\d+)|(\d+), \$x1\b)")
LONER = re.compile(r"csr_|%bb|agpr")  # not to be bundled


@dataclass(frozen=True)
class Mention:
    name: str
    start: int
    is_def: bool
    flags: str


def mentions(machine: Machine, line: str) -> list[Mention]:
    results_end = line.find(" = ")
    return [Mention(found[2], found.start(2), found.start(2) < results_end or "-def" in found[1],
                    found[1])
            for found in REGISTER.finditer(line) if found[2] not in machine.fixed
            and "undef" not in found[1]]


def lanes_of(machine: Machine, names: list[str]) -> set[str]:
    return {lane for name in names for lane in machine.lanes[name]}


def is_call(line: str) -> bool:
    return "csr_" in line


def fill(machine: Machine, rng: random.Random, template: str, defined: set[str]) -> str:
    """An instruction of this form, or "" if the registers drawn for it do not suit."""
    written: list[str] = []

    def choose(found: re.Match[str]) -> str:
        if found[1] == "slot":
            return str(8 * rng.randrange(4))
        if found[1] == "tied":
            return written[0]
        if found[1].startswith("^"):
            return next(name for name in machine.files[found[1][1:]]
                        if lanes_of(machine, written) <= lanes_of(machine, [name]))
        if found[1].startswith("="):
            written.append(rng.choice(machine.files[found[1][1:]]))
            return written[0]
        names = machine.files[found[1]]
        return rng.choice([n for n in names if lanes_of(machine, [n]) <= defined] or names)

    line = re.sub(r"<([=^]?\w+)>", choose, template)
    read = lanes_of(machine, [m.name for m in mentions(machine, line) if not m.is_def])
    clashes = "early-clobber" in line and read & lanes_of(machine, written)
    return line if read <= defined and not clashes else ""


def mark_dead_defs(machine: Machine, lines: list[str], live: set[str]) -> None:
    """A def counts as dead even if a def of its subregister in the same instruction is not."""
    for at in reversed(range(len(lines))):
        found = mentions(machine, lines[at])
        for mention in reversed([m for m in found if m.is_def]):
            lanes = lanes_of(machine, [mention.name])
            if not lanes & live:
                lines[at] = f"{lines[at][:mention.start]}dead {lines[at][mention.start:]}"
            live -= lanes
        live |= lanes_of(machine, [m.name for m in found if not m.is_def])


def numbered(line: str, number: int) -> str:
    operands, colons, memory = line.partition(" :: ")
    return f"    {operands}, pre-instr-symbol <mcsymbol i{number}>{colons}{memory}\n"


def bundle(machine: Machine, rng: random.Random, first: str, second: str) -> str:
    """The two instructions as one bundle, or as they are if they cannot issue together.

    Its head is a BUNDLE that names their registers, one that does not, or the first of them.
    """
    earlier, later = mentions(machine, first), mentions(machine, second)
    written = lanes_of(machine, [m.name for m in earlier if m.is_def])
    if written & lanes_of(machine, [m.name for m in later]) or LONER.search(first + second):
        return first + second
    summary = ",".join(f" implicit{'-def' * m.is_def} {m.name}" for m in earlier + later)
    return rng.choice([f"    BUNDLE{summary} {{\n{first}{second}    }}\n",
                       f"    BUNDLE {{\n{first}{second}    }}\n",
                       f"{first.rstrip()} {{\n{second}    }}\n"])


def block_text(machine: Machine, rng: random.Random, lines: list[str]) -> str:
    texts = [numbered(line, at + 1) for at, line in enumerate(lines)]
    if rng.random() < 0.3:
        for at in range(rng.randrange(8), len(texts) - 1, 20):
            texts[at:at + 2] = [bundle(machine, rng, texts[at], texts[at + 1]), ""]
    return "".join(texts)


def generate_function(machine: Machine, rng: random.Random, name: str) -> str:
    defined = lanes_of(machine, machine.live_ins)
    lines: list[str] = []
    # With every form in every block, some fixed register would rule out most renaming.
    templates = rng.sample(machine.templates, rng.randrange(3, 16))
    for _ in range(rng.randrange(10, 80)):
        line = fill(machine, rng, rng.choice(templates), defined)
        if not line or (is_call(line) and rng.random() < 0.7):
            continue
        if is_call(line):
            defined &= lanes_of(machine, machine.preserved)
        defined |= lanes_of(machine, [m.name for m in mentions(machine, line) if m.is_def])
        lines.append(line)
    lines += filter(None, [fill(machine, rng, machine.branch, defined)])
    whole = [n for names in machine.files.values() for n in names
             if lanes_of(machine, [n]) <= defined]
    live_outs = sorted(rng.sample(whole, min(3, len(whole)))) or machine.fixed[:1]
    mark_dead_defs(machine, lines, lanes_of(machine, [n for n in live_outs if n in whole]))
    leave = machine.leave + ("," if " " in machine.leave else "")
    leave += ",".join(f" implicit {name}" for name in live_outs)
    return (f"---\nname: {name}\ntracksRegLiveness: true\nbody: |\n  bb.0:\n"
            f"    successors: %bb.1\n    liveins: {', '.join(machine.live_ins)}\n"
            + block_text(machine, rng, lines)
            + f"  bb.1:\n    liveins: {', '.join(live_outs)}\n"
            + numbered(leave, len(lines) + 1) + "...\n")


def run(machine: Machine, function: str) -> dict[str, list[str]]:
    """For each instruction, where every lane and memory slot that it reads was written."""
    values = {lane: lane for lane in lanes_of(machine, machine.live_ins)}
    memory: dict[str, str] = {}
    reads: dict[str, list[str]] = {}
    for line, number in re.findall(r"(?m)^(.*<mcsymbol i(\d+).*)$", function):
        found = mentions(machine, line)
        reads[number] = [values.get(lane, "nothing")
                         for m in found if not m.is_def for lane in machine.lanes[m.name]]
        if " :: " in line and "addrspace 4" not in line:
            offset = SLOT.search(line)
            slot = offset[1] or offset[2] if offset else "anywhere"
            reads[number].append(memory.get(slot, "the caller's"))
            if "(store" in line:
                memory[slot] = number
        for lane in lanes_of(machine, [m.name for m in found if "killed" in m.flags]):
            values.pop(lane, None)
        if is_call(line):
            kept = lanes_of(machine, machine.preserved)
            values = {lane: value for lane, value in values.items() if lane in kept}
        for position, mention in enumerate(found):
            if mention.is_def:
                values.update({lane: f"{number}.{position}.{at}"
                               for at, lane in enumerate(machine.lanes[mention.name])})
    return reads


def functions_in(path: str) -> list[str]:
    return re.split(r"(?m)^name: +", Path(path).read_text())[1:]


def names_by_instruction(function: str) -> dict[str, list[str]]:
    return {number: [name for _, name in REGISTER.findall(line)]
            for line, number in re.findall(r"(?m)^(.*)<mcsymbol i(\d+)", function)}


def check(machine: Machine, before_path: str, after_path: str) -> None:
    pairs = list(zip(functions_in(before_path), functions_in(after_path), strict=True))
    reordered = renamed = 0
    for before, after in pairs:
        wanted, got = run(machine, before), run(machine, after)
        for number, sources in wanted.items():
            if got.get(number) != sources:
                sys.exit(f"{before.split()[0]}: instruction {number} "
                         f"read {sources} but now reads {got.get(number)}")
        reordered += list(wanted) != list(got)
        renamed += names_by_instruction(before) != names_by_instruction(after)
    print(f"{len(pairs)} functions keep their meaning: {reordered} reordered, {renamed} renamed")


def main() -> None:
    command, machine = sys.argv[1], MACHINES[sys.argv[2]]()
    if command == "generate":
        rng = random.Random(int(sys.argv[3]))
        print("".join(generate_function(machine, rng, f"f{n}") for n in range(FUNCTIONS)), end="")
    else:
        for after_path in sys.argv[4:]:
            check(machine, sys.argv[3], after_path)


if __name__ == "__main__":
    main()
