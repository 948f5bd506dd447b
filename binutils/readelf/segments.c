/* --program-headers. */
#include "bfdlite/elf/section_places.h"
#include "binutils/readelf/text.h"

enum { TYPE_WIDTH = 14, PT_GNU_MBIND_FIRST = 0x6474e555, PT_GNU_MBIND_COUNT = 4096 };

static const struct named_value segment_types[] = {
    {PT_NULL, "NULL"},
    {PT_LOAD, "LOAD"},
    {PT_DYNAMIC, "DYNAMIC"},
    {PT_INTERP, "INTERP"},
    {PT_NOTE, "NOTE"},
    {PT_SHLIB, "SHLIB"},
    {PT_PHDR, "PHDR"},
    {PT_TLS, "TLS"},
    {8, "NUM"},
    {PT_GNU_EH_FRAME, "GNU_EH_FRAME"},
    {PT_GNU_STACK, "GNU_STACK"},
    {PT_GNU_RELRO, "GNU_RELRO"},
    {PT_GNU_PROPERTY, "GNU_PROPERTY"},
    {PT_GNU_SFRAME, "GNU_SFRAME"},
    {0x65a3dbe5, "OPENBSD_MUTABLE"},
    {0x65a3dbe6, "OPENBSD_RANDOMIZE"},
    {0x65a3dbe7, "OPENBSD_WXNEEDED"},
    {0x65a3dbe8, "OPENBSD_NOBTCFI"},
    {0x65a3dbe9, "OPENBSD_SYSCALLS"},
    {0x65a41be6, "OPENBSD_BOOTDATA"},
    {0},
};

static const char *type_name(const struct view *view, uint32_t type, struct label *label) {
  const char *name = name_of_value(segment_types, type);
  if (!name)
    name = name_of_value(view->machine->segment_types, type);
  if (name)
    return name;
  if (type - PT_GNU_MBIND_FIRST < PT_GNU_MBIND_COUNT &&
      view->elf.header.ident[EI_OSABI] == ELFOSABI_GNU)
    return format_label(label, "GNU_MBIND+%#" PRIx32, type - PT_GNU_MBIND_FIRST);
  if (type >= PT_LOPROC && type <= PT_HIPROC)
    return format_label(label, "LOPROC+%#" PRIx32, type - PT_LOPROC);
  if (type >= PT_LOOS && type <= PT_HIOS)
    return format_label(label, "LOOS+%#" PRIx32, type - PT_LOOS);
  return format_label(label, "<unknown>: %" PRIx32, type);
}

struct layout {
  const char *titles;
  unsigned offset_digits, address_digits, size_digits;
  const char *before_sizes, *before_flags, *before_alignment;
};

static const struct layout layout_32 = {
    "  Type           Offset   VirtAddr   PhysAddr   FileSiz MemSiz  Flg Align\n",
    6,
    8,
    5,
    " ",
    " ",
    " "};
static const struct layout layout_64_wide = {
    "  Type           Offset   VirtAddr           PhysAddr           FileSiz  MemSiz   Flg Align\n",
    6,
    16,
    6,
    " ",
    " ",
    " "};
static const struct layout layout_64 = {
    "  Type           Offset             VirtAddr           PhysAddr\n"
    "                 FileSiz            MemSiz              Flags  Align\n",
    16,
    16,
    16,
    "\n                 ",
    "  ",
    "    "};

static const struct layout *layout_for(const struct view *view) {
  if (!view->elf.encoding.is_64)
    return &layout_32;
  return options.wide ? &layout_64_wide : &layout_64;
}

/* Null for any other segment, and in a debug file, which keeps the segment without its bytes. */
static const char *interpreter_in(const struct view *view, const struct elf_segment *segment) {
  struct span bytes;
  if (segment->type != PT_INTERP || !elf_segment_bytes(&view->elf, segment, &bytes, NULL) ||
      !bytes.size)
    return NULL;
  return arena_copy_string(view->arena, (struct string){(const char *)bytes.data, bytes.size});
}

static void write_column(struct writer *out, const char *gap, uint64_t value, unsigned digits) {
  write_text(out, gap);
  write_text(out, "0x");
  write_hex_zeros(out, value, digits);
}

static void write_segment_text(const struct view *view, const struct elf_segment *segment) {
  const struct layout *layout = layout_for(view);
  struct writer *out = view->out;
  struct label label;
  write_spaces(out, 2);
  write_exactly(out, type_name(view, segment->type, &label), TYPE_WIDTH);
  write_column(out, " ", segment->offset, layout->offset_digits);
  write_column(out, " ", segment->address, layout->address_digits);
  write_column(out, " ", segment->load_address, layout->address_digits);
  write_column(out, layout->before_sizes, segment->file_size, layout->size_digits);
  write_column(out, " ", segment->memory_size, layout->size_digits);
  write_text(out, layout->before_flags);
  write_char(out, segment->flags & PF_R ? 'R' : ' ');
  write_char(out, segment->flags & PF_W ? 'W' : ' ');
  write_char(out, segment->flags & PF_X ? 'E' : ' ');
  write_text(out, layout->before_alignment);
  write_text(out, segment->alignment || layout == &layout_64 ? "0x" : "");
  write_hex(out, segment->alignment);
  write_char(out, '\n');
  const char *interpreter = interpreter_in(view, segment);
  if (interpreter) {
    write_text(out, "      [Requesting program interpreter: ");
    write_visible_name(out, interpreter);
    write_text(out, "]\n");
  }
}

static void write_held_sections(const struct view *view, struct section_places *places,
                                const struct elf_segment *segment) {
  section_places_find(places, segment);
  for (size_t i = 0; i < places->found.count; i++) {
    struct elf_section section = elf_section_at(&view->elf, (uint32_t)places->found.items[i].item);
    if (!elf_segment_holds_section(segment, &section))
      continue;
    if (view->json) {
      json_text(view->json, NULL, section_name(view, &section));
    } else {
      write_section_name(view->out, view, &section);
      write_char(view->out, ' ');
    }
  }
}

static void write_segment_json(const struct view *view, struct section_places *places,
                               const struct elf_segment *segment) {
  static const struct named_value flags[] = {{PF_R, "READ"}, {PF_W, "WRITE"}, {PF_X, "EXEC"}};
  struct json *json = view->json;
  struct label label;
  json_begin_object(json, NULL);
  json_text(json, "type", type_name(view, segment->type, &label));
  json_number(json, "offset", segment->offset);
  json_hex(json, "address", segment->address);
  json_hex(json, "load_address", segment->load_address);
  json_number(json, "file_size", segment->file_size);
  json_number(json, "memory_size", segment->memory_size);
  json_begin_array(json, "flags");
  for (size_t i = 0; i < COUNT_OF(flags); i++)
    if (segment->flags & flags[i].value)
      json_text(json, NULL, flags[i].name);
  json_end_array(json);
  json_number(json, "alignment", segment->alignment);
  if (segment->type == PT_INTERP)
    json_text(json, "interpreter", interpreter_in(view, segment));
  json_begin_array(json, "sections");
  write_held_sections(view, places, segment);
  json_end_array(json);
  json_end_object(json);
}

static void write_heading(const struct view *view) {
  uint32_t count = view->elf.segment_count;
  if (!options.header) {
    start_heading(view, "Elf file type is ", "the ELF file type is ");
    write_file_type(view->out, view);
    write_format(view->out, "\nEntry point 0x%" PRIx64 "\n", view->elf.header.entry);
    write_format(
        view->out, "There %s %" PRIu32 " program header%s, starting at offset %" PRIu64 "\n",
        count == 1 ? "is" : "are", count, count == 1 ? "" : "s", view->elf.header.segments_offset);
  }
  write_text(view->out, "\nProgram Headers:\n");
  write_text(view->out, layout_for(view)->titles);
}

static void write_mapping(const struct view *view, struct section_places *places) {
  write_text(view->out, "\n Section to Segment mapping:\n  Segment Sections...\n");
  for (uint32_t index = 0; index < view->elf.segment_count; index++) {
    struct elf_segment segment = elf_segment_at(&view->elf, index);
    write_spaces(view->out, 3);
    write_padded(view->out, index, 10, 2, '0');
    write_spaces(view->out, 5);
    write_held_sections(view, places, &segment);
    write_char(view->out, '\n');
  }
}

void show_segments(const struct view *view) {
  uint32_t count = view->elf.segment_count;
  bool has_text = count && !view->json;
  if (!view->elf.header.segment_count)
    write_absence(view, "There are no program headers");
  if (has_text)
    write_heading(view);
  struct section_places places = count ? section_places_of(&view->elf) : (struct section_places){0};
  begin_list(view, "segments");
  for (uint32_t index = 0; index < count; index++) {
    struct elf_segment segment = elf_segment_at(&view->elf, index);
    if (view->json)
      write_segment_json(view, &places, &segment);
    else
      write_segment_text(view, &segment);
  }
  end_list(view);
  if (has_text && view->elf.section_count && view->elf.section_names.size)
    write_mapping(view, &places);
  section_places_release(&places);
}
