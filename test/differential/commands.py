"""Runs commands, and remembers what the reference tools answered."""
import hashlib
import os
import pickle
import subprocess
import tempfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, NamedTuple, Optional, Sequence

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
INPUTS = HERE / "Inputs"
TIMED_OUT = 124
ENVIRONMENT = {
    "PATH": os.environ["PATH"],
    "LLVM_DISABLE_SYMBOLIZATION": "1",
    "LLVM_DISABLE_CRASH_REPORT": "1",
}


class Result(NamedTuple):
    status: int
    out: bytes
    err: bytes


def run(argv: Sequence[str], stdin: bytes = b"", cwd: Optional[str] = None,
        **variables: str) -> Result:
    try:
        done = subprocess.run(argv, input=stdin, cwd=cwd, env=ENVIRONMENT | variables,
                              capture_output=True, timeout=60, check=False)
    except subprocess.TimeoutExpired:
        return Result(TIMED_OUT, b"", b"timed out")
    return Result(done.returncode, done.stdout, done.stderr)


@dataclass(frozen=True)
class Tools:
    mirpass: Path
    llvm_bin: Path
    llvm_version: bytes
    cache: Path
    oracle: Optional[Path]

    def remember(self, key: object, compute: Callable[[], Result]) -> Result:
        """`key` must hold everything that the result depends on, except LLVM's version."""
        entry = self.cache / hashlib.sha256(repr((self.llvm_version, key)).encode()).hexdigest()
        if entry.exists():
            return Result(*pickle.loads(zlib.decompress(entry.read_bytes())))
        result = compute()
        if result.status != TIMED_OUT:
            with tempfile.NamedTemporaryFile(dir=self.cache, delete=False) as partial:
                partial.write(zlib.compress(pickle.dumps(tuple(result)), 1))
            os.replace(partial.name, entry)
        return result

    def llvm(self, name: str, args: Sequence[str], stdin: bytes = b"") -> Result:
        """Runs an LLVM tool whose result depends only on its arguments and standard input."""
        return self.remember((name, args, hashlib.sha256(stdin).digest()),
                             lambda: run([str(self.llvm_bin / name), *args], stdin))
