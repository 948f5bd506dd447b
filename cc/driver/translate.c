/* One source file's way through the preprocessor, the compiler and the assembler. The first two
   run in this process, and the assembler reads their text from a pipe as it is made. */
#include "cc/driver/process.h"
#include "cc/driver/stages.h"
#include "cc/driver/toolchain.h"
#include "cc/generate/generator.h"
#include "cc/parse/parser.h"
#include "support/diagnostics.h"
#include "support/links.h"
#include "support/output_file.h"
#include "support/program.h"

struct job {
  struct request *request;
  const char *source;
  const char *path; /* What the next stage reads: the source, or what -save-temps made of it. */
  enum dialect dialect;
  bool is_preprocessed;
  struct process *reader;
};

typedef void text_maker(struct job *job, struct writer *out);

static const char *with_suffix(struct request *request, const char *path, const char *suffix) {
  const char *dot = strrchr(path_base_name(path), '.');
  int length = (int)(dot ? (size_t)(dot - path) : strlen(path));
  return arena_printf(&request->arena, "%.*s%s", length, path, suffix);
}

static const char *named_after_source(const struct job *job, const char *suffix) {
  return with_suffix(job->request, path_base_name(job->source), suffix);
}

static const char *final_name(const struct job *job, const char *suffix) {
  return job->request->output ? job->request->output : named_after_source(job, suffix);
}

/* For -save-temps. */
static const char *kept_name(const struct job *job, const char *suffix) {
  struct request *request = job->request;
  bool is_beside = request->temporaries_go_beside_output && request->output;
  struct string folder = path_folder(is_beside ? request->output : "");
  return arena_printf(&request->arena, "%.*s%s", STRING_ARGUMENTS(folder),
                      named_after_source(job, suffix));
}

void protect_inputs(const struct request *request, const char *output) {
  struct stat status;
  if (!output || stat(output, &status) != 0 || !S_ISREG(status.st_mode))
    return;
  for (size_t i = 0; i < request->inputs.count; i++)
    if (is_same_file(&request->inputs.items[i].status, &status))
      fatal("input file '%s' is the same as output file", output);
}

/* A null PATH, like "-", is standard output. */
static struct writer open_text(const struct job *job, struct output_file *file, const char *path) {
  struct error error;
  protect_inputs(job->request, path);
  if (!output_open(file, path && !same_text(path, "-") ? path : NULL, OUTPUT_REWRITE, &error))
    fatal("%s: %s", path, error.message);
  return output_writer(file);
}

static void commit_text(struct output_file *file, struct writer *out, const char *path) {
  struct error error;
  writer_flush(out);
  writer_release(out);
  if (!output_commit(file, &error))
    fatal("%s: %s", path ? path : "standard output", error.message);
}

static void save_dependencies(const struct job *job, const struct preprocessor *preprocessor) {
  struct request *request = job->request;
  bool is_beside = request->dependency_mode == DEPENDENCIES_BESIDE;
  struct dependency_format format = request->dependency_format;
  bool output_is_target = is_beside && request->output && request->last_stage != STAGE_PREPROCESS;
  const char *target = quote_for_make(
      &request->arena, output_is_target ? request->output : named_after_source(job, ".o"));
  if (!format.targets.count)
    format.targets = (struct string_list){&target, 1, 1};
  const char *path = request->dependency_file;
  if (!path)
    path = is_beside ? with_suffix(request, final_name(job, ".o"), ".d") : request->output;
  struct output_file file;
  struct writer out = open_text(job, &file, path);
  write_dependencies(preprocessor, &format, &out);
  commit_text(&file, &out, path);
}

static struct preprocessor open_unit(const struct job *job, struct unit *unit) {
  *unit = (struct unit){.settings = job->request->settings, .path = job->path};
  unit->settings.dialect = job->dialect;
  unit->settings.is_preprocessed = job->is_preprocessed;
  unit->abandon = job->reader ? abandon_process : NULL;
  unit->abandon_context = job->reader;
  return (struct preprocessor){
      .unit = unit, .has_attribute = is_known_attribute, .has_builtin = is_known_builtin};
}

static void close_unit(const struct job *job, struct preprocessor *preprocessor) {
  if (preprocessor->unit->has_errors) {
    if (job->reader)
      abandon_process(job->reader);
    program_exit(EXIT_FAILURE);
  }
  if (job->request->dependency_mode && !job->is_preprocessed)
    save_dependencies(job, preprocessor);
  if (job->request->inputs.count > 1)
    arena_release(&preprocessor->unit->arena);
}

static void make_preprocessed(struct job *job, struct writer *out) {
  struct unit unit;
  struct preprocessor preprocessor = open_unit(job, &unit);
  print_preprocessed(&preprocessor, out);
  close_unit(job, &preprocessor);
}

static void handle_function(void *generator, struct function *function) {
  generate_function(generator, function);
}

static void make_assembly(struct job *job, struct writer *out) {
  struct unit unit;
  struct preprocessor preprocessor = open_unit(job, &unit);
  struct program program = {.unit = &unit};
  struct arena scratch = {0};
  preprocessor_start(&preprocessor);
  struct generator *generator = start_generating(&program, out);
  parse_program(&program, &preprocessor, &scratch, handle_function, generator);
  finish_generating(generator);
  arena_release(&scratch);
  close_unit(job, &preprocessor);
}

static void save_text(struct job *job, text_maker *make, const char *path) {
  if (job->request->only_shows_commands)
    return;
  struct output_file file;
  struct writer out = open_text(job, &file, path);
  make(job, &out);
  commit_text(&file, &out, path);
}

static void ignore_text(void *context, struct string text) {
  (void)context;
  (void)text;
}

static void discard_text(struct job *job, text_maker *make) {
  struct writer out = {.sink = ignore_text};
  if (!job->request->only_shows_commands)
    make(job, &out);
  writer_release(&out);
}

static struct string_list assembler_command(const struct job *job, const char *object) {
  struct request *request = job->request;
  const struct settings *settings = &request->settings;
  struct string_list command = {0};
  ADD_WORDS(&command, find_program(request, "as"), "--64");
  if (job->dialect == DIALECT_ASSEMBLY && settings->debug_information)
    ADD_WORDS(&command, "--gdwarf-5");
  for (size_t i = 0; job->dialect == DIALECT_ASSEMBLY && i < settings->prefix_maps.count; i++)
    ADD_WORDS(&command, "--debug-prefix-map", settings->prefix_maps.items[i]);
  for (size_t i = 0; i < settings->folders.count; i++)
    ADD_WORDS(&command, "-I", settings->folders.items[i]);
  for (size_t i = 0; i < request->assembler_options.count; i++)
    ADD_WORDS(&command, request->assembler_options.items[i]);
  ADD_WORDS(&command, "-o", object);
  return command;
}

/* A null MAKE means that the job's file is ready for the assembler. */
static void assemble(struct job *job, text_maker *make, const char *object) {
  struct string_list command = assembler_command(job, object);
  if (!make || job->request->only_shows_commands) {
    ADD_WORDS(&command, make ? "-" : job->path);
    run_command(job->request, &command);
    return;
  }
  struct process assembler;
  /* Should cc fail or be killed, the open .if makes the assembler refuse what it has read. */
  struct writer out = start_reader(job->request, &command, ".if 1\n", &assembler);
  job->reader = &assembler;
  make(job, &out);
  write_text(&out, "\n.endif\n");
  writer_flush(&out);
  writer_release(&out);
  finish_process(&assembler);
  job->reader = NULL;
}

static void keep_stage(struct job *job, text_maker *make, const char *suffix) {
  const char *path = kept_name(job, suffix);
  save_text(job, make, path);
  job->path = path;
  job->is_preprocessed = true;
}

static const char *make_object(struct job *job) {
  struct request *request = job->request;
  text_maker *make = job->dialect == DIALECT_C ? make_assembly
                     : job->is_preprocessed    ? NULL
                                               : make_preprocessed;
  if (make && request->keeps_temporaries) {
    keep_stage(job, make, ".s");
    make = NULL;
  }
  const char *object = request->last_stage == STAGE_ASSEMBLE ? final_name(job, ".o")
                       : request->keeps_temporaries          ? kept_name(job, ".o")
                                                             : make_temporary(request, ".o");
  assemble(job, make, object);
  return object;
}

void translate(struct request *request, struct input *input) {
  const struct language *language = input->language;
  struct job job = {request, input->word, input->word, language->dialect,
                    .is_preprocessed = language->is_preprocessed};
  enum stage stage = request->last_stage;
  if (stage == STAGE_PREPROCESS || (stage < STAGE_ASSEMBLE && job.dialect == DIALECT_ASSEMBLY)) {
    if (request->dependency_mode == DEPENDENCIES_ONLY || stage == STAGE_CHECK)
      discard_text(&job, make_preprocessed);
    else if (!job.is_preprocessed)
      save_text(&job, make_preprocessed, request->output);
    return;
  }
  if (job.dialect == DIALECT_CXX)
    fatal("%s: compiling C++ is not supported; it can only be preprocessed, with -E", job.source);
  if (language->is_header && stage != STAGE_CHECK)
    fatal("%s: precompiled headers are not supported", job.source);
  if (request->keeps_temporaries && job.dialect == DIALECT_C && !job.is_preprocessed)
    keep_stage(&job, make_preprocessed, ".i");
  if (stage == STAGE_CHECK)
    discard_text(&job, make_assembly);
  else if (stage == STAGE_COMPILE)
    save_text(&job, make_assembly, final_name(&job, ".s"));
  else
    input->word = make_object(&job);
}
