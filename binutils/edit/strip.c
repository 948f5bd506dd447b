/* strip: removes symbols and debugging information from files. */
#include "binutils/edit/files.h"
#include "binutils/edit/options.h"

#include "support/program.h"

static const char *output_path;

static const struct option_row option_rows[] = {
    {"s", "strip-all", NULL, "Remove all symbols, relocations and debug sections (the default)",
     .choice = &requested.strip, .code = STRIP_ALL},
    {"gSd", "strip-debug", NULL, "Remove debug sections and symbols", .choice = &requested.strip,
     .code = STRIP_DEBUG},
    {"o", "output-file", "FILE", "Write to FILE, and leave the input alone", .value = &output_path},
    {NULL, "plugin", "FILE", "Read link-time-optimisation objects with this plugin, for an index",
     .value = &requested.plugin},
    {.include = shared_edit_options},
    {0},
};

static const struct manual manual = {
    .description =
        "strip removes symbols and debug information from programs, libraries, objects and "
        "archives. By default it removes all symbols, after which an object can no longer be "
        "linked: give objects and static libraries -g or --strip-unneeded.\n"
        "A file is edited in place unless -o is given, and is always left whole: either the old "
        "one or the new.",
    .examples =
        {
            {"Write a copy of a program without symbols", "bl-strip app -o app.small"},
            {"Remove the debug information of a static library", "bl-strip -g libshapes.a"},
            {"Strip a shared library as distributions do",
             "bl-strip --strip-unneeded -R .comment libshapes.so"},
        },
    .failure = "A file could not be read or written, and is as it was. The other files are still "
               "stripped.",
};

static const struct command command = {
    .usage = "[OPTION]... FILE...",
    .summary = "Remove symbols and sections from each FILE, in place.",
    .manual = &manual,
    .options = option_rows,
    .write_help_footer = write_supported_formats,
};

int main(int argc, char **argv) {
  program_start("strip", argv);
  requested.merges_notes = true;
  struct string_list paths = parse_command_line(&command, argc, argv);
  if (paths.count == 0)
    usage_error("no input file");
  if (output_path && paths.count > 1)
    usage_error("-o takes a single input file");
  settle_shared_options();
  if (!requested.strip && !requested.discard && !has_list(&requested, SYMBOLS_TO_STRIP))
    requested.strip = STRIP_ALL;
  for (size_t i = 0; i < paths.count; i++)
    edit_file(&requested, paths.items[i], output_path);
  return program_finish();
}
