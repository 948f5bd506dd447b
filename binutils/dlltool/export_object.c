/* The object that gives a DLL its export table, for a link that does not read the .def file. */
#include "binutils/dlltool/dlltool.h"

#include "bfdlite/coff/export_table.h"
#include "bfdlite/image/write.h"

static void add_export_table(struct image *image, const struct def_file *def, struct arena *arena) {
  struct export_table table = export_table_build(def->name, &def->exports, arena);
  struct elf_relocation *relocations =
      ARENA_ARRAY(arena, struct elf_relocation, table.own_field_count + def->exports.count);
  struct image_section section = {".edata",
                                  SHT_PROGBITS,
                                  SHF_ALLOC,
                                  .alignment = 4,
                                  .size = table.size,
                                  .data = table.bytes,
                                  .relocations = relocations};
  uint32_t index = image_add_section(image, &section);
  size_t count = 0;
  for (size_t i = 0; i < table.own_field_count; i++)
    relocations[count++] = (struct elf_relocation){.offset = table.own_fields[i],
                                                   .type = COFF_AMD64_ADDR32NB,
                                                   .symbol = image_section_symbol(image, index)};
  for (size_t i = 0; i < def->exports.count; i++) {
    struct image_symbol symbol = {def_internal_name(&def->exports.items[i]), .binding = STB_GLOBAL};
    if (table.address_fields[i])
      relocations[count++] = (struct elf_relocation){.offset = table.address_fields[i],
                                                     .type = COFF_AMD64_ADDR32NB,
                                                     .symbol = image_add_symbol(image, &symbol)};
  }
  image->sections.items[index].relocation_count = count;
}

static void write_memory_size(struct writer *out, const char *name, struct def_memory_size size) {
  if (size.has_reserve)
    write_format(out, " -%s 0x%llx", name, (unsigned long long)size.reserve);
  if (size.has_commit)
    write_format(out, ",0x%llx", (unsigned long long)size.commit);
}

/* The rest of the .def file reaches the linker as directives, in the words that GNU ld reads. */
static void add_directives(struct image *image, const struct def_file *def, struct arena *arena) {
  struct writer text = {0};
  write_memory_size(&text, "stack", def->stack);
  write_memory_size(&text, "heap", def->heap);
  for (size_t i = 0; i < def->sections.count; i++) {
    uint32_t flags = def->sections.items[i].flags;
    write_format(&text, " -attr %s %s%s%s%s", def->sections.items[i].name,
                 flags & COFF_SECTION_READ ? "R" : "", flags & COFF_SECTION_WRITE ? "W" : "",
                 flags & COFF_SECTION_EXECUTE ? "X" : "", flags & COFF_SECTION_SHARED ? "S" : "");
  }
  struct string directives = writer_text(&text);
  struct image_section section = {".drectve",
                                  SHT_PROGBITS,
                                  .alignment = 1,
                                  .size = directives.length,
                                  .data = arena_copy(arena, directives.data, directives.length),
                                  .coff.characteristics = COFF_SECTION_INFO | COFF_SECTION_REMOVE};
  if (section.size)
    image_add_section(image, &section);
  writer_release(&text);
}

static void add_description(struct image *image, const char *description) {
  struct image_section section = {".rdata",
                                  SHT_PROGBITS,
                                  SHF_ALLOC,
                                  .alignment = 1,
                                  .size = strlen(description) + 1,
                                  .data = (const uint8_t *)description};
  image_add_section(image, &section);
}

bool write_export_object(const struct def_file *def, struct arena *arena, struct piece_list *pieces,
                         struct error *error) {
  if (def->imports.count)
    return FAIL(error, "IMPORTS is not supported in an export file: give the .def file to ld");
  struct image image;
  image_init_object(&image, &pe_x86_64_target);
  if (def->exports.count)
    add_export_table(&image, def, arena);
  if (def->description)
    add_description(&image, def->description);
  add_directives(&image, def, arena);
  bool written = image_write(&image, arena, pieces, error);
  image_release(&image);
  return written;
}
