/* How much processor time a container or a service manager allows this process. */
#ifndef BINLITE_SUPPORT_CPU_QUOTA_H
#define BINLITE_SUPPORT_CPU_QUOTA_H

#include <stdint.h>

/* In cores, rounded up, or UINT64_MAX if no limit is known. */
uint64_t cpu_quota(void);

#endif
