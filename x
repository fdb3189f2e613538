#!/usr/bin/env bash
# Sets up a Debian machine, builds Oxfort, and then runs a program or the tests.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
packages=(build-essential llvm-22-dev libpolly-22-dev libzstd-dev zlib1g-dev libffi-dev libxml2-dev)
# The tools and libraries that the tests use Oxfort with.
test_packages=(time cmake ninja-build meson automake libtool gdb libopenmpi-dev openmpi-bin libnetcdff-dev libpnetcdf-dev libhdf5-dev git neovim)

usage() {
    cat <<'END'
Usage: ./x run FILE... [-- ARGUMENT...]   build Oxfort, then compile and run a program on all cores
       ./x test [FILTER]                  build Oxfort and run its tests
       ./x test-memory [FILTER]           run the test programs under valgrind
       ./x test-with COMPILER [FILTER]    run them under another compiler, to check the tests
       ./x bench [OPTION...]              time Oxfort beside gfortran and flang; see tools/bench --help
       ./x gpu-check                      test and time Oxfort on this machine's NVIDIA GPU
       ./x dist                           make a tarball and a Debian package in target/dist
       ./x build                          build target/release/oxfort
       ./x setup [PACKAGE...]             only install the missing Debian packages, and these too
END
}

install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "x: this is not Debian, so install these yourself if the build fails: ${packages[*]} $*" >&2
        return
    fi
    local missing=() as_root=() package
    for package in "${packages[@]}" "$@"; do
        [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "x: installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >&2
}

build() {
    install_packages
    (cd "$root" && cargo build --release --locked --package oxfort --target-dir target)
}

test_programs() {
    (cd "$root" && cargo test --locked --package oxfort --test programs -- "$@")
}

command=${1:-help}
shift || true
case $command in
run)
    build
    exec "$root/target/release/oxfort" run "$@"
    ;;
test)
    install_packages "${test_packages[@]}"
    cd "$root"
    exec cargo test --workspace --locked --no-fail-fast -- "$@"
    ;;
test-memory)
    install_packages valgrind
    # Valgrind has no floating-point flags, no 80-bit reals and no AVX-512.
    OXFORT_TEST_RUNNER="valgrind -q --main-stacksize=100000000 --error-exitcode=99 --leak-check=full --errors-for-leak-kinds=definite" \
        test_programs --skip={-O3,gpu-sim,intrinsics/ieee,io/list_output,openacc/lanes,openacc/mathematics,loops/} "${@:-tests/run/}"
    ;;
test-with)
    install_packages
    # The OpenACC tests are about what gfortran lacks: newer clauses, and our own devices.
    OXFORT_TEST_COMPILER=${1:?name the compiler} test_programs --skip={-O3,gpu,openacc} "${2:-tests/run/}"
    ;;
bench)
    install_packages gfortran flang-22 libomp-22-dev
    build
    exec "$root/tools/bench" "$root/target/release/oxfort" "$@"
    ;;
gpu-check)
    "$root/tools/gpu-check"
    build
    exec "$root/tools/gpu-check" "$root/target/release/oxfort"
    ;;
dist)
    build
    exec "$root/tools/package" "$root/target/release/oxfort" "$root/target/dist"
    ;;
build) build ;;
setup) install_packages "$@" ;;
help | -h | --help) usage ;;
*)
    usage >&2
    exit 2
    ;;
esac
