# bin/cezve
file(GLOB_RECURSE tool_sources CONFIGURE_DEPENDS *.c)
add_executable(cezve ${tool_sources})
target_include_directories(cezve PRIVATE .)
target_link_libraries(cezve PRIVATE vm_archive z jansson)
set_target_properties(cezve PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${JDK_HOME}/bin")
