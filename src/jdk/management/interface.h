// interface.h: the table that libmanagement and libmanagement_ext get from JVM_GetManagement.
//
// The JDK installs no header for it. The order of the slots, the layouts and the numbers are those of version 3, which
// JDK 17 asks for. Each file here fills in one group of slots.
#pragma once

#include "heap/pools.h"
#include "jdk/entry.h"

enum { MANAGEMENT_VERSION = 0x20030000 };

typedef enum Statistic {
    STATISTIC_PEAK_THREAD_COUNT = 801,
    STATISTIC_CONTENTION_COUNT,
    STATISTIC_CONTENTION_TIME,
    STATISTIC_PEAK_POOL_USAGE = 805,
} Statistic;

// A usage threshold has a high mark, which triggers its sensor, and a low one, which clears it.
typedef enum Threshold { USAGE_HIGH = 901, USAGE_LOW, COLLECTION_USAGE_HIGH, COLLECTION_USAGE_LOW } Threshold;

typedef struct OptionalSupport {
    unsigned low_memory_detection : 1, compilation_time : 1, thread_contention : 1, current_thread_cpu_time : 1,
        other_thread_cpu_time : 1, object_monitor_usage : 1, synchronizer_usage : 1, thread_allocated_memory : 1,
        diagnostic_commands : 1;
} OptionalSupport;

typedef struct OptionDescription {
    jstring name;
    jvalue value;
    enum { VALUE_BOOLEAN = 1, VALUE_STRING, VALUE_LONG, VALUE_DOUBLE } type;
    enum { ORIGIN_DEFAULT = 1, ORIGIN_COMMAND_LINE, ORIGIN_MANAGEMENT } origin;
    unsigned is_writeable : 1, is_external : 1;
    void *reserved[2];
} OptionDescription;

typedef struct CollectorAttribute {
    const char *name;
    char type;
    const char *description;
} CollectorAttribute;

// The caller supplies the arrays.
typedef struct CollectionReport {
    jlong number, start_time, end_time;
    jobjectArray usage_before, usage_after;
    jint attribute_capacity;
    jvalue *attributes;
    jint attribute_count;
} CollectionReport;

typedef struct CommandDescription {
    const char *name, *description, *impact;
    const char *permission_class, *permission_name, *permission_action;
    int parameter_count;
    jboolean is_enabled;
} CommandDescription;

typedef struct ParameterDescription {
    const char *name, *description, *type, *default_value;
    jboolean is_mandatory, is_option, is_repeatable;
    int position;
} ParameterDescription;

// A thread is named by its identifier, or by 0 for the caller; a pool or a manager by its bean.
typedef struct ManagementFunctions {
    void *reserved[2];
    jint (*get_version)(JNIEnv *);
    jint (*get_optional_support)(JNIEnv *, OptionalSupport *);
    jint (*get_thread_info)(JNIEnv *, jlongArray threads, jint max_depth, jobjectArray infos);
    jobjectArray (*get_memory_pools)(JNIEnv *, jobject manager);
    jobjectArray (*get_memory_managers)(JNIEnv *, jobject pool);
    jobject (*get_pool_usage)(JNIEnv *, jobject pool);
    jobject (*get_peak_pool_usage)(JNIEnv *, jobject pool);
    jlong (*get_allocated_bytes)(JNIEnv *, jlong thread);
    void (*get_allocated_bytes_of_each)(JNIEnv *, jlongArray threads, jlongArray sizes);
    jobject (*get_memory_usage)(JNIEnv *, jboolean of_heap);
    jlong (*get_long_attribute)(JNIEnv *, jobject manager, int attribute);
    jboolean (*get_boolean_attribute)(JNIEnv *, int attribute);
    jboolean (*set_boolean_attribute)(JNIEnv *, int attribute, jboolean value);
    jint (*get_long_attributes)(JNIEnv *, jobject manager, const int *attributes, jint count, jlong *values);
    jobjectArray (*find_monitor_deadlocks)(JNIEnv *);
    void *get_cpu_time_of_jdk_5;
    jobjectArray (*get_option_names)(JNIEnv *);
    jint (*get_options)(JNIEnv *, jobjectArray names, OptionDescription *descriptions, jint capacity);
    jint (*get_internal_thread_times)(JNIEnv *, jobjectArray names, jlongArray times);
    jboolean (*reset_statistic)(JNIEnv *, jvalue subject, Statistic);
    void (*set_pool_sensor)(JNIEnv *, jobject pool, Threshold, jobject sensor);
    jlong (*set_pool_threshold)(JNIEnv *, jobject pool, Threshold, jlong bytes);
    jobject (*get_pool_collection_usage)(JNIEnv *, jobject pool);
    jint (*get_collector_attributes)(JNIEnv *, jobject manager, CollectorAttribute *attributes, jint capacity);
    void (*get_last_collection)(JNIEnv *, jobject manager, CollectionReport *report);
    jlong (*get_cpu_time)(JNIEnv *, jlong thread, jboolean with_system_time);
    void (*get_cpu_time_of_each)(JNIEnv *, jlongArray threads, jlongArray times, jboolean with_system_time);
    jint (*dump_heap)(JNIEnv *, jstring path, jboolean live_only);
    jobjectArray (*find_deadlocks)(JNIEnv *, jboolean monitors_only);
    void (*set_option)(JNIEnv *, jstring name, jvalue value);
    jlong (*get_total_allocated_bytes)(JNIEnv *);
    jobjectArray (*dump_threads)(JNIEnv *, jlongArray threads, jboolean with_monitors, jboolean with_synchronizers,
                                 jint max_depth);
    void (*set_collection_notification)(JNIEnv *, jobject manager, jboolean is_enabled);
    jobjectArray (*get_command_names)(JNIEnv *);
    void (*describe_commands)(JNIEnv *, jobjectArray names, CommandDescription *descriptions);
    void (*describe_parameters)(JNIEnv *, jstring command, ParameterDescription *descriptions);
    jstring (*execute_command)(JNIEnv *, jstring line);
    void (*set_command_notification)(JNIEnv *, jboolean is_enabled);
} ManagementFunctions;

_Static_assert(sizeof(ManagementFunctions) == 40 * sizeof(void *), "version 3 has 40 slots");

void management_add_command_functions(ManagementFunctions *functions);
void management_add_memory_functions(ManagementFunctions *functions);
void management_add_notification_functions(ManagementFunctions *functions);
void management_add_option_functions(ManagementFunctions *functions);
void management_add_thread_functions(ManagementFunctions *functions);
void management_add_thread_info_functions(ManagementFunctions *functions);

// The beans are made at first need, and last for ever. Only one of them may be passed to the last two.
MAY_THROW Object *manager_bean(Thread *thread, Manager manager);
Manager manager_of_bean(const Object *bean);
Pool pool_of_bean(const Object *bean);

MAY_THROW Object *new_memory_usage(Thread *thread, PoolUsage usage);
// A GcInfo. The bean is a collector's, and the module jdk.management is present.
MAY_THROW Object *new_collection_info(Thread *thread, Handle bean, const PauseRecord *record);

// From the monotonic clock to milliseconds since the VM started.
int64_t uptime_at(int64_t nanoseconds);

// One of the first three statistics, for one thread or, with 0, for all.
void reset_thread_statistic(Thread *thread, Statistic statistic, int64_t identifier);
