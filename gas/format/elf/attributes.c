#include "gas/format/elf/attributes.h"

#include "gas/lexer.h"
#include "gas/messages.h"

bool parse_attribute_tag(struct assembler *as, const struct attribute_vendor *vendor,
                         uint64_t *tag) {
  static const char prefix[] = "Tag_";
  peek(as);
  if (!starts_with(as->pos, prefix)) {
    int64_t number = 0;
    bool is_read = parse_constant(as, &number);
    *tag = (uint64_t)number;
    return is_read && (number >= 0 || REJECT(as, "a tag cannot be negative"));
  }
  const char *end = end_of_name(as, as->pos);
  const struct attribute_tag *row =
      attribute_tag_named(vendor, string_between(as->pos + strlen(prefix), end));
  if (!row)
    return REJECT(as, "%s has no such tag", vendor->name);
  *tag = row->tag;
  as->pos = end;
  return true;
}

void emit_attributes(struct assembler *as, const struct attribute_vendor *vendor,
                     const struct elf_attributes *attributes) {
  const struct attribute_scheme *scheme = as->machine->attributes;
  section_append_to(as, section_named(as, scheme->section_name, scheme->section_type, 0));
  elf_write_attributes(&as->subsection->bytes, as->machine->encoding.big_endian, vendor,
                       attributes);
}
