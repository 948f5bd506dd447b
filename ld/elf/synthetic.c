/* Which sections the linker makes, and the order in which their sizes are found. */
#include "ld/elf/parts.h"
#include "ld/elf/sframe.h"
#include "ld/input/inputs.h"

enum { PLT_ALIGNMENT = 16, FRAME_INDEX_ALIGNMENT = 4 };

/* A table's entries are aligned to their own size, or to a word if they are larger. */
static struct input_section *add_table(struct link *link, const char *name, uint32_t type,
                                       uint64_t flags, size_t entry_size, section_writer *write) {
  uint64_t alignment = entry_size ? min_u64(entry_size, link->word_size) : link->word_size;
  struct input_section *table =
      add_synthetic_section(link, name, type, SHF_ALLOC | flags, alignment, write);
  table->entry_size = (uint32_t)entry_size;
  return table;
}

static struct input_section *add_relocation_table(struct link *link, const char *suffix,
                                                  section_writer *write) {
  bool has_addends = link->machine->uses_addends;
  const char *name = arena_printf(link_arena(link), ".rel%s.%s", has_addends ? "a" : "", suffix);
  return add_table(link, name, has_addends ? SHT_RELA : SHT_REL, 0, dynamic_relocation_size(link),
                   write);
}

static void add_interpreter(struct link *link) {
  const struct settings *settings = link->settings;
  if (!is_executable(link) || settings->no_interpreter)
    return;
  const char *path = settings->interpreter ? settings->interpreter : link->target->interpreter;
  struct input_section *section =
      add_synthetic_section(link, ".interp", SHT_PROGBITS, SHF_ALLOC, 1, NULL);
  set_contents(section, (struct span){(const uint8_t *)path, strlen(path) + 1});
  link->synthetic.interpreter = section;
}

static void create_dynamic_tables(struct link *link) {
  struct synthetic_sections *made = &link->synthetic;
  link->dynamic = ARENA_NEW(link_arena(link), struct dynamic_tables);
  add_interpreter(link);
  made->sysv_hash = add_table(link, ".hash", SHT_HASH, 0, sizeof(uint32_t), write_sysv_hash);
  made->gnu_hash = add_table(link, ".gnu.hash", SHT_GNU_HASH, 0, 0, write_gnu_hash);
  made->dynamic_symbols = add_table(link, ".dynsym", SHT_DYNSYM, 0,
                                    elf_symbol_entry_size(link->encoding), write_dynamic_symbols);
  made->dynamic_names =
      add_synthetic_section(link, ".dynstr", SHT_STRTAB, SHF_ALLOC, 1, write_dynamic_names);
  made->symbol_versions =
      add_table(link, ".gnu.version", SHT_GNU_versym, 0, sizeof(uint16_t), write_symbol_versions);
  made->version_definitions = add_table(link, ".gnu.version_d", SHT_GNU_verdef, 0, 0, NULL);
  made->version_needs = add_table(link, ".gnu.version_r", SHT_GNU_verneed, 0, 0, NULL);
  made->dynamic_relocations = add_relocation_table(link, "dyn", write_dynamic_relocations);
  made->packed_relocations =
      add_table(link, ".relr.dyn", SHT_RELR, 0, link->word_size, write_packed_relocations);
  made->dynamic = add_table(link, ".dynamic", SHT_DYNAMIC, SHF_WRITE,
                            elf_dynamic_entry_size(link->encoding), write_dynamic_section);
  made->copies = add_synthetic_section(link, ".dynbss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE, 1, NULL);
  made->read_only_copies =
      add_synthetic_section(link, ".data.rel.ro", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE, 1, NULL);
}

static struct input_section *add_stubs(struct link *link, const char *name, unsigned entry_size,
                                       section_writer *write) {
  struct input_section *stubs = add_synthetic_section(
      link, name, SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, PLT_ALIGNMENT, write);
  stubs->entry_size = entry_size;
  return stubs;
}

static void create_linkage_tables(struct link *link) {
  struct synthetic_sections *made = &link->synthetic;
  const struct plt_form *form = link->tables.plt_form = link->target->choose_plt(link);
  made->plt_relocations =
      add_relocation_table(link, link->is_dynamic ? "plt" : "iplt", write_plt_relocations);
  made->plt = add_stubs(link, link->is_dynamic ? ".plt" : ".iplt", form->entry_size, write_plt);
  if (form->second_entry_size)
    made->second_plt = add_stubs(link, ".plt.sec", form->second_entry_size, write_second_plt);
  made->got = add_table(link, ".got", SHT_PROGBITS, SHF_WRITE, link->word_size, write_got);
  made->plt_got =
      add_table(link, ".got.plt", SHT_PROGBITS, SHF_WRITE, link->word_size, write_plt_got);
}

static void create_unwind_tables(struct link *link) {
  struct synthetic_sections *made = &link->synthetic;
  if (link->settings->plt_frames && link->is_dynamic && link->tables.plt_form->frame_program.size)
    made->plt_frames = add_table(link, ".eh_frame", SHT_PROGBITS, 0, 0, write_plt_frames);
  if (link->settings->frame_index)
    made->frame_index = add_synthetic_section(link, ".eh_frame_hdr", SHT_PROGBITS, SHF_ALLOC,
                                              FRAME_INDEX_ALIGNMENT, write_frame_index);
}

void create_synthetic_sections(struct link *link) {
  choose_stack(link);
  merge_properties(link);
  if (link->target->prepare)
    link->target->prepare(link);
  add_property_note(link);
  add_notes(link);
  create_sframe(link);
  if (is_relocatable(link))
    return;
  if (link->is_dynamic)
    create_dynamic_tables(link);
  create_linkage_tables(link);
  create_unwind_tables(link);
}

/* Code cannot do without these, whatever a script says. */
static void check_discards(const struct link *link) {
  const struct synthetic_sections *made = &link->synthetic;
  const struct input_section *vital[] = {made->got, made->plt, made->second_plt, made->copies,
                                         made->read_only_copies};
  for (size_t i = 0; i < COUNT_OF(vital); i++)
    if (vital[i] && vital[i]->size && !vital[i]->output)
      fatal("discarded output section: `%s'", vital[i]->name);
}

static void size_loader_tables(struct link *link) {
  if (link->is_dynamic)
    define_version_symbols(link);
  assign_slots(link);
  size_plt(link);
  size_got(link);
  size_unwind_tables(link);
  if (link->is_dynamic)
    choose_dynamic_symbols(link);
  size_dynamic_relocations(link);
  if (link->is_dynamic) {
    size_hash_tables(link);
    make_version_tables(link);
    make_dynamic_section(link);
  }
  check_discards(link);
}

void size_synthetic_sections(struct link *link) {
  if (!is_relocatable(link))
    size_loader_tables(link);
  size_sframe(link);
}
