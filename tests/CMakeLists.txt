# The target `test_programs` builds the tests' native parts; run_tests.py runs everything.
add_custom_target(test_programs)

# Each unit/*_test.c is a program.
find_library(ZYDIS Zydis)
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
foreach(source IN LISTS unit_tests)
    get_filename_component(name "${source}" NAME_WE)
    add_executable(${name} "${source}")
    target_include_directories(${name} PRIVATE .)
    target_compile_definitions(${name} PRIVATE SYSTEM_JDK="${JDK}" BUILT_JDK="${JDK_HOME}")
    target_link_libraries(${name} PRIVATE vm_archive cmocka $<$<BOOL:${ZYDIS}>:${ZYDIS}>)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY unit)
    add_dependencies(test_programs ${name})
    add_test(NAME ${name} COMMAND ${name})
endforeach()

# A C file beside a Java test is the JNI library of the same name.
file(GLOB_RECURSE jni_libraries CONFIGURE_DEPENDS java/*.c)
foreach(source IN LISTS jni_libraries)
    get_filename_component(name "${source}" NAME_WE)
    add_library(${name} MODULE "${source}")
    target_link_libraries(${name} PRIVATE pthread)
    set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY native)
    add_dependencies(test_programs ${name})
endforeach()

if(NOT CEZVE_SANITIZE)
    add_subdirectory(races)
endif()
