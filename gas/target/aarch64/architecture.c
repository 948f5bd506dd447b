/* Choosing which instructions are allowed, by option or by directive, and the object's format. */
#include "gas/lexer.h"
#include "gas/memo.h"
#include "gas/messages.h"
#include "gas/target/aarch64/aarch64.h"
#include "gas/target/aarch64/processors.h"

#define FEATURE(name) AARCH64_FEATURE_##name

enum { FIRST_VERSION = FEATURE(ARMV8_A) };

/* A name that stands for several extensions takes these away with it. */
static const struct {
  uint16_t name, part;
} removed_parts[] = {
    {FEATURE(CRYPTO), FEATURE(AES)},         {FEATURE(CRYPTO), FEATURE(SHA2)},
    {FEATURE(SVE2_AES), FEATURE(SVE_AES)},   {FEATURE(SVE2_BITPERM), FEATURE(SVE_BITPERM)},
    {FEATURE(SVE2_SHA3), FEATURE(SVE_SHA3)}, {FEATURE(SVE2_SM4), FEATURE(SVE_SM4)},
};

static void remove_extension(struct feature_set *features, unsigned extension) {
  feature_set_disable(features, aarch64_features, FIRST_VERSION, extension);
  for (size_t i = 0; i < COUNT_OF(removed_parts); i++)
    if (removed_parts[i].name == extension)
      remove_extension(features, removed_parts[i].part);
}

/* SME brings SVE2, but does not depend on it: a later "nosve" leaves SME. */
static void add_extension(struct feature_set *features, unsigned extension) {
  feature_set_enable(features, aarch64_features, extension);
  if (feature_set_has(&aarch64_features[extension].closure, FEATURE(SME)))
    feature_set_enable(features, aarch64_features, FEATURE(SVE2));
}

static bool apply_extension(struct string name, struct feature_set *features) {
  bool removes = string_starts_with(name, "no");
  unsigned extension;
  if (removes)
    name = string_between(name.data + strlen("no"), name.data + name.length);
  if (!feature_find(aarch64_features, FIRST_VERSION, name, &extension))
    return false;
  (removes ? remove_extension : add_extension)(features, extension);
  return true;
}

static bool apply_version(struct string name, struct feature_set *features) {
  unsigned version;
  if (string_is(name, "all")) {
    memset(features, UINT8_MAX, sizeof *features);
    return true;
  }
  if (!feature_find(aarch64_features + FIRST_VERSION, AARCH64_FEATURE_COUNT - FIRST_VERSION, name,
                    &version))
    return false;
  *features = aarch64_features[FIRST_VERSION + version].closure;
  if (!feature_set_has(features, FEATURE(SVE))) /* Armv8 has fcma and fp16fml without fp16. */
    feature_set_remove(features, FEATURE(FP16));
  if (FIRST_VERSION + version == FEATURE(ARMV8_R)) /* The one part of Armv8.4-A that it lacks. */
    feature_set_remove(features, FEATURE(LOR));
  return true;
}

static bool apply_names(struct string text, enum aarch64_name_kind kind,
                        struct feature_set *features, struct string *name);

static bool apply_name(struct string name, enum aarch64_name_kind kind,
                       struct feature_set *features) {
  if (kind == AARCH64_EXTENSION)
    return apply_extension(name, features);
  if (kind == AARCH64_ARCHITECTURE)
    return apply_version(name, features);
  const char *architecture = aarch64_architecture_of(name);
  return architecture &&
         apply_names(string_of(architecture), AARCH64_ARCHITECTURE, features, &name);
}

/* TEXT is a name of this KIND and then extensions, each after a plus sign. On failure, NAME is the
   part that is not known. */
static bool apply_names(struct string text, enum aarch64_name_kind kind,
                        struct feature_set *features, struct string *name) {
  *name = text;
  bool is_known = false;
  while (string_next_field(&text, '+', name) && (is_known = apply_name(*name, kind, features)))
    kind = AARCH64_EXTENSION;
  return is_known;
}

static const char *describe_unknown(struct string name, struct string text,
                                    enum aarch64_name_kind kind) {
  static const char *const kinds[] = {"architecture", "cpu", "architectural extension"};
  return kinds[name.data == text.data ? kind : AARCH64_EXTENSION];
}

void aarch64_directive_architecture(struct assembler *as, int kind) {
  peek(as);
  const char *start = as->pos;
  while (has_class(as, *as->pos, CLASS_NAME) || *as->pos == '-' || *as->pos == '+')
    as->pos++;
  struct string text = string_between(start, as->pos);
  struct string name;
  memo_forget_all(as);
  if (!apply_names(text, kind, &aarch64_state(as)->processor.features, &name))
    error_at_text(as, name.data, "unknown %s `%.*s'", describe_unknown(name, text, kind),
                  STRING_ARGUMENTS(name));
}

static struct {
  struct feature_set features[AARCH64_PROCESSOR + 1]; /* By the kind of name. Empty for none. */
  bool checks_system_registers;
  enum setting { NOT_SET, SET_OFF, SET_ON } is_big_endian, is_64;
} command_line;

static void choose_features(const struct option_row *row, const char *argument) {
  struct string text = string_of(argument);
  struct string name;
  if (!apply_names(text, row->code, &command_line.features[row->code], &name))
    usage_error("unknown %s `%.*s'", describe_unknown(name, text, row->code),
                STRING_ARGUMENTS(name));
}

static void choose_byte_order(const struct option_row *row, const char *argument) {
  (void)argument;
  command_line.is_big_endian = row->code ? SET_ON : SET_OFF;
}

static void choose_abi(const struct option_row *row, const char *argument) {
  static const struct option_keyword abis[] = {{"lp64", SET_ON}, {"ilp32", SET_OFF}, {0}};
  command_line.is_64 = option_keyword(row, argument, abis);
}

const struct option_row aarch64_options[] = {
    {NULL, "march", "ARCH[+EXTENSION]...", "Allow the instructions of ARCH, such as armv8.2-a+sve",
     .handle = choose_features, .code = AARCH64_ARCHITECTURE},
    {NULL, "mcpu", "CPU[+EXTENSION]...", "Allow those of CPU, in place of -march",
     .handle = choose_features, .code = AARCH64_PROCESSOR},
    {NULL, "mabi", "ABI", "Use 64-bit pointers with lp64, or 32-bit ones with ilp32",
     .handle = choose_abi},
    {NULL, "EL|mlittle-endian", NULL, "Write little-endian data", .handle = choose_byte_order},
    {NULL, "EB|mbig-endian", NULL, "Write big-endian data", .handle = choose_byte_order, .code = 1},
    {NULL, "menable-sysreg-checking", NULL, "Refuse system registers that the processor lacks",
     .set = &command_line.checks_system_registers},
    {NULL, "mverbose-error|mno-verbose-error", NULL, NULL, .no_effect = true},
    {0},
};

void aarch64_apply_options(struct assembler *as) {
  struct aarch64_processor *processor = &aarch64_state(as)->processor;
  processor->checks_system_registers = command_line.checks_system_registers;
  processor->features = aarch64_features[FEATURE(ARMV8_A)].closure;
  for (size_t kind = 0; kind < COUNT_OF(command_line.features); kind++)
    if (!feature_set_equal(&command_line.features[kind], &(struct feature_set){0}))
      processor->features = command_line.features[kind];
  struct elf_encoding encoding = as->machine->encoding;
  if (command_line.is_big_endian)
    encoding.big_endian = command_line.is_big_endian == SET_ON;
  if (command_line.is_64)
    encoding.is_64 = command_line.is_64 == SET_ON;
  as->machine = target_for_machine(EM_AARCH64, encoding);
}
