#include "gas/target/aarch64/attributes.h"

#include "gas/format/elf/attributes.h"
#include "gas/lexer.h"
#include "gas/messages.h"

#include <inttypes.h>

struct aarch64_subsection {
  struct attribute_vendor vendor;
  struct elf_attributes attributes;
};

static bool expect_either(struct assembler *as, const char *no, const char *yes, bool *is_yes) {
  *is_yes = take_keyword(as, yes);
  return *is_yes || take_keyword(as, no) || REJECT(as, "expected `%s' or `%s'", no, yes);
}

static bool parse_header(struct assembler *as, struct attribute_vendor *vendor) {
  bool has_strings;
  if (!expect_either(as, "required", "optional", &vendor->is_optional) || !expect(as, ',') ||
      !expect_either(as, "uleb128", "ntbs", &has_strings))
    return false;
  vendor->layout = has_strings ? ATTRIBUTES_ALL_STRINGS : ATTRIBUTES_ALL_NUMBERS;
  return true;
}

static struct aarch64_subsection *add_subsection(struct assembler *as,
                                                 const struct attribute_vendor *vendor) {
  struct aarch64_subsection *subsection = ARENA_NEW(&as->arena, struct aarch64_subsection);
  subsection->vendor = *vendor;
  VECTOR_PUSH(&aarch64_state(as)->attributes.subsections, subsection);
  return subsection;
}

/* .aeabi_subsection NAME [, required or optional, uleb128 or ntbs] */
void aarch64_directive_subsection(struct assembler *as, int unused) {
  (void)unused;
  struct aarch64_attribute_state *state = &aarch64_state(as)->attributes;
  struct string name;
  if (!expect_name(as, &name))
    return;
  struct attribute_vendor stated = {.name = arena_copy_string(&as->arena, name)};
  struct name_entry *entry = name_map_insert(&state->by_name, string_of(stated.name));
  struct aarch64_subsection *subsection = entry->pointer;
  const struct attribute_vendor *known =
      subsection ? &subsection->vendor : attribute_vendor_named(as->machine->attributes, name);
  if (!subsection || !at_statement_end(as)) {
    if (!expect(as, ',') || !parse_header(as, &stated))
      return;
    if (known && (known->is_optional != stated.is_optional || known->layout != stated.layout)) {
      error_in_statement(as, "the subsection %s must be %s, %s", known->name,
                         known->is_optional ? "optional" : "required",
                         known->layout == ATTRIBUTES_ALL_STRINGS ? "ntbs" : "uleb128");
      return;
    }
  }
  if (!subsection)
    entry->pointer = add_subsection(as, known ? known : &stated);
  state->current = entry->pointer;
}

static bool parse_value(struct assembler *as, const struct attribute_vendor *vendor,
                        struct elf_attribute *attribute) {
  if (vendor->layout == ATTRIBUTES_ALL_STRINGS) {
    struct string text = {0};
    bool is_read = expect_string(as, &text);
    attribute->text = text.data;
    return is_read;
  }
  int64_t number;
  if (!parse_constant(as, &number))
    return false;
  attribute->number = (uint64_t)number;
  const struct attribute_tag *row = attribute_tag_numbered(vendor, attribute->tag);
  bool is_feature = row && row->merge == ATTRIBUTE_LEAST;
  return !is_feature || attribute->number <= 1 || REJECT(as, "Tag_%s is 0 or 1", row->name);
}

/* .aeabi_attribute TAG, VALUE */
void aarch64_directive_attribute(struct assembler *as, int unused) {
  (void)unused;
  struct aarch64_subsection *subsection = aarch64_state(as)->attributes.current;
  struct elf_attribute stated = {0};
  if (!subsection) {
    error_in_statement(as, "an attribute needs an .aeabi_subsection before it");
    return;
  }
  if (!parse_attribute_tag(as, &subsection->vendor, &stated.tag) || !expect(as, ',') ||
      !parse_value(as, &subsection->vendor, &stated))
    return;
  size_t count = subsection->attributes.count;
  if (count == MAX_ATTRIBUTES)
    fatal_in_statement(as, "a subsection has at most %d attributes", MAX_ATTRIBUTES);
  struct elf_attribute *attribute = elf_attribute_for(&subsection->attributes, stated.tag);
  if (subsection->attributes.count > count)
    *attribute = stated;
  else if (stated.text ? !same_text(stated.text, attribute->text)
                       : stated.number != attribute->number)
    error_in_statement(as, "the tag %" PRIu64 " already has another value", stated.tag);
}

void aarch64_emit_attributes(struct assembler *as) {
  const struct aarch64_attribute_state *state = &aarch64_state(as)->attributes;
  for (size_t i = 0; i < state->subsections.count; i++)
    emit_attributes(as, &state->subsections.items[i]->vendor,
                    &state->subsections.items[i]->attributes);
}
