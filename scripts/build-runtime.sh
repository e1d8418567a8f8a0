#!/bin/bash
# Makes the runtime's archive for another machine, with the cross compiler TARGET-gcc.
#   build-runtime.sh -o libmemref_runtime.a aarch64-linux-gnu
set -euo pipefail
shopt -s extglob
[[ $# == 3 && $1 == -o ]] || { echo "usage: $0 -o ARCHIVE TARGET" >&2 && exit 2; }
archive=$(realpath -m "$2") target=$3
sources=$(realpath "$(dirname "$0")/../native/runtime")

objects=$(mktemp -d)
trap 'rm -r "$objects"' EXIT
cd "$objects"
# Only Node.js needs the files named after it. Fused products would round otherwise than on x86-64.
"$target-gcc" -c -O2 -fPIC -fvisibility=hidden -ffp-contract=off -Wall -Wextra "$sources"/!(node*).c
"$target-ar" rcs runtime.a ./*.o
install -D -m 644 runtime.a "$archive"
