// lambda.h: a lambda expression or a method reference, as LambdaMetafactory's arguments describe it.
#pragma once

#include "runtime/call_sites/site.h"

typedef struct Lambda {
    DynamicSite *site;  // Its name is the interface method's, and its type takes the captured values to the interface.
    VECTOR(Class *) interfaces;
    VECTOR(Signature) methods;  // The interface's erased method, then its bridges.
    Signature dynamic_type;     // What is enforced at each call.
    bool is_serializable;

    // The implementation.
    ReferenceKind kind;
    Class *class;  // As the reference names it.
    Method *method;
    Signature type;  // Of its method handle: a receiver is the first parameter, and a constructor has a result.
} Lambda;

bool lambda_inherits_serializable(const Lambda *lambda);

// Writes the class of a lambda that has passed the factory's checks. If it captures anything, the last method makes an
// instance. Returns false if some value has no conversion to the type that it is passed as.
bool write_lambda_class(const Lambda *lambda, ClassWriter *out);
