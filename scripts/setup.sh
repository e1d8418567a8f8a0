#!/bin/bash
# Installs what is missing and builds everything. A second run skips what is done. Progress goes to standard error.
#   --with-test-tools  also installs what the tests need: lit, FileCheck, the tools for WebAssembly and AArch64, Chromium
set -euo pipefail
cd "$(dirname "$0")/.."
exec >&2

say() { echo "==> $*"; }

# What the tests need besides, given the version of LLVM.
test_packages() {
  echo "llvm-$1-tools" chromium
  echo "lld-$1" "libclang-rt-$1-dev-wasm32" wasi-libc
  if [[ $HOSTTYPE == x86_64 ]]; then echo gcc-aarch64-linux-gnu libc6-dev-arm64-cross; fi
  echo qemu-user
}

# The packages to have, with the newest LLVM in apt's lists. llvm-14-dev brings libllvm14 along.
wanted_packages() {
  local newest
  newest=$(apt-cache pkgnames libllvm | sed -nE 's/^libllvm([0-9]+)(t64)?$/\1 &/p' | sort -n | tail -1)
  echo cmake make g++ llvm-14-dev zlib1g-dev libgomp1 "${newest#* }"
  if [[ ${1-} == --with-test-tools && -n $newest ]]; then test_packages "${newest% *}"; fi
}

missing_packages() {
  for package in $(wanted_packages "$@"); do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || echo "$package"
  done
}

install_system_packages() {
  local missing sudo=()
  if ! command -v apt-get >/dev/null; then
    say "This is not Debian, so no system package is installed for you. You need CMake 3.20, make, a C++17 compiler,"
    say "LLVM 14's development files and a shared libLLVM (14 or later). The tests also need LLVM's lit, FileCheck and"
    say "wasm-ld, compiler-rt for wasm32, wasi-libc, aarch64-linux-gnu-gcc with its C library, qemu-aarch64 and Chromium."
    return
  fi
  if [[ -z $(missing_packages "$@") ]]; then return; fi

  if ((EUID != 0)); then sudo=(sudo); fi
  # Fresh lists may have a newer LLVM, so the choice is made again.
  "${sudo[@]}" apt-get update -qq
  mapfile -t missing < <(missing_packages "$@")
  say "Installing system packages with apt-get: ${missing[*]}"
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

install_system_packages "$@"
# A package installed from npm has its bundle already, and lacks only what npm dropped because it would not compile.
if [[ -f package-lock.json ]]; then
  install_npm_packages
  npm run --silent build
elif ! node -e "require.resolve('llvm-bindings'), require.resolve('koffi')" 2>/dev/null; then
  say "Installing the optional npm packages"
  npm install --ignore-scripts --no-save --no-package-lock --no-audit --no-fund --omit=dev --include=optional
fi
scripts/build-native.sh
