# Cezve's Java API: a folder that the VM and the JDK's own compiler find by themselves, and a jar for build tools.
file(GLOB api_sources CONFIGURE_DEPENDS cezve/*.java)
set(api_classes "${JDK_HOME}/lib/cezve-api")
set(api_jar "${JDK_HOME}/lib/cezve-api.jar")
add_custom_command(OUTPUT "${api_jar}"
    COMMAND "${CMAKE_COMMAND}" -E rm -rf "${api_classes}"
    COMMAND "${JDK}/bin/javac" -J-XX:TieredStopAtLevel=1 -g -Xlint:all -Werror -d "${api_classes}" ${api_sources}
    COMMAND "${CMAKE_COMMAND}" -E chdir "${api_classes}" "${CMAKE_COMMAND}" -E tar cf "${api_jar}" --format=zip cezve
    DEPENDS ${api_sources}
    COMMENT "Compiling the Java API" VERBATIM)
add_custom_target(java_api ALL DEPENDS "${api_jar}")
