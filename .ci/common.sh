# What .ci/run and .ci/cross share. Both need Debian 12 on x86-64 with Python 3.11 and g++, root for
# apt, and micromamba for conda-forge.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
work=$root/build/ci
mkdir -p "$work"
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
if [ -d ../shared/reference ]; then
  BOTRYS_REFERENCE=$(realpath ../shared/reference)
  export BOTRYS_REFERENCE
fi

step() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

# install_tools DEBIAN_PACKAGE...
install_tools() {
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends doctest-dev "$@" >/dev/null
  python3 -m venv .venv
  export PATH=$root/.venv/bin:$PATH
  pip install -q "pip>=25.1" # for dependency groups
  pip install -q --group lint --group build
  packages=$(python -c "import sysconfig; print(sysconfig.get_path('purelib'))")
  CMAKE_INCLUDE_PATH=$packages/pythran:$packages/cmeel.prefix/include
  export CMAKE_INCLUDE_PATH CMAKE_GENERATOR=Ninja CMAKE_BUILD_TYPE=Release
}

# build NAME SOURCE_FOLDER CMAKE_ARGUMENT...
build() {
  cmake -S "$2" -B "$work/$1" --log-level=WARNING -DCMAKE_COMPILE_WARNING_AS_ERROR=ON "${@:3}"
  cmake --build "$work/$1" --parallel "$(nproc)" -- --quiet
}

# build_and_test NAME CMAKE_ARGUMENT...
build_and_test() {
  build "$1" . -DBOTRYS_TESTS=ON "${@:2}"
  # Two levels run at once, so a waiting thread must not hold its core.
  OMP_WAIT_POLICY=passive ctest --test-dir "$work/$1" --parallel 2 --output-on-failure --no-tests=error
}

# run_app COMMAND...: checks what examples/cpp prints.
run_app() { "$@" | tr -d '\r' | diff - examples/cpp/expected.txt; }

# use_installed NAME CMAKE_ARGUMENT...: installs a build, and builds examples/cpp against it.
use_installed() {
  cmake --install "$work/$1" --prefix "$outside/$1" >/dev/null
  rm -rf "$work/$1-app"
  build "$1-app" examples/cpp -Dbotrys_ROOT="$outside/$1" "${@:2}"
}

# run_examples NAME REQUIREMENT: installs into a clean environment outside the checkout.
run_examples() (
  cd "$outside"
  python3 -m venv "$1"
  env -u CMAKE_INCLUDE_PATH -u CMAKE_GENERATOR "$1/bin/pip" install -q "$2"
  for example in "$root"/examples/*.py; do "$1/bin/python" "$example"; done
)
