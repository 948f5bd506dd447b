/* A group's layouts are kept until its members are read. Each member then makes a form for every
   layout, size, vector length and choice of optional operands. */
#include "opcodes/aarch64/generator/forms.h"

#include "opcodes/aarch64/generator/keywords.h"
#include "opcodes/aarch64/generator/operand.h"
#include "opcodes/aarch64/usage.h"
#include "opcodes/generator/features.h"
#include "opcodes/generator/names.h"

#include <limits.h>
#include <stdio.h>

enum { MAX_LAYOUTS = 64, OPERAND_ROOM = 32, ANY_SIZE = 0, ALLOWS_1D = 1 << SIZE_COUNT };

/* The mark "|". It shares a number with the bits of enum aarch64_form_flag, and stays out of forms.
 */
enum { MAY_NOT_FOLLOW_MOVPRFX = 1 << 8 };

struct layout {
  struct pattern pattern;
  unsigned sizes, flags;
  char operands[AARCH64_MAX_ARGUMENTS][OPERAND_ROOM];
  size_t operand_count;
};

struct member {
  struct string name;
  const char *opcode;
  unsigned sizes, flags;
};

struct aarch64_form forms[MAX_FORMS] = {{.flags = AARCH64_IS_NEVER_PRINTED}};
size_t form_count = 1;

static const char size_letters[] = "bhsdq1";

static struct layout layouts[MAX_LAYOUTS];
static size_t layout_count;
static bool layouts_have_members;
static uint16_t requirements[SIZE_COUNT];

static void require(struct feature_requirement *requirement, const char *text) {
  if (!same_text(text, "nothing"))
    features_require(requirement, string_of(text));
}

uint16_t forms_read_requirement(const char *text) {
  struct feature_requirement requirement = {0};
  require(&requirement, text);
  return features_intern(&requirement);
}

static void set_requirements(const struct table_row *row) {
  for (enum element_size size = SIZE_B; size < SIZE_COUNT; size++) {
    struct feature_requirement requirement = {0};
    const char *own = NULL;
    for (size_t i = 1; i < row->field_count; i++) {
      const char *text = row->fields[i];
      if (text[1] != '=')
        require(&requirement, text);
      else if (text[0] == size_letters[size])
        own = text + strlen("h=");
    }
    requirements[size] = own ? forms_read_requirement(own) : features_intern(&requirement);
  }
}

static unsigned read_sizes(const char *text) {
  unsigned sizes = 0;
  for (const char *at = text + 1; *at; at++) {
    const char *letter = strchr(size_letters, *at);
    if (!letter)
      table_fail("%s is not a list of sizes", text);
    sizes |= 1U << (letter - size_letters);
  }
  return sizes;
}

static unsigned flag_of_sign(char sign) {
  static const uint16_t flags[UCHAR_MAX + 1] = {
      ['*'] = AARCH64_IS_ALIAS,
      ['+'] = AARCH64_IS_NEVER_PRINTED,
      ['?'] = AARCH64_TAKES_NEEDLESS_ZERO,
      ['&'] = AARCH64_MAY_FOLLOW_MOVPRFX,
      ['|'] = MAY_NOT_FOLLOW_MOVPRFX,
  };
  return flags[(unsigned char)sign];
}

static uint16_t form_name(struct string name, struct variant variant) {
  char text[POOLED_NAME_ROOM + 1];
  bool has_halves = name.data[name.length - 1] == '%';
  name.length -= has_halves;
  snprintf(text, sizeof text, "%.*s%s", STRING_ARGUMENTS(name),
           has_halves && variant.is_full ? "2" : "");
  return names_intern(string_of(text));
}

/* A {a,b} list repeats its whole row, so a member outside the list comes more than once. */
static bool is_repeated(const struct aarch64_form *form) {
  for (const struct aarch64_form *other = forms; other < forms + form_count; other++)
    if (other->bits == form->bits && other->mask == form->mask && other->name == form->name &&
        memcmp(other->operands, form->operands, sizeof form->operands) == 0)
      return true;
  return false;
}

/* Whether the first operand is a Z register that is merged into, or is also a source. */
static bool is_destructive(const struct aarch64_operand *operands, size_t count) {
  if (!count || aarch64_class_of(operands->type) != AARCH64_Z ||
      aarch64_list_length(operands->type))
    return false;
  for (size_t i = 1; i < count; i++)
    if (operands[i].type == aarch64_type(AARCH64_P, AARCH64_MERGING) ||
        operand_mask(&operands[i]) == operand_mask(operands))
      return true;
  return false;
}

static bool has_list_of(const struct aarch64_operand *operands, size_t count, unsigned length) {
  for (size_t i = 0; i < count; i++)
    if (operands[i].style == AARCH64_STYLE_LIST && aarch64_list_length(operands[i].type) == length)
      return true;
  return false;
}

/* Sets the flags that follow from a form's OPERANDS, in the form and in them. */
static void infer_flags(struct aarch64_form *form, unsigned marks,
                        struct aarch64_operand *operands) {
  size_t count = form->operand_count;
  if (is_destructive(operands, count) && !(marks & MAY_NOT_FOLLOW_MOVPRFX))
    form->flags |= AARCH64_MAY_FOLLOW_MOVPRFX;
  if (aarch64_is_movprfx(form->bits) || aarch64_is_memory_stage(form->bits))
    form->flags |= AARCH64_HAS_USAGE_RULES;
  for (struct aarch64_operand *operand = operands; operand < operands + count; operand++) {
    if (operand->style == AARCH64_STYLE_SLICE && has_list_of(operands, count, operand->size))
      operand->flags |= AARCH64_MAY_OMIT_GROUP;
    if (operand->codec == AARCH64_CODEC_SYSTEM_REGISTER)
      form->flags |= AARCH64_HAS_USAGE_RULES;
  }
}

/* Reads all the operands of LAYOUT, and checks that they explain every bit that is not fixed. */
static void read_operands(const struct layout *layout, const struct pattern *pattern,
                          struct variant variant, struct aarch64_operand *operands) {
  uint32_t explained = pattern_mask(pattern, "01+-");
  for (size_t i = 0; i < layout->operand_count; i++) {
    const char *text = layout->operands[i];
    operands[i] = operand_read(text + (*text == '~'), pattern, variant);
    explained |= operand_mask(&operands[i]);
  }
  if (explained != UINT32_MAX)
    table_fail("no operand has the bits %#x of %s", ~explained, pattern->bits);
}

/* The form with only the first COUNT operands. The bits of the others are zero. */
static void add_form(const struct layout *layout, const struct member *member,
                     struct variant variant, size_t count) {
  struct pattern pattern = layout->pattern;
  struct aarch64_operand operands[AARCH64_MAX_ARGUMENTS];
  pattern_settle(&pattern, member->opcode, variant);
  read_operands(layout, &pattern, variant, operands);
  struct aarch64_form form = {
      .mask = ~pattern_mask(&pattern, "+-"),
      .bits = pattern_mask(&pattern, "1+"),
      .name = form_name(member->name, variant),
      .requirement = requirements[variant.size],
      .operand_count = (uint8_t)count,
      .flags = (uint8_t)(layout->flags | member->flags),
  };
  for (size_t i = count; count && i < layout->operand_count; i++) {
    operands[count - 1].type |= operands[i].type & (AARCH64_CLOSES | AARCH64_WRITES_BACK);
    form.flags |= AARCH64_TAKES_NEEDLESS_ZERO * !!(operands[i].type & AARCH64_CLOSES);
  }
  infer_flags(&form, layout->flags | member->flags, operands);
  for (size_t i = 0; i < count; i++) {
    form.mask &= ~operand_mask(&operands[i]) | pattern_mask(&pattern, "0");
    form.operands[i] = operand_intern(&operands[i]);
  }
  if (is_repeated(&form))
    return;
  table_check_room(form_count + 1, MAX_FORMS, "forms");
  forms[form_count++] = form;
}

static void add_variant(const struct layout *layout, const struct member *member,
                        struct variant variant) {
  for (size_t count = 0; count <= layout->operand_count; count++)
    if (count == layout->operand_count || layout->operands[count][0] == '~')
      add_form(layout, member, variant, count);
}

static unsigned sizes_of(const struct layout *layout, const struct member *member) {
  if (layout->sizes && member->sizes)
    return layout->sizes & member->sizes;
  unsigned sizes = layout->sizes | member->sizes;
  if (!sizes)
    sizes = pattern_sizes(&layout->pattern);
  return sizes ? sizes : 1 << SIZE_B;
}

static void add_member(const struct member *member) {
  for (const struct layout *layout = layouts; layout < layouts + layout_count; layout++) {
    unsigned sizes = sizes_of(layout, member);
    bool has_lengths = strchr(layout->pattern.bits, 'q') || strchr(member->opcode, 'q');
    for (enum element_size size = SIZE_B; size < SIZE_COUNT; size++) {
      if (!(sizes >> size & 1))
        continue;
      if (has_lengths && (size != SIZE_D || sizes & ALLOWS_1D))
        add_variant(layout, member, (struct variant){size, false});
      add_variant(layout, member, (struct variant){size, true});
    }
  }
}

static void add_members(const struct table_row *row, size_t first) {
  struct member member = {.sizes = ANY_SIZE};
  for (size_t i = first; i < row->field_count; i++) {
    const char *text = row->fields[i];
    if (*text == '/') {
      member.sizes = read_sizes(text);
      continue;
    }
    member.flags = flag_of_sign(*text);
    text += member.flags != 0;
    member.name = (struct string){text, strcspn(text, "=")};
    member.opcode = text + member.name.length + (text[member.name.length] == '=');
    add_member(&member);
  }
  layouts_have_members = true;
}

/* Returns the number of fields that it took. */
static size_t add_layout(const struct table_row *row) {
  if (layouts_have_members)
    layout_count = 0;
  layouts_have_members = false;
  table_check_room(layout_count + 1, MAX_LAYOUTS, "layouts in a group");
  struct layout *layout = &layouts[layout_count++];
  *layout = (struct layout){.pattern = pattern_read(row->fields[0])};
  size_t i = 1;
  for (; i < row->field_count && !same_text(row->fields[i], ":"); i++) {
    const char *text = row->fields[i];
    if (*text == '/') {
      layout->sizes = read_sizes(text) & (layout->sizes ? layout->sizes : UINT_MAX);
      if (!layout->sizes)
        layout->sizes = ALLOWS_1D; /* No size at all, which zero would not say. */
    } else if (flag_of_sign(*text)) {
      layout->flags |= flag_of_sign(*text);
    } else {
      table_check_room(layout->operand_count + 1, AARCH64_MAX_ARGUMENTS, "operands in a form");
      snprintf(layout->operands[layout->operand_count++], OPERAND_ROOM, "%s", text);
    }
  }
  return i;
}

void forms_add_row(const struct table_row *row) {
  if (row->field_count > 1 && same_text(row->fields[0], "keywords")) {
    keywords_add_row(row, requirements[SIZE_B]);
  } else if (row->field_count > 1 && same_text(row->fields[0], "requires")) {
    set_requirements(row);
  } else {
    size_t colon = same_text(row->fields[0], ":") ? 0 : add_layout(row);
    if (colon < row->field_count)
      add_members(row, colon + 1);
  }
}
