#include "opcodes/arm/generator/forms.h"

#include "opcodes/arm/generator/operand.h"
#include "opcodes/generator/features.h"
#include "opcodes/generator/names.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_STEMS = ARM_STEM_SLOTS / 2, TEXT_ROOM = 64, HIGH_OR_ODD_QUAD = 0x11 };

static struct arm_form forms[MAX_FORMS];
static size_t form_count = 1;

static struct arm_stem stems[MAX_STEMS];
static uint16_t originals[MAX_STEMS]; /* The stem whose forms a synonym shares, or itself. */
static size_t stem_count = 1;
static struct name_slot stem_index[ARM_STEM_SLOTS];

/* What only the generator needs to know of a row. */
enum row_option {
  ROW_IN_A32 = 1 << 0,
  ROW_IN_THUMB = 1 << 1,
  ROW_HAS_IT_TWIN = 1 << 2,
  ROW_SHOWS_ILLEGAL_WIDTHS = 1 << 3,
  ROW_ONLY_WITH_HELIUM = 1 << 4,
  ROW_ONLY_WITHOUT_HELIUM = 1 << 5,
  ROW_ALSO_IN_HELIUM = 1 << 6,
  ROW_IS_CUSTOM = 1 << 7,
};

/* A row on its way to being forms. */
struct draft {
  const struct table_row *row;
  size_t operand_count;
  struct pattern pattern;
  char name[TEXT_ROOM], suffix[TEXT_ROOM];
  uint32_t flags, options;
  uint16_t comment;
  struct feature_requirement requirement;
};

static struct draft section;

static const struct {
  char name[16];
  uint32_t flags, options;
} flag_names[] = {
    {"a32", 0, ROW_IN_A32},
    {"thumb", 0, ROW_IN_THUMB},
    {"both", 0, ROW_IN_A32 | ROW_IN_THUMB},
    {"alias", ARM_IS_ALIAS, 0},
    {"decode", ARM_ONLY_DECODED, 0},
    {"divided", ARM_ONLY_DIVIDED | ARM_IS_ALIAS, 0},
    {"unified", ARM_ONLY_UNIFIED, 0},
    {"helium", 0, ROW_ONLY_WITH_HELIUM},
    {"no-helium", 0, ROW_ONLY_WITHOUT_HELIUM},
    {"custom", 0, ROW_IS_CUSTOM},
    {"mve", 0, ROW_ALSO_IN_HELIUM},
    {"s", 0, ROW_HAS_IT_TWIN},
    {"no-it", ARM_NOT_IN_IT, 0},
    {"last", ARM_LAST_IN_IT, 0},
    {"ignores-it", ARM_IGNORES_IT | ARM_HAS_NO_SUFFIX, 0},
    {"no-suffix", ARM_HAS_NO_SUFFIX, 0},
    {"opens-it", ARM_OPENS_IT | ARM_NOT_IN_IT | ARM_HAS_NO_SUFFIX, 0},
    {"opens-vpt", ARM_OPENS_VPT, 0},
    {"vpt", ARM_PREDICABLE, 0},
    {"any-type", ARM_ANY_TYPES, 0},
    {"not-half", ARM_NOT_HALF, 0},
    {"untyped", ARM_OPTIONAL_TYPES, 0},
    {"illegal-widths", 0, ROW_SHOWS_ILLEGAL_WIDTHS},
    {"loads", ARM_LOADS, 0},
    {"distinct", ARM_DISTINCT, 0},
    {"status", ARM_STORES_STATUS, 0},
    {"swaps", ARM_SWAPS, 0},
    {"unconditional", ARM_WANTS_NO_CONDITION, 0},
    {"early", ARM_WRITES_EARLY, 0},
    {"undefined", ARM_IS_UNDEFINED | ARM_ONLY_DECODED, 0},
    {"unpredictable", ARM_IS_UNPREDICTABLE | ARM_ONLY_DECODED, 0},
};

static void apply_flag(struct draft *draft, const char *text) {
  if (text[0] == '+') {
    features_require(&draft->requirement, string_of(text + 1));
    return;
  }
  if (text[0] == '@') {
    draft->comment = names_intern(string_of(text + 1));
    return;
  }
  size_t i = 0;
  while (!same_text(text, flag_names[i].name))
    if (++i == COUNT_OF(flag_names))
      table_fail("there is no flag %s", text);
  draft->flags |= flag_names[i].flags;
  draft->options |= flag_names[i].options;
}

void forms_start_section(const struct table_row *row) {
  section = (struct draft){0};
  for (size_t i = 1; i < row->field_count; i++)
    apply_flag(&section, row->fields[i]);
}

static uint16_t stem_named(struct string name) {
  struct name_slot *slot = names_claim_slot(stem_index, ARM_STEM_SLOTS, name);
  if (!slot->value) {
    table_check_room(stem_count + 1, MAX_STEMS, "mnemonics");
    slot->value = originals[stem_count] = (uint16_t)stem_count;
    stems[stem_count++].name = slot->name;
  }
  return slot->value;
}

/* SUFFIXES have dots between them. Those that are no types, such as "w", are passed over. */
static void read_types(struct string suffixes, uint8_t types[ARM_MAX_TYPES]) {
  unsigned count = 0;
  for (struct string suffix; string_next_field(&suffixes, '.', &suffix) && count < ARM_MAX_TYPES;) {
    types[count] = arm_parse_type(suffix);
    count += types[count] != ARM_NO_TYPE;
  }
}

void forms_add_synonyms(const struct table_row *row) {
  for (size_t i = 1; i < row->field_count; i++) {
    struct string rest = string_of(row->fields[i]), old, original;
    if (!string_next_field(&rest, '=', &old) || !string_next_field(&rest, '.', &original))
      table_fail("%s is not OLD=NEW", row->fields[i]);
    uint16_t synonym = stem_named(old);
    originals[synonym] = originals[stem_named(original)];
    read_types(rest, stems[synonym].types);
  }
}

static uint8_t roots_of(const struct draft *draft) {
  if (draft->flags & ARM_IS_ALIAS)
    return 0;
  if (!(draft->flags & ARM_IS_THUMB))
    return 1 << ARM_ROOT_A32;
  if (draft->options & ROW_IS_CUSTOM)
    return 1 << ARM_ROOT_CUSTOM;
  if (draft->flags & ARM_IS_NARROW)
    return 1 << ARM_ROOT_T16;
  return (draft->options & ROW_ONLY_WITH_HELIUM ? 0 : 1 << ARM_ROOT_T32) |
         (draft->options & ROW_ONLY_WITHOUT_HELIUM ? 0 : 1 << ARM_ROOT_HELIUM);
}

static void add_operands(struct arm_form *form, const struct draft *draft) {
  const struct pattern *pattern = &draft->pattern;
  uint32_t covered = form->mask | pattern_mask(pattern, 'x') | pattern_mask(pattern, 'y') |
                     pattern_mask(pattern, 'c');
  table_check_room(draft->operand_count, ARM_MAX_ARGUMENTS, "operands in a row");
  for (size_t i = 0; i < draft->operand_count; i++) {
    form->operands[form->operand_count++] = operands_intern(pattern, draft->row->fields[2 + i]);
    const struct arm_operand *operand = operands_at(form->operands[i]);
    form->required_count += !(operand->flags & ARM_OPTIONAL);
    if (operand->style & ARM_LOCATES ||
        (arm_field_is_label(operand->field) && !(operand->style & ARM_IS_BARE)))
      form->target = form->operand_count;
    covered |= operand->bits.place | operand->extra.place;
  }
  if (covered != UINT32_MAX >> (PATTERN_ROOM - pattern->size))
    table_fail("%s has bits that no operand uses", pattern->bits);
}

static void add_form(const struct draft *draft) {
  table_check_room(form_count + 1, MAX_FORMS, "forms");
  const struct pattern *pattern = &draft->pattern;
  struct arm_form *form = &forms[form_count++];
  *form = (struct arm_form){
      .mask = pattern_mask(pattern, '0') | pattern_mask(pattern, '1'),
      .value = pattern_mask(pattern, '1') | pattern_mask(pattern, 'y'),
      .flags = draft->flags,
      .name = names_intern(string_of(draft->name)),
      .suffix = names_intern(string_of(draft->suffix)),
      .comment = draft->comment,
      .requirement = features_intern(&draft->requirement),
      .roots = roots_of(draft),
  };
  if (!(form->flags & ARM_ONLY_DECODED))
    form->stem = originals[stem_named(string_of(draft->name))];
  if (pattern_mask(pattern, 'c')) {
    form->flags |= ARM_HOLDS_CONDITION;
    form->condition_shift = pattern_field(pattern, string_of("c")).pieces[0].in_word;
  }
  read_types(string_of(draft->suffix), form->types);
  add_operands(form, draft);
}

/* A 16-bit instruction may set the flags only outside an IT block, and then has an "s". */
static void add_it_twins(struct draft draft) {
  struct draft outside = draft;
  outside.flags |= ARM_ONLY_OUTSIDE_IT;
  snprintf(outside.name, TEXT_ROOM, "%.*ss", TEXT_ROOM - 2, draft.name);
  add_form(&outside);
  draft.flags |= ARM_ONLY_IN_IT;
  add_form(&draft);
  forms[form_count - 1].roots = 0;
}

static bool has_type(const struct arm_form *form, unsigned mask, unsigned value) {
  return (form->types[0] && (form->types[0] & mask) == value) ||
         (form->types[1] && (form->types[1] & mask) == value);
}

/* Helium has the last form too, if it is on quad registers. It has only the first eight of those,
   and elements of 64 bits only for a constant. */
static void add_helium_twin(void) {
  struct arm_form twin = forms[form_count - 1];
  bool has_size = !has_type(&twin, ARM_TYPE_SIZE_MASK, ARM_TYPE_SIZE_MASK);
  for (unsigned i = 0; i < twin.operand_count; i++) {
    const struct arm_operand *operand = operands_at(twin.operands[i]);
    if (operand->class == ARM_DOUBLE)
      return;
    if (operand->class == ARM_QUAD)
      twin.mask |= arm_scatter(&operand->bits, HIGH_OR_ODD_QUAD);
    has_size |= operand->codec == ARM_CODEC_BYTE_MASK;
  }
  if (!has_size)
    return;
  struct feature_requirement requirement = {0};
  bool computes = has_type(&twin, ~(unsigned)ARM_TYPE_SIZE_MASK, ARM_FLOATING) &&
                  !string_is(names_text(twin.name), "vmov");
  features_require(&requirement, string_of(computes ? "mve-fp" : "mve"));
  twin.requirement = features_intern(&requirement);
  twin.flags |= ARM_PREDICABLE;
  twin.roots = twin.roots ? 1 << ARM_ROOT_HELIUM : 0;
  table_check_room(form_count + 1, MAX_FORMS, "forms");
  forms[form_count++] = twin;
}

static void add_for_each_set(struct draft draft) {
  if (draft.options & ROW_IN_A32) {
    struct draft a32 = draft;
    a32.flags &= ~ARM_TRAIT_MASK;
    features_require(&a32.requirement, string_of("a32"));
    add_form(&a32);
    draft.pattern = pattern_for_thumb(draft.pattern);
  }
  if (!(draft.options & ROW_IN_THUMB))
    return;
  if (draft.options & ROW_IN_A32)
    features_require(&draft.requirement, string_of("thumb2"));
  draft.flags |= ARM_IS_THUMB | (draft.pattern.size < PATTERN_ROOM ? ARM_IS_NARROW : 0);
  if (draft.options & ROW_HAS_IT_TWIN)
    add_it_twins(draft);
  else
    add_form(&draft);
  if (draft.options & ROW_ALSO_IN_HELIUM)
    add_helium_twin();
}

/* In ".i8-32", the bits z count the sizes from 8 bits. In ".i16-64w", they count from 16. */
static void add_for_each_size(const struct draft *draft) {
  const char *dash = strchr(draft->suffix, '-');
  if (!dash) {
    add_for_each_set(*draft);
    return;
  }
  int prefix_length = (int)strcspn(draft->suffix, "1368");
  char *end;
  unsigned long least = strtoul(draft->suffix + prefix_length, NULL, 10);
  unsigned long most = strtoul(dash + 1, &end, 10);
  for (unsigned z = 0;; z++) {
    struct draft sized = *draft;
    if (!pattern_fix(&sized.pattern, 'z', z))
      return;
    unsigned size = (*end == 'w' ? 16U : 8U) << z;
    bool is_legal = size >= least && size <= most;
    snprintf(sized.suffix, TEXT_ROOM, is_legal ? "%.*s%u" : "%.*s<illegal width %u>", prefix_length,
             draft->suffix, size);
    sized.flags |= is_legal ? 0 : ARM_ONLY_DECODED;
    sized.options &= is_legal ? ~0U : ~(unsigned)ROW_ALSO_IN_HELIUM;
    if (is_legal || draft->options & ROW_SHOWS_ILLEGAL_WIDTHS)
      add_for_each_set(sized);
  }
}

/* The type ".U" is ".s" or ".u", by the bit U. */
static void add_for_each_sign(const struct draft *draft) {
  const char *sign = strchr(draft->suffix, 'U');
  for (unsigned is_unsigned = 0; is_unsigned <= (sign != NULL); is_unsigned++) {
    struct draft chosen = *draft;
    if (sign) {
      chosen.suffix[sign - draft->suffix] = is_unsigned ? 'u' : 's';
      pattern_fix(&chosen.pattern, 'U', is_unsigned);
    }
    add_for_each_size(&chosen);
  }
}

void forms_add_row(const struct table_row *row) {
  if (row->field_count < 2)
    table_fail("a row needs a pattern and a name");
  struct draft draft = section;
  draft.row = row;
  draft.pattern = pattern_read(row->fields[0]);
  const char *name = row->fields[1];
  int length = (int)strcspn(name, ".|");
  snprintf(draft.name, TEXT_ROOM, "%.*s", length, name);
  snprintf(draft.suffix, TEXT_ROOM, "%s", name + length + (name[length] == '|'));
  size_t colon = 2;
  while (colon < row->field_count && !same_text(row->fields[colon], ":"))
    colon++;
  draft.operand_count = colon - 2;
  for (size_t i = colon + 1; i < row->field_count; i++)
    apply_flag(&draft, row->fields[i]);
  add_for_each_sign(&draft);
}

const struct arm_form *forms_all(size_t *count) {
  *count = form_count;
  return forms;
}

static uint16_t classes_of(const struct arm_form *form) {
  unsigned classes = 0;
  for (unsigned i = 0; i < form->operand_count; i++) {
    const struct arm_operand *operand = operands_at(form->operands[i]);
    classes |= 1U << operand->class;
    if (operand->codec == ARM_CODEC_OR_NAME)
      classes |= 1U << ARM_NAME;
    if (operand->class == ARM_DOUBLE && operand->marks & ARM_LIST)
      classes |= 1U << ARM_QUAD;
  }
  return (uint16_t)classes;
}

/* Sorts the forms by stem and instruction set, and otherwise keeps the order of the table. */
static void print_form_order(void) {
  static uint16_t order[MAX_FORMS];
  for (size_t i = 1; i < form_count; i++) {
    stems[forms[i].stem].count[!!(forms[i].flags & ARM_IS_THUMB)]++;
    stems[forms[i].stem].classes |= classes_of(&forms[i]);
  }
  uint16_t total = 0;
  for (size_t i = 0; i < 2 * stem_count; i++) {
    stems[i / 2].first[i % 2] = total;
    total += stems[i / 2].count[i % 2];
    stems[i / 2].count[i % 2] = 0;
  }
  for (size_t i = 1; i < form_count; i++) {
    struct arm_stem *stem = &stems[forms[i].stem];
    bool is_thumb = forms[i].flags & ARM_IS_THUMB;
    order[stem->first[is_thumb] + stem->count[is_thumb]++] = (uint16_t)i;
  }
  table_print_numbers("arm_form_order", order, total);
}

static void print_stems(void) {
  printf("const struct arm_stem arm_stems[] = {\n");
  for (size_t i = 0; i < stem_count; i++) {
    const struct arm_stem *stem = &stems[originals[i]];
    if (i && !stem->count[0] && !stem->count[1])
      table_fail("%.*s has no forms", STRING_ARGUMENTS(names_text(stem->name)));
    printf("  {%u,%#x,{%u,%u},{%u,%u},{%u,%u}},\n", stem->name, stem->classes, stem->first[0],
           stem->first[1], stem->count[0], stem->count[1], stems[i].types[0], stems[i].types[1]);
  }
  printf("};\n\n");
  names_print_index("arm_stem_index", stem_index, ARM_STEM_SLOTS);
}

static void print_form(const struct arm_form *form) {
  printf("  {%#x,%#x,%#x,%u,%u,%u,%u,%u,%u,%u,{%u,%u},%u,%u,%u,{", (unsigned)form->mask,
         (unsigned)form->value, (unsigned)form->flags, form->name, form->suffix, form->comment,
         form->stem, form->requirement, form->roots, form->condition_shift, form->types[0],
         form->types[1], form->operand_count, form->required_count, form->target);
  for (unsigned i = 0; i == 0 || i < form->operand_count; i++)
    printf("%u,", form->operands[i]);
  printf("}},\n");
}

void forms_print(void) {
  printf("const size_t arm_form_count = %zu;\n\nconst struct arm_form arm_forms[] = {\n",
         form_count);
  for (size_t i = 0; i < form_count; i++)
    print_form(&forms[i]);
  printf("};\n\n");
  print_form_order();
  print_stems();
}
