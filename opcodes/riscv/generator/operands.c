#include "opcodes/riscv/generator/operands.h"

#include "opcodes/generator/features.h"
#include "opcodes/generator/names.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_OPERANDS = UINT8_MAX, MAX_KEYWORDS = RISCV_KEYWORD_SLOTS / 2 };

/* Each in the order of its enumeration. */
static const char *const types[] = {"number", "x",    "f",     "v",    "base",  "csr", "rounding",
                                    "fence",  "mask", "vtype", "list", "float", NULL};
static const char *const roles[] = {"none",         "low",      "store",      "upper",
                                    "tls_marker",   "constant", "address",    "branch",
                                    "short_branch", "jump",     "short_jump", NULL};
static const char *const flags[] = {"signed", "hex",   "copies", "default",
                                    "xlen",   "upper", "hidden", NULL};

static struct riscv_operand operands[MAX_OPERANDS];
static char operand_names[MAX_OPERANDS][POOLED_NAME_ROOM];
static size_t operand_count;

static struct riscv_keyword keywords[MAX_KEYWORDS];
static struct name_slot keyword_index[RISCV_KEYWORD_SLOTS];
static size_t keyword_count = 1;

uint8_t choice_named(const char *name, const char *const *choices) {
  for (uint8_t i = 0; choices[i]; i++)
    if (same_text(choices[i], name))
      return i;
  table_fail("%s is not known", name);
}

uint8_t intern_requirement(const struct feature_requirement *requirement) {
  uint16_t index = features_intern(requirement);
  table_check_room(index + 1U, RISCV_MAX_REQUIREMENTS, "different requirements");
  return (uint8_t)index;
}

static uint8_t small_number(const char *text) { return (uint8_t)strtoul(text, NULL, 10); }

static void add_run(struct riscv_operand *operand, const char *text) {
  table_check_room(operand->run_count + 1U, RISCV_MAX_RUNS, "runs of bits in an operand");
  uint8_t low = small_number(strchr(text, ':') ? strchr(text, ':') + 1 : text);
  operand->runs[operand->run_count].position = low;
  operand->runs[operand->run_count].width = (uint8_t)(small_number(text) - low + 1);
  operand->width += operand->runs[operand->run_count++].width;
}

static void add_option(struct riscv_operand *operand, const char *text) {
  const char *value = strchr(text, '=') ? strchr(text, '=') + 1 : text + 1;
  if (text[0] == '*') {
    operand->scale_bits = (uint8_t)lowest_set_bit(small_number(value));
  } else if (text[0] == '+') {
    operand->bias = small_number(value);
  } else if (starts_with(text, "not=")) {
    operand->excluded |= 1U << small_number(value);
  } else if (starts_with(text, "below=")) {
    operand->limit = small_number(value);
  } else if (starts_with(text, "role=")) {
    operand->role = choice_named(value, roles);
  } else if (starts_with(text, "default=")) {
    operand->default_value = small_number(value);
    operand->flags |= RISCV_IS_OPTIONAL;
  } else {
    operand->flags |= 1U << choice_named(text, flags);
  }
}

void operands_add_row(const struct table_row *row) {
  table_check_room(operand_count + 1, MAX_OPERANDS, "operands");
  if (row->field_count < 3)
    table_fail("an operand needs a name and a type");
  snprintf(operand_names[operand_count], POOLED_NAME_ROOM, "%s", row->fields[1]);
  struct riscv_operand *operand = &operands[operand_count++];
  operand->type = choice_named(row->fields[2], types);
  for (size_t i = 3; i < row->field_count; i++)
    (digit_value(row->fields[i][0]) < 10 ? add_run : add_option)(operand, row->fields[i]);
  if (operand->flags & RISCV_HAS_COPIES)
    operand->width = operand->runs[0].width;
}

uint8_t operand_named(struct string name) {
  for (size_t i = 0; i < operand_count; i++)
    if (string_is(name, operand_names[i]))
      return (uint8_t)i;
  table_fail("there is no operand %.*s", STRING_ARGUMENTS(name));
}

const struct riscv_operand *operand_at(uint8_t index) { return &operands[index]; }

void operands_print(void) {
  printf("const struct riscv_operand riscv_operands[] = {\n");
  for (const struct riscv_operand *it = operands; it < operands + operand_count; it++) {
    printf("  {%u,%u,%#x,%u,%u,%u,%u,%u,%#x,%u,{", it->type, it->role, it->flags, it->width,
           it->scale_bits, it->bias, it->limit, it->default_value, it->excluded, it->run_count);
    for (size_t run = 0; run < RISCV_MAX_RUNS; run++)
      printf("{%u,%u},", it->runs[run].position, it->runs[run].width);
    printf("},%#x,%#x}, /* %s */\n", (unsigned)low_bits(it->runs[0].width),
           it->flags & RISCV_IS_SIGNED ? 1U << it->width >> 1 : 0, operand_names[it - operands]);
  }
  printf("};\n\n");
}

static void add_keyword(struct riscv_keyword keyword, struct string name) {
  table_check_room(keyword_count + 1, MAX_KEYWORDS, "keywords");
  struct name_slot *slot = names_claim_slot(keyword_index, RISCV_KEYWORD_SLOTS, name);
  if (slot->value)
    table_fail("%.*s is defined twice", STRING_ARGUMENTS(name));
  slot->value = (uint16_t)keyword_count;
  keyword.name = slot->name;
  keywords[keyword_count++] = keyword;
}

/* NAME, which has DOTS between two numbers, stands for one name for each number. */
static void add_numbered_keywords(struct riscv_keyword keyword, struct string name,
                                  const char *dots) {
  const char *first = dots;
  while (digit_value(first[-1]) < 10)
    first--;
  char *suffix;
  unsigned long last = strtoul(dots + 2, &suffix, 10);
  for (unsigned number = small_number(first); number <= last; number++, keyword.value++) {
    char text[POOLED_NAME_ROOM];
    snprintf(text, sizeof text, "%.*s%u%.*s", STRING_ARGUMENTS(string_between(name.data, first)),
             number, STRING_ARGUMENTS(string_between(suffix, name.data + name.length)));
    add_keyword(keyword, string_of(text));
  }
}

void keywords_add_row(const struct table_row *row) {
  struct riscv_keyword keyword = {
      .type = choice_named(row->field_count > 1 ? row->fields[1] : "", types),
      .last_version = RISCV_LATEST_PRIV_SPEC};
  for (size_t i = 2; i < row->field_count; i++) {
    const char *text = row->fields[i];
    if (text[0] == '?') {
      struct feature_requirement requirement = {0};
      features_require(&requirement, string_of(text + 1));
      keyword.requirement = intern_requirement(&requirement);
      continue;
    }
    const char *value = strpbrk(text, "=-");
    if (!value)
      table_fail("%s has no value", text);
    if (*value == '-') {
      keyword.first_version = small_number(text);
      keyword.last_version = small_number(value + 1);
      continue;
    }
    keyword.value = (uint16_t)strtoul(value + 1, NULL, 16);
    if (strstr(text, ".."))
      add_numbered_keywords(keyword, string_between(text, value), strstr(text, ".."));
    else
      add_keyword(keyword, string_between(text, value));
  }
}

static void print_register_names(enum riscv_type type) {
  uint16_t names[RISCV_REGISTERS] = {0};
  for (size_t i = keyword_count; --i > 0;)
    if (keywords[i].type == type)
      names[keywords[i].value] = keywords[i].name;
  printf("  {");
  for (size_t i = 0; i < RISCV_REGISTERS; i++)
    printf("%u,", names[i]);
  printf("},\n");
}

static uint64_t sort_key_of(const void *item) {
  uint16_t index = *(const uint16_t *)item;
  return (uint64_t)keywords[index].type << 32 | (uint64_t)keywords[index].value << 16 | index;
}

static int compare_keywords(const void *a, const void *b) {
  return compare_u64(sort_key_of(a), sort_key_of(b));
}

static void print_keywords_by_value(void) {
  uint16_t order[MAX_KEYWORDS];
  for (size_t i = 0; i < keyword_count; i++)
    order[i] = (uint16_t)i;
  qsort(order, keyword_count, sizeof *order, compare_keywords);
  table_print_numbers("riscv_keywords_by_value", order, keyword_count);
}

void keywords_print(void) {
  print_keywords_by_value();
  printf("const unsigned riscv_keyword_count = %zu;\n\n", keyword_count);
  printf("const struct riscv_keyword riscv_keywords[] = {\n");
  for (const struct riscv_keyword *it = keywords; it < keywords + keyword_count; it++)
    printf("  {%u,%#x,%u,%u,%u,%u},\n", it->name, it->value, it->type, it->first_version,
           it->last_version, it->requirement);
  printf("};\n\nconst uint16_t riscv_register_names[][RISCV_REGISTERS] = {\n");
  for (enum riscv_type type = RISCV_TYPE_X; type <= RISCV_TYPE_V; type++)
    print_register_names(type);
  printf("};\n\n");
  names_print_index("riscv_keyword_index", keyword_index, RISCV_KEYWORD_SLOTS);
}
