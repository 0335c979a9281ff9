// service_wiring.h: joins service/ to the runtime below it and to the agents above it.
#pragma once

void wire_service(void);
