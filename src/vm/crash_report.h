// crash_report.h: turns a fatal signal into a file that says where the process was.
#pragma once

void crash_report_install(void);
