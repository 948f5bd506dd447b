/* Where text comes from: files, macro expansions and repetitions, which nest as a stack of frames.

   Every byte of every source has a number of its own, its location. That is all that is kept of a
   statement's origin; lines are counted only when a message or a line table needs them. */
#ifndef BINLITE_GAS_SOURCE_H
#define BINLITE_GAS_SOURCE_H

#include "gas/pipe_input.h"
#include "support/name_map.h"
#include "support/string.h"
#include "support/vector.h"

struct assembler;

enum { NO_LOCATION = 0 };

enum source_kind { SOURCE_FILE, SOURCE_MACRO, SOURCE_REPETITION };

struct source {
  enum source_kind kind;
  struct string name; /* Of the file or the macro. */
  struct string text; /* Padded with zeros, as every text input is. */
  uint32_t start_location;
  uint32_t caller;     /* The statement that included or expanded it. */
  uint32_t body;       /* Where an expansion's text was written. */
  uint32_t body_lines; /* The line breaks in that text. */
  struct line_index *lines;
};

/* A stretch of one source that is being read. */
struct frame {
  enum source_kind kind;
  const char *start, *end;
  const char *resume; /* Where an outer frame goes on. */
  uint32_t start_location;
  uint32_t condition_depth; /* Conditionals that were open when it began. */
  bool has_literal_data; /* It has had the likes of `.byte 4`, so looking its lines up may pay. */
  uint64_t repeats_left;
  uint64_t multiplicity; /* The product of the repeat counts around it. */
};

struct input {
  struct frame frame;
  struct VECTOR(struct frame) outer_frames;
  struct VECTOR(struct source) sources;
  struct pipe_input pipe;  /* While this is open, it is the only frame and the last source. */
  struct string file_name; /* Of the latest file from the command line. */
  uint64_t next_location;
  uint64_t expanded_size;          /* The text that macros and repetitions have produced. */
  struct string_list dependencies; /* Every file that was read. */
  struct name_map included[2];     /* By name, the binary files and the text files that are open. */
};

/* Text that is kept to be expanded later. */
struct body {
  struct string text;
  uint32_t location, line_breaks;
  bool has_counter; /* It holds \+ outside its comments. */
};

/* A lasting copy of TEXT that can be read as a source is. */
struct string padded_copy(struct assembler *as, struct string text);

/* Starts on a file from the command line. A null PATH is standard input. */
bool source_open_file(struct assembler *as, const char *path);

/* While a pipe is open, the frame has only the whole lines that have arrived. This waits for the
   rest. Call it before looking past the end of the current line. */
void source_await_rest(struct assembler *as);

/* These end the current statement: reading goes on in the new text, and then comes back. */
void source_include(struct assembler *as, const char *name);
void source_expand(struct assembler *as, enum source_kind kind, struct string name,
                   struct string text, const struct body *body);
void source_repeat(struct assembler *as, const struct body *body, uint64_t count);

/* Ends the run unless another SIZE bytes of expansion are within the limit. */
void source_check_expansion(struct assembler *as, uint64_t size);
void source_charge_expansion(struct assembler *as, uint64_t size); /* And counts them. */

/* At the end of a frame, extends it, repeats it or returns to the one outside. False if there is
   none. */
bool source_leave_frame(struct assembler *as);

/* Abandons the innermost macro or repetition. False if there is none. */
bool source_exit_expansion(struct assembler *as);

/* Abandons all input. */
void source_stop(struct assembler *as);

/* Maps NAME from the current folder or a -I folder. Reports a failure. */
bool source_read_binary(struct assembler *as, const char *name, struct string *contents);

#endif
