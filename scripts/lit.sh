#!/bin/sh
# Runs LLVM's lit on the given tests. Debian keeps lit and FileCheck in a folder that is not on the PATH.
PATH="${LLVM_TOOLS_DIR:-/usr/lib/llvm-22/bin}:$PATH"
for tool in lit FileCheck; do
  if ! command -v "$tool" >/dev/null; then
    echo "error: LLVM's $tool was not found: install llvm-22-tools, or set LLVM_TOOLS_DIR to its folder" >&2
    exit 1
  fi
done
exec lit --succinct --verbose "$@"
