/* ranlib: writes the symbol index of archives. */
#include "binutils/ar/library.h"

#include "support/edit_lock.h"
#include "support/options.h"
#include "support/program.h"

static struct ar_settings settings;

static const struct option_row option_rows[] = {
    {"D", NULL, NULL, "Store zero for the index's date (the default)",
     .clear = &settings.keeps_attributes},
    {"U", NULL, NULL, "Store the real date", .set = &settings.keeps_attributes},
    {"t", NULL, NULL, "No effect: the index is written anew, with its date", .no_effect = true},
    {NULL, "plugin", "FILE", "Read link-time-optimisation objects with this plugin",
     .value = &settings.plugin},
    {"hH", "help", NULL, "Show this help", .builtin = OPTION_HELP},
    {"vV", "version", NULL, "Show the version", .builtin = OPTION_VERSION},
    {0},
};

static const struct manual manual = {
    .description =
        "ranlib gives each archive an index of the symbols that its members define, as `ar s' "
        "does. An archive whose index is right only gets a new date.",
    .examples =
        {
            {"Add members quickly, and index them once",
             "bl-ar qcS libboth.a main.o area.o && bl-ranlib libboth.a"},
            {"Show the index", "bl-nm -s libboth.a"},
        },
    .failure = "An archive could not be read or written, and is as it was. The others are still "
               "indexed.",
};

static const struct command command = {
    .usage = "[OPTION]... ARCHIVE...",
    .summary = "Write the index by which a linker finds the members of each ARCHIVE.",
    .manual = &manual,
    .options = option_rows,
};

int main(int argc, char **argv) {
  program_start("ranlib", argv);
  struct string_list paths = parse_command_line(&command, argc, argv);
  if (paths.count == 0)
    usage_error("missing the archive's name");
  for (size_t i = 0; i < paths.count; i++) {
    struct edit_lock lock = edit_lock_take(paths.items[i]);
    struct library library;
    if (library_open(&library, paths.items[i], &settings))
      library_save(&library);
    edit_lock_release(&lock);
    library_close(&library);
  }
  return program_finish();
}
