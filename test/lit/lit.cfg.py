# Configures LLVM's lit for the .mlir tests in this folder. Run it with `npm run lit -- PATHS`.
import os
import shlex
import subprocess

import lit.formats

root = os.path.abspath(os.path.join(os.path.dirname(__file__), "..", ".."))


def command(name):
    """A pattern for `name` where it is no part of a path or of another word."""
    return r"(?<![\w./=-])" + name + r"(?![\w./-])"


config.name = "memref-llvm"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(root, "dist", "lit")

config.environment["MEMREF_LLVM_VERIFY_EACH"] = "1"

if "MEMREF_LLVM_LIBRARY" in os.environ:
    config.environment["MEMREF_LLVM_LIBRARY"] = os.environ["MEMREF_LLVM_LIBRARY"]

# Where Debian's cross compiler keeps AArch64's C library.
config.environment["QEMU_LD_PREFIX"] = "/usr/aarch64-linux-gnu"

# With `--param aarch64`, memref-run runs its program on that machine. `UNSUPPORTED: aarch64` leaves a test out.
if "aarch64" in lit_config.params:
    config.available_features.add("aarch64")
    config.test_exec_root += "-aarch64"
    os.makedirs(config.test_exec_root, exist_ok=True)
    inputs, loader = os.path.join(config.test_source_root, "Inputs"), os.path.join(config.test_exec_root, "loader")
    subprocess.run(["aarch64-linux-gnu-gcc", os.path.join(inputs, "loader.c"), "-o", loader], check=True)
    stand_in = shlex.join([os.path.join(inputs, "run-on-aarch64.sh"), loader])
    config.substitutions.append((command("memref-run"), stand_in))

# With `--param wasm32`, it runs it as WebAssembly.
if "wasm32" in lit_config.params:
    config.available_features.add("wasm32")
    config.test_exec_root += "-wasm32"
    config.substitutions.append((command("memref-run"), "memref-run --target=wasm32"))

# FileCheck, not, count and split-file are on the PATH that scripts/lit.sh sets.
for tool in ["memref-opt", "memref-translate", "memref-run", "memref-compile", "memref-explore"]:
    path = shlex.quote(os.path.join(root, "dist", "bin", tool + ".cjs"))
    config.substitutions.append((command(tool), path))
config.substitutions.append(("%{root}", shlex.quote(root)))

# lit pastes paths in unquoted, which would fail in a checkout whose path has a space.
for name in ["%s", "%S", "%t"]:
    config.substitutions.append((name + r"\b", f"'{name}'"))
