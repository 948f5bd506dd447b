/* size: how much code, data and zeroed memory each object holds. */
#include "binutils/inspect/choices.h"
#include "binutils/inspect/names.h"
#include "binutils/inspect/walk.h"
#include "support/bits.h"
#include "support/diagnostics.h"
#include "support/program.h"

enum size_format { FORMAT_BERKELEY, FORMAT_SYSV, FORMAT_GNU };
enum { BERKELEY_WIDTH = 7, GNU_WIDTH = 10, SYSV_GAP = 3, STATUS_NOT_AN_OBJECT = 3 };

static struct {
  int format, radix;
  bool totals, common;
  const char *target;
} options = {.radix = 10};

static void choose_format(const struct option_row *row, const char *argument) {
  static const struct option_keyword formats[] = {
      {"berkeley", FORMAT_BERKELEY}, {"sysv", FORMAT_SYSV}, {"gnu", FORMAT_GNU}, {0}};
  options.format = keyword_by_initial(row, argument, formats);
}

static void choose_radix(const struct option_row *row, const char *argument) {
  static const struct option_keyword radixes[] = {{"8", 8}, {"10", 10}, {"16", 16}, {0}};
  options.radix = option_keyword(row, argument, radixes);
}

static const struct option_row option_rows[] = {
    {NULL, "format", "FORMAT", "Print as berkeley (the default), sysv or gnu",
     .handle = choose_format},
    {"A", NULL, NULL, "List every section, as --format=sysv", .choice = &options.format,
     .code = FORMAT_SYSV},
    {"B", NULL, NULL, "Count read-only data as text, as --format=berkeley",
     .choice = &options.format, .code = FORMAT_BERKELEY},
    {"G", NULL, NULL, "Count only code as text, as --format=gnu", .choice = &options.format,
     .code = FORMAT_GNU},
    {NULL, "radix", "RADIX", "Print numbers in base 8, 10 or 16", .handle = choose_radix},
    {"o", NULL, NULL, "Print numbers in octal", .choice = &options.radix, .code = 8},
    {"d", NULL, NULL, "Print numbers in decimal", .choice = &options.radix, .code = 10},
    {"x", NULL, NULL, "Print numbers in hexadecimal", .choice = &options.radix, .code = 16},
    {"t", "totals", NULL, "End with the totals of all files", .set = &options.totals},
    {NULL, "common", NULL, "Count common symbols too", .set = &options.common},
    {NULL, "target", "FORMAT", "Read the files as FORMAT", .value = &options.target},
    {"f", NULL, NULL, "Ignored", .no_effect = true},
    {"hH?", "help", NULL, "Show this help", .builtin = OPTION_HELP},
    {"vV", "version", NULL, "Show the version", .builtin = OPTION_VERSION},
    {0},
};

static const struct command command = {
    .usage = "[OPTION]... [FILE]...",
    .summary = "Show the sizes of the sections in each FILE, or in a.out.",
    .options = option_rows,
    .write_help_footer = write_supported_formats,
};

struct sizes {
  uint64_t text, data, bss;
};

struct report {
  struct name_style names;
  bool has_heading;
  struct sizes totals;
};

/* NUMBER in the chosen radix, with C's prefix for it. */
static const char *number_text(char text[2 * FORMAT_NUMBER_ROOM], uint64_t number) {
  char *to = format_text(text, options.radix == 16 ? "0x" : options.radix == 8 ? "0" : "");
  *format_padded(to, number, (unsigned)options.radix, 0, ' ') = '\0';
  return text;
}

static size_t number_width(uint64_t number) {
  char text[2 * FORMAT_NUMBER_ROOM];
  return strlen(number_text(text, number));
}

static void write_number(struct writer *out, uint64_t number, size_t width) {
  char text[2 * FORMAT_NUMBER_ROOM];
  write_right(out, number_text(text, number), width);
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

static struct sizes measure(struct object *object) {
  uint32_t text_flags =
      OBJECT_SECTION_CODE | (options.format == FORMAT_BERKELEY ? OBJECT_SECTION_READ_ONLY : 0);
  struct sizes sizes = {.bss = common_size(object)};
  for (uint32_t i = 0; i < object->section_count; i++) {
    const struct object_section *section = &object->sections[i];
    if (!(section->flags & OBJECT_SECTION_ALLOC))
      continue;
    if (section->flags & text_flags)
      sizes.text += section->size;
    else if (section->flags & OBJECT_SECTION_CONTENTS)
      sizes.data += section->size;
    else
      sizes.bss += section->size;
  }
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

static void write_origin(struct writer *out, const struct report *report,
                         const struct inspected_file *file) {
  if (!file->archive)
    return;
  write_text(out, " (ex ");
  write_name(out, &report->names, file->archive->path);
  write_char(out, ')');
}

static void write_summary(struct writer *out, struct report *report,
                          const struct inspected_file *file, struct object *object) {
  if (!report->has_heading)
    write_heading(out);
  report->has_heading = true;
  struct sizes sizes = measure(object);
  report->totals.text += sizes.text;
  report->totals.data += sizes.data;
  report->totals.bss += sizes.bss;
  write_sizes(out, sizes);
  write_name(out, &report->names, file->name);
  write_origin(out, report, file);
}

struct section_columns {
  size_t name, size, address;
};

static void write_section_row(struct writer *out, const struct report *report,
                              struct section_columns widths, const struct object_section *section) {
  write_name_left(out, &report->names, section->name, widths.name);
  write_number(out, section->size, SYSV_GAP + widths.size);
  write_number(out, section->address, SYSV_GAP + widths.address);
  write_char(out, '\n');
}

static void write_sections(struct writer *out, const struct report *report,
                           const struct inspected_file *file, struct object *object) {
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

  write_name(out, &report->names, file->name);
  write_text(out, "  ");
  write_origin(out, report, file);
  write_format(out, ":\n%-*s%*s%*s\n", (int)widths.name, "section", SYSV_GAP + (int)widths.size,
               "size", SYSV_GAP + (int)widths.address, "addr");
  for (uint32_t i = 0; i < object->section_count; i++)
    write_section_row(out, report, widths, &object->sections[i]);
  if (options.common)
    write_section_row(out, report, widths, &common);
  write_left(out, "Total", widths.name);
  write_number(out, total, SYSV_GAP + widths.size);
  write_text(out, "\n\n");
}

static bool visit(void *context, const struct inspected_file *file, struct writer *out) {
  struct report *report = context;
  if (archive_has_magic(file->bytes))
    return true;
  struct object object;
  struct error error;
  if (!object_open_as(&object, file->bytes, options.target, file->arena, &error)) {
    report_error("%s: %s", file->name, error.message);
    return false;
  }
  if (options.format == FORMAT_SYSV)
    write_sections(out, report, file, &object);
  else
    write_summary(out, report, file, &object);
  if (object.is_core) {
    write_text(out, object.core_command ? " (core file invoked as " : " (core file");
    write_name(out, &report->names, object.core_command ? object.core_command : "");
    write_text(out, ")\n");
  }
  write_char(out, '\n');
  return true;
}

int main(int argc, char **argv) {
  program_start("size", argv);
  struct string_list paths = parse_command_line(&command, argc, argv);
  struct report report = {.names.shows_controls = output_is_terminal()};
  struct inspector inspector = {.visit = visit, .context = &report, .one_at_a_time = true};
  struct inspection_failures failures = inspect_files(&inspector, paths);
  if (options.totals && options.format != FORMAT_SYSV) {
    write_sizes(standard_output(), report.totals);
    write_text(standard_output(), "(TOTALS)\n");
  }
  int status = program_finish();
  return failures.file_count && !failures.last_was_unreadable ? STATUS_NOT_AN_OBJECT : status;
}
