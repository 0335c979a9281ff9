#!/bin/bash
# A session with a remote VM under the debugger's protocol, in which a method is redefined and an exception is thrown.
set -euo pipefail
"$JAVA_HOME/bin/jshell" -J-Djava.util.prefs.userRoot="$PWD" --feedback concise - <<'SESSION'
record Point(int x, int y) {}
int weight(Point point) { return point.x() + point.y(); }
long total() { return IntStream.range(0, 1_000_000).mapToLong(n -> weight(new Point(n, n % 7))).sum(); }
System.out.println(total())
int weight(Point point) { return point.x() * point.y(); }
System.out.println(total())
try { weight(null); } catch (NullPointerException thrown) { System.out.println(thrown.getMessage()); }
System.out.println(Stream.of("b", "a").sorted().map(name -> name + new Point(1, 2)).toList())
/exit
SESSION
