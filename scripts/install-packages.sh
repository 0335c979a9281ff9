#!/bin/bash
# install-packages.sh PURPOSE...: installs the Debian or Ubuntu packages that a target of the Makefile lacks.
# A package is missing only if what it provides is, so tools from elsewhere are respected.
set -euo pipefail

missing=()
web=${0%/*}/../tools/web

need_program() { command -v "$1" >/dev/null || missing+=("$2"); }
need_header() { "${CC:-cc}" -E -include "$1" -xc /dev/null &>/dev/null || missing+=("$2"); }

need_jdk() {
    local find_jdk=${0%/*}/find-jdk.sh
    if [[ -n ${JDK:-} ]]; then
        "$find_jdk" "$JDK" >/dev/null
    elif ! "$find_jdk" &>/dev/null; then
        missing+=(openjdk-17-jdk-headless)
    fi
}

for purpose in "$@"; do
    case $purpose in
    build)
        need_jdk
        need_program "${CC:-cc}" gcc
        need_program cmake cmake
        need_header stdio.h libc6-dev
        need_header xxhash.h libxxhash-dev
        need_header jansson.h libjansson-dev
        need_header microhttpd.h libmicrohttpd-dev
        [[ -x $web/node_modules/.bin/esbuild ]] || need_program esbuild esbuild
        [[ -d $web/node_modules/chart.js || -d /usr/share/nodejs/chart.js ]] || missing+=(node-chart.js)
        need_header zlib.h zlib1g-dev
        need_header libdeflate.h libdeflate-dev
        ;;
    test)
        need_program python3 python3
        need_program npm npm
        need_program chromium chromium
        need_header cmocka_pbc.h libcmocka-dev
        need_header Zydis/Zydis.h libzydis-dev
        ;;
    package)
        need_program dpkg-shlibdeps dpkg-dev
        ;;
    bench)
        need_program python3 python3
        need_program /usr/bin/time time
        ;;
    fuzz)
        need_program clang clang
        compgen -G "$(clang -print-resource-dir 2>/dev/null)/lib/*/libclang_rt.fuzzer*" >/dev/null ||
            missing+=(libclang-rt-dev)
        ;;
    lint)
        for tool in clang-format clang-tidy shellcheck flake8 mypy; do need_program "$tool" "$tool"; done
        ;;
    *)
        echo "usage: $0 build|package|test|bench|fuzz|lint..." >&2
        exit 2
        ;;
    esac
done

install_missing() {
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    command -v apt-get >/dev/null && command -v "${as_root[0]:-true}" >/dev/null || return
    echo "Installing ${missing[*]}"
    "${as_root[@]}" true || return
    # One unreachable repository fails the update, and may have nothing that is needed.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

if ((${#missing[@]})) && ! install_missing; then
    echo "error: packages are missing. Have root run this, or install your system's equivalents, and try again:" >&2
    echo "  apt-get update && apt-get install ${missing[*]}" >&2
    [[ ${missing[*]} != *openjdk* ]] ||
        echo "Where no package has OpenJDK 17, as on Debian 13, unpack any build of it and name that with JDK=/path." >&2
    exit 1
fi
# The pages' lint and browser tests.
if [[ " $* " == *" test "* && ! -d $web/node_modules/playwright-core ]]; then
    npm ci --prefix "$web" --silent --no-audit --no-fund --ignore-scripts
fi
