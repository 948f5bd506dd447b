/* Setting up a disassembler from what the file says of itself, and then from the options. */
#include "bfdlite/elf/attributes.h"
#include "binutils/objdump/disassembly/disassembly.h"
#include "support/diagnostics.h"

static void note_attributes(const struct object *object, struct disassembler *machine) {
  const struct attribute_scheme *scheme = object->target->attributes;
  if (!machine->set->note_attribute || !object->elf || !scheme)
    return;
  struct elf_section section =
      elf_section_at(object->elf, elf_find_section(object->elf, scheme->section_name));
  struct span bytes;
  struct elf_attributes attributes = {0};
  if (section.type == scheme->section_type &&
      elf_section_bytes(object->elf, &section, &bytes, NULL))
    elf_read_attributes(bytes, object->big_endian, scheme->vendors, &attributes);
  for (size_t i = 0; i < attributes.count; i++)
    machine->set->note_attribute(machine, attributes.items[i].tag, attributes.items[i].number,
                                 attributes.items[i].text);
  VECTOR_RELEASE(&attributes);
}

static void note_symbols(const struct view *view, struct disassembler *machine) {
  struct object_symbols symbols = view->symbols.count ? view->symbols : view->dynamic_symbols;
  for (size_t i = 0; machine->set->note_symbol && i < symbols.count; i++)
    if (!object_symbol_is_undefined(&symbols.items[i]))
      machine->set->note_symbol(machine, symbols.items[i].name, symbols.items[i].address);
}

/* A memory image has addresses as wide as those of the machine that the user names. */
static void adopt_address_size(struct object *object, const char *architecture) {
  for (size_t i = 0; !object->elf && target_at(i); i++)
    if (target_at(i)->encoding.is_64 && starts_with(architecture, target_at(i)->architecture))
      object->address_bits = 64;
}

static bool has_big_endian_code(const struct object *object) {
  if (options.byte_order)
    return options.byte_order == ORDER_BIG;
  return object->big_endian &&
         !(object->elf && object->elf->header.flags & object->target->little_endian_code_flag);
}

bool choose_machine(struct disassembly *disassembly) {
  const struct view *view = disassembly->view;
  struct disassembler *machine = &disassembly->machine;
  const char *architecture =
      options.architecture ? options.architecture : view->object->target->architecture;
  if (!disassembler_open(machine, architecture)) {
    report_error("%s: can't disassemble for architecture %s; -m names a machine", view->file->name,
                 architecture);
    return false;
  }
  adopt_address_size(view->object, architecture);
  note_attributes(view->object, machine);
  note_symbols(view, machine);
  for (size_t i = 0; i < options.machine_options.count; i++) {
    struct string rest = string_of(options.machine_options.items[i]);
    for (struct string option; string_next_field(&rest, ',', &option);)
      if (option.length && !disassembler_set_option(machine, option))
        report_warning("%s: unrecognised disassembler option: %.*s", view->file->name,
                       STRING_ARGUMENTS(option));
  }
  machine->is_big_endian = machine->set->has_either_byte_order && has_big_endian_code(view->object);
  for (unsigned bit = 0; bit < COUNT_OF(disassembly->unmapped); bit++) {
    disassembly->unmapped[bit] = *machine;
    if (machine->set->enter_unmapped_code)
      machine->set->enter_unmapped_code(&disassembly->unmapped[bit], bit);
  }
  return true;
}
