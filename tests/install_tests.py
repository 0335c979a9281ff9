"""An installation works by itself, wherever it is, and goes away whole."""

from pathlib import Path
from typing import Iterator

from cases import Case, is_sanitized

PROJECT = Path(__file__).resolve().parent.parent

# The JDK is reached through links, so that the script can update it. $1 is the build directory.
INSTALL = r"""
mkdir -p jdk/lib
system=$(dirname "$(readlink "$1/jdk/include")")
ln -s "$system"/{bin,conf,include} jdk/
ln -s "$system"/lib/* jdk/lib/
rm -f jdk/lib/libjawt.so
"$2/packaging/install.sh" "$1" "$PWD/jdk" "my prefix" >/dev/null
export PATH="$PWD/my prefix/bin:$PATH"
home=$(cezve home)
echo "${home#"$PWD"/}"
find "$home" -lname "$2/*" -o -lname "$1/*"
"$home/bin/java" -Xlog:cache Hello.java | grep -c 'records in .*boot.image'

cp --remove-destination "$system/lib/modules" jdk/lib/
"$home/bin/java" Hello.java

echo desktop >jdk/lib/libjawt.so
cat "$home/lib/libjawt.so"
basename "$("$2/scripts/find-jdk.sh" "$home")"

mv jdk "newer jdk"
cezve home 2>&1 >/dev/null | grep -c refresh
cezve home --refresh /tmp 2>&1 || true
cezve home --refresh "newer jdk" | grep -c "/newer jdk$"
"$home/bin/java" -Xlog:cache Hello.java | grep -c 'records in .*boot.image'

source "my prefix/share/bash-completion/completions/cezve"
COMP_WORDS=(cezve trace --fr) COMP_CWORD=2
_cezve cezve
echo "${COMPREPLY[@]}"
zcat "my prefix/share/man/man1/cezve.1.gz" | grep -c 'SH CEZVE TRACE'
cezve home --uninstall >/dev/null
find "my prefix" ! -type d
"""

# The only programs are a sudo and an apt-get that refuse.
WITHOUT_PACKAGES = r"""
ln -s /bin/false sudo
ln -s /bin/false apt-get
ln -s /usr/bin/env env
PATH=$PWD "$1/scripts/install-packages.sh" package
"""

HELLO = """class Hello {
    public static void main(String[] arguments) { System.out.println(System.getProperty("java.vm.name")); }
}"""


def cases(java: list[str]) -> Iterator[Case]:
    build = Path(java[0]).parents[2]
    if not is_sanitized():  # That build trains no boot image.
        yield Case("install/prefix", ["/bin/bash", "-ec", INSTALL, "-",
                                      str(build), str(PROJECT)], files={"Hello.java": HELLO},
                   lines=["my prefix/lib/jvm/cezve-17", "1", "Cezve 64-Bit Server VM", "desktop", "jdk", "1",
                          "error: /tmp is not a JDK home.", "1", "1", "--from", "1"])
    yield Case("install/missing-packages", ["/bin/bash", "-ec", WITHOUT_PACKAGES, "-", str(PROJECT)], status=1,
               mentions=["apt-get install dpkg-dev\n"])
