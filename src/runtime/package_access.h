// package_access.h: the security manager's say in which classes a protection domain may name.
#pragma once

#include "model/loader.h"

bool has_security_manager(void);

// Whether a class that `user` names must pass check_package_access. Never reaches a safepoint.
bool package_access_is_checked(const Class *user);

// For a class that `loader` has just found on behalf of code in `domain`, which may be null. The caller keeps the
// loader alive, and so the class.
MAY_THROW bool check_domain_access(Thread *thread, Loader *loader, Object *domain, Class *class);

// The same for a class that `user` names.
MAY_THROW bool check_package_access(Thread *thread, const Class *user, Class *class);
