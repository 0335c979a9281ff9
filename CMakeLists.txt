cmake_minimum_required(VERSION 3.18)
project(Cezve VERSION 0.1.0 LANGUAGES C ASM)

set(JDK "" CACHE PATH "The OpenJDK 17 whose launchers and class library Cezve runs under")
option(CEZVE_DEBUG "Evaluate assertions and optimize less" OFF)
option(CEZVE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(CEZVE_FUZZ "Build the fuzzer of tests/fuzz, which needs clang" OFF)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    message(FATAL_ERROR "Cezve runs on Linux x86-64 only")
endif()
execute_process(COMMAND "${PROJECT_SOURCE_DIR}/scripts/find-jdk.sh" "${JDK}"
    OUTPUT_VARIABLE JDK OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE jdk_status)
if(jdk_status)
    message(FATAL_ERROR "No usable JDK")
endif()
set(JDK_HOME "${PROJECT_BINARY_DIR}/jdk")

# Compiling

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(CCACHE ccache)
if(CCACHE)
    # Relative paths let several checkouts share one cache.
    set(CMAKE_C_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" "${CCACHE}")
    add_compile_options("-fdebug-prefix-map=${PROJECT_SOURCE_DIR}=.")
endif()

include_directories(src)
include_directories(SYSTEM "${JDK}/include" "${JDK}/include/linux")
add_compile_definitions(_GNU_SOURCE CEZVE_VERSION="${PROJECT_VERSION}" $<$<BOOL:${CEZVE_DEBUG}>:CEZVE_DEBUG>)
add_compile_options($<IF:$<BOOL:${CEZVE_DEBUG}>,-O1,-O2> $<IF:$<BOOL:${CEZVE_DEBUG}>,-g,-g1> -Wall -Wextra -Wno-unused-parameter)
# Each release of a compiler has new warnings, which must not stop an installation. CI uses these two.
if("${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}" MATCHES "^(GNU 12|Clang 14)\\.")
    add_compile_options(-Werror)
endif()
# Java's semantics: memory is reinterpreted, integers wrap, and each floating-point operation rounds by itself.
add_compile_options(-fno-strict-aliasing -fwrapv -ffp-contract=off -fno-math-errno)
# Generated code has no branch-target markers and switches stacks, so control-flow enforcement cannot apply.
add_compile_options(-fcf-protection=none)
add_compile_options(-march=x86-64-v2)  # The collector counts bits in its innermost loops.
add_compile_options(-ftls-model=initial-exec -fno-plt -ffunction-sections -fdata-sections)
add_link_options(LINKER:--gc-sections,--as-needed,-z,noexecstack)
if(CEZVE_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-omit-frame-pointer)
    # gcc checks a structure's alignment before it has taken the tag off the pointer.
    add_compile_options($<$<C_COMPILER_ID:GNU>:-fno-sanitize=alignment>)
    add_link_options(-fsanitize=address,undefined)
endif()

# The VM

file(GLOB_RECURSE vm_sources CONFIGURE_DEPENDS src/*.c src/*.S)
add_library(vm_objects OBJECT ${vm_sources})
target_link_libraries(vm_objects PUBLIC m pthread dl)

# gcc would merge the handlers' dispatch jumps, which the branch predictor needs apart, and move work across them.
set(interpreter_options -O2 -fomit-frame-pointer -fno-stack-protector)
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    list(APPEND interpreter_options -fno-gcse -fno-crossjumping -fno-tree-vectorize)
endif()
set_source_files_properties(src/interpreter/loop.c PROPERTIES COMPILE_OPTIONS "${interpreter_options}")

add_library(jvm SHARED)
target_link_libraries(jvm PRIVATE vm_objects)
set(exports "${PROJECT_SOURCE_DIR}/cmake/exports.map")
target_link_options(jvm PRIVATE "LINKER:--version-script=${exports}" LINKER:-Bsymbolic,-z,defs,-O1)
set_target_properties(jvm PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${JDK_HOME}/lib/server" LINK_DEPENDS "${exports}")

add_custom_command(OUTPUT "${JDK_HOME}/lib/jvm.cfg"
    COMMAND "${PROJECT_SOURCE_DIR}/scripts/make-jdk-home.sh" "${JDK}" "${JDK_HOME}"
    DEPENDS scripts/make-jdk-home.sh "${JDK}/lib/modules"
    COMMENT "Laying out ${JDK_HOME}" VERBATIM)
add_custom_target(jdk_home ALL DEPENDS "${JDK_HOME}/lib/jvm.cfg")

# Through an archive, a program takes from the VM only what it uses. A thin one is quick to make.
set(CMAKE_C_ARCHIVE_CREATE "<CMAKE_AR> qcT <TARGET> <OBJECTS>")
set(CMAKE_C_ARCHIVE_FINISH "")
add_library(vm_archive STATIC)
target_link_libraries(vm_archive PUBLIC vm_objects)

add_subdirectory(api)
add_subdirectory(tools)
add_subdirectory(training)

enable_testing()
add_subdirectory(tests EXCLUDE_FROM_ALL)
if(CEZVE_FUZZ)
    add_subdirectory(tests/fuzz EXCLUDE_FROM_ALL)
endif()
