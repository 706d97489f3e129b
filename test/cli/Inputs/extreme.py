"""extreme.py NAME: prints an input far beyond real use."""
import sys
from collections.abc import Callable

DEPTH = 100000


def function(body: str, fields: str = "", module: str = "") -> str:
    head = f"--- |\n  {module}\n  define void @f() {{ ret void }}\n...\n" if module else ""
    return f"{head}---\nname: f\n{fields}body: |\n  {body}\n...\n"


def nested(opener: str, inside: str, closer: str) -> str:
    return opener * DEPTH + inside + closer * DEPTH


def load_from(pointer: str) -> str:
    return f"bb.0:\n    $al = MOV8rm $rdi, 1, $noreg, 0, $noreg :: (load (s8) from {pointer})"


def chain(template: str) -> str:
    return "\n  ".join(template.format(n=n, next=n + 1) for n in range(DEPTH))


INPUTS: dict[str, Callable[[], str]] = {
    "register": lambda: function("bb.0:\n    %4000000000:gr32 = IMPLICIT_DEF"),
    "register-row": lambda: function("bb.0:", "hasFakeUses: false\nregisters:\n"
                                     "  - { id: 4000000000, class: gr32 }\n"),
    "block": lambda: function("bb.4000000000:\n    JMP_1 %bb.4000000000"),
    "stack": lambda: function("bb.0:", "stack:\n  - { id: 4000000000, size: 4000000000 }\n"),
    "node": lambda: function("bb.0:", module="!4000000000 = !{}"),
    "type-chain": lambda: function(
        load_from("@g"), module=chain("%t{n} = type {{ %t{next} }}")
        + f"\n  %t{DEPTH} = type {{ i8 }}\n  @g = external global %t0"),
    "node-chain": lambda: function(
        load_from("@g, !tbaa !0"), module=chain("!{n} = !{{!{next}, !{next}, i64 0}}")
        + f"\n  !{DEPTH} = !{{}}\n  @g = external global i8"),
    "wider-register": lambda: function("bb.0:\n    %40000000000:gr32 = IMPLICIT_DEF"),
    "tie": lambda: function("bb.0:\n    $eax = KILL $eax(tied-def 4000000000)"),
    "yaml": lambda: function("bb.0:", f"registers: {nested('[', '', ']')}\n"),
    "aliases": lambda: function("bb.0:", "a0: &a0 [x, x]\n" + "".join(
        f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))),
    "type": lambda: function(
        "bb.0:", f"constants:\n  - {{ id: 0, value: '{nested('[1 x ', 'i8', ']')} undef' }}\n"),
    "constant": lambda: function(
        load_from(f"`{nested('ptr getelementptr (i8, ', 'ptr null', ', i64 1)')}`")),
    "metadata": lambda: function(load_from("@g, !tbaa !0"), module="@g = external global i8\n"
                                 f"  !0 = {nested('!{', '', '}')}"),
    "long-name": lambda: function("bb.0:").replace("name: f", "name: " + "a" * 60 + "b"),
}

print(INPUTS[sys.argv[1]](), end="")
