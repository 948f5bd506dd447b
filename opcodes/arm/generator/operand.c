#include "opcodes/arm/generator/operand.h"

#include "opcodes/generator/names.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_OPERANDS = 2048, MAX_WORDS = 1024, MAX_SETS = 128, DESCRIPTION_ROOM = 512 };

/* Operands are compared by the C text that defines them. */
static struct arm_operand operands[MAX_OPERANDS];
static char descriptions[MAX_OPERANDS][DESCRIPTION_ROOM];
static size_t operand_count;

static struct arm_word words[MAX_WORDS];
static size_t word_count;

static struct name_set { uint16_t name, first, count; } sets[MAX_SETS];
static size_t set_count;

static struct name_set *find_set(struct string name) {
  for (size_t i = 0; i < set_count; i++)
    if (string_equal(names_text(sets[i].name), name))
      return &sets[i];
  return NULL;
}

static struct name_set *add_word(struct string set_name, struct string name, unsigned value) {
  struct name_set *set = find_set(set_name);
  if (!set) {
    table_check_room(set_count + 1, MAX_SETS, "sets of names");
    set = &sets[set_count++];
    *set = (struct name_set){names_intern(set_name), (uint16_t)word_count, 0};
  }
  if (set->first + set->count != word_count)
    table_fail("the names of %.*s are not together", STRING_ARGUMENTS(set_name));
  table_check_room(word_count + 1, MAX_WORDS, "names");
  words[word_count++] = (struct arm_word){names_intern(name), (uint16_t)value};
  set->count++;
  return set;
}

void operands_add_names(const struct table_row *row) {
  for (size_t i = 2; i < row->field_count; i++) {
    const char *equals = strchr(row->fields[i], '=');
    if (!equals)
      table_fail("%s has no value", row->fields[i]);
    add_word(string_of(row->fields[1]), string_between(row->fields[i], equals),
             (unsigned)strtoul(equals + 1, NULL, 0));
  }
}

/* The head of table/a32.tbl says what each kind and each modifier is. */
static const struct kind {
  char name[8];
  uint8_t class, codec;
  uint32_t flags;
  uint16_t style, marks;
  uint8_t count;
} kinds[] = {
    {"R", ARM_CORE, .codec = ARM_CODEC_REGISTER},
    {"P", ARM_CORE, .codec = ARM_CODEC_REGISTER, .flags = ARM_NOT_PC},
    {"U", ARM_CORE, .codec = ARM_CODEC_REGISTER, .flags = ARM_NOT_PC, .style = ARM_NOTES_PC},
    {"G", ARM_CORE, .codec = ARM_CODEC_REGISTER, .flags = ARM_NOT_PC | ARM_NOT_SP},
    {"Z", ARM_CORE, .codec = ARM_CODEC_OR_NAME, .flags = ARM_NOT_PC | ARM_NOT_SP},
    {"X", ARM_CORE, .codec = ARM_CODEC_OR_NAME, .flags = ARM_NOT_PC | ARM_NOT_SP},
    {"index", ARM_CORE, .codec = ARM_CODEC_INDEX, .flags = ARM_NOT_PC},
    {"base", ARM_CORE, .codec = ARM_CODEC_ALIGNED_BASE, .flags = ARM_NOT_PC},
    {"S", ARM_SINGLE, .codec = ARM_CODEC_REGISTER},
    {"D", ARM_DOUBLE, .codec = ARM_CODEC_REGISTER},
    {"Q", ARM_QUAD, .codec = ARM_CODEC_QUAD},
    {"q", ARM_QUAD, .codec = ARM_CODEC_REGISTER},
    {"Slist", ARM_SINGLE, .codec = ARM_CODEC_VECTORS, .marks = ARM_LIST, .count = 1},
    {"Slane", ARM_SINGLE, .codec = ARM_CODEC_VECTORS, .marks = ARM_LANE},
    {"Dlane", ARM_DOUBLE, .codec = ARM_CODEC_VECTORS, .marks = ARM_LANE},
    {"qlane", ARM_QUAD, .codec = ARM_CODEC_VECTORS, .marks = ARM_LANE},
    {"Dlist", ARM_DOUBLE, .codec = ARM_CODEC_VECTORS, .marks = ARM_LIST, .count = 1},
    {"Dlanes", ARM_DOUBLE, .codec = ARM_CODEC_VECTORS, .marks = ARM_LIST | ARM_LANE, .count = 1},
    {"Dall", ARM_DOUBLE, .codec = ARM_CODEC_VECTORS, .marks = ARM_LIST | ARM_ALL_LANES, .count = 1},
    {"qlist", ARM_QUAD, .codec = ARM_CODEC_VECTORS, .marks = ARM_LIST, .count = 1},
    {"Srange", ARM_SINGLE, .codec = ARM_CODEC_RANGE, .marks = ARM_LIST},
    {"Drange", ARM_DOUBLE, .codec = ARM_CODEC_RANGE, .marks = ARM_LIST},
    {"L", ARM_CORE_LIST, .codec = ARM_CODEC_CORE_LIST},
    {"lone", ARM_CORE_LIST, .codec = ARM_CODEC_LONE_LIST},
    {"I", ARM_IMMEDIATE, .codec = ARM_CODEC_NUMBER},
    {"C", ARM_IMMEDIATE, .codec = ARM_CODEC_NUMBER, .style = ARM_HAS_LARGE_COMMENT},
    {"B", ARM_IMMEDIATE, .codec = ARM_CODEC_NUMBER, .style = ARM_IS_BARE},
    {"right", ARM_IMMEDIATE, .codec = ARM_CODEC_NUMBER, .flags = ARM_COUNTS_DOWN},
    {"A", ARM_IMMEDIATE, .codec = ARM_CODEC_A32_CONSTANT, .style = ARM_HAS_LARGE_COMMENT},
    {"T", ARM_IMMEDIATE, .codec = ARM_CODEC_T32_CONSTANT, .style = ARM_HAS_LARGE_COMMENT},
    {"width", ARM_IMMEDIATE, .codec = ARM_CODEC_BIT_COUNT},
    {"bytes", ARM_IMMEDIATE, .codec = ARM_CODEC_BYTE_MASK},
    {"else", ARM_IMMEDIATE, .codec = ARM_CODEC_ELSE_LABEL, .style = ARM_IS_BARE},
    {"F", ARM_FLOAT, .codec = ARM_CODEC_FLOAT},
    {"shift", ARM_SHIFT, .codec = ARM_CODEC_SHIFT},
    {"by", ARM_SHIFT, .codec = ARM_CODEC_SHIFT, .marks = ARM_BY_REGISTER},
    {"lsl", ARM_SHIFT, .codec = ARM_CODEC_NUMBER, .count = ARM_LSL},
    {"asr", ARM_SHIFT, .codec = ARM_CODEC_NUMBER, .count = ARM_ASR},
    {"lsr", ARM_SHIFT, .codec = ARM_CODEC_NUMBER, .count = ARM_LSR},
    {"ror", ARM_SHIFT, .codec = ARM_CODEC_NUMBER, .count = ARM_ROR},
    {"uxtw", ARM_SHIFT, .codec = ARM_CODEC_NUMBER, .count = ARM_UXTW},
    {"option", ARM_OPTION, .codec = ARM_CODEC_NUMBER, .style = ARM_HAS_LARGE_COMMENT},
};

static const struct modifier {
  char name[16];
  uint32_t flags;
  uint16_t style;
  uint8_t field;
} modifiers[] = {
    {"next", .flags = ARM_FOLLOWS},
    {"no-sp", .flags = ARM_NOT_SP},
    {"no-pc", .flags = ARM_NOT_PC},
    {"noted", .style = ARM_NOTES_PC},
    {"signed", .flags = ARM_IS_SIGNED},
    {"wraps", .flags = ARM_WRAPS},
    {"nonzero", .flags = ARM_NOT_ZERO},
    {"many", .flags = ARM_SEVERAL},
    {"with-base", .flags = ARM_WITH_BASE},
    {"without-base", .flags = ARM_WITHOUT_BASE},
    {"bare", .style = ARM_IS_BARE},
    {"j", .flags = ARM_FLIPS_J},
    {"neg", .flags = ARM_NEGATES},
    {"not", .flags = ARM_INVERTS},
    {"aligned", .flags = ARM_ALIGNS_PC},
    {"any-order", .flags = ARM_ANY_ORDER},
    {"locates", .flags = ARM_ALIGNS_PC, .style = ARM_LOCATES},
    {"locates-base", .flags = ARM_ALIGNS_PC, .style = ARM_LOCATES | ARM_LOCATES_BASE},
    {"size", .style = ARM_COMMENTS_SIZE},
    {"overflows", .style = ARM_NOTES_OVERFLOW},
    {"never-sp", .flags = ARM_NEVER_SP},
    {"within", .flags = ARM_IS_WIDTH},
    {"not-first", .style = ARM_NOTES_FIRST},
    {"tight", .style = ARM_IS_TIGHT},
    {"numbered", .style = ARM_IS_NUMBERED},
    {"rotates", .style = ARM_ROTATES},
    {"from", .flags = ARM_COUNTS_DOWN},
    {"splat", .flags = ARM_SPLATS},
    {"hex", .style = ARM_IS_HEX},
    {"comment", .style = ARM_HAS_HEX_COMMENT},
    {.name = "plus"},
    {.name = "count"},
    {.name = "stride"},
    {.name = "align"},
    {.name = "status"},
    {"alu", .field = ARM_FIELD_ALU},
    {"movw", .field = ARM_FIELD_MOVW},
    {"movt", .field = ARM_FIELD_MOVT},
    {"offset", .field = ARM_FIELD_OFFSET},
    {"literal", .flags = ARM_ALIGNS_PC, .field = ARM_FIELD_LITERAL},
    {"adr", .flags = ARM_ALIGNS_PC, .field = ARM_FIELD_ADR},
    {"jump", .flags = ARM_IS_SIGNED, .field = ARM_FIELD_JUMP},
    {"branch", .flags = ARM_IS_SIGNED, .field = ARM_FIELD_BRANCH},
    {"call", .flags = ARM_IS_SIGNED, .field = ARM_FIELD_CALL},
    {"exchange", .flags = ARM_IS_SIGNED | ARM_ALIGNS_PC, .field = ARM_FIELD_CALL_EXCHANGE},
    {"cbz", .field = ARM_FIELD_CBZ},
    {"loop", .field = ARM_FIELD_LOOP},
    {"point", .field = ARM_FIELD_BRANCH_POINT},
    {"bf", .flags = ARM_IS_SIGNED, .field = ARM_FIELD_BF},
    {"bfl", .flags = ARM_IS_SIGNED, .field = ARM_FIELD_BFL},
    {"bfcsel", .flags = ARM_IS_SIGNED, .field = ARM_FIELD_BFCSEL},
};

/* "0.64.x.256", where x is reserved. */
static void read_alignments(struct arm_operand *operand, struct string list) {
  for (unsigned i = 0; i < ARM_ALIGNMENT_CHOICES; i++) {
    struct string item;
    bool is_valid = string_next_field(&list, '.', &item) && !string_is(item, "x");
    operand->alignments[i] = is_valid ? (uint16_t)strtoul(item.data, NULL, 10) : ARM_BAD_ALIGNMENT;
  }
}

static void apply_modifier(struct arm_operand *operand, struct string text) {
  struct string name, value = {"0", 1};
  string_next_field(&text, '=', &name);
  string_next_field(&text, '=', &value);
  const struct modifier *modifier = modifiers;
  while (!string_is(name, modifier->name))
    if (++modifier == modifiers + COUNT_OF(modifiers))
      table_fail("there is no modifier %.*s", STRING_ARGUMENTS(name));
  operand->flags |= modifier->flags;
  operand->style |= modifier->style;
  if (modifier->field)
    operand->field = modifier->field;

  long number = strtol(value.data, NULL, 10);
  if (string_is(name, "plus") || string_is(name, "from"))
    operand->bias = (int16_t)number;
  else if (string_is(name, "count") || string_is(name, "splat"))
    operand->count = (uint8_t)number;
  else if (string_is(name, "stride"))
    operand->stride = (uint8_t)number;
  else if (string_is(name, "hex") || string_is(name, "comment"))
    operand->digits = (uint8_t)number;
  else if (string_is(name, "align"))
    read_alignments(operand, value);
  else if (string_is(name, "status"))
    operand->marks |= ARM_WITH_STATUS;
}

static void use_names(struct arm_operand *operand, const struct name_set *set) {
  operand->class = ARM_NAME;
  operand->codec = ARM_CODEC_NAME;
  operand->first_name = set->first;
  operand->name_count = set->count;
}

static void apply_kind(struct arm_operand *operand, struct string name) {
  const struct name_set *set = find_set(name);
  if (!set && name.data[0] == '\'')
    set = add_word(name, (struct string){name.data + 1, name.length - 1}, 0);
  if (set) {
    use_names(operand, set);
    return;
  }
  const struct kind *kind = kinds;
  while (!string_is(name, kind->name))
    if (++kind == kinds + COUNT_OF(kinds))
      table_fail("there is no kind of operand %.*s", STRING_ARGUMENTS(name));
  if (kind->codec == ARM_CODEC_OR_NAME)
    use_names(operand, find_set(string_of(string_is(name, "Z") ? "zero" : "flags")));
  operand->class = kind->class;
  operand->codec = kind->codec;
  operand->flags |= kind->flags;
  operand->style |= kind->style;
  operand->marks |= kind->marks;
  operand->count = kind->count;
  operand->stride = kind->marks & ARM_LIST ? 1 : 0;
  if (kind->codec == ARM_CODEC_A32_CONSTANT || kind->codec == ARM_CODEC_T32_CONSTANT)
    operand->field = ARM_FIELD_ALU;
  if (kind->codec == ARM_CODEC_ELSE_LABEL)
    operand->field = ARM_FIELD_BFCSEL_ELSE;
}

/* Spells out "Rd" as "R:d", "Sd" as "S:dD" and "Dd" as "D:Dd". */
static struct string spell_out(struct string text, char room[DESCRIPTION_ROOM]) {
  if (string_is(text, "sp") || string_is(text, "lr") || string_is(text, "pc"))
    return string_of(text.data[0] == 's' ? "R:1101" : text.data[0] == 'l' ? "R:1110" : "R:1111");
  if (text.length != 2 || text.data[0] == '\'')
    return text;
  char kind = text.data[0], letter = text.data[1], capital = (char)toupper((unsigned char)letter);
  if (kind == 'S')
    snprintf(room, DESCRIPTION_ROOM, "S:%c%c", letter, capital);
  else if (kind == 'D' || kind == 'Q')
    snprintf(room, DESCRIPTION_ROOM, "%c:%c%c", kind, capital, letter);
  else
    snprintf(room, DESCRIPTION_ROOM, "%c:%c", kind, letter);
  return string_of(room);
}

static bool take_first(struct string *text, char mark) {
  bool is_there = text->length && text->data[0] == mark;
  text->data += is_there;
  text->length -= is_there;
  return is_there;
}

static bool take_last(struct string *text, char mark) {
  bool is_there = text->length && text->data[text->length - 1] == mark;
  text->length -= is_there;
  return is_there;
}

static struct arm_operand read_operand(const struct pattern *pattern, struct string text) {
  struct arm_operand operand = {0};
  operand.flags |= take_first(&text, '?') ? ARM_OPTIONAL : 0;
  operand.flags |= take_first(&text, '~') ? ARM_OPTIONAL | ARM_HIDDEN : 0;
  operand.marks |= take_first(&text, '[') ? ARM_OPENS : 0;
  operand.marks |= take_last(&text, '^') ? ARM_USER_MODE : 0;
  operand.marks |= take_last(&text, '!') ? ARM_WRITES_BACK : 0;
  operand.marks |= take_last(&text, ']') ? ARM_CLOSES : 0;

  char room[DESCRIPTION_ROOM];
  struct string head, part;
  string_next_field(&text, '/', &head);
  head = spell_out(head, room);
  string_next_field(&head, ':', &part);
  apply_kind(&operand, part);
  if (string_next_field(&head, ':', &part))
    operand.bits = pattern_field(pattern, part);
  if (string_next_field(&head, ':', &part))
    operand.extra = pattern_field(pattern, part);
  if (operand.flags & ARM_COUNTS_DOWN)
    operand.bias = (int16_t)(1 << operand.bits.width);
  while (string_next_field(&text, '/', &part))
    apply_modifier(&operand, part);
  return operand;
}

static char *describe_bits(char *to, const struct arm_bits *bits) {
  to += sprintf(to, "{%#x,%#x,%#x,%u,%u,{", (unsigned)bits->constant, (unsigned)bits->variable,
                (unsigned)bits->place, bits->width, bits->piece_count);
  for (unsigned i = 0; i == 0 || i < bits->piece_count; i++)
    to += sprintf(to, "{%u,%u,%#x},", bits->pieces[i].in_word, bits->pieces[i].in_number,
                  (unsigned)bits->pieces[i].mask);
  return to + sprintf(to, "}},");
}

static void describe(char *to, const struct arm_operand *operand) {
  to += sprintf(to, "%u,%u,%u,%u,%u,%u,%#x,%#x,%#x,%d,%u,%u,{%u,%u,%u,%u},", operand->codec,
                operand->class, operand->field, operand->count, operand->stride, operand->digits,
                operand->marks, (unsigned)operand->flags, operand->style, operand->bias,
                operand->first_name, operand->name_count, operand->alignments[0],
                operand->alignments[1], operand->alignments[2], operand->alignments[3]);
  describe_bits(describe_bits(to, &operand->bits), &operand->extra);
}

uint16_t operands_intern(const struct pattern *pattern, const char *text) {
  table_check_room(operand_count + 1, MAX_OPERANDS, "operands");
  operands[operand_count] = read_operand(pattern, string_of(text));
  describe(descriptions[operand_count], &operands[operand_count]);
  size_t index = 0;
  while (operands[index].bits.place != operands[operand_count].bits.place ||
         !same_text(descriptions[index], descriptions[operand_count]))
    index++;
  operand_count += index == operand_count;
  return (uint16_t)index;
}

const struct arm_operand *operands_at(uint16_t index) { return &operands[index]; }

void operands_print(void) {
  printf("const struct arm_operand arm_operands[] = {\n");
  for (size_t i = 0; i < operand_count; i++)
    printf("  {%s},\n", descriptions[i]);
  printf("};\n\nconst struct arm_word arm_words[] = {");
  for (size_t i = 0; i < word_count; i++)
    printf("%s{%u,%u},", i % 8 ? "" : "\n  ", words[i].name, words[i].value);
  printf("\n};\n\n");
}
