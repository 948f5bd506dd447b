/* Checking that the inputs suit each other, and merging the attributes that depend on others. The
   plain ones have their rules in the table of bfdlite/target/arm_attributes.c. */
#include "bfdlite/target/attributes.h"
#include "ld/input/attributes.h"
#include "ld/target/arm/arm.h"

enum { ARGUMENTS_IN_VFP = 1, ARGUMENTS_COMPATIBLE = 3, R9_UNUSED = 3, ENUMS_FORCED_WIDE = 3 };

struct arm_processor arm_processor;

static struct {
  struct link_attributes attributes;
  const struct input *source[ARM_TAG_ABI_WMMX_ARGS + 1]; /* By tag: the file that set its value. */
  uint32_t abi_version;
  bool has_any, has_hard_float_library;
} merged;

/* One more file's attributes, and those of the files before it. */
struct pair {
  struct link *link;
  const struct input *input;
  const struct elf_attributes *own;
  struct elf_attributes *merged;
};

static uint64_t own(const struct pair *pair, enum arm_tag tag) {
  return elf_attribute_value(pair->own, tag).number;
}

static uint64_t so_far(enum arm_tag tag) {
  return elf_attribute_value(merged.attributes.of_vendor, tag).number;
}

static void set(const struct pair *pair, enum arm_tag tag, uint64_t value) {
  if (tag < COUNT_OF(merged.source) && (value != so_far(tag) || !merged.source[tag]))
    merged.source[tag] = pair->input;
  elf_attribute_for(pair->merged, tag)->number = value;
}

static const char *describe(struct link *link, enum arm_tag tag, uint64_t value) {
  const char *name =
      name_of_value(attribute_tag_numbered(arm_attributes.vendors, tag)->values, value);
  return name ? name : arena_printf(link_arena(link), "%u", (unsigned)value);
}

static void report_clash(const struct pair *pair, enum reaction reaction, enum arm_tag tag,
                         const char *problem) {
  struct link *link = pair->link;
  if (!link->settings->allows_mismatch)
    react(link, reaction, "%s: %s has %s, and %s has %s", problem, input_name(link, pair->input),
          describe(link, tag, own(pair, tag)), input_name(link, merged.source[tag]),
          describe(link, tag, so_far(tag)));
}

#define ARCH(name) (1U << ARM_CPU_ARCH_##name)
#define UP_TO(name) (2 * ARCH(name) - 1)
#define V6_M_BOTH (ARCH(V6_M) | ARCH(V6S_M))
#define CLASSIC_THUMB (UP_TO(V7) & ~UP_TO(V4))
#define V8_M_MAIN_ALL (ARCH(V7) | V6_M_BOTH | ARCH(V7E_M) | ARCH(V8_M_BASE) | ARCH(V8_M_MAIN))

/* Each architecture, with those whose code it can run. The first that runs both is their merge. */
static const struct {
  enum arm_cpu_arch architecture;
  uint32_t runs;
} architectures[] = {
    {ARM_CPU_ARCH_V4, UP_TO(V4)},
    {ARM_CPU_ARCH_V4T, UP_TO(V4T)},
    {ARM_CPU_ARCH_V5T, UP_TO(V5T)},
    {ARM_CPU_ARCH_V5TE, UP_TO(V5TE)},
    {ARM_CPU_ARCH_V5TEJ, UP_TO(V5TEJ)},
    {ARM_CPU_ARCH_V6, UP_TO(V6)},
    {ARM_CPU_ARCH_V6S_M, V6_M_BOTH},
    {ARM_CPU_ARCH_V6K, UP_TO(V6) | ARCH(V6K) | V6_M_BOTH},
    {ARM_CPU_ARCH_V6KZ, UP_TO(V6KZ) | ARCH(V6K) | V6_M_BOTH},
    {ARM_CPU_ARCH_V6T2, UP_TO(V6) | ARCH(V6T2)},
    {ARM_CPU_ARCH_V7, UP_TO(V6S_M)},
    {ARM_CPU_ARCH_V7E_M, CLASSIC_THUMB | V6_M_BOTH | ARCH(V7E_M)},
    {ARM_CPU_ARCH_V8_M_BASE, V6_M_BOTH | ARCH(V8_M_BASE)},
    {ARM_CPU_ARCH_V8_M_MAIN, V8_M_MAIN_ALL},
    {ARM_CPU_ARCH_V8_1_M_MAIN, V8_M_MAIN_ALL | ARCH(V8_1_M_MAIN)},
    {ARM_CPU_ARCH_V8_R, UP_TO(V7E_M) | ARCH(V8_R)},
    {ARM_CPU_ARCH_V8_A, UP_TO(V8_R)},
    {ARM_CPU_ARCH_V8_3_A, UP_TO(V8_R) | ARCH(V8_1_A) | ARCH(V8_2_A) | ARCH(V8_3_A)},
    {ARM_CPU_ARCH_V9_A, UP_TO(V9_A)},
};

/* Gives ARM_CPU_ARCH_COUNT if no architecture runs both. Code from before Thumb is Arm code, which
   a link for the M profile must not be promoted to run. */
static uint64_t common_architecture(uint64_t a, uint64_t b) {
  if (a == b || a >= ARM_CPU_ARCH_COUNT || b >= ARM_CPU_ARCH_COUNT)
    return a == b ? a : ARM_CPU_ARCH_COUNT;
  uint32_t both = 1U << a | 1U << b;
  if (both & UP_TO(V4) && both & (V6_M_BOTH | ARCH(V7E_M)))
    return ARM_CPU_ARCH_COUNT;
  for (size_t i = 0; i < COUNT_OF(architectures); i++) {
    enum arm_cpu_arch candidate = architectures[i].architecture;
    bool is_too_far = candidate > ARM_CPU_ARCH_V7 && !(both >> candidate & 1);
    if ((architectures[i].runs & both) == both && !is_too_far)
      return candidate;
  }
  return ARM_CPU_ARCH_COUNT;
}

/* The names of the processor are those of the file that has the architecture, if one does. */
static void merge_architecture(const struct pair *pair) {
  uint64_t mine = own(pair, ARM_TAG_CPU_ARCH), theirs = so_far(ARM_TAG_CPU_ARCH);
  uint64_t common = merged.has_any ? common_architecture(mine, theirs) : mine;
  if (common == ARM_CPU_ARCH_COUNT && merged.has_any) {
    report_clash(pair, REACT_ERROR, ARM_TAG_CPU_ARCH, "conflicting CPU architectures");
    return;
  }
  for (unsigned tag = ARM_TAG_CPU_RAW_NAME; tag <= ARM_TAG_CPU_NAME; tag++)
    if (common != theirs || !merged.has_any)
      elf_attribute_for(pair->merged, tag)->text =
          common == mine ? elf_attribute_value(pair->own, tag).text : NULL;
  set(pair, ARM_TAG_CPU_ARCH, common);
}

/* The profile 'S' is either of 'A' and 'R'. */
static void merge_profile(const struct pair *pair) {
  enum arm_tag tag = ARM_TAG_CPU_ARCH_PROFILE;
  uint64_t mine = own(pair, tag), theirs = so_far(tag);
  if (!theirs || (theirs == 'S' && (mine == 'A' || mine == 'R')))
    set(pair, tag, mine);
  else if (mine && mine != theirs && (mine != 'S' || theirs == 'M'))
    report_clash(pair, REACT_ERROR, tag, "conflicting architecture profiles");
}

/* The result has the later version of the two, and 32 registers if either has. */
static void merge_floating_point(const struct pair *pair) {
  static const struct {
    uint8_t version;
    bool has_32;
  } units[] = {{0, 0}, {1, 0}, {2, 0}, {3, 1}, {3, 0}, {4, 1}, {4, 0}, {8, 1}, {8, 0}};
  uint64_t mine = own(pair, ARM_TAG_FP_ARCH), theirs = so_far(ARM_TAG_FP_ARCH);
  uint64_t use = own(pair, ARM_TAG_ABI_HARDFP_USE);
  if (!theirs || mine)
    set(pair, ARM_TAG_ABI_HARDFP_USE, !theirs || use == so_far(ARM_TAG_ABI_HARDFP_USE) ? use : 0);
  uint64_t result = max_u64(mine, theirs);
  if (result < COUNT_OF(units)) {
    uint64_t version = max_u64(units[mine].version, units[theirs].version);
    bool has_32 = units[mine].has_32 || units[theirs].has_32;
    for (result = 0; units[result].version != version || units[result].has_32 != has_32;)
      result++;
  }
  set(pair, ARM_TAG_FP_ARCH, result);
}

static bool passes_floats(uint64_t number_model, uint64_t arguments) {
  return number_model && arguments != ARGUMENTS_COMPATIBLE;
}

static void check_float_arguments(const struct pair *pair) {
  enum arm_tag tag = ARM_TAG_ABI_VFP_ARGS;
  struct link *link = pair->link;
  if (own(pair, tag) == so_far(tag) || link->settings->allows_mismatch ||
      !passes_floats(own(pair, ARM_TAG_ABI_FP_NUMBER_MODEL), own(pair, tag)) ||
      !passes_floats(so_far(ARM_TAG_ABI_FP_NUMBER_MODEL), so_far(tag)))
    return;
  const struct input *files[] = {merged.source[tag], pair->input};
  bool is_mine = own(pair, tag) == ARGUMENTS_IN_VFP || !so_far(tag);
  report_error("%s uses VFP register arguments, %s does not; compile both with the same "
               "-mfloat-abi, and give that to the compiler when it links",
               input_name(link, files[is_mine]), input_name(link, files[!is_mine]));
}

/* Code that has no floating-point numbers suits any convention. */
static void merge_float_arguments(const struct pair *pair) {
  enum arm_tag tag = ARM_TAG_ABI_VFP_ARGS;
  check_float_arguments(pair);
  bool has_numbers = so_far(ARM_TAG_ABI_FP_NUMBER_MODEL);
  if (!has_numbers ||
      (own(pair, ARM_TAG_ABI_FP_NUMBER_MODEL) && so_far(tag) == ARGUMENTS_COMPATIBLE)) {
    set(pair, tag, own(pair, tag));
    merged.source[tag] = pair->input;
  }
}

/* The values must be the same, unless one is in NEUTRAL, a set of bits. */
static void merge_agreeing(const struct pair *pair, enum arm_tag tag, unsigned neutral,
                           enum reaction reaction, const char *problem) {
  uint64_t mine = own(pair, tag), theirs = so_far(tag);
  bool is_mine_neutral = neutral >> min_u64(mine, 31) & 1;
  if (!merged.has_any || (neutral >> min_u64(theirs, 31) & 1 && (mine || !is_mine_neutral)))
    set(pair, tag, mine);
  else if (mine != theirs && !is_mine_neutral)
    report_clash(pair, reaction, tag, problem);
}

/* For these tags, the value 1 is a stricter demand than 2, so it wins. */
static void merge_demands(const struct pair *pair) {
  static const enum arm_tag tags[] = {ARM_TAG_ABI_PCS_GOT_USE, ARM_TAG_ABI_FP_DENORMAL,
                                      ARM_TAG_ABI_ALIGN_NEEDED};
  for (size_t i = 0; i < COUNT_OF(tags); i++) {
    uint64_t mine = own(pair, tags[i]), theirs = so_far(tags[i]);
    set(pair, tags[i], mine * theirs == 2 ? 1 : max_u64(mine, theirs));
  }
}

/* 0 allows division where the architecture has it, 1 forbids it, and 2 allows it anywhere. */
static void merge_division(const struct pair *pair) {
  uint64_t mine = own(pair, ARM_TAG_DIV_USE), theirs = so_far(ARM_TAG_DIV_USE);
  uint64_t architecture = so_far(ARM_TAG_CPU_ARCH), profile = so_far(ARM_TAG_CPU_ARCH_PROFILE);
  bool is_built_in = architecture >= ARM_CPU_ARCH_V7E_M ||
                     (architecture == ARM_CPU_ARCH_V7 && (profile == 'R' || profile == 'M'));
  bool stays_allowed = merged.has_any && mine + theirs == 1 && is_built_in;
  set(pair, ARM_TAG_DIV_USE, stays_allowed ? 0 : max_u64(mine, theirs));
}

static void merge_file(struct link *link, const struct input *input,
                       const struct elf_attributes *attributes, struct elf_attributes *all) {
  const struct pair pair = {link, input, attributes, all};
  merge_architecture(&pair);
  merge_profile(&pair);
  merge_floating_point(&pair);
  merge_float_arguments(&pair);
  merge_demands(&pair);
  merge_division(&pair);
  merge_agreeing(&pair, ARM_TAG_ABI_PCS_R9_USE, 1U << R9_UNUSED, REACT_ERROR,
                 "conflicting use of R9");
  merge_agreeing(&pair, ARM_TAG_PCS_CONFIG, 1, REACT_WARN, "conflicting platform configuration");
  merge_agreeing(&pair, ARM_TAG_ABI_WMMX_ARGS, 0, REACT_ERROR, "conflicting iWMMXt arguments");
  merge_agreeing(&pair, ARM_TAG_ABI_PCS_WCHAR_T, 1,
                 arm_settings.ignores_wchar_size ? REACT_IGNORE : REACT_WARN,
                 "use of wchar_t values across objects may fail, as their sizes differ");
  merge_agreeing(&pair, ARM_TAG_ABI_ENUM_SIZE, 1 | 1U << ENUMS_FORCED_WIDE,
                 arm_settings.ignores_enum_size ? REACT_IGNORE : REACT_WARN,
                 "use of enum values across objects may fail, as their sizes differ");
  merged.has_any = true;
}

/* A shared library has no say in the output's attributes, but must pass floats in the same way. */
static void check_library(struct link *link, const struct input *library) {
  const struct elf_file *elf = &library->elf;
  struct elf_section header =
      elf_section_at(elf, elf_find_section_of_type(elf, SHT_ARM_ATTRIBUTES));
  struct elf_attributes attributes = {0};
  struct span bytes;
  if (header.type == SHT_ARM_ATTRIBUTES && elf_section_bytes(elf, &header, &bytes, NULL) &&
      elf_read_attributes(bytes, link->encoding.big_endian, arm_attributes.vendors, &attributes))
    check_float_arguments(&(struct pair){link, library, &attributes, NULL});
  merged.has_hard_float_library |=
      elf_attribute_value(&attributes, ARM_TAG_ABI_VFP_ARGS).number == ARGUMENTS_IN_VFP;
  VECTOR_RELEASE(&attributes);
}

/* Objects that are made from raw data have no version, and versions 4 and 5 differ in nothing that
   a linker sees. */
static void check_header(struct link *link, const struct input *input) {
  uint32_t flags = input->elf.header.flags, version = flags & EF_ARM_EABIMASK;
  bool has_code = false;
  for (uint32_t i = 1; version < EF_ARM_EABI_VER4 && i < input->section_count; i++)
    has_code |= input->sections[i] && input->sections[i]->flags & SHF_EXECINSTR &&
                input->sections[i]->size && input->sections[i]->relocation_count;
  if (has_code && !link->settings->allows_mismatch)
    report_error("%s has EABI version %u, but only versions 4 and 5 can be linked",
                 input_name(link, input), version >> 24);
  if (flags & EF_ARM_BE8)
    report_error("%s is already in final BE8 format", input_name(link, input));
  merged.abi_version = (uint32_t)max_u64(merged.abi_version, version);
}

/* The ARM1176 has an erratum in a blx to Thumb code. So by default has_blx is false for every
   architecture whose code it can run. */
static struct arm_processor describe_processor(void) {
  uint64_t architecture = min_u64(so_far(ARM_TAG_CPU_ARCH), ARM_CPU_ARCH_V9_A);
  uint64_t profile = so_far(ARM_TAG_CPU_ARCH_PROFILE);
  uint32_t bit = 1U << architecture;
  uint32_t secure = ARCH(V8_M_BASE) | ARCH(V8_M_MAIN) | ARCH(V8_1_M_MAIN);
  bool is_modern = bit & (ARCH(V6T2) | ~UP_TO(V6K));
  return (struct arm_processor){
      .has_blx = is_modern || arm_settings.uses_blx ||
                 (arm_settings.ignores_arm1176 && architecture >= ARM_CPU_ARCH_V5T),
      .has_long_bl = is_modern,
      .has_movw = is_modern && !(bit & V6_M_BOTH),
      .has_thumb2 = is_modern && !(bit & (V6_M_BOTH | ARCH(V8_M_BASE))),
      .has_nop = is_modern || architecture == ARM_CPU_ARCH_V6K,
      .is_thumb_only = profile ? profile == 'M' : (bit & (V6_M_BOTH | ARCH(V7E_M) | secure)) != 0,
      .has_security_extension = bit & secure,
      .may_be_cortex_a8 = architecture == ARM_CPU_ARCH_V7 && (profile == 'A' || !profile),
  };
}

void arm_merge_inputs(struct link *link) {
  for (size_t i = 0; i < link->objects.count; i++)
    if (link->objects.items[i]->kind == INPUT_OBJECT && !link->objects.items[i]->is_symbols_only)
      check_header(link, link->objects.items[i]);
  merge_attributes(link, merge_file, &merged.attributes);
  for (size_t i = 0; i < link->libraries.count; i++)
    check_library(link, link->libraries.items[i]);
  add_attribute_section(link, &merged.attributes);
  arm_processor = describe_processor();
}

/* The loader refuses a library of the other convention, so code without floats follows its own
   libraries. */
static bool is_hard_float(void) {
  uint64_t arguments = so_far(ARM_TAG_ABI_VFP_ARGS);
  bool has_floats = passes_floats(so_far(ARM_TAG_ABI_FP_NUMBER_MODEL), arguments);
  return arguments == ARGUMENTS_IN_VFP || (!has_floats && merged.has_hard_float_library);
}

uint32_t arm_header_flags(const struct link *link) {
  uint32_t flags = merged.abi_version ? merged.abi_version : EF_ARM_EABI_VER5;
  if (is_relocatable(link))
    return flags;
  if (flags == EF_ARM_EABI_VER5)
    flags |= is_hard_float() ? EF_ARM_ABI_FLOAT_HARD : EF_ARM_ABI_FLOAT_SOFT;
  return flags | (arm_settings.makes_be8 ? EF_ARM_BE8 : 0);
}
