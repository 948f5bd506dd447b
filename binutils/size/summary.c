/* The classic report: how much code, data and zeroed memory each object holds. */
#include "bfdlite/elf/tables.h"
#include "binutils/size/size.h"
#include "support/bits.h"
#include "support/diagnostics.h"
#include "support/parallel.h"
#include "support/program.h"

#include <stdatomic.h>

enum { BERKELEY_WIDTH = 7, GNU_WIDTH = 10, SYSV_GAP = 3 };

struct sizes {
  uint64_t text, data, bss;
};

/* All threads add to it. */
struct report {
  atomic_bool has_heading;
  _Atomic uint64_t text, data, bss;
};

static size_t number_width(uint64_t number) {
  char text[NUMBER_TEXT_ROOM];
  return strlen(number_text(text, number));
}

static uint64_t common_size(struct object *object) {
  struct object_symbols symbols;
  if (!options.common || !object_read_symbols(object, OBJECT_SYMBOL_TABLE, &symbols, NULL))
    return 0;
  uint64_t size = 0;
  for (size_t i = 0; i < symbols.count; i++)
    if (object_symbol_is_common(&symbols.items[i]))
      size += symbols.items[i].address;
  return size;
}

static void count_section(struct sizes *sizes, uint64_t size, bool is_code, bool is_read_only,
                          bool has_contents) {
  if (is_code || (is_read_only && options.format == FORMAT_BERKELEY))
    sizes->text += size;
  else if (has_contents)
    sizes->data += size;
  else
    sizes->bss += size;
}

static struct sizes measure(struct object *object) {
  struct sizes sizes = {.bss = common_size(object)};
  for (uint32_t i = 0; i < object->section_count; i++) {
    uint32_t flags = object->sections[i].flags;
    if (flags & OBJECT_SECTION_ALLOC)
      count_section(&sizes, object->sections[i].size, flags & OBJECT_SECTION_CODE,
                    flags & OBJECT_SECTION_READ_ONLY, flags & OBJECT_SECTION_CONTENTS);
  }
  return sizes;
}

static bool is_linker_table(const struct elf_file *file, uint32_t type) {
  return type == SHT_NULL || type == SHT_SYMTAB || type == SHT_SYMTAB_SHNDX || type == SHT_GROUP ||
         (file->header.type == ET_REL && (type == SHT_STRTAB || elf_type_holds_relocations(type)));
}

/* The field of a section's header that is at OFFSET_32 or OFFSET_64, by the class of the file. */
static ALWAYS_INLINE uint64_t section_word(const struct elf_file *file, uint32_t index,
                                           size_t offset_32, size_t offset_64) {
  if (!file->encoding.is_64)
    return elf_section_field_at(file, index, offset_32);
  return load_uint(file->section_table + (size_t)index * sizeof(Elf64_Shdr) + offset_64, 8,
                   file->encoding.big_endian);
}

#define SECTION_WORD(file, index, field)                                                           \
  section_word(file, index, offsetof(Elf32_Shdr, field), offsetof(Elf64_Shdr, field))

/* The fast path: an ELF file's section headers give its sums without the cost of the neutral
   view. It fails for a file that the view might see otherwise, such as one that loads a table of
   the linker's. */
static bool measure_headers(struct span bytes, struct sizes *sizes) {
  struct elf_file file;
  if (!elf_has_magic(bytes) || !elf_open(&file, bytes, NULL) || file.header.type == ET_CORE)
    return false;
  *sizes = (struct sizes){0};
  for (uint32_t i = 1; i < file.section_count; i++) {
    uint64_t flags = SECTION_WORD(&file, i, sh_flags);
    uint32_t type = elf_section_type_at(&file, i);
    if (!elf_section_name_at(&file, i))
      return false;
    if (!(flags & SHF_ALLOC))
      continue;
    if (is_linker_table(&file, type))
      return false;
    count_section(sizes, SECTION_WORD(&file, i, sh_size), flags & SHF_EXECINSTR,
                  !(flags & SHF_WRITE), type != SHT_NOBITS);
  }
  return true;
}

static struct sizes add_to_totals(struct report *report, struct sizes sizes) {
  atomic_fetch_add(&report->text, sizes.text);
  atomic_fetch_add(&report->data, sizes.data);
  atomic_fetch_add(&report->bss, sizes.bss);
  return sizes;
}

static void write_heading(struct writer *out) {
  if (options.format == FORMAT_GNU)
    write_text(out, "      text       data        bss      total filename\n");
  else
    write_format(out, "   text\t   data\t    bss\t    %s\t    hex\tfilename\n",
                 options.radix == 8 ? "oct" : "dec");
}

/* A line of the Berkeley or GNU format, up to the file's name. */
static void write_sizes(struct writer *out, struct sizes sizes) {
  bool is_gnu = options.format == FORMAT_GNU;
  uint64_t total = sizes.text + sizes.data + sizes.bss;
  const uint64_t columns[] = {sizes.text, sizes.data, sizes.bss, total};
  for (size_t i = 0; i < COUNT_OF(columns) - (is_gnu ? 0 : 1); i++) {
    write_number(out, columns[i], is_gnu ? GNU_WIDTH : BERKELEY_WIDTH);
    write_char(out, is_gnu ? ' ' : '\t');
  }
  if (is_gnu)
    return;
  write_padded(out, total, options.radix == 8 ? 8 : 10, BERKELEY_WIDTH, ' ');
  write_char(out, '\t');
  write_padded(out, total, 16, BERKELEY_WIDTH, ' ');
  write_char(out, '\t');
}

static void write_origin(struct writer *out, const struct inspected_file *file) {
  if (!file->archive)
    return;
  write_text(out, " (ex ");
  write_name(out, &options.names, file->archive->path);
  write_char(out, ')');
}

static void write_summary(struct writer *out, struct report *report,
                          const struct inspected_file *file, struct sizes sizes) {
  /* The heading goes before the first object. A task waits for the earlier ones, to learn whether
     one of them has written it. */
  if (!report->has_heading)
    parallel_write_catch_up();
  if (!report->has_heading) {
    write_heading(out);
    report->has_heading = true;
  }
  write_sizes(out, add_to_totals(report, sizes));
  write_name(out, &options.names, file->name);
  write_origin(out, file);
}

struct section_columns {
  size_t name, size, address;
};

static void write_section_row(struct writer *out, struct section_columns widths,
                              const struct object_section *section) {
  write_name_left(out, &options.names, section->name, widths.name);
  write_number(out, section->size, SYSV_GAP + widths.size);
  write_number(out, section->address, SYSV_GAP + widths.address);
  write_char(out, '\n');
}

static void write_sections(struct writer *out, const struct inspected_file *file,
                           struct object *object) {
  struct object_section common = {.name = object_common_section.name, .size = common_size(object)};
  struct section_columns widths = {.name = options.common ? strlen(common.name) : 0};
  uint64_t total = common.size;
  uint64_t highest_address = 0;
  for (uint32_t i = 0; i < object->section_count; i++) {
    widths.name = max_u64(widths.name, strlen(object->sections[i].name));
    highest_address = max_u64(highest_address, object->sections[i].address);
    total += object->sections[i].size;
  }
  widths.size = max_u64(number_width(total), strlen("size"));
  widths.address = max_u64(number_width(highest_address), strlen("addr"));

  write_name(out, &options.names, file->name);
  write_text(out, "  ");
  write_origin(out, file);
  write_format(out, ":\n%-*s%*s%*s\n", (int)widths.name, "section", SYSV_GAP + (int)widths.size,
               "size", SYSV_GAP + (int)widths.address, "addr");
  for (uint32_t i = 0; i < object->section_count; i++)
    write_section_row(out, widths, &object->sections[i]);
  if (options.common)
    write_section_row(out, widths, &common);
  write_left(out, "Total", widths.name);
  write_number(out, total, SYSV_GAP + widths.size);
  write_text(out, "\n\n");
}

static void json_size_fields(struct json *json, struct sizes sizes) {
  json_number(json, "text_size", sizes.text);
  json_number(json, "data_size", sizes.data);
  json_number(json, "bss_size", sizes.bss);
  json_number(json, "memory_size", sizes.text + sizes.data + sizes.bss);
}

static void write_json(struct writer *out, struct report *report, const struct inspected_file *file,
                       struct object *object) {
  struct json json = {.out = out};
  begin_json_file(&json, file);
  json_size_fields(&json, add_to_totals(report, measure(object)));
  if (options.common)
    json_number(&json, "common_size", common_size(object));
  if (object->is_core)
    json_text(&json, "command", object->core_command);
  if (options.format == FORMAT_SYSV) {
    json_begin_array(&json, "sections");
    for (uint32_t i = 0; i < object->section_count; i++) {
      json_begin_object(&json, NULL);
      json_section_fields(&json, &object->sections[i]);
      json_end_object(&json);
    }
    json_end_array(&json);
  }
  json_end_line(&json);
}

static void write_totals(struct writer *out, struct sizes totals) {
  if (options.json) {
    struct json json = {.out = out};
    begin_json_file(&json, &(struct inspected_file){0});
    json_size_fields(&json, totals);
    json_end_line(&json);
  } else if (options.format != FORMAT_SYSV) {
    write_sizes(out, totals);
    write_text(out, "(TOTALS)\n");
  }
}

static bool visit(void *context, const struct inspected_file *file, struct writer *out) {
  struct report *report = context;
  if (archive_has_magic(file->bytes))
    return true;
  struct sizes sizes;
  bool needs_only_sums =
      options.format != FORMAT_SYSV && !options.json && !options.common && !options.target;
  if (needs_only_sums && measure_headers(file->bytes, &sizes)) {
    write_summary(out, report, file, sizes);
    write_char(out, '\n');
    return true;
  }
  struct object object;
  struct error error;
  if (!object_open_as(&object, file->bytes, options.target, file->arena, &error)) {
    report_error("%s: %s", file->name, error.message);
    return false;
  }
  if (options.json) {
    write_json(out, report, file, &object);
    return true;
  }
  if (options.format == FORMAT_SYSV)
    write_sections(out, file, &object);
  else
    write_summary(out, report, file, measure(&object));
  if (object.is_core) {
    write_text(out, object.core_command ? " (core file invoked as " : " (core file");
    write_name(out, &options.names, object.core_command ? object.core_command : "");
    write_text(out, ")\n");
  }
  write_char(out, '\n');
  return true;
}

struct inspection_failures summarise_files(struct string_list paths) {
  struct report report = {0};
  struct inspector inspector = {.visit = visit, .context = &report};
  struct inspection_failures failures = inspect_files(&inspector, paths);
  if (options.totals)
    write_totals(standard_output(), (struct sizes){report.text, report.data, report.bss});
  return failures;
}
