#include "service/service.h"

ServiceHooks service_hooks;
