/* addr2line's command line, and its conversation over standard input. */
#include "binutils/addr2line/addr2line.h"

#include "binutils/demangling/options.h"
#include "support/buffer.h"
#include "support/diagnostics.h"
#include "support/input_file.h"
#include "support/memory.h"
#include "support/program.h"

#include <errno.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 20, LINE_LENGTH_LIMIT = 1 << 20 };

static struct {
  const char *path, *format_name, *section_name;
  struct answer_style style;
} options = {.path = "a.out"};

static const struct option_row option_rows[] = {
    {"e", "exe", "FILE", "Answer for FILE instead of a.out", .value = &options.path},
    {"a", "addresses", NULL, "Show each address", .set = &options.style.addresses},
    {"f", "functions", NULL, "Show function names", .set = &options.style.functions},
    {"i", "inlines", NULL, "Also show the callers of inlined code", .set = &options.style.inlines},
    {"p", "pretty-print", NULL, "Put each frame on one line", .set = &options.style.pretty},
    {"s", "basenames", NULL, "Leave out folders", .set = &options.style.base_names},
    {"j", "section", "NAME", "Take offsets in section NAME", .value = &options.section_name},
    {"b", "target", "FORMAT", "Read the file as FORMAT", .value = &options.format_name},
    {NULL, "json", NULL, "Print a JSON object for each address", .set = &options.style.json},
    {.include = demangle_option_rows},
    {"R", NULL, NULL, "Same as --recurse-limit", .clear = &demangle_options.no_recurse_limit},
    {"r", NULL, NULL, "Same as --no-recurse-limit", .set = &demangle_options.no_recurse_limit},
    {"hH", "help", NULL, "Show this help", .builtin = OPTION_HELP},
    {"vV", "version", NULL, "Show the version", .builtin = OPTION_VERSION},
    {0},
};

static const struct manual manual = {
    .description =
        "addr2line gives the source file and line of each address, from the program's debug "
        "information or its separate debug file. Addresses are in hex, on the command line or "
        "one to a line on standard input, where each is answered before the next is read. What "
        "is not known is shown as ??.\n"
        "An address is the one in the file. For a library or a position-independent program, "
        "subtract the load address from one that was seen at run time.",
    .examples =
        {
            {"Find where a function starts",
             "bl-addr2line -f -e app $(bl-nm app | sed -n 's/ T main$//p')"},
            {"Show an address with the calls that were inlined there, under source names",
             "bl-addr2line -afiCp -e app 0x1139"},
            {"Look up an offset in a section of an object", "bl-addr2line -e main.o -j .text 0x4"},
        },
    .failure = "The file could not be read. An address that is not known is no failure.",
};

static const struct command command = {
    .usage = "[OPTION]... [ADDRESS | SYMBOL+OFFSET]...",
    .summary = "Turn addresses into file names and line numbers.\n"
               "With none on the command line, answer each line of standard input.",
    .manual = &manual,
    .options = option_rows,
};

/* In an object all sections start at zero, and the first is to answer. The index gives what was
   added last first. */
static void index_sections(struct subject *subject) {
  for (uint32_t i = subject->object.section_count; i-- > 0;) {
    const struct object_section *section = &subject->object.sections[i];
    if (section->flags & OBJECT_SECTION_ALLOC)
      range_index_add(&subject->loaded_sections, section->address, section->address + section->size,
                      i);
  }
  range_index_finish(&subject->loaded_sections);
}

static void open_subject(struct subject *subject) {
  struct input_file input;
  struct error error;
  if (!input_open(&input, options.path, &error) ||
      !object_open_as(&subject->object, input.bytes, options.format_name, &subject->arena, &error))
    fatal("%s: %s", options.path, error.message);
  subject->map = source_map_open(input.bytes, options.path);
  if (!options.section_name) {
    index_sections(subject);
    return;
  }
  subject->section = object_find_section(&subject->object, options.section_name);
  if (!subject->section)
    fatal("%s: cannot find section %s", options.path, options.section_name);
}

static void answer_operands(struct subject *subject, struct string_list operands) {
  struct address_list addresses = {0};
  for (size_t i = 0; i < operands.count; i++)
    VECTOR_PUSH(&addresses, parse_question(subject, string_of(operands.items[i])));
  answer_batch(subject, &addresses, &options.style);
}

static void answer_lines(struct subject *subject, struct string lines) {
  struct address_list addresses = {0};
  for (struct string line; text_next_line(&lines, &line);)
    VECTOR_PUSH(&addresses, parse_question(subject, line));
  answer_batch(subject, &addresses, &options.style);
  VECTOR_RELEASE(&addresses);
}

/* Appends what standard input has ready. Returns false at its end. */
static bool read_more(struct buffer *pending) {
  ssize_t size;
  do
    size = read(STDIN_FILENO, buffer_reserve(pending, READ_SIZE), READ_SIZE);
  while (size < 0 && errno == EINTR);
  if (size < 0)
    fatal("standard input: %s", strerror(errno));
  pending->size += (size_t)size;
  return size > 0;
}

/* A caller may wait for each answer, so all are flushed before a read that could block. */
static void answer_standard_input(struct subject *subject) {
  struct buffer pending = {0};
  bool at_start = true;
  for (bool more = true; more;) {
    more = read_more(&pending);
    struct string lines = {(const char *)pending.data, pending.size};
    while (more && lines.length && lines.data[lines.length - 1] != '\n')
      lines.length--;
    if (lines.length) {
      answer_lines(subject, at_start ? without_byte_order_mark(lines) : lines);
      writer_flush(standard_output());
      at_start = false;
    }
    pending.size -= lines.length;
    memmove(pending.data, pending.data + lines.length, pending.size);
    if (pending.size > LINE_LENGTH_LIMIT)
      fatal("standard input: a line is longer than %d bytes", LINE_LENGTH_LIMIT);
  }
}

int main(int argc, char **argv) {
  program_start("addr2line", argv);
  struct string_list operands = parse_command_line(&command, argc, argv);
  struct subject subject = {.path = options.path};
  prefault_heap();
  open_subject(&subject);
  if (operands.count)
    answer_operands(&subject, operands);
  else
    answer_standard_input(&subject);
  const char *problem = source_map_problem(subject.map);
  if (problem)
    report_warning("%s: %s", options.path, problem);
  return program_finish();
}
