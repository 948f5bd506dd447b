/* The start and end of every program: its name and place, standard output, and its exit status. */
#ifndef BINLITE_SUPPORT_PROGRAM_H
#define BINLITE_SUPPORT_PROGRAM_H

#include "support/arena.h"
#include "support/triple.h"
#include "support/writer.h"

/* Call this first. NAME is the plain name, such as "nm", whatever the file is called. It warns if
   the file's name has the triple of a machine that the suite does not know. */
void program_start(const char *name, char **argv);

/* The same for a program that makes code for its triple. One that is no target is fatal. */
void program_start_for_target(const char *name, char **argv);

/* Flushes standard output, and gives main its status: failure if an error has been reported. */
int program_finish(void);

/* Flushes standard output, removes unfinished outputs and exits. Nothing is freed. */
_Noreturn void program_exit(int status);

const char *program_name(void);

/* The file name that started the program, without its folder: "aarch64-linux-gnu-as", "bl-nm". */
const char *program_invoked_name(void);

/* The same, but a plain name that is a link gives way to the name with a prefix that it leads to.
 */
const char *program_qualified_name(void);

/* The triple of that name. */
struct triple program_triple(void);

/* The folder of the running executable, with links resolved and with its final slash. */
const char *program_folder(struct arena *arena);

/* For the main thread. A write that fails ends the program with a message. If the output is a
   terminal, control characters are made visible, as write_guarded does it. */
struct writer *standard_output(void);

/* Lets the escapes for colour reach a terminal. The program must then itself keep them out of
   the names that it prints. */
void allow_colour_on_standard_output(void);

/* Flushes standard output if this is the main thread, so that a message appears in its place. */
void flush_standard_output(void);

/* "0.1.0". */
const char *binlite_version(void);

/* The first line of --version, which other programs parse. NAME is "ld", "assembler", ... */
void write_version_line(struct writer *out, const char *name);

/* All of --version. */
void write_version(struct writer *out, const char *name);

#endif
