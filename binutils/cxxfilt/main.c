/* c++filt: decodes the names on its command line, or those in the text on standard input. */
#include "binutils/demangling/options.h"
#include "support/address_space.h"
#include "support/bits.h"
#include "support/buffer.h"
#include "support/byte_class.h"
#include "support/diagnostics.h"
#include "support/input_file.h"
#include "support/parallel.h"
#include "support/program.h"

#include <errno.h>
#include <unistd.h>

enum { READ_SIZE = 2 << 20, MAPPED_PART_SIZE = 16 << 20, TASK_SIZE = 32 << 10 };

static bool strip_underscore;

static const struct option_row option_rows[] = {
    {"_", "strip-underscore", NULL, "Ignore a leading underscore", .set = &strip_underscore},
    {"n", "no-strip-underscore|no-strip-underscores", NULL, "Keep a leading underscore (default)",
     .clear = &strip_underscore},
    {"p", "no-params", NULL, "Leave out the parameters of functions",
     .set = &demangle_options.no_parameters},
    {"i", "no-verbose", NULL, "Abbreviate std::string and its kin, and drop Rust's hashes",
     .clear = &demangle_options.verbose},
    {"t", "types", NULL, "Decode bare types too, such as PKc", .set = &demangle_options.types},
    {"s", "format", "STYLE", "Decode only STYLE: auto (default), gnu-v3, rust, msvc or none",
     .handle = choose_demangle_style},
    {"R", "recurse-limit|recursion-limit", NULL,
     "Leave C++ names of over 1024 bytes mangled (default)",
     .clear = &demangle_options.no_recurse_limit},
    {"r", "no-recurse-limit|no-recursion-limit", NULL, "Decode C++ names of any length",
     .set = &demangle_options.no_recurse_limit},
    {"h", "help", NULL, "Show this help", .builtin = OPTION_HELP},
    {"v", "version", NULL, "Show the version", .builtin = OPTION_VERSION},
    {0},
};

static const struct manual manual = {
    .description =
        "c++filt turns the mangled names of C++ and Rust back into source names. It decodes its "
        "arguments or, if there are none, copies standard input with every name in it decoded. "
        "A name that it cannot decode stays as it is. Each line is answered before the next is "
        "read, so a program can keep it open on a pipe.",
    .examples =
        {
            {"Decode one name", "bl-c++filt _ZNK4pool4sizeEv"},
            {"Decode the names in a listing, without their parameters",
             "bl-nm app | bl-c++filt -p"},
            {"Decode a name from Visual C++", "bl-c++filt --format=msvc '?size@pool@@QEBAHXZ'"},
        },
    .failure = "The input could not be read. A name that is not decoded is no failure.",
};

static const struct command command = {
    .usage = "[OPTION]... [NAME]...",
    .summary =
        "Decode C++, Rust and Visual C++ symbol names: each NAME, or those in standard input.",
    .manual = &manual,
    .options = option_rows,
};

static struct byte_class in_names;

static void classify_characters(void) {
  bool is_msvc = demangle_options.style == DEMANGLE_MSVC;
  const char *punctuation = is_msvc ? "_$.?@<>-" : "_$.";
  for (uint8_t code = 1; code <= INT8_MAX; code++)
    if (digit_value((char)code) < 36 || strchr(punctuation, code))
      byte_class_add(&in_names, code, code);
  if (is_msvc)
    byte_class_add(&in_names, INT8_MAX + 1, UINT8_MAX);
}

static bool is_name_character(char character) { return in_names.holds[(uint8_t)character]; }

/* A Visual C++ name starts with a question mark. It may hold `<lambda_1>`, but after its last @
   such punctuation belongs to the text around it, as in `call <?f@@YAXXZ>`. */
static void write_msvc_word(struct writer *out, struct string word) {
  const char *limit = word.data + word.length;
  const char *start =
      string_starts_with(word, ".?") ? word.data : memchr(word.data, '?', word.length);
  if (!start) {
    write_string(out, word);
    return;
  }
  const char *end = limit;
  for (const char *at = limit - 1; at > start && *at != '@'; at--)
    if (strchr("<>-.", *at))
      end = at;
  write_string(out, string_between(word.data, start));
  bool decoded = demangle(out, string_between(start, end), &demangle_options);
  write_string(out, string_between(decoded ? end : start, limit));
}

/* Assembly source may mark a name with a dot, which is kept, or a dollar sign, which is not. */
static void write_word(struct writer *out, struct string word, struct writer *scratch) {
  if (demangle_options.style == DEMANGLE_MSVC) {
    write_msvc_word(out, word);
    return;
  }
  size_t skipped = string_starts_with(word, ".") || string_starts_with(word, "$");
  skipped += strip_underscore && skipped < word.length && word.data[skipped] == '_';
  struct string name = {word.data + skipped, word.length - skipped};
  bool dotted = string_starts_with(word, ".");
  if (!demangle(dotted ? scratch : out, name, &demangle_options)) {
    write_string(out, word);
  } else if (dotted) {
    write_char(out, '.');
    write_string(out, writer_text(scratch));
    writer_clear(scratch);
  }
}

/* The end of the word that goes on at POS, or POS itself if none does. */
static const char *word_end(const char *pos, const char *end) {
  for (uint64_t mask; end - pos >= BYTES_PER_MASK; pos += BYTES_PER_MASK) {
    byte_class_masks(&in_names, (struct span){(const uint8_t *)pos, BYTES_PER_MASK}, &mask);
    if (~mask)
      return pos + lowest_set_bit(~mask);
  }
  while (pos < end && is_name_character(*pos))
    pos++;
  return pos;
}

/* Where task INDEX starts: never inside a word. */
static const char *task_start(const struct string *text, size_t index) {
  const char *end = text->data + text->length;
  if (index * TASK_SIZE >= text->length)
    return end;
  return index ? word_end(text->data + index * TASK_SIZE, end) : text->data;
}

static void filter_task(void *context, size_t index, struct writer *out) {
  struct writer scratch = {0};
  const char *end = task_start(context, index + 1);
  for (const char *pos = task_start(context, index); pos < end;) {
    const char *start = pos;
    pos = word_end(pos, end);
    if (pos > start)
      write_word(out, string_between(start, pos), &scratch);
    for (; pos < end && !is_name_character(*pos); pos++)
      write_char(out, *pos);
  }
  writer_release(&scratch);
}

static void filter_text(struct string text) {
  parallel_write(standard_output(), (text.length + TASK_SIZE - 1) / TASK_SIZE, filter_task, &text);
}

/* Mapping a file saves the copy that reading it makes on one core. Fails unless standard input is a
   large file for which there is room. */
static bool filter_mapped_input(void) {
  struct stat status;
  struct input_file file;
  if (fstat(STDIN_FILENO, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size < READ_SIZE ||
      lseek(STDIN_FILENO, 0, SEEK_CUR) != 0 || !can_spare_address_space((uint64_t)status.st_size))
    return false;
  struct error error;
  if (!input_open(&file, NULL, &error))
    fatal("standard input: %s", error.message);
  const char *end = (const char *)file.bytes.data + file.bytes.size;
  for (const char *pos = (const char *)file.bytes.data; pos < end;) {
    struct string part =
        string_between(pos, word_end(pos + min_u64(MAPPED_PART_SIZE, (size_t)(end - pos)), end));
    filter_text(part);
    input_drop_part(&file, (struct span){(const uint8_t *)pos, part.length});
    pos += part.length;
  }
  lseek(STDIN_FILENO, (off_t)file.bytes.size, SEEK_SET);
  input_close(&file);
  return true;
}

static void filter_front(struct buffer *pending, size_t length) {
  filter_text((struct string){(const char *)pending->data, length});
  pending->size -= length;
  memmove(pending->data, pending->data + length, pending->size);
}

/* A caller may wait for each answer, so all but an unfinished word is written before each read. */
static void filter_stream(void) {
  struct buffer pending = {0};
  for (;;) {
    ssize_t got = read(STDIN_FILENO, buffer_reserve(&pending, READ_SIZE), READ_SIZE);
    if (got < 0 && errno == EINTR)
      continue;
    if (got < 0)
      fatal("standard input: %s", strerror(errno));
    if (got == 0)
      break;
    size_t unfinished = pending.size;
    pending.size += (size_t)got;
    size_t finished = pending.size;
    while (finished > unfinished && is_name_character((char)pending.data[finished - 1]))
      finished--;
    if (finished > unfinished)
      filter_front(&pending, finished);
    flush_standard_output();
  }
  filter_front(&pending, pending.size);
  buffer_release(&pending);
}

int main(int argc, char **argv) {
  program_start("c++filt", argv);
  demangle_options = (struct demangle_options){.style = DEMANGLE_AUTO, .verbose = true};
  struct string_list names = parse_command_line(&command, argc, argv);
  struct writer scratch = {0};
  for (size_t i = 0; i < names.count; i++) {
    write_word(standard_output(), string_of(names.items[i]), &scratch);
    write_char(standard_output(), '\n');
  }
  if (!names.count) {
    classify_characters();
    if (!filter_mapped_input())
      filter_stream();
  }
  return program_finish();
}
