# The target `boot_image` makes lib/server/boot.image. `make` builds it; a bare `ninja` does not, and the VM then
# ignores an image that an earlier build made.
file(GLOB training_sources CONFIGURE_DEPENDS *.java)
set(classes "${CMAKE_CURRENT_BINARY_DIR}/classes")
set(jar "${CMAKE_CURRENT_BINARY_DIR}/training.jar")
add_custom_command(OUTPUT "${jar}"
    COMMAND "${CMAKE_COMMAND}" -E rm -rf "${classes}"
    COMMAND "${JDK}/bin/javac" -J-XX:TieredStopAtLevel=1 -Xlint:all -d "${classes}" ${training_sources}
    COMMAND "${JDK}/bin/jar" --create --file "${jar}" --main-class Hello -C "${classes}" .
    DEPENDS ${training_sources}
    COMMENT "Compiling the training programs" VERBATIM)

set(image "${JDK_HOME}/lib/server/boot.image")
add_custom_command(OUTPUT "${image}"
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/make-boot-image.sh" "${JDK_HOME}" "${CMAKE_CURRENT_BINARY_DIR}"
    DEPENDS make-boot-image.sh jvm "${jar}" "${JDK}/lib/modules"
    COMMENT "Making the boot image" VERBATIM)
add_custom_target(boot_image DEPENDS "${image}")
add_dependencies(boot_image jdk_home)
