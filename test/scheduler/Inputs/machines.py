"""Small instruction sets for random blocks, with a register model of their own.

In a template, <=file> is a register of that file to write, <file> one to read, <tied> the register
just written, <^file> the register of that file which contains it, and <slot> the offset of a memory
slot.
"""
from dataclasses import dataclass

Lanes = tuple[str, ...]


@dataclass(frozen=True)
class Machine:
    lanes: dict[str, Lanes]  # two registers overlap if they share a lane
    files: dict[str, list[str]]
    templates: list[str]
    live_ins: list[str]
    fixed: list[str]  # always defined, never written
    preserved: list[str]  # by a call
    branch: str  # may go to bb.1
    leave: str


def x86() -> Machine:
    rows = [[f"$r{x}x", f"$e{x}x", f"${x}x", f"${x}l"] for x in "acdb"]
    rows += [[f"$r{x}", f"$e{x}", f"${x}", f"${x}l"] for x in ("si", "di", "bp")]
    rows += [[f"$r{n}", f"$r{n}d", f"$r{n}w", f"$r{n}b"] for n in range(8, 16)]
    lanes: dict[str, Lanes] = {"$eflags": ("flags",)}
    for row in rows:
        for name, width in zip(row, (3, 3, 2, 1)):
            lanes[name] = tuple(f"{row[0]}.{i}" for i in range(width))
    lanes.update({f"$xmm{n}": (f"xmm{n}",) for n in range(16)})
    files = {name: [row[i] for row in rows[:6]] for i, name in enumerate("qdwb")}
    files["x"] = [f"$xmm{n}" for n in range(4)]
    flags = ", implicit-def $eflags"
    slot = "$rsp, 1, $noreg, <slot>, $noreg"
    templates = [
        f"<=q> = MOV64rm {slot} :: (load (s64))",
        f"<=d> = MOV32rm {slot} :: (load (s32))",
        f"<=x> = MOVSDrm {slot} :: (load (s64))",
        f"MOV64mr {slot}, <q> :: (store (s64))",
        f"MOVSDmr {slot}, <x> :: (store (s64))",
        "<=q> = ADD64rr <tied>, <q>" + flags,
        "<=d> = IMUL32rri <d>, 1000" + flags,
        "<=q> = LEA64r <q>, 2, <q>, 8, $noreg",
        "<=d> = MOVZX32rr8 <b>",
        "<=w> = MOV16ri 7",
        "<=d> = MOV32ri 7",
        "<=d> = MOV32rr <d>, implicit-def <^q>",
        "<=d> = KILL <tied>",
        "<=w> = KILL <tied>, implicit <^d>",
        "<=x> = XORPSrr undef <tied>, undef <tied>",
        "NOOP csr_64",
        "<=b> = SETCCr 4, implicit $eflags",
        "<=q> = CMOV64rr <tied>, <q>, 5, implicit $eflags",
        "<=q> = SHL64rCL <tied>" + flags + ", implicit $cl",
        "<=x> = MOVAPSrr <x>",
        "<=x> = MULPSrr <tied>, <x>, implicit $mxcsr",
        "<=q> = COPY <q>",
        "CMP64rr <q>, <q>" + flags,
        "MUL64r <q>, implicit-def $rax, implicit-def $rdx" + flags + ", implicit $rax",
        'INLINEASM &"", 0, 11, implicit-def early-clobber <=d>, 9, <q>',
        "CALL64r <q>, csr_64, implicit $rsp, implicit $ssp, implicit-def $rax",
    ]
    return Machine(lanes, files, templates, ["$rdi", "$rsi", "$rbx", "$xmm0"],
                   ["$rsp", "$ssp", "$mxcsr", "$noreg"], ["$rbx"],
                   "JCC_1 %bb.1, 4, implicit $eflags", "RET64")


def ppc() -> Machine:
    lanes: dict[str, Lanes] = {"$carry": ("carry",)}
    for n in range(32):
        lanes.update({f"$x{n}": (f"r{n}",), f"$r{n}": (f"r{n}",), f"$f{n}": (f"f{n}",)})
    bits = ("lt", "gt", "eq", "un")
    for n in range(8):
        lanes[f"$cr{n}"] = tuple(f"cr{n}{bit}" for bit in bits)
        lanes.update({f"$cr{n}{bit}": (f"cr{n}{bit}",) for bit in bits})
    files = {name: [f"${name}{n}" for n in range(3, 8)] for name in "xrf"}
    files["cr"] = ["$cr0", "$cr1"]
    files["bit"] = [field + bit for field in files["cr"] for bit in bits[:2]]
    templates = [
        "<=x> = LD <slot>, $x1 :: (load (s64))",
        "<=r> = LWZ <slot>, $x1 :: (load (s32))",
        "<=f> = LFD <slot>, $x1 :: (load (s64))",
        "STD <x>, <slot>, $x1 :: (store (s64))",
        "STFD <f>, <slot>, $x1 :: (store (s64))",
        "<=x> = ADD8 <x>, <x>",
        "<=r> = MULLW <r>, <r>",
        "<=x> = DIVD <x>, <x>",
        "<=x> = LI8 7",
        "<=r> = LI 7, implicit-def <^x>",
        "<=r> = KILL <tied>, implicit-def <^x>",
        "<=x> = RLDIMI <tied>, <x>, 8, 0",
        "<=x> = ADDC8 <x>, <x>, implicit-def $carry",
        "<=x> = ADDE8 <x>, <x>, implicit-def $carry, implicit $carry",
        "<=x> = ANDI8_rec <x>, 1, implicit-def $cr0",
        "<=x> = ANDI8_rec <x>, 1, implicit-def $cr0, implicit-def $cr0gt",
        "<=cr> = CMPD <x>, <x>",
        "<=bit> = CROR <bit>, <bit>",
        "<=r> = ISEL <r>, <r>, <bit>",
        "<=f> = FMUL <f>, <f>, implicit $rm",
        "<=x> = COPY <x>",
        'INLINEASM &"", 0, 9, <x>, 12, implicit-def early-clobber $cr0',
        "BL8 &callee, csr_ppc64, implicit-def $lr8, implicit $rm, implicit $x3, implicit-def $x3",
    ]
    return Machine(lanes, files, templates, ["$x3", "$x4", "$f3"], ["$x1", "$rm", "$lr8"], [],
                   "BC <bit>, %bb.1", "BLR8 implicit $lr8, implicit $rm")


def amdgpu() -> Machine:
    lanes: dict[str, Lanes] = {"$scc": ("scc",), "$vcc": ("vcc_lo", "vcc_hi")}
    files: dict[str, list[str]] = {}
    for kind, count in (("v", 256), ("s", 104), ("a", 256)):
        for width in (1, 2, 4):
            runs = [tuple(f"{kind}gpr{n + i}" for i in range(width)) for n in range(count)]
            lanes.update({"$" + "_".join(run): run for run in runs})
            files[f"{kind}{width}"] = ["$" + "_".join(run) for run in runs[:8:width]]
    files["v2"].append("$vgpr1_vgpr2")  # overlaps two others, and contains neither
    templates = [
        "<=v1> = GLOBAL_LOAD_DWORD <v2>, 0, 0, implicit $exec :: (load (s32), addrspace 1)",
        "<=v4> = GLOBAL_LOAD_DWORDX4 <v2>, 0, 0, implicit $exec :: (load (s128), addrspace 1)",
        "GLOBAL_STORE_DWORDX4 <v2>, <v4>, 0, 0, implicit $exec :: (store (s128), addrspace 1)",
        "<=s2> = S_LOAD_DWORDX2_IMM <s2>, 0, 0 :: (load (s64), addrspace 4)",
        "<=v1> = V_MOV_B32_e32 <s1>, implicit $exec",
        "<=v1> = V_MOV_B32_e32 0, implicit $exec, implicit-def <^v2>",
        "<=v1> = KILL <tied>, implicit <^v4>",
        "<=v1> = V_MOV_B32_dpp <tied>, <v1>, 1, 15, 15, 0, implicit $exec",
        "<=v1> = V_XOR_B32_e32 <v1>, <v1>, implicit $exec",
        "<=v1> = V_RCP_F32_e32 <v1>, implicit $mode, implicit $exec",
        "<=v2> = V_LSHLREV_B64_e64 <v1>, <v2>, implicit $exec",
        "V_CMP_EQ_U32_e32 <v1>, <v1>, implicit-def $vcc, implicit $exec",
        "<=v1> = V_CNDMASK_B32_e32 <v1>, <v1>, implicit $vcc, implicit $exec",
        "<=s1> = V_READLANE_B32 <v1>, <s1>",
        "<=s1> = S_ADD_U32 <s1>, <s1>, implicit-def $scc",
        "<=s2> = S_CSELECT_B64 <s2>, 0, implicit $scc",
        "<=a1> = V_ACCVGPR_WRITE_B32_e64 <v1>, implicit $exec",
        "<=v1> = V_ACCVGPR_READ_B32_e64 <a1>, implicit $exec",
        "<=a4> = V_MFMA_F32_4X4X1F32_e64 <v1>, <v1>, <a4>, 0, 0, 0, implicit $mode, implicit $exec",
        'INLINEASM &"", 0, 11, implicit-def early-clobber <=v1>, 9, <s1>',
    ]
    live_ins = ["$sgpr0_sgpr1", "$vgpr0_vgpr1", "$agpr0_agpr1_agpr2_agpr3"]
    return Machine(lanes, files, templates, live_ins, ["$exec", "$mode"], [],
                   "S_CBRANCH_SCC1 %bb.1, implicit $scc", "S_ENDPGM 0")


MACHINES = {"x86": x86, "ppc": ppc, "amdgpu": amdgpu}
