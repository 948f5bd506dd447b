/* Choosing the architecture and the ABI, from the command line and the source, and recording the
   choice in the header's flags and in .riscv.attributes. */
#include "bfdlite/target/riscv.h"
#include "gas/format/elf/attributes.h"
#include "gas/lexer.h"
#include "gas/messages.h"
#include "gas/target/riscv/riscv.h"
#include "support/diagnostics.h"

#include <stdio.h>
#include <stdlib.h>

enum { FLAG_RVE = 0x8, FLAG_TSO = 0x10, ABI_IS_64 = 0x100, DEFAULT_PRIV_SPEC = 11 };

static struct {
  const char *architecture;
  int isa_spec, abi, priv_spec;
  bool has_abi, is_pic, keeps_code, omits_attributes, checks_csrs, is_big_endian;
} given = {.isa_spec = RISCV_ISA_SPEC_20191213};

static void handle_abi(const struct option_row *row, const char *word) {
  static const struct option_keyword words[] = {{"ilp32", EF_RISCV_FLOAT_ABI_SOFT},
                                                {"ilp32e", FLAG_RVE},
                                                {"ilp32f", EF_RISCV_FLOAT_ABI_SINGLE},
                                                {"ilp32d", EF_RISCV_FLOAT_ABI_DOUBLE},
                                                {"ilp32q", EF_RISCV_FLOAT_ABI_QUAD},
                                                {"lp64", ABI_IS_64},
                                                {"lp64e", ABI_IS_64 | FLAG_RVE},
                                                {"lp64f", ABI_IS_64 | EF_RISCV_FLOAT_ABI_SINGLE},
                                                {"lp64d", ABI_IS_64 | EF_RISCV_FLOAT_ABI_DOUBLE},
                                                {"lp64q", ABI_IS_64 | EF_RISCV_FLOAT_ABI_QUAD},
                                                {0}};
  given.abi = option_keyword(row, word, words);
  given.has_abi = true;
}

static void handle_isa_spec(const struct option_row *row, const char *word) {
  static const struct option_keyword words[] = {{"2.2", RISCV_ISA_SPEC_2_2},
                                                {"20190608", RISCV_ISA_SPEC_20190608},
                                                {"20191213", RISCV_ISA_SPEC_20191213},
                                                {0}};
  given.isa_spec = option_keyword(row, word, words);
}

static void handle_priv_spec(const struct option_row *row, const char *word) {
  (void)row;
  given.priv_spec = riscv_priv_spec_named(string_of(word));
  if (!given.priv_spec)
    fatal("unknown privileged specification `%s'; there are 1.10, 1.11, 1.12 and 1.13", word);
}

static void list_features(const char *title, enum riscv_feature_kind kind) {
  printf("%s\n", title);
  for (unsigned i = 0; i < RISCV_FEATURE_COUNT; i++) {
    const struct riscv_feature_facts *facts = &riscv_feature_facts[i];
    if (facts->kind == kind && kind == RISCV_KIND_EXTENSION)
      printf("\t%-40s%u.%u\n", riscv_features[i].name, facts->major, facts->minor);
    else if (facts->kind == kind)
      printf("\t%s\n", riscv_features[i].name);
  }
}

static void handle_architecture(const struct option_row *row, const char *word) {
  (void)row;
  given.architecture = word;
  if (!same_text(word, "help"))
    return;
  list_features("All available -march extensions for RISC-V:", RISCV_KIND_EXTENSION);
  list_features("Profiles:", RISCV_KIND_PROFILE);
  exit(fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

const struct option_row riscv_options[] = {
    {NULL, "march", "ISA", "Allow ISA, such as rv32imac or rva23u64; `help` lists them",
     .handle = handle_architecture},
    {NULL, "mabi", "ABI", "Mark the object for ABI, such as lp64d", .handle = handle_abi},
    {NULL, "misa-spec", "EDITION", "Take extensions' versions from 2.2, 20190608 or 20191213",
     .handle = handle_isa_spec},
    {NULL, "mpriv-spec", "VERSION", "Record this version of the privileged specification",
     .handle = handle_priv_spec},
    {NULL, "fpic|fPIC", NULL, "Make `la` go through the GOT", .set = &given.is_pic},
    {NULL, "fno-pic", NULL, "Make `la` count from the PC", .clear = &given.is_pic},
    {NULL, "mrelax", NULL, "Let the linker shorten code", .clear = &given.keeps_code},
    {NULL, "mno-relax", NULL, "Keep the linker from shortening code", .set = &given.keeps_code},
    {NULL, "march-attr", NULL, "Write .riscv.attributes", .clear = &given.omits_attributes},
    {NULL, "mno-arch-attr", NULL, "Write it only if the source has .attribute",
     .set = &given.omits_attributes},
    {NULL, "mcsr-check", NULL, "Warn of a control register that is missing or read-only",
     .set = &given.checks_csrs},
    {NULL, "mno-csr-check", NULL, "Do not check control registers", .clear = &given.checks_csrs},
    {NULL, "mbig-endian", NULL, "Make data big-endian", .set = &given.is_big_endian},
    {NULL, "mlittle-endian", NULL, "Make data little-endian", .clear = &given.is_big_endian},
    {0},
};

static struct riscv_isa isa; /* Too large for the stack, and only needed during one directive. */

static bool adopt_isa(struct assembler *as, struct error *error) {
  static char room[RISCV_ISA_NAME_ROOM];
  struct riscv_state *state = riscv_state(as);
  if (!riscv_isa_check(&isa, error))
    return false;
  struct string name = riscv_isa_name(&isa, room);
  const struct name_entry *known = name_map_find(&state->architectures, name);
  struct riscv_architecture *architecture = known ? known->pointer : NULL;
  if (!architecture) {
    architecture = ARENA_NEW(&as->arena, struct riscv_architecture);
    architecture->mapping_name = arena_printf(&as->arena, "$x%.*s", STRING_ARGUMENTS(name));
    struct feature_set features = riscv_isa_features(&isa);
    riscv_processor_init(&architecture->processor, &features);
    architecture->number = (uint32_t)state->architectures.count + 1;
    name.data = architecture->mapping_name + strlen("$x");
    name_map_insert(&state->architectures, name)->pointer = architecture;
  }
  state->mode.architecture = architecture;
  const struct feature_set *features = &architecture->processor.features;
  as->elf_flags |= (feature_set_has(features, RISCV_FEATURE_ZCA) ? EF_RISCV_RVC : 0) |
                   (feature_set_has(features, RISCV_FEATURE_ZTSO) ? FLAG_TSO : 0);
  return true;
}

static bool parse_isa(struct string name, struct error *error) {
  return riscv_isa_parse(&isa, name, (enum riscv_isa_spec)given.isa_spec, error);
}

static const char *isa_name(const struct riscv_architecture *architecture) {
  return architecture->mapping_name + strlen("$x");
}

/* As in GNU as, single precision alone does not make the default ABI use it. */
static unsigned default_abi(const struct feature_set *features) {
  if (feature_set_has(features, RISCV_FEATURE_E))
    return FLAG_RVE;
  if (feature_set_has(features, RISCV_FEATURE_Q))
    return EF_RISCV_FLOAT_ABI_QUAD;
  return feature_set_has(features, RISCV_FEATURE_D) ? EF_RISCV_FLOAT_ABI_DOUBLE
                                                    : EF_RISCV_FLOAT_ABI_SOFT;
}

static void check_abi(struct assembler *as, const struct riscv_architecture *architecture,
                      unsigned abi) {
  static const uint16_t float_features[] = {RISCV_FEATURE_I, RISCV_FEATURE_F, RISCV_FEATURE_D,
                                            RISCV_FEATURE_Q};
  const unsigned needed[] = {
      abi & ABI_IS_64 ? RISCV_FEATURE_RV64 : RISCV_FEATURE_RV32,
      float_features[(abi & EF_RISCV_FLOAT_ABI) / EF_RISCV_FLOAT_ABI_SINGLE]};
  for (size_t i = 0; i < COUNT_OF(needed); i++)
    if (!feature_set_has(&architecture->processor.features, needed[i]))
      error_at(as, NO_LOCATION, "the ABI needs `%s', which %s does not have",
               riscv_features[needed[i]].name, isa_name(architecture));
  if (architecture->processor.is_embedded && !(abi & FLAG_RVE))
    error_at(as, NO_LOCATION, "only the ilp32e and lp64e ABIs are supported for the `e' base");
}

static void choose_abi(struct assembler *as) {
  const struct riscv_architecture *architecture = riscv_state(as)->file_architecture;
  unsigned abi =
      given.has_abi ? (unsigned)given.abi : default_abi(&architecture->processor.features);
  if (given.has_abi)
    check_abi(as, architecture, abi);
  as->elf_flags |= abi & ~(unsigned)ABI_IS_64;
}

static void make_file_architecture(struct assembler *as) {
  riscv_state(as)->file_architecture = riscv_state(as)->mode.architecture;
  as->machine =
      target_for_machine(EM_RISCV, (struct elf_encoding){isa.xlen == 64, given.is_big_endian});
}

void riscv_apply_options(struct assembler *as) {
  bool is_64 = given.has_abi ? given.abi & ABI_IS_64 : as->machine->encoding.is_64;
  const char *name = given.architecture ? given.architecture : is_64 ? "rv64g" : "rv32g";
  struct error error;
  if (!parse_isa(string_of(name), &error) || !adopt_isa(as, &error))
    fatal("-march=%s: %s", name, error.message);
  make_file_architecture(as);
  riscv_state(as)->mode.checks_csrs = given.checks_csrs;
  riscv_state(as)->mode.is_pic = given.is_pic;
  riscv_state(as)->mode.relaxes = !given.keeps_code;
}

static bool has_same_width(const struct assembler *as, struct error *error) {
  return isa.xlen == 8 * address_size(as) ||
         FAIL(error, "the object is for rv%u; give -march to change that", 8 * address_size(as));
}

/* ITEM is "+extension", "-extension" or a whole architecture. */
static void change_architecture(struct assembler *as, struct string item) {
  struct error error;
  struct string rest = {item.data + 1, item.length - 1};
  bool is_change = item.data[0] == '+' || item.data[0] == '-';
  if (!parse_isa(is_change ? string_of(isa_name(riscv_state(as)->mode.architecture)) : item,
                 &error) ||
      (is_change &&
       !(item.data[0] == '+' ? riscv_isa_add : riscv_isa_remove)(&isa, rest, &error)) ||
      !has_same_width(as, &error) || !adopt_isa(as, &error))
    error_in_statement(as, "%.*s: %s", STRING_ARGUMENTS(item), error.message);
}

static void read_changes(struct assembler *as) {
  for (bool is_more = expect(as, ','); is_more; is_more = take(as, ',')) {
    char sign = peek(as);
    const char *start = as->pos;
    as->pos = end_of_name(as, start + (sign == '+' || sign == '-'));
    if (as->pos == start)
      error_here(as, "expected an architecture, or an extension after + or -");
    else
      change_architecture(as, string_between(start, as->pos));
  }
}

void riscv_directive_option(struct assembler *as, int unused) {
  (void)unused;
  struct riscv_state *state = riscv_state(as);
  peek(as);
  const char *start = as->pos;
  while (has_class(as, *as->pos, CLASS_NAME) || *as->pos == '-')
    as->pos++;
  struct string word = string_between(start, as->pos);
  bool is_on = !(word.length > 2 && memcmp(word.data, "no", 2) == 0);
  struct string subject = is_on ? word : (struct string){word.data + 2, word.length - 2};
  if (string_is(subject, "rvc"))
    change_architecture(as, string_of(is_on ? "+c" : "-c"));
  else if (string_is(subject, "pic"))
    state->mode.is_pic = is_on;
  else if (string_is(subject, "relax"))
    state->mode.relaxes = is_on;
  else if (string_is(word, "arch"))
    read_changes(as);
  else if (string_is(word, "push"))
    VECTOR_PUSH(&state->saved_modes, state->mode);
  else if (string_is(word, "pop") && state->saved_modes.count)
    state->mode = state->saved_modes.items[--state->saved_modes.count];
  else if (string_is(word, "pop"))
    error_in_statement(as, ".option pop with no .option push");
  else if (string_is(word, "csr-check") || string_is(word, "no-csr-check"))
    state->mode.checks_csrs = is_on;
  else
    warn_in_statement(as, "unrecognized .option directive: %.*s", STRING_ARGUMENTS(word));
}

/* A tag's name may lack its start, "Tag_RISCV_". */
static bool parse_tag(struct assembler *as, int64_t *tag) {
  static const char prefix[] = "Tag_RISCV_";
  peek(as);
  const char *name = as->pos + (starts_with(as->pos, prefix) ? strlen(prefix) : 0);
  const char *end = end_of_name(as, name);
  for (const struct attribute_tag *row = as->machine->attributes->vendors->tags; row->name; row++) {
    if (string_is(string_between(name, end), row->name + strlen("RISCV_"))) {
      as->pos = end;
      *tag = (int64_t)row->tag;
      return true;
    }
  }
  return parse_constant(as, tag);
}

/* With no options, this may still choose the class of the object. */
static void set_architecture(struct assembler *as, struct string name) {
  struct error error;
  as->elf_flags = 0;
  if (riscv_state(as)->has_instructions)
    error_in_statement(as, "architecture elf attributes must set before any instructions");
  else if (!parse_isa(name, &error) || (given.architecture && !has_same_width(as, &error)) ||
           !adopt_isa(as, &error))
    error_in_statement(as, "%.*s: %s", STRING_ARGUMENTS(name), error.message);
  else
    make_file_architecture(as);
}

void riscv_directive_attribute(struct assembler *as, int unused) {
  (void)unused;
  int64_t tag, number;
  struct string text;
  if (!parse_tag(as, &tag) || !expect(as, ','))
    return;
  struct elf_attribute *attribute = elf_attribute_for(&riscv_state(as)->attributes, (uint64_t)tag);
  if (tag % 2 == 0) {
    if (parse_constant(as, &number))
      attribute->number = (uint64_t)number;
  } else if (expect_string(as, &text)) {
    attribute->text = text.data;
    if (tag == RISCV_TAG_ARCH)
      set_architecture(as, text);
  }
}

unsigned riscv_priv_spec(const struct assembler *as) {
  const struct elf_attributes *attributes = &riscv_state(as)->attributes;
  for (size_t i = 0; i < attributes->count; i++)
    if (attributes->items[i].tag == RISCV_TAG_PRIV_SPEC_MINOR)
      return (unsigned)attributes->items[i].number;
  return given.priv_spec ? (unsigned)given.priv_spec : DEFAULT_PRIV_SPEC;
}

static void add_priv_spec(struct assembler *as) {
  struct elf_attributes *attributes = &riscv_state(as)->attributes;
  unsigned version = riscv_priv_spec(as);
  if (elf_attribute_for(attributes, RISCV_TAG_PRIV_SPEC)->number)
    return;
  elf_attribute_for(attributes, RISCV_TAG_PRIV_SPEC)->number = 1;
  elf_attribute_for(attributes, RISCV_TAG_PRIV_SPEC_MINOR)->number = version;
}

void riscv_emit_attributes(struct assembler *as) {
  struct riscv_state *state = riscv_state(as);
  choose_abi(as);
  if (given.omits_attributes && !state->attributes.count)
    return;
  elf_attribute_for(&state->attributes, RISCV_TAG_ARCH)->text = isa_name(state->file_architecture);
  if (state->uses_priv_spec)
    add_priv_spec(as);
  emit_attributes(as, as->machine->attributes->vendors, &state->attributes);
}
