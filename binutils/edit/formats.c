/* The two ends of an edit: from a file of any format to an image, and back. */
#include "binutils/edit/edit.h"

#include "bfdlite/coff/import.h"
#include "bfdlite/image/elf/load.h"
#include "bfdlite/image/write.h"
#include "support/diagnostics.h"
#include "support/program.h"

bool is_editable(const struct edit_settings *settings, struct span bytes) {
  return settings->input_format.raw || elf_has_magic(bytes) || coff_is_recognised(bytes) ||
         raw_recognise(bytes);
}

static const struct format_traits *traits_of(struct file_format format);

/* Whether the format that -I names, if any, is one for an ELF file of TARGET. */
static bool suits_stated_format(const struct edit *edit, const struct target *target) {
  struct file_format stated = edit->settings->input_format;
  return !stated.target || stated.target == target || traits_of(stated)->accepts_elf_input ||
         stated.target == target_for_machine(EM_NONE, target->encoding);
}

static bool load_elf(struct edit *edit) {
  struct elf_file *file = &edit->file;
  if (!elf_open(file, edit->input, edit->error))
    return false;
  const struct target *target = target_for_machine(file->header.machine, file->encoding);
  if (!suits_stated_format(edit, target))
    return FAIL(edit->error, "file format not recognized: it is %s, not %s", target->format_name,
                edit->settings->input_format.target->format_name);
  if (file->section_count <= 1)
    return FAIL(edit->error, "the input file has no sections");
  edit->input_format.target = target;
  return image_load_elf(&edit->image, file, edit->error);
}

static void add_binary_symbols(struct edit *edit) {
  struct raw_symbol symbols[RAW_BINARY_SYMBOL_COUNT];
  const char *prefix = edit->settings->binary_symbol_prefix;
  if (prefix)
    raw_prefixed_symbols(prefix, edit->input.size, edit->arena, symbols);
  else
    raw_binary_symbols(edit->name, edit->input.size, edit->arena, symbols);
  for (size_t i = 0; i < COUNT_OF(symbols); i++) {
    struct image_symbol symbol = {symbols[i].name, symbols[i].value, .binding = STB_GLOBAL};
    if (symbols[i].is_absolute)
      symbol.special_section = SHN_ABS;
    else
      symbol.section = 1;
    image_add_symbol(&edit->image, &symbol);
  }
}

static bool load_raw(struct edit *edit) {
  struct raw_memory memory;
  if (!raw_read(edit->input_format.raw, edit->input, edit->arena, &memory, edit->error))
    return false;
  const struct edit_settings *settings = edit->settings;
  const struct target *target = settings->output_format.target;
  struct triple triple = program_triple();
  if (!target && !triple.machine && !settings->output_format.raw)
    return FAIL(edit->error, "cannot make an object for %.*s; name a format with -O",
                STRING_ARGUMENTS(triple.name));
  if (!target)
    target = target_for_program(program_qualified_name());
  bool takes_architecture = target_is_generic(target) && settings->architecture;
  image_init(&edit->image, target->encoding, ET_REL,
             takes_architecture ? settings->architecture->machine : target->machine,
             target->uses_addends);
  edit->image.header.entry = memory.entry;
  for (const struct raw_block *block = memory.blocks; block < memory.blocks + memory.count;
       block++) {
    struct image_section section = {block->name,    SHT_PROGBITS,   SHF_ALLOC | SHF_WRITE,
                                    block->address, .alignment = 1, .load_address = block->address};
    set_section_contents(&section, block->bytes);
    image_add_section(&edit->image, &section);
  }
  if (edit->input_format.raw == RAW_BINARY)
    add_binary_symbols(edit);
  return true;
}

static bool load_any(struct edit *edit) {
  if (edit->input_format.raw)
    return load_raw(edit);
  if (elf_has_magic(edit->input))
    return load_elf(edit);
  if (coff_is_import(edit->input))
    return FAIL(edit->error, "it is a short import, which has no sections or symbols to edit");
  return load_coff(edit);
}

struct block_list VECTOR(struct raw_block);

/* Each piece is a block of its own, so that records start afresh in the filling after a section. */
static void add_blocks(struct block_list *blocks, const struct image_section *section) {
  struct span whole = contents_of_section(section);
  const struct span *pieces = section->piece_count ? section->pieces : &whole;
  uint64_t address = section->load_address;
  for (size_t i = 0; i < section->piece_count || i == 0; i++) {
    if (pieces[i].size)
      VECTOR_PUSH(blocks, (struct raw_block){section->name, address, pieces[i], 0});
    address += pieces[i].size;
  }
}

static bool write_raw(struct edit *edit, struct piece_list *pieces) {
  const struct image *image = &edit->image;
  struct block_list blocks = {0};
  for (size_t i = 1; i < image->sections.count; i++)
    if (is_loaded_section(&image->sections.items[i]))
      add_blocks(&blocks, &image->sections.items[i]);
  struct raw_style style = edit->settings->raw_style;
  style.title = edit->output_name;
  style.is_little_endian = edit->input_format.target && !image->encoding.big_endian;
  struct raw_memory memory = {blocks.items, blocks.count, image->header.entry};
  bool written =
      raw_write(edit->output_format.raw, &memory, &style, edit->arena, pieces, edit->error);
  VECTOR_RELEASE(&blocks);
  return written;
}

static void warn_of_unmapped_sections(const struct edit *edit) {
  const struct image *image = &edit->image;
  for (size_t i = edit->input_section_count; image->segments.count && i < image->sections.count;
       i++)
    if (is_loaded_section(&image->sections.items[i]))
      report_warning("%s: allocated section `%s' not in segment", edit->name,
                     image->sections.items[i].name);
}

/* The other kinds would describe an interpreter, notes and tables that are no longer there. */
static void keep_loadable_segments(struct image_segment_list *segments) {
  size_t count = 0;
  for (size_t i = 0; i < segments->count; i++)
    if (segments->items[i].type == PT_LOAD)
      segments->items[count++] = segments->items[i];
  segments->count = count;
}

static bool write_elf(struct edit *edit, struct piece_list *pieces) {
  const struct edit_settings *settings = edit->settings;
  struct image *image = &edit->image;
  warn_of_unmapped_sections(edit);
  if (settings->machine)
    image->header.machine = (uint16_t)settings->machine;
  if (settings->empties_sections)
    keep_loadable_segments(&image->segments);
  if (!image_fit_segments(image, &edit->file, edit->error))
    return false;
  image->omits_section_table = settings->omits_section_table;
  if (image->omits_section_table && image->segments.count == 0)
    return FAIL(edit->error,
                "it has no segments, so without section headers nothing would be left");
  if (image->omits_section_table && image->segments.count >= PN_XNUM)
    return FAIL(edit->error, "only a section header can hold the count of its segments");
  return image_write(image, edit->arena, pieces, edit->error);
}

static const struct format_traits raw_traits = {write_raw, .new_section_alignment = 1};

static const struct format_traits elf_traits = {
    .write = write_elf,
    .new_section_alignment = 1,
    .has_compression_headers = true,
    .keeps_unused_relocations = true,
    .has_addend_fields = true,
    .has_classes = true,
};

static const struct format_traits coff_traits = {
    .write = write_coff,
    .new_section_alignment = 4,
    .prepare = find_symbol_numbers,
    .find_needed_symbols = find_needed_coff_symbols,
    .is_for_debuggers = is_coff_debugging_symbol,
    .settle_symbols = settle_coff_symbols,
};

static const struct format_traits pe_traits = {
    .write = write_coff,
    .new_section_alignment = 4,
    .assigns_addresses = true,
    .refuses_relocations = true,
    .accepts_elf_input = true,
    .is_for_debuggers = is_coff_debugging_symbol,
    .settle_symbols = settle_coff_symbols,
};

static const struct format_traits *traits_of(struct file_format format) {
  if (is_coff(format))
    return is_pe(format) ? &pe_traits : &coff_traits;
  return format.raw ? &raw_traits : &elf_traits;
}

bool load_input(struct edit *edit) {
  const struct edit_settings *settings = edit->settings;
  edit->input_format.raw = settings->input_format.raw;
  if (!settings->input_format.raw && !settings->input_format.target)
    edit->input_format.raw = raw_recognise(edit->input);
  edit->output_format = settings->output_format;
  if (!load_any(edit))
    return false;
  if (!edit->output_format.target && !edit->output_format.raw)
    edit->output_format = edit->input_format;
  edit->input_traits = traits_of(edit->input_format);
  edit->output_traits = traits_of(edit->output_format);
  edit->input_symbol_count = (uint32_t)edit->image.symbols.count;
  edit->input_section_count = (uint32_t)edit->image.sections.count;
  return true;
}
