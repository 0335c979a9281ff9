#!/bin/bash
# make-jdk-home.sh SYSTEM_JDK HOME: lays out a JDK home that has everything of SYSTEM_JDK but its VM.
set -euo pipefail

system=$1
home=$2

# link_entries DIRECTORY EXCEPTION...: links to each entry of a directory of the system JDK. Debian's entries are
# often relative links themselves, so these point at them rather than copy them; some of them dangle.
link_entries() {
    local directory=$1 entry
    shift
    mkdir -p "$home/$directory"
    find "$home/$directory" -maxdepth 1 -type l -delete
    for entry in "$system/$directory"/*; do
        if [[ -e $entry && " $* " != *" ${entry##*/} "* ]]; then
            ln -s "$(realpath --no-symlinks "$entry")" "$home/$directory/"
        fi
    done
}

link_entries . bin lib
link_entries lib server client zero dcevm jvm.cfg
link_entries lib/server libjvm.so classes.jsa classes_nocoops.jsa boot.image

# A launcher finds its home through /proc/self/exe, so a link to one would silently run HotSpot.
mkdir -p "$home/bin"
cp --dereference --remove-destination "$system"/bin/* "$home/bin/"

printf '%s\n' '-server KNOWN' '-client IGNORE' >"$home/lib/jvm.cfg"
