#include "cc/driver/process.h"

#include "support/cleanup.h"
#include "support/diagnostics.h"
#include "support/output_file.h"
#include "support/program.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

/* With this much room in the pipe, the compiler and the assembler seldom wait for each other. */
enum { PIPE_SIZE = 1 << 20 };

void add_words(struct string_list *command, const char *const *words) {
  for (; *words; words++)
    VECTOR_PUSH(command, *words);
}

static void write_for_shell(struct writer *out, const char *word) {
  bool needs_quotes = !*word || strpbrk(word, " \t\n\"'\\$`&|;<>()*?[]{}#~!");
  write_text(out, needs_quotes ? " \"" : " ");
  for (; *word; word++) {
    if (strchr("\"\\$`", *word))
      write_char(out, '\\');
    write_char(out, *word);
  }
  write_text(out, needs_quotes ? "\"" : "");
}

static void show_command(const struct string_list *command) {
  struct writer line = {0};
  for (size_t i = 0; i < command->count; i++)
    write_for_shell(&line, command->items[i]);
  write_char(&line, '\n');
  report_text(SEVERITY_NOTE, writer_text(&line));
  writer_release(&line);
}

/* Under -###, the process gets no id. */
static struct process start(const struct request *request, struct string_list *command,
                            const posix_spawn_file_actions_t *actions) {
  struct process process = {.program = command->items[0], .input = -1};
  if (request->is_verbose)
    show_command(command);
  VECTOR_PUSH(command, NULL);
  flush_standard_output();
  int failure = request->only_shows_commands ? 0
                                             : posix_spawn(&process.id, process.program, actions,
                                                           NULL, (char **)command->items, environ);
  if (failure)
    fatal("cannot run %s: %s", process.program, strerror(failure));
  VECTOR_RELEASE(command);
  return process;
}

void finish_process(struct process *process) {
  int status = 0;
  if (process->input >= 0)
    close(process->input);
  if (process->id && waitpid(process->id, &status, 0) < 0)
    fatal("cannot wait for %s: %s", process->program, strerror(errno));
  if (WIFSIGNALED(status))
    fatal("%s was ended by a signal: %s", process->program, strsignal(WTERMSIG(status)));
  if (status)
    fatal("%s returned %d exit status", path_base_name(process->program), WEXITSTATUS(status));
}

void run_command(const struct request *request, struct string_list *command) {
  struct process process = start(request, command, NULL);
  finish_process(&process);
}

static void write_to_process(void *context, struct string text) {
  struct process *process = context;
  void (*usual_action)(int) = signal(SIGPIPE, SIG_IGN);
  if (!write_fully(process->input, text.data, text.length)) {
    finish_process(process);
    fatal("%s did not read all of its input", process->program);
  }
  signal(SIGPIPE, usual_action);
}

struct writer start_reader(const struct request *request, struct string_list *command,
                           const char *opening, struct process *process) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0 || !write_fully(ends[1], opening, strlen(opening)))
    fatal("cannot make a pipe: %s", strerror(errno));
  fcntl(ends[1], F_SETPIPE_SZ, PIPE_SIZE);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  *process = start(request, command, &actions);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  process->input = ends[1];
  return (struct writer){.sink = write_to_process, .sink_context = process};
}

void abandon_process(void *process) {
  pid_t id = ((const struct process *)process)->id;
  kill(id, SIGKILL);
  waitpid(id, NULL, 0);
}

const char *make_temporary(struct request *request, const char *suffix) {
  const char *folder = getenv("TMPDIR");
  folder = folder && *folder ? folder : "/tmp";
  char *path = arena_printf(&request->arena, "%s/ccXXXXXX%s", folder, suffix);
  int descriptor = mkstemps(path, (int)strlen(suffix));
  if (descriptor < 0)
    fatal("cannot make a temporary file in %s: %s", folder, strerror(errno));
  cleanup_add(path);
  close(descriptor);
  return path;
}
