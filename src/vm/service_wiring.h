// service_wiring.h: joins service/ to the runtime and to the agents.
#pragma once

void wire_service(void);
