#!/bin/bash
# Compiles llvm-bindings, the addon and the runtime, as far as they are not compiled yet. It installs nothing.
set -euo pipefail
cd "$(dirname "$0")/.."
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

bindings=$(node -p "path.dirname(require.resolve('llvm-bindings'))")
if [[ ! -f $bindings/build/Release/llvm-bindings.node ]]; then
  echo "==> Compiling llvm-bindings (a minute or two)"
  # With nodedir set, cmake-js takes Node's headers from the local installation instead of downloading them.
  prefix=$(node -p "path.join(process.execPath, '../..')")
  # llvm-bindings' own CMake files look for cmake-js on the path. Each package manager keeps its commands elsewhere.
  commands=$(mktemp -d)
  trap 'rm -r "$commands"' EXIT
  ln -s "$(cd "$bindings" && node -p "require.resolve('cmake-js/bin/cmake-js')")" "$commands/cmake-js"
  (cd "$bindings" && PATH=$commands:$PATH npm_config_nodedir=$prefix cmake-js \
    rebuild --log-level warn --CDCMAKE_UNITY_BUILD=ON --CDCMAKE_UNITY_BUILD_BATCH_SIZE=16)
fi

if [[ ! -f build/memref_addon.node ]]; then
  echo "==> Compiling the addon and the runtime"
  cmake -S . -B build --log-level=WARNING -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF
fi
cmake --build build

# With a cross compiler, also the runtime for AArch64.
archive=build/aarch64-linux-gnu/libmemref_runtime.a
if [[ $HOSTTYPE == x86_64 && build/libmemref_runtime.a -nt $archive ]] && command -v aarch64-linux-gnu-gcc >/dev/null; then
  scripts/build-runtime.sh -o $archive aarch64-linux-gnu || echo "warning: the runtime for AArch64 did not compile" >&2
fi
