set(source "${PROJECT_SOURCE_DIR}/src")
file(GLOB fuzzed_sources CONFIGURE_DEPENDS
    "${source}/base/*.c" "${source}/classfile/*.c"
    "${source}/model/*.c" "${source}/os/*.c"
    "${source}/runtime/null_message.c" "${source}/runtime/verifier/*.c")
add_library(fuzzed STATIC ${fuzzed_sources})
target_compile_options(fuzzed PRIVATE -fsanitize=fuzzer-no-link)

# At a fixed address, the mock classes lie low enough for the 32-bit addresses that stand for classes.
add_executable(class_file_fuzzer class_file_fuzzer.c mock_loader.c)
target_link_libraries(class_file_fuzzer PRIVATE fuzzed)
target_link_options(class_file_fuzzer PRIVATE -fsanitize=fuzzer -no-pie LINKER:--wrap=class_declared_field)

add_executable(write_seeds write_seeds.c)
target_include_directories(write_seeds PRIVATE ..)
target_link_libraries(write_seeds PRIVATE fuzzed)
add_dependencies(class_file_fuzzer write_seeds)

set(tools "${PROJECT_SOURCE_DIR}/tools")
file(GLOB dump_sources CONFIGURE_DEPENDS "${source}/service/analysis/*.c" "${tools}/heap/*.c")
list(FILTER dump_sources EXCLUDE REGEX "(command|dump_source)\\.c$")
add_executable(heap_dump_fuzzer heap_dump_fuzzer.c "${tools}/progress.c" ${dump_sources})
target_include_directories(heap_dump_fuzzer PRIVATE "${tools}")
target_compile_options(heap_dump_fuzzer PRIVATE -fsanitize=fuzzer-no-link)
target_link_libraries(heap_dump_fuzzer PRIVATE fuzzed z jansson)
target_link_options(heap_dump_fuzzer PRIVATE -fsanitize=fuzzer)
