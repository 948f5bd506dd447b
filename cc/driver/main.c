/* cc, the C compiler, which under the name cpp only preprocesses. */
#include "cc/driver/stages.h"
#include "cc/driver/toolchain.h"
#include "support/diagnostics.h"
#include "support/program.h"

static void report_folders(struct writer *out, const struct string_list *folders) {
  for (size_t i = 0; i < folders->count; i++)
    write_format(out, " %s\n", folders->items[i]);
}

/* Build systems and editors read the search path from these lines. */
static void report_setup(const struct request *request) {
  const struct settings *settings = &request->settings;
  struct writer out = {0};
  write_format(&out, "binlite cc version %s\nTarget: " TARGET_TRIPLE "\n", binlite_version());
  if (request->inputs.count && !request->only_shows_commands) {
    write_text(&out, "#include \"...\" search starts here:\n");
    report_folders(&out, &settings->quote_folders);
    write_text(&out, "#include <...> search starts here:\n");
    report_folders(&out, &settings->folders);
    report_folders(&out, &settings->system_folders);
    report_folders(&out, &settings->late_folders);
    write_text(&out, "End of search list.\n");
  }
  report_text(SEVERITY_NOTE, writer_text(&out));
  writer_release(&out);
}

static void check_inputs(struct request *request) {
  size_t sources = 0;
  for (size_t i = 0; i < request->inputs.count; i++) {
    struct input *input = &request->inputs.items[i];
    sources += input->language != NULL;
    if (input->is_option)
      continue;
    if (stat(input->word, &input->status) != 0)
      input->status = (struct stat){0};
    if (!input->language && request->last_stage != STAGE_LINK)
      report_warning("%s: linker input file unused because linking not done", input->word);
  }
  protect_inputs(request, request->output);
  if (request->output && sources > 1 && request->last_stage != STAGE_LINK)
    fatal("cannot specify '-o' with '-c', '-S' or '-E' with multiple files");
}

int main(int argc, char **argv) {
  program_start_for_target(argv[0] && ends_with(argv[0], "cpp") ? "cpp" : "cc", argv);
  struct triple triple = program_triple();
  if (!same_text(triple.machine, TARGET_TRIPLE) || triple.system != SYSTEM_LINUX)
    fatal("cannot compile for %.*s, only for " TARGET_TRIPLE, STRING_ARGUMENTS(triple.name));
  struct request *request = read_request(argc, argv);
  if (request->answer) {
    write_format(standard_output(), "%s\n", request->answer(request, request->question));
    return program_finish();
  }
  if (request->is_verbose)
    report_setup(request);
  if (!request->inputs.count && !request->is_verbose)
    fatal("no input files");
  check_inputs(request);
  for (size_t i = 0; i < request->inputs.count; i++)
    if (request->inputs.items[i].language)
      translate(request, &request->inputs.items[i]);
  if (request->last_stage == STAGE_LINK && request->inputs.count)
    link_program(request);
  return program_finish();
}
