#include "binutils/ldd/platform.h"

#include "support/string.h"

#include <stdio.h>

static const struct platform platforms[] = {
    {EM_X86_64, true, "x86_64", "x86_64-linux-gnu", "/lib64/ld-linux-x86-64.so.2",
     "linux-vdso.so.1", 0x303},
    {EM_386, false, "i686", "i386-linux-gnu", "/lib/ld-linux.so.2", "linux-gate.so.1", 0x003},
    {EM_AARCH64, true, "aarch64", "aarch64-linux-gnu", "/lib/ld-linux-aarch64.so.1",
     "linux-vdso.so.1", 0xa03},
    {EM_ARM, false, "v7l", "arm-linux-gnueabihf", "/lib/ld-linux-armhf.so.3", "linux-vdso.so.1",
     0x903},
    {EM_RISCV, true, "riscv64", "riscv64-linux-gnu", "/lib/ld-linux-riscv64-lp64d.so.1",
     "linux-vdso.so.1", 0x1003},
};

const struct platform *platform_of(const struct elf_file *file) {
  static const struct platform unknown = {.name = "", .multiarch = "", .interpreter = ""};
  for (size_t i = 0; i < COUNT_OF(platforms); i++)
    if (platforms[i].machine == file->header.machine && platforms[i].is_64 == file->encoding.is_64)
      return &platforms[i];
  return &unknown;
}

/* Each level includes those after it. The features are spelt as in /proc/cpuinfo. */
static const struct {
  uint16_t machine;
  const char *name, *features;
} levels[] = {
    {EM_X86_64, "x86-64-v4", "avx512f avx512bw avx512cd avx512dq avx512vl"},
    {EM_X86_64, "x86-64-v3", "avx avx2 bmi1 bmi2 f16c fma abm movbe xsave"},
    {EM_X86_64, "x86-64-v2", "cx16 lahf_lm popcnt pni sse4_1 sse4_2 ssse3"},
};

static const char *processor_features(void) {
  static char line[16 << 10];
  FILE *file = line[0] ? NULL : fopen("/proc/cpuinfo", "r");
  if (file) {
    while (fgets(line, sizeof line, file) && !starts_with(line, "flags"))
      continue;
    fclose(file);
    line[strcspn(line, "\n")] = '\0';
  }
  return line;
}

static bool has_feature(struct string wanted) {
  struct string features = string_of(processor_features());
  for (struct string feature; string_next_field(&features, ' ', &feature);)
    if (string_equal(feature, wanted))
      return true;
  return false;
}

static bool has_features(struct string wanted) {
  for (struct string feature; string_next_field(&wanted, ' ', &feature);)
    if (!has_feature(feature))
      return false;
  return true;
}

struct string_list supported_hardware_levels(const struct platform *platform) {
  struct string_list names = {0};
  for (size_t i = 0; i < COUNT_OF(levels); i++) {
    if (levels[i].machine != platform->machine)
      continue;
    if (has_features(string_of(levels[i].features)))
      VECTOR_PUSH(&names, levels[i].name);
    else
      names.count = 0;
  }
  return names;
}
