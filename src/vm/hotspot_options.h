// hotspot_options.h: HotSpot 17's -XX options that Cezve accepts without effect, so that start scripts keep working.
//
// In each list a space follows every name. What named_options.c gives an effect takes precedence.
#pragma once

extern const char hotspot_switches[];  // -XX:+Name and -XX:-Name.
extern const char hotspot_settings[];  // -XX:Name=value.
// Those of the above that ask for something to happen, rather than tune, and so deserve a warning.
extern const char hotspot_services[];
