/* Runs as and ld, and names the files that pass between the stages. */
#ifndef BINLITE_CC_DRIVER_PROCESS_H
#define BINLITE_CC_DRIVER_PROCESS_H

#include "cc/driver/request.h"

#include <sys/types.h>

struct process {
  const char *program;
  pid_t id;
  int input; /* The pipe to its standard input, or -1. */
};

#define ADD_WORDS(command, ...) add_words(command, (const char *const[]){__VA_ARGS__, NULL})
void add_words(struct string_list *command, const char *const *words);

/* Runs COMMAND to its end, and releases it. If it fails, so does cc. */
void run_command(const struct request *request, struct string_list *command);

/* Starts COMMAND, and releases it. Its standard input is OPENING, which is in the pipe before it
   starts, and then what goes to the writer. */
struct writer start_reader(const struct request *request, struct string_list *command,
                           const char *opening, struct process *process);
void finish_process(struct process *process);

/* Ends the process before it can take a part of its input for the whole. */
void abandon_process(void *process);

/* A new file that is removed when cc ends. */
const char *make_temporary(struct request *request, const char *suffix);

#endif
