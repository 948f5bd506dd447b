/* Choosing which instructions are allowed, by option or by directive, and the byte order. */
#include "gas/lexer.h"
#include "gas/messages.h"
#include "gas/target/aarch64/aarch64.h"
#include "opcodes/aarch64/features.h"

/* Processors, by the architecture that they share. */
static const struct {
  const char *names, *architecture;
} processors[] = {
    {"all", "all"},
    {"generic xgene-1 xgene1", "armv8-a"},
    {"cortex-a34 cortex-a35 cortex-a53 cortex-a57 cortex-a72 cortex-a73 xgene2", "armv8-a+crc"},
    {"exynos-m1 thunderx", "armv8-a+crc+crypto"},
    {"falkor qdf24xx", "armv8-a+crc+crypto+rdma"},
    {"vulcan", "armv8.1-a+crypto"},
    {"cortex-a55 cortex-a75 cortex-a76", "armv8.2-a+rcpc+fp16+dotprod"},
    {"cortex-a65 cortex-a65ae cortex-a76ae cortex-a77 neoverse-e1",
     "armv8.2-a+rcpc+fp16+dotprod+ssbs"},
    {"ares neoverse-n1", "armv8.2-a+rcpc+fp16+dotprod+profile"},
    {"cortex-a78 cortex-a78ae cortex-x1", "armv8.2-a+rcpc+fp16+dotprod+ssbs+profile"},
    {"cortex-a78c", "armv8.2-a+rcpc+fp16+dotprod+ssbs+profile+flagm+pauth"},
    {"saphira", "armv8.4-a+crypto+profile"},
    {"neoverse-v1", "armv8.4-a+profile+sve+ssbs+rng+bf16+i8mm"},
    {"neoverse-n2", "armv8.5-a+bf16+i8mm+sve2-bitperm+memtag+rng"},
    {"cortex-a510 cortex-a710 cortex-x2", "armv9-a+bf16+i8mm+sve2-bitperm+memtag"},
    {"cortex-r82", "armv8-r"},
};

static bool has_name(const char *names, struct string name) {
  struct string rest = string_of(names);
  for (struct string next; name.length && string_next_field(&rest, ' ', &next);)
    if (string_equal(next, name))
      return true;
  return false;
}

static bool apply_extension(struct string name, uint64_t *features) {
  bool removes = string_starts_with(name, "no");
  unsigned feature;
  if (removes)
    name = string_between(name.data + strlen("no"), name.data + name.length);
  if (!aarch64_find_feature(name, &feature) || aarch64_is_version(feature))
    return false;
  *features = removes ? aarch64_without_feature(*features, feature)
                      : aarch64_with_feature(*features, feature);
  return true;
}

static bool apply_names(struct string text, enum aarch64_name_kind kind, uint64_t *features,
                        struct string *name);

static bool apply_name(struct string name, enum aarch64_name_kind kind, uint64_t *features) {
  unsigned version;
  if (kind == AARCH64_EXTENSION)
    return apply_extension(name, features);
  if (kind == AARCH64_PROCESSOR) {
    for (size_t i = 0; i < COUNT_OF(processors); i++)
      if (has_name(processors[i].names, name))
        return apply_names(string_of(processors[i].architecture), AARCH64_ARCHITECTURE, features,
                           &name);
    return false;
  }
  if (string_is(name, "all"))
    *features = UINT64_MAX;
  else if (aarch64_find_feature(name, &version) && aarch64_is_version(version))
    *features = aarch64_with_feature(0, version);
  else
    return false;
  return true;
}

/* TEXT is a name of this KIND and then extensions, each after a plus sign. On failure, NAME is the
   part that is not known. */
static bool apply_names(struct string text, enum aarch64_name_kind kind, uint64_t *features,
                        struct string *name) {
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
  if (!apply_names(text, kind, &aarch64_state(as)->features, &name))
    error_at_text(as, name.data, "unknown %s `%.*s'", describe_unknown(name, text, kind),
                  STRING_ARGUMENTS(name));
}

static struct {
  uint64_t features[AARCH64_PROCESSOR + 1]; /* By the kind of name. Zero if none was given. */
  const char *format_name;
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
  command_line.format_name = row->code ? "elf64-bigaarch64" : "elf64-littleaarch64";
}

static void choose_abi(const struct option_row *row, const char *argument) {
  if (!same_text(argument, row->argument))
    usage_error("-mabi=%s is not supported: pointers have 64 bits, as in lp64", argument);
}

const struct option_row aarch64_options[] = {
    {NULL, "march", "ARCH[+EXTENSION]...", "Allow the instructions of ARCH, such as armv8.2-a+sve",
     .handle = choose_features, .code = AARCH64_ARCHITECTURE},
    {NULL, "mcpu", "CPU[+EXTENSION]...", "Allow those of CPU, in place of -march",
     .handle = choose_features, .code = AARCH64_PROCESSOR},
    {NULL, "mabi", "lp64", "Use 64-bit pointers", .handle = choose_abi},
    {NULL, "EL|mlittle-endian", NULL, "Write little-endian data", .handle = choose_byte_order},
    {NULL, "EB|mbig-endian", NULL, "Write big-endian data", .handle = choose_byte_order, .code = 1},
    {NULL, "mverbose-error|mno-verbose-error", NULL, NULL, .no_effect = true},
    {0},
};

void aarch64_apply_options(struct assembler *as) {
  uint64_t *features = &aarch64_state(as)->features;
  apply_name(string_of("armv8-a"), AARCH64_ARCHITECTURE, features);
  for (size_t kind = 0; kind < COUNT_OF(command_line.features); kind++)
    if (command_line.features[kind])
      *features = command_line.features[kind];
  if (command_line.format_name)
    as->machine = target_for_format(command_line.format_name);
}
