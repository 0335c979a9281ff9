#!/bin/bash
# install.sh BUILD JDK PREFIX [DESTDIR]: installs what is Cezve's own. Without DESTDIR it also completes the JDK home,
# which a package does on the machine that it is installed on.
set -euo pipefail

build=$1
jdk=$2
prefix=$(realpath --canonicalize-missing --no-symlinks "$3")
staging=${4:-}
project=$(realpath "${0%/*}/..")
home=$prefix/lib/jvm/cezve-17
own=$staging$home/lib/cezve
shared=$staging$prefix/share

umask 022
if ! mkdir -p "$staging$prefix"/{bin,lib/jvm} || [[ ! -w $staging$prefix/bin || ! -w $staging$prefix/lib/jvm ]]; then
    echo "error: cannot write to $prefix. Use sudo, or name another place with PREFIX=DIR." >&2
    exit 1
fi

# `install` replaces a file rather than overwrites it, so running programs keep the one that they have.
install -D "$build/jdk/lib/server/libjvm.so" "$staging$home/lib/server/libjvm.so"
install -D "$build/jdk/bin/cezve" "$staging$home/bin/cezve"
ln -sfn "../${home#"$prefix"/}/bin/cezve" "$staging$prefix/bin/cezve"
rm -rf "$staging$home"/lib/cezve{,-api} "$shared/doc/cezve"
cp -r "$build"/jdk/lib/cezve-api{,.jar} "$staging$home/lib/"

install -D -t "$own" "$project"/{packaging/{refresh,uninstall},scripts/{find-jdk,make-jdk-home}.sh,training/make-boot-image.sh}
cp -r "$project"/training/*.java "$build"/training/{training.jar,classes} "$own/"
ln -s "$jdk" "$own/jdk"

install -D -m 644 "$project/packaging/completion.bash" "$shared/bash-completion/completions/cezve"
mkdir -p "$shared"/{man/man1,doc/cezve}
"$project/packaging/man-page.sh" "$build/jdk/bin/cezve" | gzip -9n >"$shared/man/man1/cezve.1.gz"
cp -r "$project"/{README.md,CHANGELOG.md,docs,examples} "$shared/doc/cezve/"

[[ -z $staging ]] || exit 0
"$own/refresh"
echo "Installed $prefix/bin/cezve. To run programs on Cezve:"
printf '  export JAVA_HOME=%q PATH=%q:%s\n' "$home" "$home/bin" "\$PATH"
