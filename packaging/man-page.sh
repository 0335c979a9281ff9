#!/bin/bash
# man-page.sh CEZVE: prints the manual page, which is made of the command's own help.
set -euo pipefail

cezve=$1

verbatim() {
    echo .nf
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/`/\\(ga/g' -e 's/^/\\\&/'
    echo .fi
}

cat <<END
.TH CEZVE 1 "" "$("$cezve" --version)"
.SH NAME
cezve \- see inside the Cezve Java virtual machine
.SH DESCRIPTION
END
"$cezve" --help | verbatim
for command in $("$cezve" --help | sed -n 's/^  \([a-z][a-z]*\)  .*/\1/p'); do
    echo ".SH CEZVE ${command^^}"
    "$cezve" "$command" --help | verbatim
done
cat <<'END'
.SH SEE ALSO
.BR java (1).
The manual and the examples are in
.IR share/doc/cezve ,
beside the folder of this command.
END
