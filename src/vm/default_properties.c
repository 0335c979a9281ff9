#include "vm/default_properties.h"

#include "base/log.h"
#include "base/memory.h"
#include "base/options.h"
#include "model/field.h"
#include "os/file.h"
#include "os/library.h"
#include "runtime/boot_path.h"
#include "runtime/loading.h"
#include "runtime/properties.h"

#define JAVA_RELEASE "17"
#define COMPILER_COMMAND "jdk.compiler/com.sun.tools.javac."

// The JDK in which the library holding `address` lies, `depth` levels down; or NULL. The caller frees it.
static char *home_above(const void *address, int depth) {
    const char *path = address ? os_library_path_of(address) : NULL;
    if (!path) return NULL;
    // Links are not followed: in a JDK made of links to another's files, they lead away from it.
    char *home = checked_strdup(path);
    for (char *slash; depth-- && (slash = strrchr(home, '/'));) *slash = '\0';
    AUTO_FREE char *modules = checked_format("%s/lib/modules", home);
    char *canonical = os_file_exists(modules) ? realpath(home, NULL) : NULL;
    free(home);
    return canonical;
}

static char *find_java_home(void) {
    char *home = home_above(find_java_home, 3);  // lib/server/libjvm.so
    // Under -XXaltjvm this library lies anywhere, but the launcher's does not.
    return home ? home : home_above(os_library_symbol(os_library_open(NULL), "JLI_Launch"), 2);
}

static void set_library_path(void) {
    // Debian and its derivatives keep JNI libraries in folders of their own.
    const char *system_path =
        os_is_directory("/usr/lib/x86_64-linux-gnu")
            ? "/usr/lib/x86_64-linux-gnu/jni:/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:/usr/lib/jni"
            : "/usr/lib64:/lib64";
    const char *user_path = getenv("LD_LIBRARY_PATH");
    AUTO_FREE char *path = checked_format("%s%s/usr/java/packages/lib:%s:/lib:/usr/lib", user_path ? user_path : "",
                                          user_path ? ":" : "", system_path);
    property_set("java.library.path", path);
}

bool set_default_properties(void) {
    AUTO_FREE char *home = find_java_home();
    if (!home) {
        log_error("Cannot find the JDK: there is no lib/modules above %s", os_library_path_of(find_java_home));
        return false;
    }
    AUTO_FREE char *libraries = checked_format("%s/lib", home);
    property_set("java.home", home);
    property_set("sun.boot.library.path", libraries);
    set_library_path();
    const char *class_path = getenv("CLASSPATH");
    property_set("java.class.path", class_path ? class_path : "");
    return true;
}

static const char *library_version(void) {
    const Class *class = find_loaded_class(boot_loader, "java/lang/VersionProps");
    for (int index = 0; class && index < class->field_count; index++) {
        const Field *field = &class->fields[index];
        int constant = field_info(field)->constant_value_index;
        if (constant && !strcmp(field_name(field), "java_runtime_version"))
            return constant_string(class->file, constant);
    }
    return "of an unknown version";
}

// The JDK's compiler, as a tool or as the launcher of a source file, takes its class path from this property when it is
// given none; failing that from the VM's, or as a tool from the current folder.
static void offer_api_to_compiler(void) {
    const char *command = property_get("sun.java.command"), *path = property_get("env.class.path");
    if (!command || strncmp(command, COMPILER_COMMAND, strlen(COMPILER_COMMAND)) != 0) return;
    if (!path && !property_get("application.home")) path = property_get("java.class.path");
    AUTO_FREE char *api = java_api_path();
    AUTO_FREE char *extended = checked_format("%s:%s", path && *path ? path : ".", api);
    property_set("env.class.path", extended);
}

static void limit_direct_memory(void) {
    if (!OPTION_IS_GIVEN(max_direct_memory_size) && !options.max_direct_memory_size) return;
    AUTO_FREE char *size = checked_format("%zu", options.max_direct_memory_size);
    property_set("sun.nio.MaxDirectMemorySize", size);
}

bool set_vm_properties(void) {
    offer_api_to_compiler();
    limit_direct_memory();
    const char *version = library_version();
    if (strtol(version, NULL, 10) != strtol(JAVA_RELEASE, NULL, 10)) {
        log_error("Cezve needs OpenJDK " JAVA_RELEASE ", but %s is OpenJDK %s", property_get("java.home"), version);
        return false;
    }
    property_set("java.vm.specification.name", "Java Virtual Machine Specification");
    property_set("java.vm.specification.vendor", "Oracle Corporation");
    property_set("java.vm.specification.version", JAVA_RELEASE);
    property_set("java.vm.name", "Cezve 64-Bit Server VM");
    property_set("java.vm.vendor", "The Cezve project");
    // Programs read the JDK's update from this one.
    property_set("java.vm.version", version);
    property_set("java.vm.info", !options.use_compiler     ? "interpreted mode"
                                 : options.use_interpreter ? "mixed mode"
                                                           : "compiled mode");
    property_set("cezve.version", CEZVE_VERSION);
    property_set("jdk.debug", "release");
    if (options.use_compiler) property_set("sun.management.compiler", "Cezve 64-Bit Tiered Compiler");
    return true;
}
