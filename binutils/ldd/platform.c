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

#define X86_64_V2 "cx16 lahf_lm popcnt pni sse4_1 sse4_2 ssse3"
#define X86_64_V3 X86_64_V2 " avx avx2 bmi1 bmi2 f16c fma abm movbe xsave"
#define X86_64_V4 X86_64_V3 " avx512f avx512bw avx512cd avx512dq avx512vl"

/* The vendor and the features are spelt as in /proc/cpuinfo. */
static const struct {
  uint16_t machine;
  enum hardware_kind kind;
  const char *name, *features;
} hardware_names[] = {
    {EM_X86_64, HARDWARE_LEVEL, "x86-64-v4", X86_64_V4},
    {EM_X86_64, HARDWARE_LEVEL, "x86-64-v3", X86_64_V3},
    {EM_X86_64, HARDWARE_LEVEL, "x86-64-v2", X86_64_V2},
    {EM_X86_64, HARDWARE_CAPABILITY, "avx512_1", "GenuineIntel " X86_64_V4},
    {EM_X86_64, HARDWARE_CAPABILITY, "x86_64", ""},
    {EM_X86_64, HARDWARE_PLATFORM, "xeon_phi", "GenuineIntel avx512cd avx512er avx512pf"},
    {EM_X86_64, HARDWARE_PLATFORM, "haswell", "GenuineIntel " X86_64_V3},
    {EM_386, HARDWARE_CAPABILITY, "sse2", "sse2"},
    {EM_AARCH64, HARDWARE_CAPABILITY, "atomics", "atomics"},
};

/* The first processor's paragraph of /proc/cpuinfo, with a space before and after each word. */
static const char *processor_description(void) {
  static char text[16 << 10];
  FILE *file = text[0] ? NULL : fopen("/proc/cpuinfo", "r");
  if (!file)
    return text;
  size_t length = 0;
  while (length < sizeof text - 1 && fgets(text + length, (int)(sizeof text - length), file) &&
         text[length] != '\n') {
    length += strlen(text + length);
    text[length - 1] = ' ';
  }
  fclose(file);
  return text;
}

static bool has_feature(struct string wanted) {
  char word[32];
  snprintf(word, sizeof word, " %.*s ", STRING_ARGUMENTS(wanted));
  return strstr(processor_description(), word) != NULL;
}

static bool has_features(struct string wanted) {
  for (struct string feature; string_next_field(&wanted, ' ', &feature);)
    if (!has_feature(feature))
      return false;
  return true;
}

void add_hardware_names(struct string_list *names, const struct platform *platform,
                        enum hardware_kind kind) {
  for (size_t i = 0; i < COUNT_OF(hardware_names); i++)
    if (hardware_names[i].machine == platform->machine && hardware_names[i].kind == kind &&
        has_features(string_of(hardware_names[i].features)))
      VECTOR_PUSH(names, hardware_names[i].name);
}
