// configuration.h: what all the code of one process depends on, and no fact records.
#pragma once

// Describes the builds of Cezve and of the JDK, the processor, the heap and the compiler's options, in a string that
// the caller frees. Code is exchanged only between processes with equal descriptions. The library's classes are loaded.
char *describe_configuration(void);
