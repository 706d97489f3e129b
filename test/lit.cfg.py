"""lit-22 -Dtool=build/mirpass test

In RUN lines `mirpass` and `llc` are both the tool under test, and `llc-22` is LLVM's.
"""
import atexit
import os
import shutil
import sys
import tempfile
from typing import Any

import lit.formats

# lit supplies both of these.
config: Any
lit_config: Any
suite = config  # noqa: F821
params = lit_config.params  # noqa: F821

suite.name = "mirpass"
suite.test_format = lit.formats.ShTest(execute_external=True)
suite.suffixes = [".mir", ".ll", ".test"]
suite.excludes = ["Inputs", "bench", "differential", "fuzz"]
suite.test_source_root = os.path.dirname(__file__)
suite.test_exec_root = tempfile.mkdtemp(prefix="mirpass-test-")
atexit.register(shutil.rmtree, suite.test_exec_root, ignore_errors=True)

tool = os.path.abspath(params.get("tool", "build/mirpass"))
links = os.path.join(suite.test_exec_root, "bin")
os.mkdir(links)
for name in ("mirpass", "llc"):
    os.symlink(tool, os.path.join(links, name))
llvm_bin = params.get("llvm_bin", "/usr/lib/llvm-22/bin")
suite.environment["PATH"] = os.pathsep.join([links, llvm_bin, "/usr/bin", "/bin"])
suite.environment["LLVM_DISABLE_SYMBOLIZATION"] = "1"
suite.environment["PYTHONDONTWRITEBYTECODE"] = "1"

suite.substitutions.append(("%python", sys.executable))
suite.substitutions.append(("%root", os.path.dirname(suite.test_source_root)))
suite.substitutions.append(("%build", os.path.dirname(tool)))
if params.get("sanitizer"):
    suite.available_features.add("sanitizer")
