"""The few registers and instructions of each target that tangles are made of."""
import re
from dataclasses import dataclass
from typing import NamedTuple


class Span(NamedTuple):
    """A run of lanes: the smallest pieces of a register that have names of their own."""
    first: int
    width: int

    def lanes(self) -> range:
        return range(self.first, self.first + self.width)


class Operation(NamedTuple):
    text: str  # with {d} for the result, {a} and {b} for the sources and {n} for a number
    width: int


@dataclass(frozen=True)
class Dialect:
    flags: list[str]
    classes: dict[str, int]  # to their widths
    subregs: dict[str, Span]
    physical: dict[str, Span]  # the parts of one allocatable register
    reserved: dict[str, int]
    constants: list[Operation]
    commutative: list[Operation]  # two-address
    effect: str  # has side effects, and takes any implicit operands
    branch: str
    jump: str
    end: str
    widen: str = ""  # the index that SUBREG_TO_REG takes


def tuple_spans(part: str, size: int) -> dict[str, Span]:
    spans = [Span(first, width) for first in range(size) for width in range(1, size - first + 1)]
    return {"_".join(f"{part}{lane}" for lane in span.lanes()): span for span in spans}


DIALECTS = {
    "x86": Dialect(
        flags=["-mtriple=x86_64--"],
        classes={"gr32": 3, "gr32_abcd": 3, "gr64_with_sub_8bit": 4, "gr64_nosp": 4, "gr16": 2,
                 "gr8": 1},
        subregs={"sub_8bit": Span(0, 1), "sub_16bit": Span(0, 2), "sub_32bit": Span(0, 3)},
        physical={"al": Span(0, 1), "ax": Span(0, 2), "eax": Span(0, 3), "rax": Span(0, 4)},
        reserved={"rsp": 4, "esp": 3, "sp": 2, "spl": 1},
        constants=[Operation("{d} = MOV32ri {n}", 3), Operation("{d} = MOV16ri {n}", 2),
                   Operation("{d} = MOV64ri32 {n}", 4),
                   Operation("{d} = MOV32r0 implicit-def dead $eflags", 3)],
        commutative=[Operation("{d} = ADD32rr {a}, {b}, implicit-def dead $eflags", 3),
                     Operation("{d} = AND64rr {a}, {b}, implicit-def dead $eflags", 4)],
        effect="LFENCE", branch="JCC_1 {}, 4, implicit undef $eflags", jump="JMP_1 {}", end="RET 0",
        widen="sub_32bit"),
    "ppc": Dialect(
        flags=["-mtriple=powerpc64le--", "-mcpu=pwr9"],
        classes={"gprc": 1, "g8rc": 2, "gprc_and_gprc_nor0": 1, "g8rc_and_g8rc_nox0": 2},
        subregs={"sub_32": Span(0, 1)},
        physical={"r3": Span(0, 1), "x3": Span(0, 2)},
        reserved={"x13": 2, "r13": 1},
        constants=[Operation("{d} = LI {n}", 1), Operation("{d} = LI8 {n}", 2)],
        commutative=[],
        effect="SYNC 0", branch="BC undef $cr0lt, {}", jump="B {}",
        end="BLR8 implicit undef $lr8, implicit $rm", widen="sub_32"),
    "amdgpu": Dialect(
        flags=["-mtriple=amdgcn--", "-mcpu=gfx900"],
        classes={"vgpr_32": 1, "vreg_64": 2, "vreg_128": 4, "vreg_96": 3},
        subregs=tuple_spans("sub", 8),
        physical={name: Span(span.first - 4, span.width)
                  for name, span in tuple_spans("vgpr", 12).items() if span.width <= 4},
        reserved={},
        constants=[Operation("{d} = V_MOV_B32_e32 {n}, implicit $exec", 1),
                   Operation("{d} = V_MOV_B64_PSEUDO {n}, implicit $exec", 2)],
        commutative=[],
        effect="S_NOP 0", branch="S_CBRANCH_SCC1 {}, implicit undef $scc", jump="S_BRANCH {}",
        end="S_ENDPGM 0"),
}


def opcode_of(text: str) -> str:
    found = re.search(r"(?:^|= )([A-Z]\w*)", text)
    assert found, text
    return found[1]
