#include "opcodes/x86/generator/requirements.h"

#include "opcodes/generator/features.h"
#include "opcodes/x86/generator/operand.h"
#include "opcodes/x86/processor.h"

#include <stdio.h>
#include <stdlib.h>

static struct x86_feature_facts facts[MAX_FEATURES];

/* NAMES have "&" between them. */
static void set_list(uint8_t list[X86_FEATURE_LIST_ROOM], const char *names) {
  struct string rest = string_of(names), name;
  for (size_t count = 0; string_next_field(&rest, '&', &name); count++) {
    table_check_room(count + 1, X86_FEATURE_LIST_ROOM, "features in a list");
    table_check_room(features_number(name) + 1, UINT8_MAX, "features");
    list[count] = (uint8_t)(features_number(name) + 1);
  }
}

void requirements_add_property(unsigned feature, struct string key, const char *value) {
  if (string_is(key, "brings"))
    set_list(facts[feature].brings, value);
  else if (string_is(key, "drops"))
    set_list(facts[feature].drops, value);
  else if (string_is(key, "bits"))
    facts[feature].processor_bits = (uint8_t)strtoul(value, NULL, 10);
  else
    table_fail("unknown property \"%.*s\"", STRING_ARGUMENTS(key));
}

/* The part of the row's features that is for the form's scheme and length. */
static struct string named_features(const struct draft *draft) {
  struct string rest = string_of(draft->row.features), part = rest;
  for (unsigned scheme = X86_LEGACY; scheme <= draft->form.scheme && rest.length; scheme++)
    if (draft->row.schemes[scheme].present)
      string_next_field(&rest, '/', &part);
  struct string narrow;
  string_next_field(&part, ':', &narrow);
  return part.length && draft->size == 'y' ? part : narrow;
}

static bool has_mmx_operand(const struct x86_form *form) {
  for (unsigned i = 0; i < form->operand_count; i++)
    if (operand_type_at(form->operands[i])->class == X86_MMX &&
        !(operand_type_at(form->operands[i])->accepts & X86_ACCEPTS_MEMORY))
      return true;
  return false;
}

uint16_t requirement_of(const struct draft *draft) {
  const struct x86_form *form = &draft->form;
  struct string named = named_features(draft);
  const struct {
    bool applies;
    const char *feature;
  } implied[] = {
      {form->size == 4 &&
           (string_is(named, "-") || string_is(named, "i186") || string_is(named, "i286")),
       "i386"},
      {has_mmx_operand(form), "mmx"},
      {form->scheme == X86_EVEX && strchr("xy", draft->size) && strchr(draft->row.sizes, 'z'),
       "avx512vl"},
      {form->scheme == X86_APX, "apx_f"},
      {draft->row.options & ROW_HAS_NDD_TWIN && form->layout & X86_HAS_VVVV, "apx_ndd"},
  };
  struct feature_requirement requirement = {0};
  if (!string_is(named, "-"))
    features_require(&requirement, named);
  for (size_t i = 0; i < COUNT_OF(implied); i++)
    if (implied[i].applies && !string_is(named, implied[i].feature))
      features_require(&requirement, string_of(implied[i].feature));
  return features_intern(&requirement);
}

static void print_list(const uint8_t list[X86_FEATURE_LIST_ROOM]) {
  printf("{");
  for (size_t i = 0; i < X86_FEATURE_LIST_ROOM; i++)
    printf("%u,", list[i]);
  printf("},");
}

void requirements_print(void) {
  features_print("x86");
  printf("const struct x86_feature_facts x86_feature_facts[] = {\n");
  for (size_t i = 0; i < features_count(); i++) {
    printf("  {");
    print_list(facts[i].brings);
    print_list(facts[i].drops);
    printf("%u},\n", facts[i].processor_bits);
  }
  printf("};\n\n");
}
