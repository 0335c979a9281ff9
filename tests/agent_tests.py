"""Debuggers and agents, in Java and in C. The checks are in java/agents/support/."""

import shlex
from typing import Iterator

from cases import Case
from java_tests import COLLECTOR_MODES, INTERNALS, MODES

# Each kind of frame that an agent can meet, and objects that move under it.
ENGINES = {name: MODES[name] for name in ("interpreted", "optimized", "deoptimizing")}
ENGINES["quick"] = [*MODES["optimized"], "-XX:TieredStopAtLevel=1"]
ENGINES["moving"] = ["-XX:CollectEvery=4999", "-XX:QuickThreshold=20"]
ENGINES |= {name: COLLECTOR_MODES[name] for name in ("g1", "cms")}


def cases(java: list[str]) -> Iterator[Case]:
    libraries = next(word for word in java if word.startswith("-Djava.library.path=")).partition("=")[2]
    probe = f"-agentpath:{libraries}/libProbe.so"
    rewriter = [*INTERNALS, "agents.support.Rewriter"]
    for name, options in ENGINES.items():
        yield Case(f"agents/debugger:{name}", [*java, "agents.support.Debugger", *options])
        yield Case(f"agents/native:{name}", [*java, *options, f"{probe}=a=b", "agents.support.Probe"],
                   lines=["death", "unloaded"])
        yield Case(f"agents/attached:{name}", [*java, *options, "-Djdk.attach.allowAttachSelf", *rewriter, "attached"])

    # The second run finds whatever the first has left in the cache.
    at_start = shlex.join([*java, "-javaagent:agent.jar=a=b", *rewriter, "started"])
    make_jar = shlex.join([*java, *rewriter, "jar"])
    yield Case("agents/at-start", ["/bin/sh", "-ec", f"{make_jar}; {at_start}; {at_start}"])
    logging = shlex.join([*java, f"{probe}=a=b", "-Xlog:cache", "agents.support.Probe"])
    yield Case("agents/boot-layer", ["/bin/sh", "-ec", f"{logging}; {logging}"], mentions=["restored the boot layer"])
    for name in ("g1", "cms"):
        at_start = shlex.join([*java, *ENGINES[name], "-javaagent:agent.jar=a=b", *rewriter, "started"])
        yield Case(f"agents/at-start:{name}", ["/bin/sh", "-ec", f"{make_jar}; {at_start}"])
    yield Case("agents/failing", [*java, probe, "-version"], 1, mentions=["agent library failed to init"])
    yield Case("agents/missing", [*java, "-agentlib:absent", "-version"], 1,
               mentions=["Could not find agent library absent"])
    yield Case("agents/no-entry", [*java, f"-agentpath:{libraries}/libCrash.so", "-version"], 1,
               mentions=["Could not find Agent_OnLoad"])
