# The unit tests of the parallel collectors under ThreadSanitizer, with just the folders that they use.
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)  # Or the lint would see each file twice.
set(folders base os classfile model code thread heap)
list(TRANSFORM folders REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/\\1/*.[cS]")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folders})
add_library(vm_for_races STATIC ${sources})
# It cannot model the fences of code that these tests run on one thread.
target_compile_options(vm_for_races PUBLIC -fsanitize=thread $<$<C_COMPILER_ID:GNU>:-Wno-tsan>)
target_link_options(vm_for_races PUBLIC -fsanitize=thread)
target_link_libraries(vm_for_races PUBLIC m pthread dl)

add_custom_target(races)
foreach(name IN ITEMS space work_stealing collector shadow_heap)
    add_executable(${name}_races ../unit/${name}_test.c)
    target_include_directories(${name}_races PRIVATE ..)
    target_link_libraries(${name}_races PRIVATE vm_for_races cmocka)
    # The sanitizer of gcc 12 cannot cope with the randomized addresses of recent kernels.
    add_custom_target(run_${name}_races USES_TERMINAL
        COMMAND "${CMAKE_COMMAND}" -E env TSAN_OPTIONS=halt_on_error=1 setarch --addr-no-randomize $<TARGET_FILE:${name}_races>)
    add_dependencies(races run_${name}_races)
endforeach()
