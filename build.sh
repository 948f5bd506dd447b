#!/bin/sh
# Builds binlite in build/, after installing the Debian packages that are missing.
#   ./build.sh         only builds
#   ./build.sh demo    then takes a small program through every stage
#   ./build.sh check   then runs the tests
#   ./build.sh bench   then times each program beside the peers that are installed
set -eu
cd "$(dirname "$0")"

target=${1:-all}
packages="gcc libc6-dev make autoconf automake"
case $target in
  all | demo) ;;
  check) packages="$packages $(cat testsuite/packages)" ;;
  bench) packages="$packages $(cat bench/packages)" ;;
  *) echo "usage: $0 [demo|check|bench]" >&2 && exit 2 ;;
esac
# shellcheck disable=SC2086 # Each word is a package.
scripts/install-packages $packages
case $target in check | bench) scripts/install-references ;; esac

[ -f configure ] || autoreconf -i
mkdir -p build
cd build
[ -f Makefile ] || ../configure --quiet
make -s -j"$(nproc)"
make -s -j"$(nproc)" "$target"
