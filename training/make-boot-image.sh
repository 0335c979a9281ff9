#!/bin/bash
# make-boot-image.sh HOME BUILD: makes HOME/lib/server/boot.image from what the training programs in BUILD leave in it.
# Each run reads what the runs before it added.
set -euo pipefail

home=$1
build=$2
sources=$(realpath "${0%/*}")
image=$home/lib/server/boot.image
jar=$build/training.jar

work=$(mktemp -d)
trap 'rm -rf "$work" "$image.new"' EXIT
rm -f "$image.new"

# The image is for every user, so nothing of this one's environment may reach it.
train() {
    (cd "$work" && env -i LC_ALL=C.UTF-8 TZ=UTC "$home/bin/java" -XX:+MakeBootImage -XX:BootImage="$image.new" "$@" >/dev/null)
}

# The first run makes the boot layer, the second plans the core that every launch restores, and the third makes that.
train -jar "$jar"
train -jar "$jar"
train -cp "$build/classes" Hello

# The boot layers of the source launcher and of the usual tools, with and without their own launchers.
for tool in jdk.compiler/com.sun.tools.javac.Main jdk.jartool/sun.tools.jar.Main; do
    train -m "$tool" --version
done
train --add-modules=ALL-DEFAULT -m jdk.compiler/com.sun.tools.javac.Main --version

train -Xbatch -cp "$jar" Library
train -Xbatch -m jdk.compiler/com.sun.tools.javac.Main -g -Xlint:all -d classes "$sources/Library.java"
train -Xbatch "$sources/Hello.java"
train -Xbatch -m jdk.jartool/sun.tools.jar.Main --create --file classes.jar -C classes .

[[ ! -e $image.new ]] || mv "$image.new" "$image"
