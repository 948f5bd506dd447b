/* Reading the arguments of objcopy's options that have a syntax of their own. */
#include "binutils/edit/options.h"

#include "support/bits.h"
#include "support/compress/crc32.h"
#include "support/diagnostics.h"
#include "support/input_file.h"

#include <strings.h>

#define SPACE " \t\r"

static struct arena arena;

static _Noreturn void reject(const struct option_row *row, const char *argument) {
  usage_error("bad argument '%s' for --%.*s, which takes %s", argument,
              (int)strcspn(row->names, "|"), row->names, row->argument);
}

/* Cuts ARGUMENT at its first '='. Returns the name before, and sets VALUE to what follows. */
static const char *split(const struct option_row *row, const char *argument, const char **value) {
  const char *equals = strchr(argument, '=');
  if (!equals)
    reject(row, argument);
  *value = equals + 1;
  return arena_copy_string(&arena, string_between(argument, equals));
}

/* Takes the next of a list of words that commas separate, or returns null. */
static const char *next_word(struct string *rest) {
  struct string word;
  return string_next_field(rest, ',', &word) ? arena_copy_string(&arena, word) : NULL;
}

static unsigned parse_section_flags(struct string words) {
  static const struct option_keyword flags[] = {
      {"alloc", FLAG_ALLOC},        {"load", FLAG_LOAD},         {"noload", FLAG_NO_LOAD},
      {"readonly", FLAG_READ_ONLY}, {"debug", FLAG_DEBUG},       {"code", FLAG_CODE},
      {"data", FLAG_DATA},          {"rom", FLAG_GIVEN},         {"exclude", FLAG_EXCLUDE},
      {"share", FLAG_SHARED},       {"contents", FLAG_CONTENTS}, {"merge", FLAG_MERGE},
      {"strings", FLAG_STRINGS},    {"large", FLAG_LARGE},       {0},
  };
  unsigned result = FLAG_GIVEN;
  for (const char *word; (word = next_word(&words));) {
    /* Scripts shorten these, and copy them in capitals from objdump's listing. */
    const struct option_keyword *flag = flags;
    while (flag->word && strncasecmp(flag->word, word, strlen(word)) != 0)
      flag++;
    if (!flag->word)
      usage_error("unrecognized section flag '%s'", word);
    result |= (unsigned)flag->value;
  }
  return result;
}

static void add_rule(enum section_property property, const char *pattern, uint64_t value,
                     bool is_relative) {
  VECTOR_PUSH(&requested.rules[property],
              (struct section_rule){pattern, value, is_relative, false});
  pattern_index_add(&requested.rules[property].patterns, pattern + (*pattern == '!'));
}

void read_section_flags(const struct option_row *row, const char *argument) {
  const char *flags;
  const char *pattern = split(row, argument, &flags);
  add_rule(PROPERTY_FLAGS, pattern, parse_section_flags(string_of(flags)), false);
}

void read_section_alignment(const struct option_row *row, const char *argument) {
  const char *value;
  const char *pattern = split(row, argument, &value);
  uint64_t alignment = option_number(row, value, 0);
  if (!is_power_of_two(alignment))
    usage_error("the alignment %s is not a power of two", value);
  add_rule(PROPERTY_ALIGNMENT, pattern, alignment, false);
}

void read_address_change(const struct option_row *row, const char *argument) {
  const char *sign = NULL;
  for (const char *signs = "=+-"; *signs && !sign; signs++)
    sign = strrchr(argument, *signs);
  if (!sign)
    reject(row, argument);
  const char *pattern = arena_copy_string(&arena, string_between(argument, sign));
  uint64_t value = option_number(row, sign + 1, 0);
  for (enum section_property property = 0; property < PROPERTY_COUNT; property++)
    if (row->code & 1 << property)
      add_rule(property, pattern, *sign == '-' ? 0 - value : value, *sign != '=');
}

void read_section_renaming(const struct option_row *row, const char *argument) {
  const char *value;
  const char *old_name = split(row, argument, &value);
  struct string rest = string_of(value);
  struct section_renaming *renaming = ARENA_NEW(&arena, struct section_renaming);
  renaming->name = next_word(&rest);
  if (!*old_name || !renaming->name || !*renaming->name)
    reject(row, argument);
  renaming->flags = rest.length ? parse_section_flags(rest) : 0;
  struct name_entry *entry = name_map_insert(&requested.section_renamings, string_of(old_name));
  if (entry->pointer)
    usage_error("section '%s' is renamed twice", old_name);
  entry->pointer = renaming;
}

static struct span contents_of(const char *path) {
  struct input_file file;
  struct error error;
  if (!input_open(&file, path, &error))
    fatal("%s: %s", path, error.message);
  return file.bytes;
}

static void add_section_file(struct section_file_list *list, const struct option_row *row,
                             const char *argument, bool is_read) {
  struct section_file file = {0};
  file.name = split(row, argument, &file.path);
  if (is_read)
    file.contents = contents_of(file.path);
  VECTOR_PUSH(list, file);
}

void read_added_section(const struct option_row *row, const char *argument) {
  add_section_file(&requested.added_sections, row, argument, true);
}

void read_updated_section(const struct option_row *row, const char *argument) {
  add_section_file(&requested.updated_sections, row, argument, true);
}

void read_dumped_section(const struct option_row *row, const char *argument) {
  add_section_file(&requested.dumped_sections, row, argument, false);
}

void read_debug_link(const struct option_row *row, const char *argument) {
  (void)row;
  requested.debug_link = path_base_name(argument);
  requested.debug_link_checksum = crc32_of(contents_of(argument));
}

/* A file of symbol names, in which '#' starts a comment. */
struct name_file {
  const char *path;
  struct string rest;
  unsigned line;
};

static struct name_file open_name_file(const char *path) {
  struct name_file names = {.path = path};
  struct input_file file;
  struct error error;
  if (!text_input_open(&file, path, &names.rest, &error))
    fatal("%s: %s", path, error.message);
  if (memchr(names.rest.data, '\0', names.rest.length))
    fatal("%s: not a list of names: it has NUL bytes, as UTF-16 text does", path);
  return names;
}

/* Fills WORDS from the next line that has any, and returns how many there were; 0 at the end. */
static size_t next_names(struct name_file *file, const char *words[2]) {
  size_t count = 0;
  for (struct string line; count == 0 && text_next_line(&file->rest, &line); file->line++) {
    char *text = arena_copy_string(&arena, line);
    text[strcspn(text, "#")] = '\0';
    char *position;
    for (char *word = strtok_r(text, SPACE, &position); word;
         word = strtok_r(NULL, SPACE, &position))
      if (count++ < 2)
        words[count - 1] = word;
  }
  return count;
}

void read_names_from_file(const struct option_row *row, const char *argument) {
  struct name_file file = open_name_file(argument);
  if (file.rest.length == 0)
    fatal("%s: the file is empty; for a list of no symbols, put a # comment in it", argument);
  requested.lists[row->code].is_given = true;
  const char *words[2];
  for (size_t count; (count = next_names(&file, words));) {
    if (count > 1)
      report_warning("%s:%u: ignoring what follows '%s'", file.path, file.line, words[0]);
    read_name(row, words[0]);
  }
}

static void rename_symbol(const char *old_name, const char *new_name) {
  static struct name_map new_names;
  struct name_entry *entry = name_map_insert(&requested.symbol_renamings, string_of(old_name));
  if (entry->pointer)
    fatal("multiple redefinition of symbol '%s'", old_name);
  if (name_map_insert(&new_names, string_of(new_name))->number++)
    fatal("symbol '%s' is the target of more than one redefinition", new_name);
  entry->pointer = (void *)new_name;
}

void read_symbol_renaming(const struct option_row *row, const char *argument) {
  const char *new_name;
  const char *old_name = split(row, argument, &new_name);
  rename_symbol(old_name, new_name);
}

void read_symbol_renamings_from_file(const struct option_row *row, const char *argument) {
  (void)row;
  struct name_file file = open_name_file(argument);
  const char *words[2];
  for (size_t count; (count = next_names(&file, words));) {
    if (count != 2)
      fatal("%s:%u: expected the old name and the new one", file.path, file.line);
    rename_symbol(words[0], words[1]);
  }
}

static void apply_symbol_flag(struct new_symbol *symbol, const char *word) {
  enum { SAME = UINT8_MAX };
  static const struct {
    const char *word;
    uint8_t binding, type;
  } flags[] = {
      {"local", STB_LOCAL, SAME},
      {"global", STB_GLOBAL, SAME},
      {"export", STB_GLOBAL, SAME},
      {"weak", STB_WEAK, SAME},
      {"function", SAME, STT_FUNC},
      {"object", SAME, STT_OBJECT},
      {"file", STB_LOCAL, STT_FILE},
      {"section", STB_LOCAL, STT_SECTION},
      {"indirect-function", SAME, STT_GNU_IFUNC},
      {"unique-object", STB_GNU_UNIQUE, SAME},
      {"debug", SAME, SAME},
      {"constructor", SAME, SAME},
      {"warning", SAME, SAME},
      {"indirect", SAME, SAME},
      {"synthetic", SAME, SAME},
  };
  if (starts_with(word, "before=")) {
    symbol->before = word + strlen("before=");
    return;
  }
  for (size_t i = 0; i < COUNT_OF(flags); i++) {
    if (strcasecmp(flags[i].word, word) == 0) {
      symbol->binding = flags[i].binding == SAME ? symbol->binding : flags[i].binding;
      symbol->type = flags[i].type == SAME ? symbol->type : flags[i].type;
      return;
    }
  }
  usage_error("unrecognized symbol flag '%s'", word);
}

void read_new_symbol(const struct option_row *row, const char *argument) {
  const char *description;
  struct new_symbol symbol = {.name = split(row, argument, &description)};
  struct string rest = string_of(description);
  const char *value = next_word(&rest);
  if (!value)
    reject(row, argument);
  const char *colon = strchr(value, ':');
  if (colon)
    symbol.section = arena_copy_string(&arena, string_between(value, colon));
  symbol.value = option_number(row, colon ? colon + 1 : value, 0);
  symbol.binding = rest.length ? STB_LOCAL : STB_GLOBAL;
  for (const char *word; (word = next_word(&rest));)
    apply_symbol_flag(&symbol, word);
  VECTOR_PUSH(&requested.new_symbols, symbol);
}
