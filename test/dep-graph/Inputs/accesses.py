"""accesses.py COUNT [SEED]: prints a PowerPC function of that many loads and stores.

Without a seed they are all stores to unknown addresses, from two base registers in turn.
"""
import random
import sys

PLACES = ["", "", "", "%stack.0", "%stack.0 + 8", "%stack.1"]


def random_access(rng: random.Random) -> str:
    reg = f"$x{rng.randrange(5, 12)}"
    address = f"{8 * rng.randrange(6)}, $x{rng.randrange(3, 5)}"
    place = rng.choice(PLACES)
    if rng.random() < 0.5:
        return f"{reg} = LD {address} :: (load (s64){place and ' from ' + place})"
    return f"STD {reg}, {address} :: (store (s64){place and ' into ' + place})"


def main() -> None:
    count = int(sys.argv[1])
    print("---\nname: accesses\nstack:")
    for slot in range(2):
        print(f"  - {{ id: {slot}, type: spill-slot, size: 16, alignment: 8 }}")
    print("body: |\n  bb.0:")
    if len(sys.argv) > 2:
        rng = random.Random(int(sys.argv[2]))
        lines = [random_access(rng) for _ in range(count)]
    else:
        lines = [f"STD $x5, {8 * n}, $x{3 + n % 2} :: (store (s64))" for n in range(count)]
    print("".join(f"    {line}\n" for line in lines) + "...")


main()
