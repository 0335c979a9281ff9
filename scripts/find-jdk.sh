#!/bin/bash
# find-jdk.sh [HOME]: prints the home of an OpenJDK 17, or says why there is none and fails.
# With an argument, only that home is considered.
set -euo pipefail

readonly RELEASE=17

# conda-forge's JDKs have no 'release' file.
version_of() {
    if [[ -f $1/release ]]; then
        sed -n 's/^JAVA_VERSION="\(.*\)"/\1/p' "$1/release"
    elif [[ -f $1/lib/modules ]]; then
        "$1/bin/java" -version 2>&1 | sed -n 's/.* version "\([^"]*\)".*/\1/p'
    fi
}

# Prints what is wrong with a JDK home, if anything.
fault_of() {
    local home=$1 version
    version=$(version_of "$home")
    if [[ -z $version ]]; then
        echo "is not a JDK home"
    elif [[ ${version%%[.+-]*} != "$RELEASE" ]]; then
        echo "is Java $version, and Cezve runs under OpenJDK $RELEASE only"
    elif [[ ! -x $home/bin/javac || ! -f $home/include/jni.h ]]; then
        echo "is only a runtime: javac or the JNI headers are missing"
    fi
}

# A home that Cezve made stands for the OpenJDK that it links to.
beneath() {
    if [[ -L $1/include && -L $1/lib/modules && ! -L $1/lib/jvm.cfg ]]; then
        dirname "$(readlink "$1/include")"
    else
        echo "$1"
    fi
}

if [[ -n ${1:-} ]]; then
    home=$(beneath "$1")
    fault=$(fault_of "$home")
    [[ -z $fault ]] && exec realpath "$home"
    echo "error: $1 $fault." >&2
    exit 1
fi

javac=$(realpath "$(command -v javac)" 2>/dev/null || true)
for home in "${JAVA_HOME:-}" "${javac%/bin/javac}" /usr/lib/jvm/*; do
    home=$(beneath "$home")
    [[ -n $home && -z $(fault_of "$home") ]] && exec realpath "$home"
done
echo "error: found no OpenJDK $RELEASE. Install openjdk-$RELEASE-jdk-headless, or name one with JDK=/path." >&2
exit 1
