#include "opcodes/riscv/isa.h"

#include "support/bits.h"

#include <stdio.h>

/* A version is ten times the major number, plus the minor one. */
static const struct known_extension {
  char name[12];
  uint8_t version;
  char implied[40];
} known[] = {
    /* First those of enum riscv_feature, then the others that have instructions. */
    {"rv32", 0, ""},
    {"rv64", 0, ""},
    {"e", 19, ""},
    {"i", 21, ""},
    {"f", 22, "zicsr"},
    {"d", 22, "f"},
    {"q", 22, "d"},
    {"c", 20, ""},
    {"zfinx", 10, "zicsr"},
    {"ztso", 1, ""},
    {"m", 20, "zmmul"},
    {"a", 21, ""},
    {"v", 10, "d zve64d zvl128b"},
    {"h", 10, "zicsr"},
    {"zicsr", 20, ""},
    {"zifencei", 20, ""},
    {"zicbom", 10, ""},
    {"zicbop", 10, ""},
    {"zicboz", 10, ""},
    {"zihintpause", 20, ""},
    {"zmmul", 10, ""},
    {"zawrs", 10, ""},
    {"zfh", 10, "zfhmin"},
    {"zfhmin", 10, "f"},
    {"zdinx", 10, "zfinx"},
    {"zqinx", 10, "zdinx"},
    {"zhinx", 10, "zhinxmin"},
    {"zhinxmin", 10, "zfinx"},
    {"zba", 10, ""},
    {"zbb", 10, ""},
    {"zbc", 10, ""},
    {"zbs", 10, ""},
    {"zbkb", 10, ""},
    {"zbkc", 10, ""},
    {"zbkx", 10, ""},
    {"zknd", 10, ""},
    {"zkne", 10, ""},
    {"zknh", 10, ""},
    {"zksed", 10, ""},
    {"zksh", 10, ""},
    {"zve32x", 10, "zvl32b"},
    {"zve32f", 10, "f zve32x"},
    {"svinval", 10, ""},

    {"zk", 10, "zkn zkr zkt"},
    {"zkn", 10, "zbkb zbkc zbkx zkne zknd zknh"},
    {"zkr", 10, ""},
    {"zks", 10, "zbkb zbkc zbkx zksed zksh"},
    {"zkt", 10, ""},
    {"zve64x", 10, "zve32x zvl64b"},
    {"zve64f", 10, "zve32f zve64x"},
    {"zve64d", 10, "d zve64f"},
    {"zvl32b", 10, ""},
    {"zvl64b", 10, "zvl32b"},
    {"zvl128b", 10, "zvl64b"},
    {"zvl256b", 10, "zvl128b"},
    {"zvl512b", 10, "zvl256b"},
    {"zvl1024b", 10, "zvl512b"},
    {"zvl2048b", 10, "zvl1024b"},
    {"zvl4096b", 10, "zvl2048b"},
    {"zvl8192b", 10, "zvl4096b"},
    {"zvl16384b", 10, "zvl8192b"},
    {"zvl32768b", 10, "zvl16384b"},
    {"zvl65536b", 10, "zvl32768b"},
    {"smaia", 10, "ssaia"},
    {"smepmp", 10, "zicsr"},
    {"smstateen", 10, "ssstateen"},
    {"ssaia", 10, "zicsr"},
    {"sscofpmf", 10, "zicsr"},
    {"ssstateen", 10, "zicsr"},
    {"sstc", 10, "zicsr"},
    {"svnapot", 10, ""},
    {"svpbmt", 10, ""},
};

enum { FEATURE_BITS = 64, LONGEST_VERSION = 4 };

/* Single letters go in this order, and so do names with a z, by their second letter. */
static const char letter_order[] = "eigmafdqlcbkjtpvnh";
static const char prefix_order[] = "zsx";

static const struct known_extension *find_known(struct string name) {
  for (size_t i = 0; i < COUNT_OF(known); i++)
    if (name.length && known[i].name[0] == name.data[0] && string_is(name, known[i].name))
      return &known[i];
  return NULL;
}

uint64_t riscv_feature_named(struct string name) {
  const struct known_extension *extension = find_known(name);
  return extension && extension - known < FEATURE_BITS ? UINT64_C(1) << (extension - known) : 0;
}

const char *riscv_feature_name(uint64_t features) { return known[lowest_set_bit(features)].name; }

uint8_t riscv_privileges_named(struct string name) {
  static const char names[][8] = {"1.9.1", "1.10", "1.11", "1.12"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (string_is(name, names[i]))
      return (uint8_t)(RISCV_OLDEST_PRIVILEGES + i);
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

/* Where NAME is, or belongs. Extensions tend to come in order, so this starts at the end. */
static unsigned place_of(const struct riscv_isa *isa, const char *name, bool *is_there) {
  unsigned at = isa->count;
  int order = 1;
  for (size_t own_rank = rank(name); at && order > 0; at -= order >= 0) {
    const char *other = isa->extensions[at - 1].name;
    order = compare_u64(rank(other), own_rank);
    order = order ? order : strcmp(other, name);
  }
  *is_there = order == 0;
  return at;
}

static bool has(const struct riscv_isa *isa, const char *name) {
  bool is_there;
  place_of(isa, name, &is_there);
  return is_there;
}

static unsigned default_version(const struct known_extension *extension,
                                enum riscv_edition edition) {
  if (edition == RISCV_EDITION_2_2 &&
      (same_text(extension->name, "zicsr") || same_text(extension->name, "zifencei")))
    return 0;
  bool is_older = edition == RISCV_EDITION_2_2 ||
                  (edition == RISCV_EDITION_20190608 && same_text(extension->name, "a"));
  return is_older && extension->version > 20 ? 20 : extension->version;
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

static bool read_item(struct string item, enum riscv_edition edition,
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
  const struct known_extension *facts = find_known(name);
  if (name.length == item.length && facts) {
    extension->major = (uint16_t)(default_version(facts, edition) / 10);
    extension->minor = (uint16_t)(default_version(facts, edition) % 10);
  }
  return true;
}

static bool insert(struct riscv_isa *isa, const struct riscv_extension *extension,
                   struct error *error) {
  bool is_there;
  struct riscv_extension *place = &isa->extensions[place_of(isa, extension->name, &is_there)];
  if (!is_there) {
    if (isa->count == RISCV_MAX_EXTENSIONS)
      return FAIL(error, "there are more than the limit of %d extensions", RISCV_MAX_EXTENSIONS);
    memmove(place + 1, place, (size_t)(isa->extensions + isa->count++ - place) * sizeof *place);
  }
  *place = *extension;
  return true;
}

static bool add_missing(struct riscv_isa *isa, const char *names, struct error *error) {
  struct string rest = string_of(names);
  struct riscv_extension extension;
  for (struct string name; string_next_field(&rest, ' ', &name);)
    if (!read_item(name, isa->edition, &extension, error) ||
        (!has(isa, extension.name) && !insert(isa, &extension, error)))
      return false;
  return true;
}

static bool add_implied(struct riscv_isa *isa, struct error *error) {
  for (unsigned before = 0; before != isa->count;) {
    before = isa->count;
    for (unsigned i = 0; i < isa->count; i++) {
      const struct riscv_extension *extension = &isa->extensions[i];
      const struct known_extension *facts = find_known(string_of(extension->name));
      bool is_old_base =
          same_text(extension->name, "i") && extension->major * 10 + extension->minor < 21;
      if (facts && !add_missing(isa, is_old_base ? "zicsr zifencei" : facts->implied, error))
        return false;
    }
  }
  return true;
}

static bool add_item(struct riscv_isa *isa, struct string item, struct error *error) {
  struct riscv_extension extension;
  if (!read_item(item, isa->edition, &extension, error))
    return false;
  return same_text(extension.name, "g") ? add_missing(isa, "i m a f d zicsr zifencei", error)
                                        : insert(isa, &extension, error);
}

/* Of the single letter that TEXT starts with, and its version. */
static size_t letter_length(struct string text) {
  size_t end = 1;
  while (end < text.length &&
         (is_digit(text.data[end]) || (text.data[end] == 'p' && is_digit(text.data[end - 1]) &&
                                       end + 1 < text.length && is_digit(text.data[end + 1]))))
    end++;
  return end;
}

bool riscv_isa_parse(struct riscv_isa *isa, struct string name, enum riscv_edition edition,
                     struct error *error) {
  const size_t base = strlen("rv64");
  isa->count = 0;
  isa->edition = edition;
  isa->register_bits = string_starts_with(name, "rv32") ? 32 : 64;
  if (!string_starts_with(name, "rv32") && !string_starts_with(name, "rv64"))
    return FAIL(error, "ISA string must begin with rv32 or rv64");
  if (name.length == base || !name.data[base] || !strchr("eig", name.data[base]))
    return FAIL(error, "first ISA extension must be `e', `i' or `g'");
  struct string rest = {name.data + base, name.length - base};
  for (struct string part; string_next_field(&rest, '_', &part);) {
    while (part.length) {
      size_t length = strchr(prefix_order, part.data[0]) ? part.length : letter_length(part);
      if (!add_item(isa, (struct string){part.data, length}, error))
        return false;
      part = (struct string){part.data + length, part.length - length};
    }
  }
  return add_implied(isa, error);
}

static bool read_change(const struct riscv_isa *isa, struct string item,
                        struct riscv_extension *extension, struct error *error) {
  if (!read_item(item, isa->edition, extension, error))
    return false;
  return extension->name[1] || !strchr("eig", extension->name[0]) ||
         FAIL(error, "cannot + or - base extension `%s'", extension->name);
}

bool riscv_isa_add(struct riscv_isa *isa, struct string item, struct error *error) {
  struct riscv_extension extension;
  return read_change(isa, item, &extension, error) &&
         (has(isa, extension.name) || insert(isa, &extension, error)) && add_implied(isa, error);
}

bool riscv_isa_remove(struct riscv_isa *isa, struct string item, struct error *error) {
  struct riscv_extension extension;
  if (!read_change(isa, item, &extension, error))
    return false;
  bool is_there;
  unsigned at = place_of(isa, extension.name, &is_there);
  if (is_there)
    memmove(&isa->extensions[at], &isa->extensions[at + 1], (--isa->count - at) * sizeof extension);
  return add_implied(isa, error);
}

bool riscv_isa_merge(struct riscv_isa *isa, const struct riscv_isa *other, struct error *error) {
  for (const struct riscv_extension *added = other->extensions;
       added < other->extensions + other->count; added++) {
    bool is_there;
    const struct riscv_extension *own = &isa->extensions[place_of(isa, added->name, &is_there)];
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
    if (extension->name[0] != 'x' && !find_known(string_of(extension->name)))
      return FAIL(error, "unknown ISA extension `%s'", extension->name);
    if (extension->name[0] == 'x' && !extension->major && !extension->minor)
      return FAIL(error, "the extension `%s' must be set with its version", extension->name);
  }
  if (has(isa, "e") && isa->register_bits != 32)
    return FAIL(error, "rv64 does not support the `e' extension");
  if (has(isa, "zfinx") && has(isa, "f"))
    return FAIL(error, "`zfinx' conflicts with the `f/d/q/zfh/zfhmin' extensions");
  return !has(isa, "zvl32b") || has(isa, "zve32x") ||
         FAIL(error, "zvl*b extensions need either `v' or a `zve' extension");
}

uint64_t riscv_isa_features(const struct riscv_isa *isa) {
  uint64_t features = RISCV_I | (isa->register_bits == 32 ? RISCV_RV32 : RISCV_RV64);
  for (unsigned i = 0; i < isa->count; i++)
    features |= riscv_feature_named(string_of(isa->extensions[i].name));
  return features;
}

struct string riscv_isa_name(const struct riscv_isa *isa, char room[RISCV_ISA_NAME_ROOM]) {
  char *end = room + sprintf(room, "rv%u", isa->register_bits);
  for (unsigned i = 0; i < isa->count; i++) {
    const struct riscv_extension *extension = &isa->extensions[i];
    if (extension->major || extension->minor)
      end += sprintf(end, "%s%s%up%u", i ? "_" : "", extension->name, extension->major,
                     extension->minor);
  }
  return string_between(room, end);
}
