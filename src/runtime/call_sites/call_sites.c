#include "runtime/call_sites/site.h"

#include "base/options.h"
#include "model/agents.h"
#include "runtime/access_control.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/method_types.h"
#include "runtime/mirror.h"

#define INVOKE "java/lang/invoke/"
#define LOOKUP_AND_NAME "(L" INVOKE "MethodHandles$Lookup;Ljava/lang/String;"
#define METHOD_TYPE "L" INVOKE "MethodType;"
#define METHOD_HANDLE "L" INVOKE "MethodHandle;"
#define TO_CALL_SITE ")L" INVOKE "CallSite;"

typedef struct KnownBootstrap {
    const char *class, *name, *descriptor;
    bool (*link)(DynamicSite *site);
} KnownBootstrap;

static const KnownBootstrap known_bootstraps[] = {
    {INVOKE "LambdaMetafactory", "metafactory",
     LOOKUP_AND_NAME METHOD_TYPE METHOD_TYPE METHOD_HANDLE METHOD_TYPE TO_CALL_SITE, link_lambda},
    {INVOKE "LambdaMetafactory", "altMetafactory", LOOKUP_AND_NAME METHOD_TYPE "[Ljava/lang/Object;" TO_CALL_SITE,
     link_flagged_lambda},
    {INVOKE "StringConcatFactory", "makeConcatWithConstants",
     LOOKUP_AND_NAME METHOD_TYPE "Ljava/lang/String;[Ljava/lang/Object;" TO_CALL_SITE, link_concatenation},
    {"java/lang/runtime/ObjectMethods", "bootstrap",
     LOOKUP_AND_NAME "L" INVOKE "TypeDescriptor;Ljava/lang/Class;Ljava/lang/String;[" METHOD_HANDLE
                     ")Ljava/lang/Object;",
     link_record_method},
};

// No loader but the JDK's can define a class of java.*, so the names decide.
static const KnownBootstrap *find_bootstrap(const ClassFile *file, int handle) {
    int member = constant_method_handle_member(file, handle);
    if (constant_method_handle_kind(file, handle) != REF_INVOKE_STATIC ||
        constant_tag(file, member) != CONSTANT_METHODREF)
        return NULL;
    for (const KnownBootstrap *known = known_bootstraps; known != known_bootstraps + COUNT_OF(known_bootstraps);
         known++)
        if (!strcmp(constant_member_name(file, member), known->name) &&
            !strcmp(constant_member_class_name(file, member), known->class) &&
            !strcmp(constant_member_descriptor(file, member), known->descriptor))
            return known;
    return NULL;
}

bool link_known_call_site(Thread *thread, Class *host, uint16_t index, Invoker *invoker) {
    *invoker = (Invoker){0};
    BootstrapMethod bootstrap = constant_bootstrap_method(host->file, index);
    const KnownBootstrap *known = find_bootstrap(host->file, bootstrap.method_handle_index);
    // No other class can name a hidden host.
    if (!known || !options.link_call_sites_directly || host->is_hidden) return true;
    if (!agents_allow_shortcuts()) return true;

    ARENA_SCOPE(arena);
    DynamicSite site = {.thread = thread,
                        .host = host,
                        .file = host->file,
                        .name = constant_member_name(host->file, index),
                        .arguments = bootstrap.arguments,
                        .arena = &arena,
                        .invoker = invoker};
    if (!resolve_signature(&site, constant_member_descriptor(host->file, index), &site.type)) return false;
    return known->link(&site) || !thread->pending_exception;
}

uint16_t site_argument(const DynamicSite *site, int position, ConstantTag tag) {
    uint16_t index = position < site->arguments.count ? site->arguments.items[position] : 0;
    return constant_tag(site->file, index) == tag ? index : 0;
}

bool resolve_signature(DynamicSite *site, const char *descriptor, Signature *signature) {
    *signature = (Signature){.descriptor = descriptor};
    signature->parameters = ARENA_ARRAY(site->arena, Class *, descriptor_parameter_count(descriptor));
    DescriptorIterator type = descriptor_iterate(descriptor);
    while (descriptor_next(&type))
        if (!(signature->parameters[signature->count++] = resolve_type(site->thread, site->host, type.start)))
            return false;
    return (signature->result = resolve_type(site->thread, site->host, type.start));
}

const char *descriptor_of_class(DynamicSite *site, const Class *class) {
    TEXT_SCOPE(text);
    append_class_descriptor(&text, class);
    return arena_strdup(site->arena, text_string(&text));
}

const char *begin_nestmate(DynamicSite *site, ClassWriter *out, const char *suffix) {
    const char *name = arena_format(site->arena, "%s$$%s", site->host->name, suffix);
    class_writer_begin(out, ACC_SUPER | ACC_FINAL | ACC_SYNTHETIC, name);
    return name;
}

static Class *define_written(DynamicSite *site, ClassWriter *out, ClassDefinition definition) {
    TEXT_SCOPE(bytes);
    if (!class_writer_finish(out, &bytes)) return NULL;
    definition.bytes = (const uint8_t *)bytes.characters;
    definition.length = bytes.length;
    definition.source = site->host->name;
    definition.is_hidden = definition.is_generated = true;
    Class *class = define_class(site->thread, &definition);
    if (!class) return NULL;
    loader_depend_on(site->host->loader, class->loader);
    return initialize_class(site->thread, class) ? class : NULL;
}

Class *define_nestmate(DynamicSite *site, ClassWriter *out) {
    Class *nest_host = class_nest_host(site->thread, site->host);
    if (!nest_host) return NULL;
    HANDLE_SCOPE(site->thread);
    Handle domain = handle_new(site->thread, class_protection_domain(site->host));
    return define_written(
        site, out,
        (ClassDefinition){
            .loader = site->host->loader, .protection_domain = domain, .nest_host = nest_host, .is_strong = true});
}

Class *define_library_helper(DynamicSite *site, ClassWriter *out) {
    return define_written(site, out,
                          (ClassDefinition){.loader = boot_loader, .is_strong = site->host->loader->permanent});
}

bool site_calls_last_method(DynamicSite *site, Class *class) {
    if (class) site->invoker->method = &class->methods[class->method_count - 1];
    return class;
}
