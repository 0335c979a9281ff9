// lambda.c: resolves the arguments of LambdaMetafactory, and checks the invariants that its documentation lists. The
// generated class is not verified, so its type safety rests on these checks.
#include "runtime/call_sites/lambda.h"

#include "runtime/access_control.h"
#include "runtime/allocation.h"
#include "runtime/boxes.h"
#include "runtime/loading.h"
#include "runtime/member_names.h"
#include "runtime/package_access.h"
#include "runtime/properties.h"

enum { FLAG_SERIALIZABLE = 1, FLAG_MARKERS = 2, FLAG_BRIDGES = 4 };
enum { INTERFACE_TYPE_ARGUMENT, IMPLEMENTATION_ARGUMENT, DYNAMIC_TYPE_ARGUMENT, COMMON_ARGUMENT_COUNT };

// ---- Resolving. Each function fails as the linkers do.

static bool resolve_type_argument(DynamicSite *site, int position, Signature *signature) {
    uint16_t index = site_argument(site, position, CONSTANT_METHOD_TYPE);
    return index && resolve_signature(site, constant_method_type(site->file, index), signature);
}

static bool add_method(Lambda *lambda, int position) {
    Signature signature;
    if (!resolve_type_argument(lambda->site, position, &signature)) return false;
    VECTOR_FOR_EACH(&lambda->methods, earlier)
    if (!strcmp(earlier->descriptor, signature.descriptor)) return false;
    VECTOR_PUSH(&lambda->methods, signature);
    return true;
}

static bool add_interface(Lambda *lambda, Class *interface) {
    if (!class_is_interface(interface) ||
        attribute_find(interface->file, interface->file->attributes, ATTRIBUTE_PERMITTED_SUBCLASSES).data)
        return false;
    VECTOR_FOR_EACH(&lambda->interfaces, earlier)
    if (*earlier == interface) return true;
    VECTOR_PUSH(&lambda->interfaces, interface);
    return true;
}

// Whether an instruction in a nestmate of the host does just what the method handle would.
static bool is_plainly_callable(const Lambda *lambda) {
    const Class *host = lambda->site->host;
    const Method *method = lambda->method;
    if (!method || class_is_array(lambda->class) || method_is_caller_sensitive(method)) return false;
    if (method->access_flags & ACC_PROTECTED && !in_same_package(host, method->holder)) return false;
    // The library asks a security manager about the packages of other loaders.
    if (method->holder->loader != host->loader && has_security_manager()) return false;
    // The serialized form tells of the declaring class, and of a kind that depends on it.
    if (lambda->is_serializable && method->holder != lambda->class) return false;
    return lambda->kind != REF_INVOKE_SPECIAL || (method->holder == host && method_is_private(method));
}

static bool has_receiver(const Lambda *lambda) {
    return lambda->kind != REF_INVOKE_STATIC && lambda->kind != REF_NEW_INVOKE_SPECIAL;
}

static bool resolve_implementation(Lambda *lambda) {
    DynamicSite *site = lambda->site;
    const ClassFile *file = site->file;
    uint16_t index = site_argument(site, IMPLEMENTATION_ARGUMENT, CONSTANT_METHOD_HANDLE);
    if (!index || is_field_kind(lambda->kind = constant_method_handle_kind(file, index))) return false;
    Signature *type = &lambda->type;
    if (!resolve_handle_member(site->thread, class_version(site->host, file), index, &lambda->class,
                               (void **)&lambda->method) ||
        !resolve_signature(site, constant_member_descriptor(file, constant_method_handle_member(file, index)), type))
        return false;
    if (lambda->kind == REF_NEW_INVOKE_SPECIAL) type->result = lambda->class;
    if (has_receiver(lambda)) {
        Class **parameters = ARENA_ARRAY(site->arena, Class *, type->count + 1);
        parameters[0] = lambda->class;
        memcpy(parameters + 1, type->parameters, (size_t)type->count++ * sizeof *parameters);
        type->parameters = parameters;
    }
    return true;
}

static bool resolve_common_arguments(DynamicSite *site, Lambda *lambda) {
    *lambda = (Lambda){.site = site, .interfaces.arena = site->arena, .methods.arena = site->arena};
    return add_method(lambda, INTERFACE_TYPE_ARGUMENT) && resolve_implementation(lambda) &&
           resolve_type_argument(site, DYNAMIC_TYPE_ARGUMENT, &lambda->dynamic_type) &&
           add_interface(lambda, site->type.result);
}

// ---- Checking

// The box of a primitive `from` is loaded. A value that is returned may also be cast to a subtype.
static bool is_adaptable(const Class *from, const Class *to, bool is_returned) {
    if (from == to) return true;
    if (class_is_primitive(to)) {
        BasicType source = class_is_primitive(from) ? class_basic_type(from) : boxed_type(from);
        if (source == TYPE_REFERENCE) return is_returned;
        return basic_type_widens(source, class_basic_type(to));
    }
    if (!class_is_primitive(from)) return is_returned || is_subtype(from, to);
    return is_subtype(find_loaded_class(boot_loader, box_class_name(class_basic_type(from))), to);
}

static bool is_void(const Class *type) { return type == library.primitives[TYPE_VOID]; }

static bool is_same_or_subtype(const Class *type, const Class *super) {
    return type == super || (!class_is_primitive(type) && !class_is_primitive(super) && is_subtype(type, super));
}

static bool suits_dynamic_type(const Signature *method, const Signature *dynamic) {
    if (method->count != dynamic->count) return false;
    for (int index = 0; index < method->count; index++)
        if (!is_same_or_subtype(dynamic->parameters[index], method->parameters[index])) return false;
    if (is_void(dynamic->result) || is_void(method->result)) return dynamic->result == method->result;
    return is_adaptable(dynamic->result, method->result, false);
}

static bool suits_implementation(const Lambda *lambda) {
    const Signature *captured = &lambda->site->type, *dynamic = &lambda->dynamic_type, *type = &lambda->type;
    if (type->count != captured->count + dynamic->count) return false;
    for (int index = 0; index < type->count; index++) {
        bool is_captured = index < captured->count;
        const Class *given = is_captured ? captured->parameters[index] : dynamic->parameters[index - captured->count];
        const Class *taken = type->parameters[index];
        bool suits = index == 0 && has_receiver(lambda) ? is_same_or_subtype(given, taken)
                     : is_captured                      ? given == taken
                                                        : is_adaptable(given, taken, false);
        if (!suits) return false;
    }
    return is_void(dynamic->result) || (!is_void(type->result) && is_adaptable(type->result, dynamic->result, true));
}

MAY_THROW static bool load_box_of(Thread *thread, const Class *type) {
    return !class_is_primitive(type) || is_void(type) ||
           load_class(thread, boot_loader, box_class_name(class_basic_type(type)));
}

static bool passes_checks(const Lambda *lambda) {
    Thread *thread = lambda->site->thread;
    for (int index = 0; index < lambda->dynamic_type.count; index++)
        if (!load_box_of(thread, lambda->dynamic_type.parameters[index])) return false;
    if (!load_box_of(thread, lambda->dynamic_type.result) || !load_box_of(thread, lambda->type.result)) return false;
    VECTOR_FOR_EACH(&lambda->methods, method)
    if (!suits_dynamic_type(method, &lambda->dynamic_type)) return false;
    return is_plainly_callable(lambda) && suits_implementation(lambda) && !strpbrk(lambda->site->name, ".;[/<>");
}

// ---- Linking

// These properties ask the library for other classes than it usually makes, or for copies of them.
static bool library_is_asked_for(void) {
    return property_get("jdk.internal.lambda.dumpProxyClasses") ||
           property_get("jdk.internal.lambda.disableEagerInitialization");
}

// A lambda that captures nothing has one instance, which the site passes through an identity function.
MAY_THROW static bool link_to_instance(DynamicSite *site, Class *class) {
    Class *objects = require_boot_class(site->thread, "java/util/Objects");
    if (!objects || !(site->invoker->appendix = new_object(site->thread, class))) return false;
    site->invoker->method = class_declared_method(objects, "requireNonNull", "(Ljava/lang/Object;)Ljava/lang/Object;");
    return true;
}

static bool link_resolved(const Lambda *lambda) {
    DynamicSite *site = lambda->site;
    CLASS_WRITER_SCOPE(out);
    if (library_is_asked_for() || !passes_checks(lambda) || !write_lambda_class(lambda, &out)) return false;
    Class *class = define_nestmate(site, &out);
    return site->type.count ? site_calls_last_method(site, class) : class && link_to_instance(site, class);
}

bool link_lambda(DynamicSite *site) {
    Lambda lambda;
    return site->arguments.count == COMMON_ARGUMENT_COUNT && resolve_common_arguments(site, &lambda) &&
           link_resolved(&lambda);
}

// Negative if the argument is not an integer.
static int32_t take_integer(const DynamicSite *site, int *position) {
    uint16_t index = site_argument(site, (*position)++, CONSTANT_INTEGER);
    return index ? constant_integer(site->file, index) : -1;
}

static bool add_marker(Lambda *lambda, int position) {
    DynamicSite *site = lambda->site;
    uint16_t index = site_argument(site, position, CONSTANT_CLASS);
    Class *marker = index ? resolve_class(site->thread, class_version(site->host, site->file), index) : NULL;
    return marker && add_interface(lambda, marker);
}

// A count, and that many arguments.
static bool take_list(Lambda *lambda, int *position, bool (*add)(Lambda *lambda, int position)) {
    int32_t count = take_integer(lambda->site, position);
    for (int32_t taken = 0; taken < count; taken++)
        if (!add(lambda, (*position)++)) return false;
    return count >= 0;
}

bool link_flagged_lambda(DynamicSite *site) {
    Lambda lambda;
    int position = COMMON_ARGUMENT_COUNT;
    int32_t flags = take_integer(site, &position);
    if (flags < 0 || !resolve_common_arguments(site, &lambda) ||
        (flags & FLAG_MARKERS && !take_list(&lambda, &position, add_marker)) ||
        (flags & FLAG_BRIDGES && !take_list(&lambda, &position, add_method)) || position != site->arguments.count)
        return false;
    lambda.is_serializable = flags & FLAG_SERIALIZABLE;
    if (lambda.is_serializable && !lambda_inherits_serializable(&lambda))
        VECTOR_PUSH(&lambda.interfaces, library.serializable);
    return link_resolved(&lambda);
}
