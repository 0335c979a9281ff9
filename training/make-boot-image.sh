#!/bin/bash
# make-boot-image.sh HOME BUILD: makes HOME/lib/server/boot.image from what the training programs in BUILD leave in it.
# Each run reads what the runs before it added.
set -euo pipefail

home=$1
build=$2
image=$home/lib/server/boot.image
jar=$build/training.jar

work=$(mktemp -d)
trap 'rm -rf "$work" "$image.new"' EXIT
rm -f "$image.new"

# The image is for every user, so nothing of this one's environment may reach it.
train() {
    (cd "$work" && env -i LC_ALL=C.UTF-8 TZ=UTC "$home/bin/java" -XX:+MakeBootImage -XX:BootImage="$image.new" "$@" >/dev/null)
}

train -cp "$build/classes" Hello
train -jar "$jar"

[[ ! -e $image.new ]] || mv "$image.new" "$image"
