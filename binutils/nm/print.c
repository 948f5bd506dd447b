/* nm's four output formats: their headings, and a line for each symbol. */
#include "binutils/nm/nm.h"
#include "support/bits.h"
#include "support/diagnostics.h"
#include "support/hex_word.h"
#include "support/parallel.h"

enum {
  SYMBOLS_PER_TASK = 2048,
  PREFETCH_DISTANCE = 8,
  LINE_START_ROOM = 4 * FORMAT_NUMBER_ROOM,
  SYSV_NAME_WIDTH = 20,
  SYSV_TYPE_WIDTH = 18,
  POSIX_BLANK_WIDTH = 8,
};

static void write_path(struct writer *out, const char *before, const char *path,
                       const char *after) {
  write_text(out, before);
  write_name(out, &options.names, path);
  write_text(out, after);
}

/* "FILE", or "ARCHIVE[MEMBER]". */
static void write_bracketed_file(struct writer *out, const struct inspected_file *file) {
  if (file->archive)
    write_path(out, "", file->archive->path, "[");
  write_path(out, "", file->name, file->archive ? "]" : "");
}

/* The member of a nested thin archive has its name only once it is loaded. Null on failure. */
static const char *member_name_at(const struct archive *archive, uint64_t offset,
                                  struct arena *arena, struct error *error) {
  struct archive_member member;
  if (!archive_member_at(archive, offset, &member, error) ||
      !archive_load_member(archive, &member, arena, error))
    return NULL;
  const char *name = arena_copy_string(arena, member.name);
  archive_unload_member(&member);
  return name;
}

static void write_archive_index(struct writer *out, const struct archive *archive) {
  struct arena arena = {0};
  struct archive_index index;
  struct error error;
  bool sound = archive_read_index(archive, &arena, &index, &error);
  struct json json = {.out = out};
  if (options.json) {
    begin_json_file(&json, &(struct inspected_file){.name = archive->path});
    json_begin_array(&json, "index");
  } else if (sound && index.count) {
    write_text(out, "\nArchive index:\n");
  }
  const char *member = NULL;
  for (size_t i = 0; sound && i < index.count; i++) {
    const struct archive_symbol *symbol = &index.symbols[i];
    if (i == 0 || symbol->member_offset != symbol[-1].member_offset)
      member = member_name_at(archive, symbol->member_offset, &arena, &error);
    sound = member;
    if (sound && options.json) {
      json_index_entry(&json, symbol, member);
    } else if (sound) {
      write_symbol_name(out, &options.names, symbol->name);
      write_path(out, " in ", member, "\n");
    }
  }
  if (options.json) {
    json_end_array(&json);
    json_end_line(&json);
  }
  if (!sound)
    report_error("%s: %s", archive->path, error.message);
  arena_release(&arena);
}

void write_archive_heading(struct writer *out, const struct archive *archive) {
  if (options.format == FORMAT_BSD && options.file_name_per_file && !options.json)
    write_path(out, "\n", archive->path, ":\n");
  if (options.print_index)
    write_archive_index(out, archive);
}

static void write_sysv_heading(struct writer *out, const struct listing *listing) {
  write_text(out, options.undefined_only ? "\n\nUndefined symbols from " : "\n\nSymbols from ");
  write_bracketed_file(out, listing->file);
  int wider = (int)listing->address_bits / 4 - 8;
  write_format(out,
               ":\n\nName%18sValue   %*sClass        Type         Size     %*sLine  Section\n\n",
               "", wider, "", wider, "");
}

static void write_heading(struct writer *out, const struct listing *listing) {
  const struct inspected_file *file = listing->file;
  bool is_named = !options.file_name_per_symbol && (file->archive || options.file_name_per_file);
  if (options.format == FORMAT_SYSV) {
    write_sysv_heading(out, listing);
  } else if (options.format == FORMAT_BSD && is_named) {
    write_path(out, "\n", file->name, ":\n");
  } else if (options.format == FORMAT_POSIX && is_named) {
    write_bracketed_file(out, file);
    write_text(out, ":\n");
  }
}

static void write_file_prefix(struct writer *out, const struct inspected_file *file) {
  if (options.format == FORMAT_POSIX) {
    write_bracketed_file(out, file);
    write_text(out, ": ");
  } else if (options.format != FORMAT_JUST_SYMBOLS) {
    if (file->archive)
      write_path(out, "", file->archive->path, ":");
    write_path(out, "", file->name, ":");
  }
}

static void write_versioned_name(struct writer *out, const struct listing *listing,
                                 const struct listed_symbol *listed) {
  struct string name = listed->name;
  const char *stored_version =
      options.without_versions ? memchr(name.data, '@', name.length) : NULL;
  if (stored_version)
    name = string_between(name.data, stored_version);
  write_recurring_symbol_name(out, &options.names,
                              without_symbol_prefix(&options.names, listing->object, name),
                              listed->hash);
  if (options.without_versions || !(listed->symbol->flags & OBJECT_SYMBOL_DYNAMIC))
    return;
  struct object_version version = object_symbol_version(listing->object, listed->symbol);
  if (!version.is_implied)
    write_version_suffix(out, &options.names, listed->symbol, version);
}

char letter_of(const struct object_symbol *symbol) {
  char letter = object_symbol_letter(symbol);
  const char *letters = options.indirect_letters;
  if (letter != 'i' || !letters || !letters[0])
    return letter;
  return symbol->flags & OBJECT_SYMBOL_GLOBAL ? letters[0] : letters[1] ? letters[1] : letter;
}

/* WIDTH is the least number of digits. A decimal number is signed. */
static char *format_value(char *to, uint64_t value, unsigned width) {
  if (options.radix == 16)
    return format_hex_column(to, value, width);
  if (options.radix == 10 && value > INT64_MAX) {
    *to++ = '-';
    return format_padded(to, 0 - value, 10, width ? width - 1 : 0, '0');
  }
  return format_padded(to, value, (unsigned)options.radix, width, '0');
}

static void write_value(struct writer *out, uint64_t value, unsigned width) {
  writer_commit(out, format_value(writer_reserve(out, LINE_START_ROOM), value, width));
}

static void write_bsd_line(struct writer *out, const struct listing *listing,
                           const struct listed_symbol *listed) {
  const struct object_symbol *symbol = listed->symbol;
  unsigned width = listing->address_bits / 4;
  char *to = writer_reserve(out, LINE_START_ROOM);
  if (object_symbol_is_undefined(symbol)) {
    to = format_repeated(to, ' ', width);
  } else {
    bool size_stands_alone = options.order == ORDER_BY_SIZE && !options.print_size;
    to = format_value(to, size_stands_alone ? listed->size : symbol->address, width);
    if (options.print_size && listed->size)
      to = format_value(format_text(to, " "), listed->size, width);
  }
  const char class[] = {' ', letter_of(symbol), ' '};
  writer_commit(out, format_bytes(to, class, sizeof class));
  write_versioned_name(out, listing, listed);
}

static void write_posix_line(struct writer *out, const struct listing *listing,
                             const struct listed_symbol *listed) {
  write_versioned_name(out, listing, listed);
  const char class[] = {' ', letter_of(listed->symbol), ' '};
  write_bytes(out, class, sizeof class);
  if (object_symbol_is_undefined(listed->symbol)) {
    write_spaces(out, POSIX_BLANK_WIDTH);
    return;
  }
  write_value(out, listed->symbol->address, 0);
  write_char(out, ' ');
  if (listed->size)
    write_value(out, listed->size, 0);
}

static void write_elf_type(struct writer *out, uint8_t type) {
  static const char *const names[] = {"NOTYPE", "OBJECT", "FUNC", "SECTION",
                                      "FILE",   "COMMON", "TLS"};
  if (type < COUNT_OF(names)) {
    write_right(out, names[type], SYSV_TYPE_WIDTH);
    return;
  }
  const char *range = type >= STT_LOPROC ? "<processor specific>: "
                      : type >= STT_LOOS ? "<OS specific>: "
                                         : "<unknown>: ";
  char text[LINE_START_ROOM];
  *format_decimal(format_text(text, range), type) = '\0';
  write_right(out, text, SYSV_TYPE_WIDTH);
}

static void write_sysv_value(struct writer *out, bool is_shown, uint64_t value, unsigned width) {
  write_char(out, '|');
  if (is_shown)
    write_value(out, value, width);
  else
    write_spaces(out, width);
  write_char(out, '|');
}

static void write_sysv_line(struct writer *out, const struct listing *listing,
                            const struct listed_symbol *listed) {
  const struct object_symbol *symbol = listed->symbol;
  unsigned width = listing->address_bits / 4;
  bool is_elf = listing->object && listing->object->elf &&
                !(symbol->flags & (OBJECT_SYMBOL_SECTION | OBJECT_SYMBOL_SYNTHETIC));
  bool is_coff = listing->object && listing->object->coff;
  static _Thread_local struct writer name;
  writer_clear(&name);
  write_versioned_name(&name, listing, listed);
  write_left(out, writer_c_string(&name), SYSV_NAME_WIDTH);
  write_sysv_value(out, !object_symbol_is_undefined(symbol), symbol->address, width);
  const char class[] = {' ', ' ', ' ', letter_of(symbol), ' ', ' ', '|'};
  write_bytes(out, class, sizeof class);
  if (is_elf)
    write_elf_type(out, symbol->native_type);
  else if (is_coff)
    write_right(out, symbol->native_type == STT_FUNC ? "Function" : "None", SYSV_TYPE_WIDTH);
  else
    write_spaces(out, SYSV_TYPE_WIDTH);
  write_sysv_value(out, listed->size, listed->size, width);
  write_path(out, "     |", is_elf || is_coff ? symbol->section->name : "", "");
}

typedef void line_writer(struct writer *out, const struct listing *listing,
                         const struct listed_symbol *listed);

static line_writer *const line_writers[] = {
    [FORMAT_BSD] = write_bsd_line,
    [FORMAT_SYSV] = write_sysv_line,
    [FORMAT_POSIX] = write_posix_line,
    [FORMAT_JUST_SYMBOLS] = write_versioned_name,
};

static void write_line(struct writer *out, const struct listing *listing,
                       const struct listed_symbol *listed) {
  if (options.file_name_per_symbol)
    write_file_prefix(out, listing->file);
  line_writers[options.format](out, listing, listed);
  struct source_position position;
  if (listing->lines && find_symbol_line(listing->lines, listed->symbol, &position)) {
    write_path(out, "\t", position.file, ":");
    write_decimal(out, position.line);
  }
  write_char(out, '\n');
}

static void write_symbols(void *context, size_t task, struct writer *out) {
  const struct listing *listing = context;
  struct json json = {.out = out, .follows_value = task > 0};
  size_t end = min_u64((task + 1) * SYMBOLS_PER_TASK, listing->count);
  for (size_t i = task * SYMBOLS_PER_TASK; i < end; i++) {
    /* Once sorted, the symbols and their names lie in no order in memory. */
    if (i + PREFETCH_DISTANCE < end) {
      PREFETCH(listing->symbols[i + PREFETCH_DISTANCE].symbol);
      PREFETCH(listing->symbols[i + PREFETCH_DISTANCE].name.data);
      prefetch_recurring_names(listing->symbols[i + PREFETCH_DISTANCE / 2].hash,
                               listing->symbols[i + PREFETCH_DISTANCE].hash);
    }
    if (options.json)
      json_listed_symbol(&json, listing, &listing->symbols[i]);
    else
      write_line(out, listing, &listing->symbols[i]);
  }
}

void write_listing(struct writer *out, const struct listing *listing) {
  struct json json = {.out = out};
  if (options.json) {
    begin_json_file(&json, listing->file);
    json_begin_array(&json, "symbols");
  } else {
    write_heading(out, listing);
  }
  struct listing shared = *listing;
  size_t task_count = (listing->count + SYMBOLS_PER_TASK - 1) / SYMBOLS_PER_TASK;
  parallel_write(out, task_count, write_symbols, &shared);
  if (options.json) {
    json_end_array(&json);
    json_end_line(&json);
  }
}
