#!/bin/bash
# Compiles the runtime for WebAssembly. The result is kept in the repository, so that only those who change the
# runtime need Clang (on Debian: clang-22 llvm-22 wasi-libc). A test fails while it is older than its sources.
set -euo pipefail
cd "$(dirname "$0")/../native/runtime"
sources=(buffers.c clock.c fault.c half.c inspect.c memory.c print.c random.c sort.c wasm32/*.c)
objects=$(mktemp -d)
trap 'rm -r "$objects"' EXIT

# Few features, so that the oldest wasm-ld reads the objects.
for source in "${sources[@]}"; do
  "${CLANG:-clang-22}" --target=wasm32-wasi -mcpu=mvp -mbulk-memory -mmutable-globals -msign-ext -mnontrapping-fptoint \
    -nostdlibinc -Iwasm32 -isystem /usr/include/wasm32-wasi -std=gnu11 -O2 -Wall -Wextra -Wno-deprecated \
    -c "$source" -o "$objects/$(basename "$source" .c).o"
done
rm -f wasm32/libmemref_runtime.a
"${LLVM_AR:-llvm-ar-22}" rcsD wasm32/libmemref_runtime.a "$objects"/*.o
sha256sum "${sources[@]}" call.h fault.h runtime.h wasm32/*.h >wasm32/sources.sha256
