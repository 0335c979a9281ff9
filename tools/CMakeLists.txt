# bin/cezve
file(GLOB_RECURSE tool_sources CONFIGURE_DEPENDS *.c)
add_executable(cezve ${tool_sources})
target_include_directories(cezve PRIVATE .)
target_link_libraries(cezve PRIVATE vm_archive z jansson microhttpd)
set_target_properties(cezve PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${JDK_HOME}/bin")

# The pages, which page.c embeds.
find_program(ESBUILD esbuild PATHS web/node_modules/.bin REQUIRED)
find_path(NODE_MODULES chart.js/package.json PATHS /usr/share/nodejs web/node_modules REQUIRED)
set(web_build "${CMAKE_CURRENT_BINARY_DIR}/web")
file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS web/src/*)
foreach(page IN ITEMS heap trace watch)
    list(APPEND entry_points "${page}=${CMAKE_CURRENT_SOURCE_DIR}/web/src/${page}/main.ts")
    list(APPEND bundles "${web_build}/${page}.js" "${web_build}/${page}.css")
endforeach()
add_custom_command(OUTPUT ${bundles}
    COMMAND "${CMAKE_COMMAND}" -E env "NODE_PATH=${NODE_MODULES}"
        "${ESBUILD}" ${entry_points} --bundle --minify --log-level=warning "--outdir=${web_build}"
    DEPENDS ${web_sources} COMMENT "Bundling the pages" VERBATIM)
set_source_files_properties(page.c PROPERTIES OBJECT_DEPENDS "${bundles}" COMPILE_DEFINITIONS "WEB_BUILD=\"${web_build}\"")
