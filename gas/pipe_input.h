/* Standard input as it arrives through a pipe, so that assembling keeps pace with the compiler that
   writes it. The text grows in place, since names point into it, and is always padded. */
#ifndef BINLITE_GAS_PIPE_INPUT_H
#define BINLITE_GAS_PIPE_INPUT_H

#include "support/string.h"

struct pipe_input {
  char *data;
  size_t size, room;
  size_t whole_size; /* Up to the end of the last whole line, or of all that there will be. */
  bool is_open;      /* More may come. */
};

/* False if standard input is no pipe, or the address space is too small to grow a text in. It must
   then be read whole. */
bool pipe_input_open(struct pipe_input *pipe);

/* Waits for another whole line, or for the end. Returns all the text of whole lines so far. */
struct string pipe_input_read(struct pipe_input *pipe);

#endif
