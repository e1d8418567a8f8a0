#!/bin/sh
# Runs LLVM's lit on the given tests. Debian keeps lit and FileCheck in a folder for each version, off the PATH.
tools=${LLVM_TOOLS_DIR:-$(dirname "$(printf '%s\n' /usr/lib/llvm-*/bin/FileCheck | sort -V | tail -1)")}
# Older packages have lit only among their sources.
PATH="$tools:$PATH:$tools/../build/utils/lit"
lit=$(command -v lit || command -v lit.py)
if [ -z "$lit" ] || ! command -v FileCheck >/dev/null; then
  echo "error: LLVM's lit or FileCheck was not found: run scripts/setup.sh --with-test-tools, or set LLVM_TOOLS_DIR" >&2
  exit 1
fi
exec "$lit" --succinct --verbose "$@"
