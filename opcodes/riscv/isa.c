#include "opcodes/riscv/isa.h"

#include "opcodes/riscv/form.h"

#include <stdio.h>

enum { UNKNOWN = RISCV_FEATURE_COUNT, LONGEST_VERSION = 4 };

/* Single letters go in this order, and so do names with a z, by their second letter. */
static const char letter_order[] = "eigmafdqlcbkjtpvnh";
static const char prefix_order[] = "zsx";

static const uint16_t conflicts[][2] = {
    {RISCV_FEATURE_E, RISCV_FEATURE_H},
    {RISCV_FEATURE_ZFINX, RISCV_FEATURE_F},
    {RISCV_FEATURE_ZCMP, RISCV_FEATURE_ZCD},
    {RISCV_FEATURE_ZCLSD, RISCV_FEATURE_ZCF},
    {RISCV_FEATURE_XTHEADVECTOR, RISCV_FEATURE_ZVE32X},
    {RISCV_FEATURE_RV64, RISCV_FEATURE_ZCF},
    {RISCV_FEATURE_RV32, RISCV_FEATURE_SMMPM},
    {RISCV_FEATURE_RV32, RISCV_FEATURE_SMNPM},
    {RISCV_FEATURE_RV32, RISCV_FEATURE_SSNPM},
    {RISCV_FEATURE_RV32, RISCV_FEATURE_SSPM},
    {RISCV_FEATURE_RV32, RISCV_FEATURE_SUPM},
};

static unsigned feature_named(struct string name, enum riscv_feature_kind kind) {
  unsigned found = name_index_find(riscv_feature_index, RISCV_FEATURE_SLOTS, riscv_name_pool, name);
  return found && riscv_feature_facts[found - 1].kind == kind ? found - 1 : UNKNOWN;
}

uint8_t riscv_priv_spec_named(struct string name) {
  static const char names[][8] = {"1.10", "1.11", "1.12", "1.13"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (string_is(name, names[i]))
      return (uint8_t)(RISCV_OLDEST_PRIV_SPEC + i);
  return 0;
}

static size_t position_in(const char *order, char letter) {
  const char *at = strchr(order, letter);
  return at ? (size_t)(at - order) : strlen(order);
}

static size_t rank(const char *name) {
  if (!name[1])
    return position_in(letter_order, name[0]);
  return (1 + position_in(prefix_order, name[0])) * sizeof letter_order +
         (name[0] == 'z' ? position_in(letter_order, name[1]) : 0);
}

/* Where EXTENSION is, or belongs. Extensions tend to come in order, so this starts at the end. */
static unsigned place_of(const struct riscv_isa *isa, const struct riscv_extension *extension,
                         bool *is_there) {
  unsigned at = isa->count;
  int order = 1;
  for (; at && order > 0; at -= order >= 0) {
    const struct riscv_extension *other = &isa->extensions[at - 1];
    order = compare_u64(other->rank, extension->rank);
    order = order ? order : strcmp(other->name, extension->name);
  }
  *is_there = order == 0;
  return at;
}

static bool has(const struct riscv_isa *isa, const struct riscv_extension *extension) {
  bool is_there;
  place_of(isa, extension, &is_there);
  return is_there;
}

static void set_default_version(struct riscv_extension *extension, enum riscv_isa_spec isa_spec) {
  unsigned feature = extension->feature;
  if (feature == UNKNOWN || (isa_spec == RISCV_ISA_SPEC_2_2 &&
                             (feature == RISCV_FEATURE_ZICSR || feature == RISCV_FEATURE_ZIFENCEI)))
    return;
  bool is_older = isa_spec == RISCV_ISA_SPEC_2_2 ||
                  (isa_spec == RISCV_ISA_SPEC_20190608 && feature == RISCV_FEATURE_A);
  extension->major = riscv_feature_facts[feature].major;
  extension->minor = is_older && extension->major == 2 ? 0 : riscv_feature_facts[feature].minor;
}

static bool is_digit(char character) { return digit_value(character) < 10; }

static uint16_t take_last_number(struct string *text) {
  unsigned number = 0;
  for (unsigned weight = 1, count = 0;
       text->length > 1 && is_digit(text->data[text->length - 1]) && count < LONGEST_VERSION;
       weight *= 10, count++)
    number += weight * digit_value(text->data[--text->length]);
  return (uint16_t)number;
}

static bool read_item(struct string item, enum riscv_isa_spec isa_spec,
                      struct riscv_extension *extension, struct error *error) {
  struct string name = item;
  *extension = (struct riscv_extension){.major = take_last_number(&name)};
  if (name.length < item.length && name.length > 2 && name.data[name.length - 1] == 'p' &&
      is_digit(name.data[name.length - 2])) {
    name.length--;
    extension->minor = extension->major;
    extension->major = take_last_number(&name);
  }
  if (!name.length || name.length >= RISCV_EXTENSION_ROOM || digit_value(name.data[0]) - 10 >= 26)
    return FAIL(error, "`%.*s' is not the name of an extension", STRING_ARGUMENTS(item));
  memcpy(extension->name, name.data, name.length);
  extension->rank = (uint16_t)rank(extension->name);
  extension->feature = (uint16_t)feature_named(name, RISCV_KIND_EXTENSION);
  if (!extension->major && !extension->minor)
    set_default_version(extension, isa_spec);
  return true;
}

static bool insert(struct riscv_isa *isa, const struct riscv_extension *extension,
                   struct error *error) {
  bool is_there;
  struct riscv_extension *place = &isa->extensions[place_of(isa, extension, &is_there)];
  if (!is_there) {
    if (isa->count == RISCV_MAX_EXTENSIONS)
      return FAIL(error, "there are more than the limit of %d extensions", RISCV_MAX_EXTENSIONS);
    memmove(place + 1, place, (size_t)(isa->extensions + isa->count++ - place) * sizeof *place);
  }
  *place = *extension;
  return true;
}

static void remove_at(struct riscv_isa *isa, unsigned at) {
  memmove(&isa->extensions[at], &isa->extensions[at + 1],
          (--isa->count - at) * sizeof *isa->extensions);
}

struct feature_set riscv_isa_features(const struct riscv_isa *isa) {
  struct feature_set features = {0};
  feature_set_add(&features, isa->xlen == 32 ? RISCV_FEATURE_RV32 : RISCV_FEATURE_RV64);
  for (unsigned i = 0; i < isa->count; i++)
    if (isa->extensions[i].feature != UNKNOWN)
      feature_set_add(&features, isa->extensions[i].feature);
  if (feature_set_has(&features, RISCV_FEATURE_E))
    feature_set_add(&features, RISCV_FEATURE_I);
  return features;
}

void riscv_processor_init(struct riscv_processor *processor, const struct feature_set *features) {
  processor->features = *features;
  processor->is_32 = feature_set_has(features, RISCV_FEATURE_RV32);
  processor->is_embedded = feature_set_has(features, RISCV_FEATURE_E);
  processor->floats_in_x = feature_set_has(features, RISCV_FEATURE_ZFINX);
  for (unsigned i = 0; i < riscv_requirement_count; i++)
    processor->meets[i] = feature_set_meets(features, &riscv_requirements[i]);
}

/* Adds those of WANTED that ISA lacks, with their default versions. */
static bool add_features(struct riscv_isa *isa, const struct feature_set *wanted,
                         struct error *error) {
  struct feature_set present = riscv_isa_features(isa);
  for (unsigned word = 0; word < FEATURE_SET_WORDS; word++) {
    for (uint64_t bits = wanted->words[word] & ~present.words[word]; bits; bits &= bits - 1) {
      unsigned feature = word * 64 + lowest_set_bit(bits);
      struct riscv_extension extension;
      if (riscv_feature_facts[feature].kind == RISCV_KIND_EXTENSION &&
          (!read_item(string_of(riscv_features[feature].name), isa->isa_spec, &extension, error) ||
           !insert(isa, &extension, error)))
        return false;
    }
  }
  return true;
}

/* Before version 2.1, the base had the instructions of Zicsr and Zifencei. */
static bool has_old_base(const struct riscv_isa *isa) {
  const struct riscv_extension *base = &isa->extensions[0];
  if (base->feature == RISCV_FEATURE_E)
    return isa->isa_spec == RISCV_ISA_SPEC_2_2;
  return base->major < 2 || (base->major == 2 && base->minor == 0);
}

static bool add_implied(struct riscv_isa *isa, struct error *error) {
  struct feature_set all = {0};
  for (unsigned i = 0; i < isa->count; i++)
    if (isa->extensions[i].feature != UNKNOWN)
      feature_set_enable(&all, riscv_features, isa->extensions[i].feature);
  if (has_old_base(isa)) {
    feature_set_add(&all, RISCV_FEATURE_ZICSR);
    feature_set_add(&all, RISCV_FEATURE_ZIFENCEI);
  }
  bool has_c = feature_set_has(&all, RISCV_FEATURE_C);
  if (has_c && feature_set_has(&all, RISCV_FEATURE_D))
    feature_set_add(&all, RISCV_FEATURE_ZCD);
  if ((has_c || feature_set_has(&all, RISCV_FEATURE_ZCE)) && isa->xlen == 32 &&
      feature_set_has(&all, RISCV_FEATURE_F))
    feature_set_add(&all, RISCV_FEATURE_ZCF);
  return add_features(isa, &all, error);
}

static bool add_item(struct riscv_isa *isa, struct string item, struct error *error) {
  static const uint16_t general[] = {RISCV_FEATURE_I, RISCV_FEATURE_M, RISCV_FEATURE_A,
                                     RISCV_FEATURE_D, RISCV_FEATURE_ZIFENCEI};
  struct riscv_extension extension;
  if (!read_item(item, isa->isa_spec, &extension, error))
    return false;
  if (!same_text(extension.name, "g"))
    return insert(isa, &extension, error);
  struct feature_set features = {0};
  for (size_t i = 0; i < COUNT_OF(general); i++)
    feature_set_add(&features, general[i]);
  return add_features(isa, &features, error);
}

/* The length of the one-letter extension that TEXT starts with, its version included. */
static size_t letter_length(struct string text) {
  size_t end = 1;
  while (end < text.length &&
         (is_digit(text.data[end]) || (text.data[end] == 'p' && is_digit(text.data[end - 1]) &&
                                       end + 1 < text.length && is_digit(text.data[end + 1]))))
    end++;
  return end;
}

/* Takes the profile, or the "rv32" or "rv64", that *NAME starts with. */
static bool take_base(struct riscv_isa *isa, struct string *name, struct error *error) {
  struct string start = {name->data, min_u64(name->length, strlen("rva23u64"))};
  unsigned profile = feature_named(start, RISCV_KIND_PROFILE);
  if (profile == UNKNOWN)
    start.length = min_u64(name->length, strlen("rv64"));
  *name = (struct string){name->data + start.length, name->length - start.length};
  if (profile != UNKNOWN) {
    const struct feature_set *features = &riscv_features[profile].closure;
    isa->xlen = feature_set_has(features, RISCV_FEATURE_RV32) ? 32 : 64;
    return add_features(isa, features, error);
  }
  isa->xlen = string_is(start, "rv32") ? 32 : 64;
  if (!string_is(start, "rv32") && !string_is(start, "rv64"))
    return FAIL(error, "ISA string must begin with rv32, rv64 or a profile such as rva23u64");
  return (name->length && name->data[0] && strchr("eig", name->data[0])) ||
         FAIL(error, "first ISA extension must be `e', `i' or `g'");
}

bool riscv_isa_parse(struct riscv_isa *isa, struct string name, enum riscv_isa_spec isa_spec,
                     struct error *error) {
  isa->count = 0;
  isa->isa_spec = isa_spec;
  for (size_t i = 0; i < name.length; i++)
    if (name.data[i] >= 'A' && name.data[i] <= 'Z')
      return FAIL(error, "ISA string cannot contain uppercase letters");
  if (!take_base(isa, &name, error))
    return false;
  for (struct string part; string_next_field(&name, '_', &part);) {
    while (part.length) {
      size_t length = strchr(prefix_order, part.data[0]) ? part.length : letter_length(part);
      if (!add_item(isa, (struct string){part.data, length}, error))
        return false;
      part = (struct string){part.data + length, part.length - length};
    }
  }
  if (isa->count > 1 && isa->extensions[1].feature == RISCV_FEATURE_I)
    remove_at(isa, 1); /* The base is "e". */
  return add_implied(isa, error);
}

static bool read_change(const struct riscv_isa *isa, struct string item,
                        struct riscv_extension *extension, struct error *error) {
  if (!read_item(item, isa->isa_spec, extension, error))
    return false;
  return extension->name[1] || !strchr("eig", extension->name[0]) ||
         FAIL(error, "cannot + or - base extension `%s'", extension->name);
}

bool riscv_isa_add(struct riscv_isa *isa, struct string item, struct error *error) {
  struct riscv_extension extension;
  return read_change(isa, item, &extension, error) &&
         (has(isa, &extension) || insert(isa, &extension, error)) && add_implied(isa, error);
}

bool riscv_isa_remove(struct riscv_isa *isa, struct string item, struct error *error) {
  struct riscv_extension extension;
  if (!read_change(isa, item, &extension, error))
    return false;
  for (unsigned at = isa->count; at-- > 0;) {
    const struct riscv_extension *own = &isa->extensions[at];
    if (same_text(own->name, extension.name) ||
        (extension.feature == RISCV_FEATURE_C && starts_with(own->name, "zc")))
      remove_at(isa, at);
  }
  return add_implied(isa, error);
}

bool riscv_isa_merge(struct riscv_isa *isa, const struct riscv_isa *other, struct error *error) {
  for (const struct riscv_extension *added = other->extensions;
       added < other->extensions + other->count; added++) {
    bool is_there;
    const struct riscv_extension *own = &isa->extensions[place_of(isa, added, &is_there)];
    if ((!is_there || added->major > own->major ||
         (added->major == own->major && added->minor > own->minor)) &&
        !insert(isa, added, error))
      return false;
  }
  return true;
}

bool riscv_isa_check(const struct riscv_isa *isa, struct error *error) {
  for (unsigned i = 0; i < isa->count; i++) {
    const struct riscv_extension *extension = &isa->extensions[i];
    if (extension->feature == UNKNOWN && extension->name[0] != 'x')
      return FAIL(error, "unknown ISA extension `%s'", extension->name);
    if (extension->feature == UNKNOWN && !extension->major && !extension->minor)
      return FAIL(error, "the extension `%s' must be set with its version", extension->name);
  }
  struct feature_set features = riscv_isa_features(isa);
  for (size_t i = 0; i < COUNT_OF(conflicts); i++)
    if (feature_set_has(&features, conflicts[i][0]) && feature_set_has(&features, conflicts[i][1]))
      return FAIL(error, "`%s' conflicts with the `%s' extension",
                  riscv_features[conflicts[i][0]].name, riscv_features[conflicts[i][1]].name);
  return !feature_set_has(&features, RISCV_FEATURE_ZVL32B) ||
         feature_set_has(&features, RISCV_FEATURE_ZVE32X) ||
         FAIL(error, "zvl*b extensions need either `v' or a `zve' extension");
}

struct string riscv_isa_name(const struct riscv_isa *isa, char room[RISCV_ISA_NAME_ROOM]) {
  char *end = room + sprintf(room, "rv%u", isa->xlen);
  for (unsigned i = 0; i < isa->count; i++) {
    const struct riscv_extension *extension = &isa->extensions[i];
    if (extension->major || extension->minor)
      end += sprintf(end, "%s%s%up%u", i ? "_" : "", extension->name, extension->major,
                     extension->minor);
  }
  return string_between(room, end);
}
