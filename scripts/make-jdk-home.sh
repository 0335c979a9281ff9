#!/bin/bash
# make-jdk-home.sh SYSTEM_JDK HOME: lays out a JDK home that has everything of SYSTEM_JDK but its VM.
set -euo pipefail

system=$(realpath --no-symlinks "$1")
home=$2

# Debian has these in packages of their own. They are linked ahead, so that they work as soon as those are installed.
readonly OPTIONAL=(libawt_xawt.so libjawt.so libsplashscreen.so libatk-wrapper.so src.zip)

# link_entries DIRECTORY EXCEPTION...: links to each entry of a directory of the system JDK. Debian's entries are
# often relative links themselves, so these point at them rather than copy them. Programs may be running in this home,
# so a link that stays is never missing.
link_entries() {
    local directory=$1 entry
    shift
    mkdir -p "$home$directory"
    for entry in "$system$directory"/*; do
        [[ ! -e $entry || " $* " == *" ${entry##*/} "* ]] || ln -sfn "$entry" "$home$directory/"
    done
    for entry in "$home$directory"/*; do
        [[ ! -L $entry || -e $system${entry#"$home"} ]] || rm "$entry"
    done
}

link_entries "" bin lib
link_entries /lib server client zero dcevm jvm.cfg
link_entries /lib/server libjvm.so classes.jsa classes_nocoops.jsa boot.image
ln -sfn "${OPTIONAL[@]/#/"$system/lib/"}" "$home/lib/"

# A launcher finds its home through /proc/self/exe, so a link to one would silently run HotSpot.
mkdir -p "$home/bin"
cp --dereference --remove-destination "$system"/bin/* "$home/bin/"

printf '%s\n' '-server KNOWN' '-client IGNORE' >"$home/lib/jvm.cfg"
