#!/bin/bash
# Stands in for memref-run: compiles a program for AArch64, and has the loader, its first argument, run it under QEMU.
set -euo pipefail
loader=$1 entry=main flags=()
shift
while (($#)); do
  case $1 in
    -e) entry=$2 && shift ;;
    --entry-point-result=void) ;;
    *) flags+=("$1") ;;
  esac
  shift
done

library=$(mktemp)
trap 'rm "$library"' EXIT
"$(dirname "$0")/../../../dist/bin/memref-compile.cjs" --target=aarch64-linux-gnu --emit=shared -o "$library" "${flags[@]}"
qemu-aarch64 "$loader" "$library" "$entry"
