#include "support/triple.h"

#include "support/compiler.h"

static const struct {
  char processor[12], machine[22];
} machines[] = {
    {"x86_64", "x86_64-linux-gnu"},   {"amd64", "x86_64-linux-gnu"},
    {"i386", "i686-linux-gnu"},       {"i486", "i686-linux-gnu"},
    {"i586", "i686-linux-gnu"},       {"i686", "i686-linux-gnu"},
    {"aarch64", "aarch64-linux-gnu"}, {"aarch64_be", "aarch64_be-linux-gnu"},
    {"riscv64", "riscv64-linux-gnu"}, {"riscv32", "riscv32-linux-gnu"},
};

/* How the names of other processors start. Some are a whole triple, as in "avr-as". */
static const char other_processors[][10] = {"arm64",   "avr", "bpf", "m68k", "mips",  "msp430",
                                            "powerpc", "ppc", "pru", "s390", "sparc", "xtensa"};

/* How a later field starts. The first row that fits any field counts. */
static const struct {
  char word[8];
  enum triple_system system;
} systems[] = {
    {"linux", SYSTEM_LINUX},     {"mingw", SYSTEM_WINDOWS},  {"cygwin", SYSTEM_WINDOWS},
    {"windows", SYSTEM_WINDOWS}, {"elf", SYSTEM_BARE_METAL}, {"eabi", SYSTEM_BARE_METAL},
    {"none", SYSTEM_BARE_METAL}, {"unknown", SYSTEM_OTHER},
};

static bool has_field(struct string fields, const char *start) {
  for (struct string field; string_next_field(&fields, '-', &field);)
    if (string_starts_with(field, start))
      return true;
  return false;
}

/* Arm's processors have many names, such as arm, armv7l, thumbv7em and the big-endian armeb. */
static const char *arm_machine(struct string processor) {
  if (string_starts_with(processor, "arm64") ||
      !(string_starts_with(processor, "arm") || string_starts_with(processor, "thumb")))
    return NULL;
  bool is_big_endian = string_starts_with(processor, "armeb") ||
                       string_starts_with(processor, "thumbeb") || string_is(processor, "armv7b");
  return is_big_endian ? "armeb-linux-gnueabihf" : "arm-linux-gnueabihf";
}

/* All before the tool's own name. A version may follow that, as in "x86_64-linux-gnu-as-2.46". */
static struct string prefix_of(const char *program_name) {
  const char *end = program_name;
  for (const char *dash = strchr(program_name, '-'); dash; dash = strchr(dash + 1, '-'))
    if (digit_value(dash[1]) >= 10)
      end = dash;
  return string_between(program_name, end);
}

/* Windows has targets of its own, since its file format is another. */
static const char *windows_machine(const char *machine) {
  return starts_with(machine, "x86_64-") ? WINDOWS_TRIPLE
         : starts_with(machine, "i686-") ? WINDOWS_32_BIT_TRIPLE
                                         : NULL;
}

struct triple triple_of_program(const char *program_name) {
  const struct triple native = {.machine = machines[0].machine, .system = SYSTEM_LINUX};
  struct triple triple = {.name = prefix_of(program_name), .system = SYSTEM_OTHER};
  struct string rest = triple.name, processor;
  if (!string_next_field(&rest, '-', &processor))
    return native;
  bool is_triple = false;
  for (size_t i = COUNT_OF(systems); i-- > 0;) {
    if (has_field(rest, systems[i].word)) {
      triple.system = systems[i].system;
      is_triple = true;
    }
  }
  for (size_t i = 0; i < COUNT_OF(other_processors); i++)
    is_triple |= string_starts_with(processor, other_processors[i]);
  triple.machine = arm_machine(processor);
  for (size_t i = 0; i < COUNT_OF(machines); i++)
    if (string_is(processor, machines[i].processor))
      triple.machine = machines[i].machine;
  if (triple.machine == native.machine && has_field(rest, "gnux32"))
    triple.machine = "x86_64-linux-gnux32";
  else if (has_field(rest, "gnu_ilp32"))
    triple.machine = NULL;
  if (triple.machine && triple.system == SYSTEM_WINDOWS)
    triple.machine = windows_machine(triple.machine);
  return is_triple || triple.machine ? triple : native;
}
