/* Printing the listing: pages, source lines with their bytes, and the symbols. */
#include "gas/debug/line_table.h"
#include "gas/listing/listing.h"
#include "gas/location.h"
#include "gas/options.h"
#include "support/bits.h"
#include "support/diagnostics.h"
#include "support/input_file.h"
#include "support/output_file.h"
#include "support/program.h"

enum { WORD_SIZE = 4, WORD_COLUMNS = 9, HEADER_LINES = 3 };

/* How far a file has been printed. */
struct progress {
  struct string rest;
  uint32_t line;
};

struct printer {
  struct assembler *as;
  struct writer out;
  int64_t page, lines_on_page; /* No lines means that a new page is due. */
  struct progress *sources, *high_level_files;
};

static void start_line(struct printer *printer) {
  const struct listing *listing = printer->as->listing;
  if (options.listing.parts & LIST_NO_PAGES)
    return;
  if (listing->page_length > 0 && printer->lines_on_page + HEADER_LINES >= listing->page_length)
    printer->lines_on_page = 0;
  if (printer->lines_on_page++)
    return;
  write_text(&printer->out, printer->page++ ? "\f" : "");
  write_format(&printer->out, "GAS LISTING %.*s \t\t\tpage %lld\n%s\n%s\n",
               STRING_ARGUMENTS(printer->as->input.file_name), (long long)printer->page,
               listing->title ? listing->title : "", listing->subtitle ? listing->subtitle : "");
}

/* A stretch of one section. */
struct data {
  const struct section *section;
  uint64_t address, end;
};

/* Returns the columns that are left of the room for WORDS. */
static unsigned print_words(struct printer *printer, struct data *data, uint64_t words) {
  uint64_t count = min_u64(data->end - data->address, words * WORD_SIZE);
  for (uint64_t i = 1; i <= count; i++, data->address++) {
    const uint8_t *contents = data->section->contents;
    write_format(&printer->out, "%02X%s", contents ? contents[data->address] : 0,
                 i % WORD_SIZE ? "" : " ");
  }
  return (unsigned)(words * WORD_COLUMNS - count * 2 - count / WORD_SIZE);
}

static void print_line(struct printer *printer, uint32_t number, struct data data, unsigned depth,
                       struct string text) {
  enum { MOST_WORDS = 256 };
  const struct listing_options *layout = &options.listing;
  struct writer *out = &printer->out;
  uint64_t first_words = min_u64(layout->first_line_words, MOST_WORDS);
  start_line(printer);
  if (data.end > data.address)
    write_format(out, "%4u %04llx ", number, (unsigned long long)data.address);
  else
    write_format(out, "%4u     ", number);
  write_format(out, "%*s\t", (int)print_words(printer, &data, first_words), "");
  for (unsigned i = 0; i < depth; i++)
    write_text(out, i + 1 < depth ? ">" : "> ");
  write_bytes(out, text.data, min_u64(text.length, layout->source_width));
  write_char(out, '\n');
  for (uint64_t i = 0; i < layout->later_lines && data.end > data.address; i++) {
    start_line(printer);
    write_format(out, "%4u      ", number);
    print_words(printer, &data,
                max_u64(min_u64(layout->later_line_words, MOST_WORDS), first_words));
    write_char(out, '\n');
  }
}

static void print_high_level_lines(struct printer *printer,
                                   const struct listed_statement *statement) {
  const struct line_table *table = printer->as->lines;
  if (!statement->high_level_line || statement->high_level_file >= table->files.count)
    return;
  const struct line_file *file = &table->files.items[statement->high_level_file];
  struct progress *progress = &printer->high_level_files[statement->high_level_file];
  if (progress->line >= statement->high_level_line)
    return;
  const char *path = file->folder ? arena_printf(&printer->as->arena, "%s/%s",
                                                 table->folders.items[file->folder], file->name)
                                  : file->name;
  struct input_file input;
  if (!progress->rest.data && !text_input_open(&input, path, &progress->rest, NULL))
    progress->line = UINT32_MAX;
  for (struct string text;
       progress->line < statement->high_level_line && text_next_line(&progress->rest, &text);) {
    start_line(printer);
    write_format(&printer->out, "%4u:%-13s **** %.*s\n", ++progress->line, path,
                 STRING_ARGUMENTS(text));
  }
}

/* Prints the lines of the statement's file up to its own, which gets DATA. */
static void print_up_to(struct printer *printer, const struct listed_statement *statement,
                        struct data data) {
  struct assembler *as = printer->as;
  const struct source *source = location_source(as, statement->line_location);
  struct progress *progress = &printer->sources[source - as->input.sources.items];
  uint32_t line = location_physical_line(as, statement->line_location);
  if (!progress->rest.data)
    progress->rest = source->text;
  for (struct string text; progress->line < line && text_next_line(&progress->rest, &text);)
    if (++progress->line == line && !statement->is_hidden)
      print_line(printer, line, data, 0, text);
    else if (!statement->is_hidden)
      print_line(printer, progress->line, (struct data){0}, 0, text);
}

static bool is_shown_apart(const struct listed_statement *statement) {
  return statement->depth && (options.listing.parts & LIST_EXPANSIONS);
}

static bool share_line(struct assembler *as, const struct listed_statement *a,
                       const struct listed_statement *b) {
  if (is_shown_apart(a) != is_shown_apart(b) || (is_shown_apart(a) && b->location <= a->location))
    return false;
  uint32_t first = is_shown_apart(a) ? a->location : a->line_location;
  uint32_t second = is_shown_apart(a) ? b->location : b->line_location;
  return location_source(as, first) == location_source(as, second) &&
         location_physical_line(as, first) == location_physical_line(as, second);
}

/* A line shows the first stretch of bytes that its statements make. */
static void add_data(struct data *data, const struct listed_statement *statement) {
  const struct section *section = statement->start.fragment->section;
  uint64_t start = statement->start.fragment->address + statement->start.offset;
  uint64_t end = statement->end.fragment->address + statement->end.offset;
  if (end > section->size || end <= start)
    return;
  if (data->end == data->address)
    *data = (struct data){section, start, end};
  else if (data->section == section && data->end == start)
    data->end = end;
}

static void print_source(struct printer *printer) {
  struct assembler *as = printer->as;
  const struct listed_statement *next = as->listing->statements.items;
  for (size_t left = as->listing->statements.count; left;) {
    const struct listed_statement *first = next;
    struct data data = {0};
    do
      add_data(&data, next++);
    while (--left && share_line(as, next - 1, next));
    if ((options.listing.parts & LIST_HIGH_LEVEL_SOURCE) && !first->is_hidden)
      print_high_level_lines(printer, first);
    print_up_to(printer, first, is_shown_apart(first) ? (struct data){0} : data);
    size_t column;
    if (is_shown_apart(first) && !first->is_hidden)
      print_line(printer, location_physical_line(as, first->line_location), data, first->depth,
                 location_line_text(as, first->location, &column));
    if (next[-1].ends_page)
      printer->lines_on_page = 0;
  }
}

static void print_defined_symbol(struct printer *printer, const struct image_symbol *symbol) {
  struct assembler *as = printer->as;
  const struct name_entry *entry =
      name_map_find(&as->listing->definitions, string_of(symbol->name));
  const char *section = symbol->section ? as->image.sections.items[symbol->section].name
                        : symbol->special_section == SHN_ABS ? "*ABS*"
                                                             : "*COM*";
  if (entry) {
    uint32_t location = (uint32_t)entry->number;
    write_format(&printer->out, "%20s:%-6u ", location_source(as, location)->name.data,
                 location_physical_line(as, location));
  } else {
    write_format(&printer->out, "%28s", "");
  }
  write_format(&printer->out, "%s:%0*llx %s\n", section, (int)address_size(as) * 2,
               (unsigned long long)symbol->value, symbol->name);
}

static void print_symbols(struct printer *printer, bool are_undefined) {
  const struct image_symbol_list *symbols = &printer->as->image.symbols;
  const char *heading = are_undefined ? "UNDEFINED SYMBOLS" : "DEFINED SYMBOLS";
  size_t count = 0;
  start_line(printer);
  for (size_t i = 1; i < symbols->count; i++) {
    const struct image_symbol *symbol = &symbols->items[i];
    if (symbol->type == STT_SECTION || image_symbol_is_undefined(symbol) != are_undefined)
      continue;
    if (count++ == 0)
      write_format(&printer->out, "%s\n", heading);
    start_line(printer);
    if (are_undefined)
      write_format(&printer->out, "%s\n", symbol->name);
    else
      print_defined_symbol(printer, symbol);
  }
  if (count == 0)
    write_format(&printer->out, "NO %s\n", heading);
}

static void print_general_facts(struct printer *printer) {
  struct writer *out = &printer->out;
  start_line(printer);
  write_char(out, ' ');
  write_version_line(out, "assembler");
  write_text(out, " options passed\t:");
  for (size_t i = 0; i < options.words.count; i++)
    write_format(out, " %s", options.words.items[i]);
  write_format(out, "\n input file    \t: %.*s\n output file   \t: %s\n target        \t: %s\n\n",
               STRING_ARGUMENTS(printer->as->input.file_name), options.output,
               printer->as->machine->triple);
}

void write_listing(struct assembler *as) {
  unsigned parts = options.listing.parts;
  struct printer printer = {
      .as = as,
      .sources = ARENA_ARRAY(&as->arena, struct progress, as->input.sources.count),
      .high_level_files = ARENA_ARRAY(&as->arena, struct progress, as->lines->files.count),
  };
  if (parts & LIST_GENERAL_FACTS)
    print_general_facts(&printer);
  if (parts & (LIST_SOURCE | LIST_HIGH_LEVEL_SOURCE))
    print_source(&printer);
  if (parts & LIST_SYMBOLS) {
    printer.lines_on_page = 0;
    print_symbols(&printer, false);
    write_char(&printer.out, '\n');
    print_symbols(&printer, true);
  }
  struct string text = writer_text(&printer.out);
  const struct span bytes = {(const uint8_t *)text.data, text.length};
  struct error error;
  if (!options.listing.path)
    write_string(standard_output(), text);
  else if (!output_save(options.listing.path, OUTPUT_REWRITE, &bytes, 1, &error))
    report_error("%s: %s", options.listing.path, error.message);
  writer_release(&printer.out);
}
