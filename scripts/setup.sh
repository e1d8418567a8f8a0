#!/bin/bash
# Installs what is missing and builds everything. A second run skips what is done. Progress goes to standard error.
#   --with-test-tools  also installs LLVM's lit and FileCheck
set -euo pipefail
cd "$(dirname "$0")/.."
exec >&2

say() { echo "==> $*"; }

install_system_packages() {
  local wanted=(cmake make g++ llvm-14-dev zlib1g-dev libllvm22 libgomp1) missing=() sudo=()
  if [[ ${1-} == --with-test-tools ]]; then wanted+=(llvm-22-tools); fi

  if ! command -v apt-get >/dev/null; then
    say "This is not Debian, so no system package is installed for you. You need CMake 3.20, make, a C++17 compiler,"
    say "LLVM 14's development files and a shared libLLVM (14 or later); the tests need LLVM's lit and FileCheck too."
    return
  fi
  for package in "${wanted[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  if ((${#missing[@]} == 0)); then return; fi

  say "Installing system packages with apt-get: ${missing[*]}"
  if ((EUID != 0)); then sudo=(sudo); fi
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# No install script runs here: llvm-bindings is compiled below, in half the time, and the others ship their binaries.
install_npm_packages() {
  local stamp=node_modules/.installed-package-lock.json
  if cmp -s package-lock.json $stamp; then return; fi
  say "Installing npm packages"
  npm install --ignore-scripts --no-save --no-audit --no-fund --include=dev --include=optional
  cp package-lock.json $stamp
}

build_llvm_bindings() {
  local package prefix
  package=$(node -p "path.dirname(require.resolve('llvm-bindings'))")
  if [[ -f $package/build/Release/llvm-bindings.node ]]; then return; fi
  say "Compiling llvm-bindings (a minute or two)"
  # With nodedir set, cmake-js takes Node's headers from the local installation instead of downloading them.
  prefix=$(node -p "path.join(process.execPath, '../..')")
  (cd "$package" && PATH="$package/../.bin:$PATH" npm_config_nodedir=$prefix \
    cmake-js rebuild --log-level warn --CDCMAKE_UNITY_BUILD=ON --CDCMAKE_UNITY_BUILD_BATCH_SIZE=16)
}

build_native_parts() {
  if [[ ! -f build/memref_addon.node ]]; then
    say "Compiling the addon and the runtime"
    cmake -S . -B build --log-level=WARNING -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF
  fi
  cmake --build build
}

export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
install_system_packages "$@"
# A package installed from npm has its dependencies and its bundle already; a checkout has neither.
if [[ -f package-lock.json ]]; then
  install_npm_packages
  npm run --silent build
fi
build_llvm_bindings
build_native_parts
