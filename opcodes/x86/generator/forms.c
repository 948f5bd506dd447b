#include "opcodes/x86/generator/forms.h"

#include "opcodes/generator/names.h"
#include "opcodes/x86/generator/operand.h"
#include "opcodes/x86/generator/requirements.h"
#include "opcodes/x86/tables.h"

#include <stdio.h>

struct draft drafts[X86_CHOICE_FORM + 1];
size_t draft_count = X86_FIRST_REAL_FORM;

static bool is_vector_size(char size) { return strchr("xyz", size) != NULL; }

static bool is_integer_size(char size) { return strchr("bwldq", size) != NULL; }

const struct x86_operand_type *form_operand_in(const struct x86_form *form, enum x86_place place) {
  for (unsigned i = 0; i < form->operand_count; i++)
    if (operand_type_at(form->operands[i])->place == place)
      return operand_type_at(form->operands[i]);
  return NULL;
}

/* A "^" in NAME marks the letter, or the "bf16", that names a type. The mark is dropped, and
   REPLACEMENT, if any, takes the type's place. */
static uint16_t intern_name(const char *start, struct string name, const char *replacement) {
  struct string before;
  string_next_field(&name, '^', &before);
  if (replacement) {
    size_t length = starts_with(name.data, "bf16") ? strlen("bf16") : 1;
    name = (struct string){name.data + length, name.length - length};
  }
  char text[POOLED_NAME_ROOM];
  snprintf(text, sizeof text, "%s%.*s%s%.*s", start, STRING_ARGUMENTS(before),
           replacement ? replacement : "", STRING_ARGUMENTS(name));
  return names_intern(string_of(text));
}

static void set_names(struct draft *draft) {
  struct x86_form *form = &draft->form;
  const char *start =
      draft->row.schemes[X86_LEGACY].present && form->scheme != X86_LEGACY ? "v" : "";
  struct string intel = string_of(draft->row.name);
  struct string att;
  string_next_field(&intel, '/', &att);
  form->names[X86_ATT] = intern_name(start, att, NULL);
  form->names[X86_INTEL] = intern_name(start, intel.length ? intel : att, NULL);
  if (form->scheme == X86_EVEX && strchr(draft->row.name, '^'))
    draft->wrong_w_name = intern_name(start, att, "{bad}");
}

static void add_operand(struct x86_form *form, struct x86_operand_type type) {
  static const uint32_t layouts[X86_IN_PORT + 1] = {
      [X86_IN_REG] = X86_HAS_MODRM,
      [X86_IN_RM] = X86_HAS_MODRM,
      [X86_IN_SIB] = X86_HAS_MODRM | X86_NEEDS_SIB,
      [X86_IN_VSIB] = X86_HAS_MODRM | X86_NEEDS_SIB | X86_HAS_VSIB | X86_DISTINCT,
      [X86_IN_VVVV] = X86_HAS_VVVV,
      [X86_IN_REG_AND_RM] = X86_HAS_MODRM,
      [X86_IN_HIGH_NIBBLE] = X86_HAS_NIBBLES,
  };
  table_check_room(form->operand_count + 1U, X86_MAX_OPERANDS, "operands");
  form->operands[form->operand_count++] = operand_type_intern(type);
  form->layout |= layouts[type.place];
  if (form->operand_count > 1 && type.accepts & X86_ACCEPTS_MEMORY && type.place != X86_IN_PORT &&
      !x86_is_lea(form) && !(form->layout & X86_MPX))
    form->layout |= X86_READS_MEMORY;
  if (type.place == X86_IN_VVVV && form->map == X86_APX_MAP)
    form->vector |= X86_SETS_ND;
  if (type.place == X86_IN_PORT || type.place == X86_IN_CONSTANT || type.class == X86_X87 ||
      form->layout & (X86_INDIRECT | X86_FAR | X86_DISTINCT) || form->text & X86_SAME_ORDER ||
      form->scheme == X86_EVEX || form->scheme == X86_APX)
    form->text |= X86_SPECIAL_OPERANDS;
}

/* Also notes which of them show the size of the operation. */
static void set_operands(struct draft *draft) {
  struct x86_form *form = &draft->form;
  bool size_in_register = false, size_in_rm = false;
  struct string rest = string_of(draft->row.operands), text;
  while (string_next_field(&rest, ',', &text)) {
    struct parsed_operand operand = operand_parse(text, draft->size);
    if (operand.type.place == X86_IN_VVVV && form->scheme == X86_LEGACY)
      continue;
    add_operand(form, operand.type);
    draft->fills_vector |= form->operand_count > 1 && operand.type.place == X86_IN_RM &&
                           operand.has_row_size && is_vector_size(draft->size) &&
                           operand.type.size == size_in_bytes(draft->size);
    if (operand.has_row_size)
      *(operand.type.accepts & X86_ACCEPTS_MEMORY ? &size_in_rm : &size_in_register) = true;
  }
  if (is_integer_size(draft->size) && !size_in_register)
    form->text |= size_in_rm ? X86_SIZE_IN_RM : X86_SIZE_UNSEEN;
}

/* The kinds of operand that rule the form out at once. None do if a syntax has an unusual order. */
static uint32_t refused_groups_of(const struct x86_form *form) {
  uint32_t accepted = 0;
  for (unsigned i = 0; i < form->operand_count && i < sizeof accepted; i++)
    for (unsigned kind = 0; kind < COUNT_OF(x86_kind_groups); kind++)
      if (operand_type_at(form->operands[i])->accepts >> kind & 1)
        accepted |= (uint32_t)x86_kind_groups[kind] << 8 * i;
  return x86_is_reversed(form, X86_ATT) && !x86_is_reversed(form, X86_INTEL) ? ~accepted : 0;
}

static bool names_64_bit_register(const struct x86_form *form) {
  for (unsigned i = 0; i < form->operand_count; i++)
    if (operand_type_at(form->operands[i])->class == X86_GPR64)
      return true;
  return false;
}

static uint8_t processors_of(const struct draft *draft) {
  enum { NOT_64 = 1 << X86_NOT_64, AMD64 = 1 << X86_AMD64, INTEL64 = 1 << X86_INTEL64 };
  uint32_t options = draft->row.options, layout = draft->form.layout;
  unsigned processors = NOT_64 | AMD64 | INTEL64;
  if (options & ROW_NOT_64 || (draft->size == 'l' && layout & X86_DEFAULT_64) ||
      (draft->size == 'w' && layout & X86_ADDRESS_SIZED))
    processors &= NOT_64;
  if (options & ROW_ONLY_64 || draft->form.scheme == X86_APX || draft->size == 'q' ||
      names_64_bit_register(&draft->form))
    processors &= AMD64 | INTEL64;
  if (options & ROW_INTEL64)
    processors &= INTEL64;
  if (options & ROW_BRANCHES && draft->size == 'w')
    processors &= NOT_64 | AMD64;
  return (uint8_t)processors;
}

static void set_integer_size(struct draft *draft) {
  struct x86_form *form = &draft->form;
  form->size = size_in_bytes(draft->size);
  if (form->layout & X86_ADDRESS_SIZED)
    return;
  if (draft->row.options & (ROW_PUSHES | ROW_BRANCHES) && !draft->row_lacks_q)
    form->layout |= X86_DEFAULT_64;
  if (draft->size == 'b' && draft->has_other_sizes)
    form->opcode &= ~1;
  if (draft->size == 'w' && form->scheme == X86_APX)
    form->prefix = X86_66;
  if (draft->size == 'w' || draft->size == 'l')
    form->layout |= X86_DATA_SIZED;
  if (draft->size == 'q' && !(form->layout & X86_DEFAULT_64)) {
    form->layout |= X86_WIDE;
    form->w = !(draft->row.options & ROW_NO_REX_W);
  }
}

static void set_evex_features(struct draft *draft) {
  struct x86_form *form = &draft->form;
  if (draft->row.options & ROW_ROUNDS_AT_64 && draft->size == 'q')
    form->vector |= X86_ROUNDS;
  else if (draft->row.options & ROW_ROUNDS_AT_64)
    form->quirks |= X86_IGNORES_ROUNDING;
  if (form->scheme != X86_EVEX || draft->size == 'x' || draft->size == 'y')
    form->vector &= ~(X86_ROUNDS | X86_SUPPRESSES);
  if (form->scheme != X86_EVEX) {
    form->broadcast_size = 0;
    return;
  }
  if (!(draft->row.options & ROW_NO_MASK))
    form->vector |= X86_TAKES_MASK;

  const struct x86_operand_type *memory = form_operand_in(form, X86_IN_RM);
  memory = memory ? memory : form_operand_in(form, X86_IN_VSIB);
  unsigned unit = draft->row.element_size ? draft->row.element_size : memory->size;
  form->displacement_shift = unit ? lowest_set_bit(unit) : 0;
  if (draft->fills_vector && !draft->row.element_size &&
      !(draft->row.options & ROW_STRICT_BROADCAST))
    form->quirks |= X86_LOOSE_BROADCAST;
  if ((draft->size == '-' || draft->row.options & ROW_ANY_LENGTH) &&
      operand_type_at(form->operands[0])->class == X86_XMM &&
      operand_type_at(form->operands[0])->place == X86_IN_REG)
    form->quirks |= X86_SCALAR;
}

/* REX2 reaches the first two maps, less a few rows of opcodes that APX keeps for other uses. */
static bool takes_rex2(const struct draft *draft) {
  static const uint16_t reserved_rows[] = {1 << 0x4 | 1 << 0x7 | 1 << 0xa | 1 << 0xe,
                                           1 << 0x3 | 1 << 0x8};
  const struct x86_form *form = &draft->form;
  if (form->scheme != X86_LEGACY || form->map > 1 || draft->row.options & ROW_NO_REX2)
    return false;
  return form->layout & X86_NEEDS_REX2 || draft->row.decoding & ROW_AFTER_REX2 ||
         !(reserved_rows[form->map] >> (form->opcode >> 4) & 1);
}

static void set_prefix_bits(struct draft *draft) {
  struct x86_form *form = &draft->form;
  if (takes_rex2(draft))
    form->prefix_rules |= X86_TAKES_REX2;
  if (form->scheme != X86_APX)
    form->vector &= ~X86_TAKES_NF;
  if (form->scheme == X86_LEGACY)
    return;
  if (draft->row.schemes[form->scheme].w == ANY_W && form->size <= 1)
    form->vector |= X86_IGNORES_W;
  if (form->scheme != X86_APX && (draft->size == '-' || draft->row.options & ROW_ANY_LENGTH))
    form->vector |= X86_IGNORES_LENGTH;
}

static char att_suffix_of(const struct draft *draft) {
  const struct row *row = &draft->row;
  if (row->options & ROW_NO_SUFFIX)
    return 0;
  if (is_vector_size(row->suffixes[0]) && row->suffixes[0])
    return draft->form.scheme != X86_LEGACY && strchr(row->suffixes, draft->size) ? draft->size : 0;
  if (row->options & ROW_ENVIRONMENT && draft->size == 'w')
    return 's';
  if (is_integer_size(draft->size))
    return draft->size == 'd' ? 'l' : draft->size;
  return row->suffixes[0];
}

static void set_suffix(struct draft *draft) {
  struct x86_form *form = &draft->form;
  char suffix = att_suffix_of(draft);
  form->suffixes[X86_ATT] = suffix;
  if (suffix && form->text & X86_SIZE_UNSEEN && !(form->layout & (X86_ADDRESS_SIZED | X86_FAR)))
    form->suffixes[X86_INTEL] = suffix == 'l' ? 'd' : suffix == 's' ? 'w' : suffix;
  if (!suffix || draft->row.options & ROW_QUIET_SUFFIX)
    return;
  form->text |= X86_SUFFIX_ON_REQUEST;
  if (form->text & X86_SIZE_IN_RM || is_vector_size(suffix))
    form->text |= X86_SUFFIX_IF_MEMORY;
  if (form->text & X86_SIZE_UNSEEN ||
      (form->text & X86_SIZE_IN_RM && form->layout & (X86_STACK | X86_INDIRECT)))
    form->text |= X86_SUFFIX_IF_PREFIXED;
}

static struct draft *new_draft(void) {
  table_check_room(draft_count + 1, COUNT_OF(drafts), "forms");
  return &drafts[draft_count++];
}

static void add_form(const struct row *row, enum x86_scheme scheme, char size) {
  struct draft *draft = new_draft();
  *draft = (struct draft){
      .form = row->shared,
      .row = *row,
      .size = size,
      .has_other_sizes = strlen(row->sizes) > 1,
      .row_lacks_q = !strchr(row->sizes, 'q'),
  };
  struct x86_form *form = &draft->form;
  form->scheme = scheme;
  form->w = row->schemes[scheme].w == 1;
  if (is_vector_size(size))
    form->vector_length = size - 'x';
  if (is_integer_size(size))
    set_integer_size(draft);
  set_names(draft);
  set_operands(draft);
  form->refused_groups = refused_groups_of(form);
  form->processors = processors_of(draft);
  set_evex_features(draft);
  set_prefix_bits(draft);
  set_suffix(draft);
  form->requirement = requirement_of(draft);
}

static void add_forms(const struct row *row) {
  static const char longest[X86_SCHEME_COUNT] = {
      [X86_LEGACY] = 'x', [X86_VEX] = 'y', [X86_EVEX] = 'z', [X86_XOP] = 'y', [X86_APX] = 'x'};
  for (enum x86_scheme scheme = X86_LEGACY; scheme < X86_SCHEME_COUNT; scheme++)
    for (const char *size = row->sizes; row->schemes[scheme].present && *size; size++)
      if (!is_vector_size(*size) || *size <= longest[scheme])
        add_form(row, scheme, *size);
}

/* The twin with a new destination comes first, since the decoder does not test ND for the other. */
void forms_add_row(const struct table_row *fields) {
  struct row row;
  row_parse(fields, &row);
  if (row.options & ROW_HAS_NDD_TWIN) {
    char operands[POOLED_NAME_ROOM];
    snprintf(operands, sizeof operands, "v,%s", row.operands);
    struct row twin = row;
    twin.operands = operands;
    add_forms(&twin);
  }
  add_forms(&row);
}

static bool has_same_registers(const struct x86_form *a, const struct x86_form *b) {
  if (a->operand_count != b->operand_count)
    return false;
  for (unsigned i = 0; i < a->operand_count; i++) {
    const struct x86_operand_type *left = operand_type_at(a->operands[i]);
    const struct x86_operand_type *right = operand_type_at(b->operands[i]);
    if (left->class != right->class)
      return false;
  }
  return true;
}

static bool has_vex_twin(const struct x86_form *form) {
  for (const struct draft *other = drafts; other < drafts + draft_count; other++)
    if (other->form.names[X86_ATT] == form->names[X86_ATT] && other->form.scheme == X86_VEX &&
        !(other->form.text & X86_MARKS_VEX) && has_same_registers(form, &other->form) &&
        other->form.vector_length == form->vector_length)
      return true;
  return false;
}

/* Whether a listing needs {evex}, since the same text would assemble to a shorter encoding. */
static bool marks_evex(const struct draft *draft) {
  if (draft->row.options & ROW_NO_EVEX_MARK)
    return false;
  if (draft->form.scheme == X86_APX)
    return !(draft->form.vector & (X86_SETS_ND | X86_SETS_NF | X86_CONDITIONAL));
  return draft->form.scheme == X86_EVEX && has_vex_twin(&draft->form);
}

static void add_wrong_w_form(const struct draft *sound) {
  struct draft *draft = new_draft();
  *draft = *sound;
  draft->form.text |= X86_DECODE_ONLY;
  draft->form.w = !sound->form.w;
  draft->form.names[X86_ATT] = draft->form.names[X86_INTEL] = sound->wrong_w_name;
}

void forms_finish(void) {
  for (unsigned bad = X86_BAD; bad < X86_FIRST_REAL_FORM; bad++)
    for (unsigned syntax = X86_ATT; syntax <= X86_INTEL; syntax++)
      drafts[bad].form.names[syntax] = names_intern(string_of("(bad)"));
  drafts[X86_BAD].form.text = X86_SPECIAL_OPERANDS;
  drafts[X86_BAD_WITH_PREFIX].form.quirks = X86_HIDES_MANDATORY;
  drafts[X86_BAD_ALONE].form.quirks = X86_HIDES_ALL;

  const struct draft *end = drafts + draft_count;
  for (struct draft *draft = drafts; draft < end; draft++) {
    if (marks_evex(draft))
      draft->form.text |= X86_MARKS_EVEX;
    if (draft->wrong_w_name)
      add_wrong_w_form(draft);
  }
}

static void print_form(const struct x86_form *form) {
  printf("  {%#x,%#x,%#x,%#x,%#x,%#x,%u,", (unsigned)form->refused_groups, (unsigned)form->layout,
         form->prefix_rules, form->vector, form->text, form->quirks, form->requirement);
  printf("{%u,%u},{%d,%d},", form->names[0], form->names[1], form->suffixes[0], form->suffixes[1]);
  printf("%u,%u,%u,%u,%#x,%#x,%#x,%u,%u,%u,", form->processors, form->scheme, form->prefix,
         form->map, form->opcode, form->modrm, form->trailer, form->condition, form->w,
         form->vector_length);
  printf("%u,%u,%u,%u,{", form->size, form->broadcast_size, form->displacement_shift,
         form->operand_count);
  for (unsigned i = 0; i < X86_MAX_OPERANDS; i++)
    printf("%u,", form->operands[i]);
  printf("}}, /* %.*s */\n", STRING_ARGUMENTS(names_text(form->names[X86_ATT])));
}

void forms_print(void) {
  printf("const struct x86_form x86_forms[] = {\n");
  for (size_t i = 0; i < draft_count; i++)
    print_form(&drafts[i].form);
  printf("};\n\nconst unsigned x86_form_count = %zu;\n\n", draft_count);
}
