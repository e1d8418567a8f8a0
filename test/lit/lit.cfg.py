# Configures LLVM's lit for the .mlir tests in this folder. Run it with `npm run lit -- PATHS`.
import os
import shlex

import lit.formats

root = os.path.abspath(os.path.join(os.path.dirname(__file__), "..", ".."))

config.name = "memref-llvm"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(root, "dist", "lit")

config.environment["MEMREF_LLVM_VERIFY_EACH"] = "1"

if "MEMREF_LLVM_LIBRARY" in os.environ:
    config.environment["MEMREF_LLVM_LIBRARY"] = os.environ["MEMREF_LLVM_LIBRARY"]

# FileCheck, not, count and split-file are on the PATH that scripts/lit.sh sets.
for tool in ["memref-opt", "memref-translate", "memref-run", "memref-compile"]:
    path = shlex.quote(os.path.join(root, "dist", "bin", tool + ".cjs"))
    config.substitutions.append((r"(?<![\w./=-])" + tool + r"(?![\w./-])", path))
config.substitutions.append(("%{root}", shlex.quote(root)))

# lit pastes paths in unquoted, which would fail in a checkout whose path has a space.
for name in ["%s", "%S", "%t"]:
    config.substitutions.append((name + r"\b", f"'{name}'"))
