/* A crashed process as text or as JSON. */
#include "binutils/addr2line/core/process.h"

enum { LONGEST_FOLDED_CYCLE = 16, FEWEST_FOLDED_CALLS = 16 };

/* Linux's numbers, which are the same on both machines. */
static const char *const signal_names[] = {
    NULL,        "SIGHUP",  "SIGINT",    "SIGQUIT", "SIGILL",   "SIGTRAP", "SIGABRT", "SIGBUS",
    "SIGFPE",    "SIGKILL", "SIGUSR1",   "SIGSEGV", "SIGUSR2",  "SIGPIPE", "SIGALRM", "SIGTERM",
    "SIGSTKFLT", "SIGCHLD", "SIGCONT",   "SIGSTOP", "SIGTSTP",  "SIGTTIN", "SIGTTOU", "SIGURG",
    "SIGXCPU",   "SIGXFSZ", "SIGVTALRM", "SIGPROF", "SIGWINCH", "SIGIO",   "SIGPWR",  "SIGSYS",
};

static const struct {
  const char *word, *remark;
} file_states[] = {
    [FILE_MISSING] = {"missing", "the file is missing"},
    [FILE_DIFFERS] = {"differs", "the file on disk is not the one that crashed"},
    [FILE_UNVERIFIED] = {"unverified", "no build id to check the file by"},
    [FILE_MATCHES] = {"matches", NULL},
};

static const char *signal_name(uint32_t signal) {
  return signal < COUNT_OF(signal_names) ? signal_names[signal] : NULL;
}

static void write_heading(struct writer *out, const struct process *process) {
  write_text(out, "Command: ");
  write_printable(out, process->command);
  write_text(out, "\nSignal:  ");
  if (signal_name(process->signal) || !process->signal)
    write_text(out, process->signal ? signal_name(process->signal) : "none");
  else
    write_decimal(out, process->signal);
  if (process->has_fault_address) {
    write_text(out, " at address 0x");
    write_hex(out, process->fault_address);
  }
  write_char(out, '\n');
}

static void write_call(struct writer *out, const struct call *call, size_t number,
                       const struct answer_style *style) {
  static const struct source_position unknown;
  size_t count = call->answer.frame_count;
  for (size_t i = 0; i == 0 || i < count; i++) {
    write_text(out, "  #");
    write_decimal(out, number);
    write_text(out, number < 10 ? "  0x" : " 0x");
    write_hex_zeros(out, call->address, 2 * WORD_SIZE);
    write_text(out, " in ");
    write_place(out, count ? &call->answer.frames[i] : &unknown, style);
    write_text(out, i + 1 < count ? " (inlined)\n" : "");
  }
  if (call->module) {
    write_text(out, " (");
    write_text(out, path_base_name(call->module->path));
    write_text(out, "+0x");
    write_hex(out, call->address - call->module->bias);
    write_char(out, ')');
  }
  write_text(out, call->is_signal_return ? " [signal handler called]" : "");
  write_text(out, call->is_guess ? " [guessed]\n" : "\n");
}

/* How many of the calls from FIRST on only go round the cycle that ends before them. */
static size_t count_repeats(const struct thread *thread, size_t first, size_t *cycle) {
  const struct call *calls = thread->calls.items;
  for (*cycle = 1; *cycle <= LONGEST_FOLDED_CYCLE && *cycle <= first; ++*cycle) {
    size_t end = first;
    while (end < thread->calls.count && calls[end].address == calls[end - *cycle].address)
      end++;
    if (end - first >= FEWEST_FOLDED_CALLS + *cycle)
      return (end - first) / *cycle * *cycle;
  }
  return 0;
}

static void write_thread(struct writer *out, const struct thread *thread,
                         const struct answer_style *style) {
  write_format(out, "\nThread %u:\n", thread->status.id);
  for (size_t i = 0; i < thread->calls.count;) {
    size_t cycle;
    size_t repeats = count_repeats(thread, i, &cycle);
    if (repeats)
      write_format(out, "  #%zu to #%zu repeat the last %zu\n", i, i + repeats - 1, cycle);
    else
      write_call(out, &thread->calls.items[i], i, style);
    i += repeats ? repeats : 1;
  }
  if (!thread->is_complete)
    write_text(out, "  No further caller can be found.\n");
}

/* The path of a file that stands in for the one at the module's own path, or null. */
static const char *other_file(const struct module *module) {
  const struct dwarf_file *file = module->found.file;
  return file && !same_text(file->path, module->path) ? file->path : NULL;
}

static void write_module(struct writer *out, const struct module *module) {
  write_text(out, "  0x");
  write_hex_zeros(out, module->start, 2 * WORD_SIZE);
  write_text(out, module->build_id.size ? " " : " -");
  for (size_t i = 0; i < module->build_id.size; i++)
    write_hex_zeros(out, module->build_id.data[i], 2);
  write_char(out, ' ');
  write_printable(out, string_of(module->path));
  if (file_states[module->found.state].remark)
    write_format(out, " (%s)", file_states[module->found.state].remark);
  if (other_file(module))
    write_format(out, ", read from %s", other_file(module));
  write_char(out, '\n');
}

static void json_call(struct json *json, const struct call *call,
                      const struct answer_style *style) {
  json_begin_object(json, NULL);
  json_hex(json, "address", call->address);
  if (call->module) {
    json_text(json, "module", call->module->path);
    json_hex(json, "module_address", call->address - call->module->bias);
  }
  json_boolean(json, "signal_return", call->is_signal_return);
  json_boolean(json, "guessed", call->is_guess);
  json_frames(json, &call->answer, style);
  json_end_object(json);
}

static void json_thread(struct json *json, const struct thread *thread,
                        const struct answer_style *style) {
  json_begin_object(json, NULL);
  json_number(json, "id", thread->status.id);
  json_boolean(json, "complete", thread->is_complete);
  json_begin_array(json, "calls");
  for (size_t i = 0; i < thread->calls.count; i++)
    json_call(json, &thread->calls.items[i], style);
  json_end_array(json);
  json_end_object(json);
}

static void json_module(struct json *json, const struct module *module) {
  json_begin_object(json, NULL);
  json_text(json, "path", module->path);
  json_hex(json, "address", module->start);
  json_number(json, "size", module->end - module->start);
  if (module->build_id.size)
    json_bytes(json, "build_id", module->build_id);
  json_text(json, "file_state", file_states[module->found.state].word);
  json_text(json, "read_from", module->found.file ? module->found.file->path : NULL);
  json_end_object(json);
}

static void json_process(struct json *json, const struct process *process,
                         const struct answer_style *style) {
  json_begin_object(json, NULL);
  json_text(json, "file", process->path);
  json_string(json, "command", process->command);
  json_text(json, "signal", signal_name(process->signal));
  json_number(json, "signal_number", process->signal);
  if (process->has_fault_address)
    json_hex(json, "fault_address", process->fault_address);
  json_begin_array(json, "threads");
  for (size_t i = 0; i < process->threads.count; i++)
    json_thread(json, &process->threads.items[i], style);
  json_end_array(json);
  json_begin_array(json, "modules");
  for (size_t i = 0; i < process->modules.count; i++)
    json_module(json, process->modules.items[i]);
  json_end_array(json);
  json_end_line(json);
}

void write_process(struct writer *out, const struct process *process,
                   const struct answer_style *style) {
  if (style->json) {
    json_process(&(struct json){.out = out}, process, style);
    return;
  }
  write_heading(out, process);
  for (size_t i = 0; i < process->threads.count; i++)
    write_thread(out, &process->threads.items[i], style);
  write_text(out, "\nModules:\n");
  for (size_t i = 0; i < process->modules.count; i++)
    write_module(out, process->modules.items[i]);
}
