#!/bin/bash
# Sets up, builds, and runs the tests.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup.sh --with-test-tools
exec npm test
