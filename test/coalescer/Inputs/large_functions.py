"""Functions that reach the coalescer's limits and its paths for long lists."""


def function(name: str, lines: list[str]) -> None:
    print(f"---\nname: {name}\ntracksRegLiveness: true\nbody: |\n  bb.0:")
    print("".join(f"    {line}\n" for line in lines) + "...")


def main() -> None:
    updates = ["LFENCE implicit-def %0:gr32"]
    for n in range(1, 401):
        updates += [f"%{n}:gr32 = COPY %0", f"%{n}:gr32 = NOT32r %{n}", f"%0:gr32 = COPY %{n}"]
    function("many_values", [*updates, "RET 0, implicit %0"])

    repeats = ["$eax = COPY %0", "LFENCE implicit $eax"] * 150
    function("many_repeats", ["%0:gr32 = MOV32ri 9", *repeats, "RET 0"])

    parts = [line for n in range(100) for line in (f"LFENCE implicit-def %{n}:gr64_nosp",
                                                   f"%{n + 100}:gr32 = COPY %{n}.sub_32bit")]
    reads = "".join(f", implicit %{n + 100}" * 2 for n in range(100))
    function("many_operands", [*parts, f"RET 0{reads}"])


main()
