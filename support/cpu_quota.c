#include "support/cpu_quota.h"

#include "support/bits.h"
#include "support/string.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define CGROUP_ROOT "/sys/fs/cgroup"

enum { NUMBERS_ROOM = 64 };

/* TEXT is empty if the file cannot be read. */
static const char *read_text(const char *path, char *text, size_t room) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  ssize_t size = descriptor >= 0 ? read(descriptor, text, room - 1) : 0;
  if (descriptor >= 0)
    close(descriptor);
  text[size > 0 ? size : 0] = '\0';
  return text;
}

/* "max" and -1 both mean no limit. */
static uint64_t cores_of(const char *quota_text, const char *period_text) {
  long long quota = strtoll(quota_text, NULL, 10);
  long long period = strtoll(period_text, NULL, 10);
  return quota > 0 && period > 0 ? (uint64_t)((quota - 1) / period + 1) : UINT64_MAX;
}

/* Each of the groups above this process's may have a limit, as "QUOTA PERIOD". */
static uint64_t quota_of_group(struct string group) {
  uint64_t cores = UINT64_MAX;
  for (;;) {
    char path[PATH_MAX];
    char text[NUMBERS_ROOM];
    snprintf(path, sizeof path, CGROUP_ROOT "%.*s/cpu.max", STRING_ARGUMENTS(group));
    read_text(path, text, sizeof text);
    cores = min_u64(cores, cores_of(text, text + strcspn(text, " ")));
    const char *slash = memrchr(group.data, '/', group.length);
    if (!slash || group.length == 1)
      return cores;
    group = string_between(group.data, slash);
  }
}

/* With the first version of cgroups, a container sees its own group as the root. */
uint64_t cpu_quota(void) {
  char quota[NUMBERS_ROOM];
  char period[NUMBERS_ROOM];
  if (*read_text(CGROUP_ROOT "/cpu/cpu.cfs_quota_us", quota, sizeof quota))
    return cores_of(quota, read_text(CGROUP_ROOT "/cpu/cpu.cfs_period_us", period, sizeof period));
  char groups[PATH_MAX];
  const char *line = strstr(read_text("/proc/self/cgroup", groups, sizeof groups), "0::/");
  const char *group = line ? line + strlen("0::") : "";
  return quota_of_group((struct string){group, strcspn(group, "\n")});
}
