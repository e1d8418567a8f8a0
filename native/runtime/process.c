#include "process.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_LINE = 4096 };

// The file's first line, or an empty one if there is no such file.
static const char *readLine(char line[LONGEST_LINE], const char *folder, const char *name) {
  FILE *file = snprintf(line, LONGEST_LINE, "%s/%s", folder, name) < LONGEST_LINE ? fopen(line, "re") : NULL;
  if (!file || !fgets(line, LONGEST_LINE, file)) *line = 0;
  if (file) fclose(file);
  return line;
}

// Version 2 of control groups has one file, and version 1 has two. A quota of "max" or -1 is none.
static long long quotaOf(const char *group) {
  char line[LONGEST_LINE];
  long long quota = 0, period = 0;
  sscanf(readLine(line, group, "cpu.max"), "%lld %lld", &quota, &period);
  sscanf(readLine(line, group, "cpu.cfs_quota_us"), "%lld", &quota);
  sscanf(readLine(line, group, "cpu.cfs_period_us"), "%lld", &period);
  return quota > 0 && period > 0 ? (quota + period - 1) / period : INT_MAX;
}

int memrefCpuQuota(const char *membership, const char *mount) {
  FILE *groups = fopen(membership, "re");
  if (!groups) return INT_MAX;
  long long least = INT_MAX;
  // A line is "0::/path" in version 2, and "4:cpu,cpuacct:/path" in version 1.
  for (char line[LONGEST_LINE], group[LONGEST_LINE]; fgets(line, sizeof line, groups);) {
    char *controllers = strchr(line, ':'), *path = controllers ? strchr(++controllers, ':') : NULL;
    if (!path) continue;
    *path++ = 0;
    if (*controllers && !strstr(controllers, "cpu")) continue;
    snprintf(group, sizeof group, "%s/%s%.*s/", mount, controllers, (int)strcspn(path, "\n"), path);
    // A group is bound by those above it too, and a container may see only the top one.
    for (char *end; (end = strrchr(group + strlen(mount), '/'));) {
      *end = 0;
      long long quota = quotaOf(group);
      if (quota < least) least = quota;
    }
  }
  fclose(groups);
  return least;
}

// The kernel is asked, because this code may have been loaded only after the fork.
bool memrefIsForked(void) {
  static const unsigned PF_FORKNOEXEC = 0x40;
  char line[LONGEST_LINE];
  const char *afterName = strrchr(readLine(line, "/proc/self", "stat"), ')');
  unsigned flags = 0;
  if (afterName) sscanf(afterName, ") %*c %*d %*d %*d %*d %*d %u", &flags);
  return flags & PF_FORKNOEXEC;
}
