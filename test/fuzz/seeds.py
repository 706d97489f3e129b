"""seeds.py OUT FOLDER...: cuts the .mir tests under the folders into small inputs, one a function.

Each keeps its module, and the target flags of its first RUN line.
"""
import hashlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

LARGEST = 8192
FLAG = re.compile(rb"(?<!\S)--?(?:(?:mtriple|march|mcpu|mattr|break-anti-dependencies|from-llvm)"
                  rb"[= ][^\s|]+|upgrade|verify-coalescing)")


def seeds_in(test: bytes) -> Iterator[bytes]:
    commands = (FLAG.findall(line) for line in re.findall(rb"RUN:.*", test.replace(b"\\\n", b"")))
    flags = next(filter(None, commands), [b"-mtriple=x86_64"])
    head = b"# RUN: mirpass " + b" ".join(flags) + b"\n"
    for part in re.split(rb"(?m)^#--- .*\n", test):
        part = re.sub(rb"(?m)^ *[#;].*\n", b"", part)
        documents = [text for text in re.split(rb"(?m)^(?=---)", part) if text.strip()]
        module = documents.pop(0) if documents and documents[0].startswith(b"--- |") else b""
        yield from (head + module + document for document in documents)
        if len(documents) > 1:
            yield head + part


def main() -> None:
    out = Path(sys.argv[1])
    out.mkdir(parents=True, exist_ok=True)
    for folder in sys.argv[2:]:
        for test in Path(folder).rglob("*.mir"):
            for seed in seeds_in(test.read_bytes()):
                if len(seed) <= LARGEST:
                    (out / f"{test.stem}-{hashlib.sha256(seed).hexdigest()[:8]}").write_bytes(seed)


if __name__ == "__main__":
    main()
