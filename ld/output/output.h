/* The writing of the output file, whatever its format. */
#ifndef BINLITE_LD_OUTPUT_OUTPUT_H
#define BINLITE_LD_OUTPUT_OUTPUT_H

#include "ld/link.h"

/* Names the output. From then until release_output, a failure removes any file of that name,
   unless it is an input. */
void claim_output(struct link *link);
void release_output(void);

/* Names the separate debug file, and refuses the options for debuggers where they cannot apply. */
void name_debug_file(struct link *link);

/* Once all inputs are open: refuses a debug file that would replace one, or the output. */
void check_debug_file_name(struct link *link);

/* Exchanges the link's sections, segments and plan with those of its debug file. */
void swap_with_debug_file(struct link *link);

/* Finds the address where the program starts. */
void choose_entry(struct link *link);

/* How many bytes at the end of its note the build ID takes. */
size_t build_id_size(const struct link *link);

/* The ID that is given or random. One that is a digest of the output is zeros until that has been
   written. The caller releases it. */
struct buffer initial_build_id(const struct link *link);

/* Makes CONTENTS all that OUTPUT holds. */
void replace_contents(struct link *link, struct output_section *output, struct span contents);

/* For --compress-debug-sections, while the file is being planned. */
void compress_debug_sections(struct link *link);

/* Lists SIZE bytes at OFFSET in the file that belong to no section, and that WRITE fills. */
void add_file_part(struct link *link, section_writer *write, uint64_t offset, uint64_t size);

/* Writes the output. It takes its name only if the link has had no error. */
void write_output(struct link *link);

#endif
