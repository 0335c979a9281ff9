#!/bin/bash
# make-deb.sh BUILD JDK: leaves a Debian package in BUILD. The JDK is Debian's.
set -euo pipefail

build=$(realpath "$1")
jdk=$2
packaging=$(realpath "${0%/*}")
home=/usr/lib/jvm/cezve-17

if ! dpkg -S "$jdk/lib/modules" 2>/dev/null | grep -q '^openjdk-17-'; then
    echo "error: a package needs the distribution's OpenJDK 17, and $jdk is not it. Name it with JDK=/path." >&2
    exit 1
fi

umask 022
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/root
"$packaging/install.sh" "$build" "$jdk" /usr "$root"
rm "$root$home/lib/cezve/uninstall"

mkdir "$root/DEBIAN" "$work/debian"
touch "$work/debian/control"
libraries=$(cd "$work" && dpkg-shlibdeps -O "$root$home"/{bin/cezve,lib/server/libjvm.so} 2>/dev/null)
version=$("$build/jdk/bin/cezve" --version | cut -d' ' -f2)

cat >"$root/DEBIAN/control" <<END
Package: cezve
Version: $version
Architecture: amd64
Section: java
Priority: optional
Maintainer: The Cezve maintainers
Installed-Size: $(du -sk "$root" | cut -f1)
Depends: openjdk-17-jdk-headless, libdeflate0, ${libraries#*=}
Description: Java virtual machine that finishes sooner, in less memory
 Cezve takes HotSpot's place under an unmodified OpenJDK 17, in a JDK home of
 its own. It has tools to step through bytecode, watch the heap and find leaks.
END
echo "interest-noawait $jdk" >"$root/DEBIAN/triggers"

cat >"$root/DEBIAN/postinst" <<END
#!/bin/sh
set -e
# While the JDK is being replaced it may not run. Cezve then starts colder, until the next trigger.
case \$1 in
configure) $home/lib/cezve/refresh ;;
triggered) $home/lib/cezve/refresh || true ;;
esac
END
cat >"$root/DEBIAN/postrm" <<END
#!/bin/sh
set -e
case \$1 in
remove | purge) rm -rf $home ;;
esac
END
chmod +x "$root"/DEBIAN/post*
dpkg-deb --root-owner-group --build "$root" "$build/cezve_${version}_amd64.deb"
