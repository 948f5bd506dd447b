/* Splitting the name of an instruction into its stem and its suffixes. */
#include "opcodes/arm/decoder.h"
#include "opcodes/arm/packer.h"

#include <ctype.h>

enum { NAME_ROOM = 32, CONDITION_LENGTH = 2, LONGEST_OLD_SUFFIX = 3, SHORTEST_OLD_STEM = 3 };

static enum arm_condition condition_at(const char *text) {
  static const struct {
    char name[3];
    uint8_t condition;
  } synonyms[] = {{"hs", ARM_CS}, {"lo", ARM_CC}, {"ul", ARM_CC}};
  for (unsigned i = 0; i < ARM_NO_CONDITION; i++)
    if (!memcmp(text, arm_condition_names[i], CONDITION_LENGTH))
      return i;
  for (size_t i = 0; i < COUNT_OF(synonyms); i++)
    if (!memcmp(text, synonyms[i].name, CONDITION_LENGTH))
      return synonyms[i].condition;
  return ARM_NO_CONDITION;
}

static bool is_predicable(const struct arm_stem *stem) {
  for (unsigned i = 0; i < stem->count[true]; i++)
    if (arm_forms[arm_form_order[stem->first[true] + i]].flags & ARM_PREDICABLE)
      return true;
  return false;
}

static void add_reading(struct arm_mnemonic *mnemonic, struct string name,
                        enum arm_condition condition, enum arm_predicate predicate) {
  unsigned stem = name_index_find(arm_stem_index, ARM_STEM_SLOTS, arm_name_pool, name);
  if (!stem || mnemonic->reading_count == ARM_MAX_READINGS ||
      (predicate && !is_predicable(&arm_stems[stem])))
    return;
  mnemonic->readings[mnemonic->reading_count++] =
      (struct arm_reading){(uint16_t)stem, condition, predicate};
  mnemonic->classes |= arm_stems[stem].classes;
}

/* Adds the reading in which a condition has SUFFIX_LENGTH letters after it. */
static void add_conditional_reading(struct arm_mnemonic *mnemonic, struct string name,
                                    size_t suffix_length) {
  size_t place = name.length - suffix_length - CONDITION_LENGTH;
  enum arm_condition condition = condition_at(name.data + place);
  if (condition == ARM_NO_CONDITION)
    return;
  char rest[NAME_ROOM];
  memcpy(rest, name.data, place);
  memcpy(rest + place, name.data + place + CONDITION_LENGTH, suffix_length);
  add_reading(mnemonic, (struct string){rest, place + suffix_length}, condition, ARM_NO_PREDICATE);
}

static void find_readings(struct arm_mnemonic *mnemonic, struct string name) {
  add_reading(mnemonic, name, ARM_NO_CONDITION, ARM_NO_PREDICATE);
  if (name.length > CONDITION_LENGTH)
    add_conditional_reading(mnemonic, name, 0);
  char last = name.data[name.length - 1];
  if (name.data[0] == 'v' && (last == 't' || last == 'e'))
    add_reading(mnemonic, (struct string){name.data, name.length - 1}, ARM_NO_CONDITION,
                last == 't' ? ARM_THEN : ARM_ELSE);
  /* Divided syntax has the condition before an "s", a size or an addressing mode. */
  for (size_t length = 1; !mnemonic->reading_count && length <= LONGEST_OLD_SUFFIX &&
                          SHORTEST_OLD_STEM + CONDITION_LENGTH + length <= name.length;
       length++)
    add_conditional_reading(mnemonic, name, length);
}

static bool read_suffixes(struct arm_mnemonic *mnemonic, struct string suffixes) {
  unsigned count = 0;
  for (struct string suffix; string_next_field(&suffixes, '.', &suffix);) {
    if (!mnemonic->width && (string_is(suffix, "n") || string_is(suffix, "w"))) {
      mnemonic->width = suffix.data[0] == 'n' ? ARM_NARROW : ARM_WIDE;
      continue;
    }
    enum arm_type type = arm_parse_type(suffix);
    if (!type || count == ARM_MAX_TYPES)
      return false;
    mnemonic->types[count++] = type;
  }
  if (!count)
    memcpy(mnemonic->types, arm_stems[mnemonic->readings[0].stem].types, ARM_MAX_TYPES);
  return true;
}

bool arm_find_mnemonic(struct string text, struct arm_mnemonic *mnemonic) {
  *mnemonic = (struct arm_mnemonic){0};
  char lower[NAME_ROOM];
  if (!text.length || text.length > NAME_ROOM || text.data[0] == '.' ||
      text.data[text.length - 1] == '.')
    return false;
  for (size_t i = 0; i < text.length; i++)
    lower[i] = (char)tolower((unsigned char)text.data[i]);
  struct string rest = {lower, text.length}, name;
  string_next_field(&rest, '.', &name);
  find_readings(mnemonic, name);
  return mnemonic->reading_count && read_suffixes(mnemonic, rest);
}

struct string arm_stem_name(const struct arm_mnemonic *mnemonic) {
  return pooled_name(arm_name_pool, arm_stems[mnemonic->readings[0].stem].name);
}

static bool form_takes_name(const struct arm_form *form, struct string name) {
  uint32_t bits;
  for (unsigned i = 0; i < form->operand_count; i++)
    if (arm_pack_name(arm_operand_of(form, i), name, &bits))
      return true;
  return false;
}

bool arm_takes_name(const struct arm_mnemonic *mnemonic, struct string name) {
  for (unsigned i = 0; i < mnemonic->reading_count; i++) {
    const struct arm_stem *stem = &arm_stems[mnemonic->readings[i].stem];
    unsigned count = stem->classes >> ARM_NAME & 1 ? stem->count[false] + stem->count[true] : 0;
    for (unsigned form = 0; form < count; form++)
      if (form_takes_name(&arm_forms[arm_form_order[stem->first[false] + form]], name))
        return true;
  }
  return false;
}
