/* --file-header. */
#include "binutils/readelf/text.h"

static const struct named_value file_types[] = {
    {ET_NONE, "NONE (None)"},
    {ET_REL, "REL (Relocatable file)"},
    {ET_EXEC, "EXEC (Executable file)"},
    {ET_DYN, "DYN (Shared object file)"},
    {ET_CORE, "CORE (Core file)"},
    {0},
};

static const struct named_value os_abis[] = {
    {0, "UNIX - System V"},
    {1, "UNIX - HP-UX"},
    {2, "UNIX - NetBSD"},
    {3, "UNIX - GNU"},
    {6, "UNIX - Solaris"},
    {7, "UNIX - AIX"},
    {8, "UNIX - IRIX"},
    {9, "UNIX - FreeBSD"},
    {10, "UNIX - TRU64"},
    {11, "Novell - Modesto"},
    {12, "UNIX - OpenBSD"},
    {13, "VMS - OpenVMS"},
    {14, "HP - Non-Stop Kernel"},
    {15, "AROS"},
    {16, "FenixOS"},
    {17, "Nuxi CloudABI"},
    {18, "Stratus Technologies OpenVOS"},
    {51, "CUDA"},
    {0},
};

static const char *file_type_name(const struct view *view, struct label *label) {
  uint16_t type = view->elf.header.type;
  if (type == ET_DYN && elf_dynamic_value(&view->dynamic, DT_FLAGS_1) & DF_1_PIE)
    return "DYN (Position-Independent Executable file)";
  if (type >= ET_LOPROC)
    return format_label(label, "Processor Specific: (%x)", type);
  if (type >= ET_LOOS)
    return format_label(label, "OS Specific: (%x)", type);
  const char *name = name_of_value(file_types, type);
  return name ? name : format_label(label, "<unknown>: %x", type);
}

void write_file_type(struct writer *out, const struct view *view) {
  struct label label;
  write_text(out, file_type_name(view, &label));
}

static const char *os_abi_name(const struct view *view, struct label *label) {
  uint8_t abi = view->elf.header.ident[EI_OSABI];
  const char *name = name_of_value(os_abis, abi);
  if (!name)
    name = name_of_value(view->machine->os_abis, abi);
  return name ? name : format_label(label, "<unknown: %x>", abi);
}

static void write_flag_words(const struct view *view) {
  uint32_t flags = view->elf.header.flags;
  for (const struct header_flag *flag = view->machine->flags; flags && flag && flag->name; flag++) {
    if (!header_flag_applies(flag, flags))
      continue;
    if (view->json)
      json_text(view->json, NULL, flag->name);
    else
      write_format(view->out, ", %s", flag->name);
  }
}

static struct writer *field(const struct view *view, const char *title) {
  enum { TITLE_WIDTH = 35 };
  write_text(view->out, "\n  ");
  write_left(view->out, title, TITLE_WIDTH);
  return view->out;
}

static void write_hex_field(const struct view *view, const char *title, uint64_t value) {
  write_text(field(view, title), "0x");
  write_hex(view->out, value);
}

static void write_size_field(const struct view *view, const char *title, uint16_t size) {
  write_decimal(field(view, title), size);
  write_text(view->out, " (bytes)");
}

static void write_offset_field(const struct view *view, const char *title, uint64_t offset) {
  write_signed(field(view, title), (int64_t)offset);
  write_text(view->out, " (bytes into file)");
}

static void write_identification(const struct view *view) {
  const uint8_t *ident = view->elf.header.ident;
  struct label label;
  write_text(view->out, "  Magic:   ");
  write_spaced_bytes(view->out, (struct span){ident, EI_NIDENT});
  write_text(field(view, "Class:"), view->elf.encoding.is_64 ? "ELF64" : "ELF32");
  write_text(field(view, "Data:"), view->elf.encoding.big_endian ? "2's complement, big endian"
                                                                 : "2's complement, little endian");
  write_decimal(field(view, "Version:"), ident[EI_VERSION]);
  if (ident[EI_VERSION] != EV_NONE)
    write_text(view->out, ident[EI_VERSION] == EV_CURRENT ? " (current)" : " <unknown>");
  write_text(field(view, "OS/ABI:"), os_abi_name(view, &label));
  write_decimal(field(view, "ABI Version:"), ident[EI_ABIVERSION]);
}

/* A count that is too large for the header is stored in the null section. */
static void write_count(struct writer *out, uint32_t stored, uint32_t actual) {
  write_decimal(out, stored);
  if (actual && actual != stored)
    write_format(out, " (%" PRIu32 ")", actual);
}

static void write_header_text(const struct view *view) {
  const struct elf_file *elf = &view->elf;
  const struct elf_header *header = &elf->header;
  struct label label;
  if (view->is_linked)
    write_format(view->out, "\nELF Header in linked file '%s':\n", view->name);
  else
    write_text(view->out, "ELF Header:\n");
  write_identification(view);
  write_file_type(field(view, "Type:"), view);
  write_text(field(view, "Machine:"), machine_name(header->machine, &label));
  write_hex_field(view, "Version:", header->version);
  write_hex_field(view, "Entry point address:", header->entry);
  write_offset_field(view, "Start of program headers:", header->segments_offset);
  write_offset_field(view, "Start of section headers:", header->sections_offset);
  write_hex_field(view, "Flags:", header->flags);
  write_flag_words(view);
  write_size_field(view, "Size of this header:", header->header_size);
  write_size_field(view, "Size of program headers:", header->segment_entry_size);
  write_count(field(view, "Number of program headers:"), header->segment_count, elf->segment_count);
  write_size_field(view, "Size of section headers:", header->section_entry_size);
  write_count(field(view, "Number of section headers:"), header->section_count, elf->section_count);
  write_count(field(view, "Section header string table index:"), header->section_names_index,
              elf->section_names_index);
  if (elf->section_count && elf->section_names_index >= elf->section_count)
    write_text(view->out, " <corrupt: out of range>");
  write_char(view->out, '\n');
}

static void write_header_json(const struct view *view, struct json *json) {
  const struct elf_file *elf = &view->elf;
  const struct elf_header *header = &elf->header;
  struct label label;
  const char *type = file_type_name(view, &label);
  json_begin_object(json, "header");
  json_string(json, "type", (struct string){type, strcspn(type, " ")});
  json_text(json, "type_description", type);
  json_bytes(json, "magic", (struct span){header->ident, EI_NIDENT});
  json_number(json, "class", elf->encoding.is_64 ? 64 : 32);
  json_text(json, "byte_order", elf->encoding.big_endian ? "big" : "little");
  json_text(json, "os_abi", os_abi_name(view, &label));
  json_number(json, "abi_version", header->ident[EI_ABIVERSION]);
  json_text(json, "machine", machine_name(header->machine, &label));
  json_number(json, "format_version", header->version);
  json_hex(json, "entry", header->entry);
  json_hex(json, "flag_bits", header->flags);
  json_begin_array(json, "flags");
  write_flag_words(view);
  json_end_array(json);
  json_number(json, "size", header->header_size);
  json_number(json, "segments_offset", header->segments_offset);
  json_number(json, "segment_entry_size", header->segment_entry_size);
  json_number(json, "segment_count", elf->segment_count);
  json_number(json, "sections_offset", header->sections_offset);
  json_number(json, "section_entry_size", header->section_entry_size);
  json_number(json, "section_count", elf->section_count);
  json_number(json, "section_names_index", elf->section_names_index);
  json_end_object(json);
}

void show_header(const struct view *view) {
  if (view->json)
    write_header_json(view, view->json);
  else
    write_header_text(view);
}
