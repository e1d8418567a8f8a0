#!/bin/bash
# Sets up, builds, and runs an .mlir program: examples/hello.mlir, or the file and flags given.
set -euo pipefail
root=$(dirname "$0")/..
"$root/scripts/setup.sh"
if (($# == 0)); then set -- "$root/examples/hello.mlir"; fi
exec node "$root/dist/bin/memref-run.cjs" "$@"
