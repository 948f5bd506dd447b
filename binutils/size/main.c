/* size: how much room a file takes, and what takes it. */
#include "binutils/size/size.h"
#include "support/program.h"

enum { STATUS_NOT_AN_OBJECT = 3 };

int main(int argc, char **argv) {
  program_start("size", argv);
  struct string_list paths = parse_options(argc, argv);
  struct inspection_failures failures =
      options.level_count ? break_down_files(paths) : summarise_files(paths);
  int status = program_finish();
  return failures.file_count && !failures.last_was_unreadable ? STATUS_NOT_AN_OBJECT : status;
}
