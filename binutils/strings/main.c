/* strings: prints the runs of printable characters in files. */
#include "bfdlite/object/object.h"
#include "binutils/inspect/choices.h"
#include "binutils/strings/scan.h"
#include "support/bits.h"
#include "support/diagnostics.h"
#include "support/input_file.h"
#include "support/program.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static struct scan_options options = {.minimum = 4};
static enum encoding encoding;
static enum unicode_display unicode;
static bool only_data, all_whitespace;
static const char *separator = "\n";
static const char *format_name;

static void set_minimum(const struct option_row *row, const char *argument) {
  options.minimum = min_u64(option_number(row, argument, 0), SIZE_MAX / LONGEST_CHARACTER);
  if (!options.minimum)
    usage_error("invalid minimum string length %s", argument);
}

/* In -12, the first digit is the option and the others are its argument. */
static void set_minimum_by_digits(const struct option_row *row, const char *rest) {
  struct arena arena = {0};
  set_minimum(row, arena_printf(&arena, "%s%s", row->letters, rest ? rest : ""));
  arena_release(&arena);
}

static void set_radix(const struct option_row *row, const char *argument) {
  static const struct option_keyword radixes[] = {{"o", 8}, {"d", 10}, {"x", 16}, {0}};
  options.radix = (unsigned)option_keyword(row, argument ? argument : "o", radixes);
}

static void set_encoding(const struct option_row *row, const char *argument) {
  static const struct option_keyword encodings[] = {
      {"s", ENCODING_7_BIT},
      {"S", ENCODING_8_BIT},
      {"b", ENCODING_16_BIG},
      {"l", ENCODING_16_LITTLE},
      {"B", ENCODING_32_BIG},
      {"L", ENCODING_32_LITTLE},
      {0},
  };
  encoding = (enum encoding)option_keyword(row, argument, encodings);
}

static void set_unicode(const struct option_row *row, const char *argument) {
  static const struct option_keyword displays[] = {
      {"default", UNICODE_DEFAULT},
      {"d", UNICODE_DEFAULT},
      {"invalid", UNICODE_INVALID},
      {"i", UNICODE_INVALID},
      {"locale", UNICODE_RAW},
      {"l", UNICODE_RAW},
      {"show", UNICODE_RAW},
      {"s", UNICODE_RAW},
      {"hex", UNICODE_HEX},
      {"x", UNICODE_HEX},
      {"escape", UNICODE_ESCAPE},
      {"e", UNICODE_ESCAPE},
      {"highlight", UNICODE_HIGHLIGHT},
      {"h", UNICODE_HIGHLIGHT},
      {0},
  };
  unicode = (enum unicode_display)option_keyword(row, argument, displays);
  if (unicode == UNICODE_HIGHLIGHT && !isatty(STDOUT_FILENO))
    unicode = UNICODE_ESCAPE;
  if (unicode == UNICODE_HIGHLIGHT)
    allow_colour_on_standard_output();
}

#define DIGIT_ROW(digit)                                                                           \
  { digit, NULL, "[DIGITS]", NULL, .handle = set_minimum_by_digits }

static const struct option_row option_rows[] = {
    {"a", "all", NULL, "Scan the whole file (default)", .clear = &only_data},
    {"d", "data", NULL, "Scan only the loaded sections of an object file", .set = &only_data},
    {"f", "print-file-name", NULL, "Print the file's name before each string",
     .set = &options.print_file_name},
    {"n", "bytes", "NUMBER", "Print runs of at least NUMBER characters (default 4); also -NUMBER",
     .handle = set_minimum},
    {"t", "radix", "RADIX", "Print each string's offset in RADIX: o, d or x", .handle = set_radix},
    {"o", NULL, NULL, "The same as --radix=o", .handle = set_radix},
    {"w", "include-all-whitespace", NULL, "Let strings hold line and page breaks",
     .set = &all_whitespace},
    {"e", "encoding", "LETTER",
     "Characters have 7 bits (s), 8 (S), 16 (b, l) or 32 (B, L), big- or little-endian",
     .handle = set_encoding},
    {"U", "unicode", "MODE", "Treat UTF-8 as: default, invalid, locale, hex, escape or highlight",
     .handle = set_unicode},
    {"s", "output-separator", "TEXT", "End each string with TEXT, not a line break",
     .value = &separator},
    {"T", "target", "FORMAT", "With -d, read object files as FORMAT", .value = &format_name},
    {"hH", "help", NULL, "Show this help", .builtin = OPTION_HELP},
    {"vV", "version", NULL, "Show the version", .builtin = OPTION_VERSION},
    DIGIT_ROW("0"),
    DIGIT_ROW("1"),
    DIGIT_ROW("2"),
    DIGIT_ROW("3"),
    DIGIT_ROW("4"),
    DIGIT_ROW("5"),
    DIGIT_ROW("6"),
    DIGIT_ROW("7"),
    DIGIT_ROW("8"),
    DIGIT_ROW("9"),
    {0},
};

static const struct manual manual = {
    .description =
        "strings prints each run of four or more printable characters in the files, or in "
        "standard input. It scans the whole of a file unless -d is given, and reads a pipe or a "
        "device as the data arrives.",
    .examples =
        {
            {"Print runs of eight or more, with their offsets", "bl-strings -n 8 -t x app"},
            {"Look only in the sections that are loaded", "bl-strings -d app"},
            {"Find UTF-16 text, as Windows programs hold it", "bl-strings -e l app"},
        },
    .failure = "A file could not be read. The other files are still scanned.",
};

static const struct command command = {
    .usage = "[OPTION]... [FILE]...",
    .summary = "Print the runs of printable characters in each FILE, or in standard input.",
    .manual = &manual,
    .options = option_rows,
    .write_help_footer = write_supported_formats,
};

/* Returns whether BYTES are an object file with any loaded section. */
static bool scan_loaded_sections(const char *path, struct span bytes) {
  const uint32_t loaded = OBJECT_SECTION_ALLOC | OBJECT_SECTION_LOAD | OBJECT_SECTION_CONTENTS;
  struct arena arena = {0};
  struct object object;
  bool found = false;
  bool is_object = object_open_as(&object, bytes, format_name, &arena, NULL) && !object.is_core;
  for (uint32_t i = 0; is_object && i < object.section_count; i++) {
    const struct object_section *section = &object.sections[i];
    struct span contents;
    struct error error;
    if ((section->flags & loaded) != loaded || !section->size)
      continue;
    if (object_section_bytes(&object, section, &contents, &error)) {
      scan_bytes(&options, path, contents, section->file_offset);
      found = true;
    } else {
      report_error("%s: %s", path, error.message);
    }
  }
  arena_release(&arena);
  return found;
}

static bool scan_regular_file(const char *path, struct error *error) {
  struct input_file file;
  if (!input_open(&file, path, error))
    return false;
  if (!only_data || !scan_loaded_sections(path, file.bytes))
    scan_file(&options, path, &file);
  input_close(&file);
  return true;
}

static bool scan_special_file(const char *path, struct error *error) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return FAIL_WITH_ERRNO(error);
  bool scanned = scan_stream(&options, path, descriptor, error);
  close(descriptor);
  return scanned;
}

static void scan_path(const char *path) {
  struct stat status;
  struct error error;
  if (stat(path, &status) != 0) {
    report_error("'%s': %s", path, errno == ENOENT ? "No such file" : strerror(errno));
    return;
  }
  /* The kernel's own files take up no blocks, and many of them cannot be mapped. */
  bool mappable = S_ISREG(status.st_mode) && (status.st_blocks || only_data);
  if (S_ISDIR(status.st_mode))
    report_error("Warning: '%s' is a directory", path);
  else if (!(mappable ? scan_regular_file : scan_special_file)(path, &error))
    report_error("%s: %s", path, error.message);
}

int main(int argc, char **argv) {
  program_start("strings", argv);
  struct string_list paths = parse_command_line(&command, argc, argv);
  alphabet_build(&options.alphabet, encoding, unicode, all_whitespace);
  options.separator = string_of(separator);

  bool any_file = false;
  for (size_t i = 0; i < paths.count; i++) {
    if (same_text(paths.items[i], "-")) {
      only_data = false; /* An old spelling of -a, for the files after it. */
    } else {
      scan_path(paths.items[i]);
      any_file = true;
    }
  }
  struct error error;
  if (!any_file && !scan_stream(&options, "{standard input}", STDIN_FILENO, &error))
    report_error("standard input: %s", error.message);
  VECTOR_RELEASE(&paths);
  return program_finish();
}
