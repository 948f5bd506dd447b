/* Opening inputs. A regular file is mapped where that works and pays. Anything else is read to its
   end. */
#ifndef BINLITE_SUPPORT_INPUT_FILE_H
#define BINLITE_SUPPORT_INPUT_FILE_H

#include "support/error.h"
#include "support/span.h"
#include "support/string.h"

#include <sys/stat.h>

struct input_file {
  struct span bytes;
  struct stat status;
  void *storage;      /* The map or the heap block behind `bytes`. */
  size_t mapped_size; /* Zero for a heap block. */
};

/* A null PATH is standard input. On failure, ERROR has the cause and errno is kept. If ERROR is
   null, a lack of descriptors ends the program. */
bool input_open(struct input_file *file, const char *path, struct error *error);

/* The same without a map, for small files that threads open and close side by side. Each change to
   the process's maps would hold up the other threads. */
bool input_read(struct input_file *file, const char *path, struct error *error);

/* For a file that will be read whole: maps all its pages with one call, on this thread. */
void input_prefault(const struct input_file *file);

/* Undoes that, which is most of the cost of closing a large file. Unlike closing, it can be done
   for several files at once. The bytes can still be read. */
void input_drop_pages(const struct input_file *file);

/* The same for PART of the file's bytes, so that a pass over a file of any size keeps few of them
   resident. */
void input_drop_part(const struct input_file *file, struct span part);

/* Only for a program that opens many files in turn: nothing needs closing before exit. */
void input_close(struct input_file *file);

/* The same for a file that will be replaced, or whose name comes from another file. It refuses a
   device or a named pipe, whose opening could wait for ever. */
bool input_open_regular(struct input_file *file, const char *path, struct error *error);

/* For a search, after PATH has failed to open: whether errno says that there is no such file, or
   none that this user can see. After any other failure, going on would give another answer. */
bool input_is_absent(const char *path);

/* Whether this run has read the file that STATUS describes. */
bool input_was_opened(const struct stat *status);

/* At least this many zero bytes follow a text input, so that a lexer needs no bounds check and
   may look a whole word or vector ahead. */
enum { TEXT_INPUT_PADDING = 64 };

/* Opens a source, script or list, and sets TEXT to it less any UTF-8 byte-order mark.
   CRLF stays as it is, since lexers take CR as white space. Lines that end in CR alone get LF. */
bool text_input_open(struct input_file *file, const char *path, struct string *text,
                     struct error *error);

/* The steps of that, for input that arrives a piece at a time. To a lexer a CR is a blank, so a
   text with no other line ends might be one long comment. COPY may be the text itself. */
struct string without_byte_order_mark(struct string text);
bool has_only_carriage_returns(struct string text);
void copy_with_line_feeds(char *copy, struct string text);

/* Takes the next line from REST, less its LF or CRLF. Returns false once REST is empty. */
bool text_next_line(struct string *rest, struct string *line);

#endif
