/* addr2line's command line, and its conversation over standard input. */
#include "binutils/addr2line/addr2line.h"

#include "binutils/demangling/options.h"
#include "support/buffer.h"
#include "support/diagnostics.h"
#include "support/input_file.h"
#include "support/memory.h"
#include "support/program.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 20, LINE_LENGTH_LIMIT = 1 << 20 };
enum { LARGE_BATCH_SIZE = 32 << 10, LARGE_BATCH_HEAP = 24 << 20 };

#define STYLE_NOT_CHOSEN ((enum demangle_style) - 1)

static struct {
  const char *format_name, *section_name, *core;
  bool filters;
  struct module_search search;
  struct answer_style style;
} options;

static const struct option_row option_rows[] = {
    {"e", "exe", "FILE",
     "Answer for FILE instead of a.out; with --core or --filter, FILE is the program",
     .value = &options.search.program},
    {"a", "addresses", NULL, "Show each address", .set = &options.style.addresses},
    {"f", "functions", NULL, "Show function names", .set = &options.style.functions},
    {"i", "inlines", NULL, "Also show the callers of inlined code", .set = &options.style.inlines},
    {"p", "pretty-print", NULL, "Put each frame on one line", .set = &options.style.pretty},
    {"s", "basenames", NULL, "Leave out folders", .set = &options.style.base_names},
    {"j", "section", "NAME", "Take offsets in section NAME", .value = &options.section_name},
    {"b", "target", "FORMAT", "Read the file as FORMAT", .value = &options.format_name},
    {NULL, "core", "FILE", "Show the signal, each thread's calls and the modules of a core file",
     .value = &options.core},
    {NULL, "filter", NULL,
     "Copy a log, and add the source to the frames of sanitizers and of backtrace_symbols",
     .set = &options.filters},
    {NULL, "sysroot", "FOLDER", "With --core or --filter, look for the modules in FOLDER first",
     .value = &options.search.sysroot},
    {NULL, "json", NULL, "Print a JSON object for each address, or for the core",
     .set = &options.style.json},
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
        "subtract the load address from one that was seen at run time.\n"
        "With --core, it shows why a process died: the signal, each thread's calls, and the "
        "modules with their build ids. With --filter, it copies each LOG or standard input, and "
        "adds the source to the frames of sanitizers and of backtrace_symbols. Both demangle "
        "names, and find debug files in debuginfod's local cache too, but never on the network.",
    .examples =
        {
            {"Find where a function starts",
             "bl-addr2line -f -e app $(bl-nm app | sed -n 's/ T main$//p')"},
            {"Show an address with the calls that were inlined there, under source names",
             "bl-addr2line -afiCp -e app 0x1139"},
            {"Look up an offset in a section of an object", "bl-addr2line -e main.o -j .text 0x4"},
            {"Add the source to a backtrace in a log",
             "echo './app(+0x1139)[0x55d0c0de1139]' | bl-addr2line --filter"},
            {"Explain a crash, if it left a core", "[ ! -e core ] || bl-addr2line --core core"},
        },
    .failure = "A file could not be read, or a core is cut short. "
               "An address that is not known is no failure.",
};

static const struct command command = {
    .usage = "[OPTION]... [ADDRESS | SYMBOL+OFFSET | LOG]...",
    .summary = "Turn addresses into file names and line numbers.\n"
               "With none on the command line, answer each line of standard input.",
    .manual = &manual,
    .options = option_rows,
};

static void open_program(struct subject *subject) {
  struct input_file input;
  struct error error;
  subject->path = options.search.program ? options.search.program : "a.out";
  if (!input_open(&input, subject->path, &error) ||
      !open_subject(subject, input.bytes, options.format_name, &error))
    fatal("%s: %s", subject->path, error.message);
  if (!options.section_name)
    return;
  subject->section = object_find_section(&subject->object, options.section_name);
  if (!subject->section)
    fatal("%s: cannot find section %s", subject->path, options.section_name);
}

static void answer_operands(struct subject *subject, struct string_list operands) {
  struct address_list addresses = {0};
  for (size_t i = 0; i < operands.count; i++)
    VECTOR_PUSH(&addresses, parse_question(subject, string_of(operands.items[i])));
  answer_batch(subject, &addresses, &options.style);
}

static void answer_lines(struct subject *subject, struct string lines) {
  struct address_list addresses = {0};
  if (lines.length >= LARGE_BATCH_SIZE)
    expect_large_heap(LARGE_BATCH_HEAP);
  for (struct string line; text_next_line(&lines, &line);)
    VECTOR_PUSH(&addresses, parse_question(subject, line));
  answer_batch(subject, &addresses, &options.style);
  VECTOR_RELEASE(&addresses);
}

/* Appends what DESCRIPTOR has ready. Returns false at its end. */
static bool read_more(int descriptor, const char *name, struct buffer *pending) {
  ssize_t size;
  do
    size = read(descriptor, buffer_reserve(pending, READ_SIZE), READ_SIZE);
  while (size < 0 && errno == EINTR);
  if (size < 0)
    fatal("%s: %s", name, strerror(errno));
  pending->size += (size_t)size;
  return size > 0;
}

/* Answers each line about SUBJECT or, if that is null, filters it. A caller may wait for each
   answer, so all are flushed before a read that could block. A log's line may have any length, and
   one that is very long is filtered in parts. */
static void converse(int descriptor, const char *name, struct subject *subject) {
  struct buffer pending = {0};
  bool at_start = true;
  for (bool more = true; more;) {
    more = read_more(descriptor, name, &pending);
    struct string lines = {(const char *)pending.data, pending.size};
    while (more && lines.length && lines.data[lines.length - 1] != '\n')
      lines.length--;
    if (!subject && !lines.length && pending.size > LINE_LENGTH_LIMIT)
      lines.length = pending.size;
    if (subject && lines.length)
      answer_lines(subject, at_start ? without_byte_order_mark(lines) : lines);
    else if (lines.length)
      filter_lines(lines, &options.search, &options.style);
    writer_flush(standard_output());
    at_start &= !lines.length;
    pending.size -= lines.length;
    memmove(pending.data, pending.data + lines.length, pending.size);
    if (subject && pending.size > LINE_LENGTH_LIMIT)
      fatal("%s: a line is longer than %d bytes", name, LINE_LENGTH_LIMIT);
  }
  buffer_release(&pending);
}

static void filter_logs(struct string_list paths) {
  if (!paths.count)
    converse(STDIN_FILENO, "standard input", NULL);
  for (size_t i = 0; i < paths.count; i++) {
    int descriptor = open(paths.items[i], O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
      report_error("%s: %s", paths.items[i], strerror(errno));
      continue;
    }
    converse(descriptor, paths.items[i], NULL);
    close(descriptor);
  }
}

static void answer_questions(struct string_list operands) {
  static struct subject subject;
  open_program(&subject);
  if (operands.count)
    answer_operands(&subject, operands);
  else
    converse(STDIN_FILENO, "standard input", &subject);
  const char *problem = source_map_problem(subject.map);
  if (problem)
    report_warning("%s: %s", subject.path, problem);
}

/* A backtrace is for people, so its names are demangled unless an option says otherwise. */
static void check_options(struct string_list operands) {
  bool reads_backtraces = options.core || options.filters;
  if (demangle_options.style == STYLE_NOT_CHOSEN)
    demangle_options.style = reads_backtraces ? DEMANGLE_AUTO : DEMANGLE_NONE;
  if (options.core && (options.filters || operands.count))
    usage_error("--core takes no addresses and no log");
  if (reads_backtraces && (options.section_name || options.format_name))
    usage_error("--section and --target do not apply to --core and --filter");
  if (!reads_backtraces && options.search.sysroot)
    usage_error("--sysroot applies only to --core and --filter");
  if (reads_backtraces && options.search.program && access(options.search.program, R_OK) != 0)
    fatal("%s: %s", options.search.program, strerror(errno));
}

int main(int argc, char **argv) {
  program_start("addr2line", argv);
  demangle_options.style = STYLE_NOT_CHOSEN;
  struct string_list operands = parse_command_line(&command, argc, argv);
  check_options(operands);
  prefault_heap();
  if (options.core)
    explain_core(options.core, &options.search, &options.style);
  else if (options.filters)
    filter_logs(operands);
  else
    answer_questions(operands);
  return program_finish();
}
