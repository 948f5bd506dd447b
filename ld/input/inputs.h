/* The passes that read the inputs, and the making of sections that no input has. */
#ifndef BINLITE_LD_INPUT_INPUTS_H
#define BINLITE_LD_INPUT_INPUTS_H

#include "ld/link.h"

/* Makes the input that owns the linker's own sections and symbols. */
void create_internal_input(struct link *link);

/* Reads the scripts of the command line, and lists the requests that remain. */
void read_given_scripts(struct link *link);

/* Reads the built-in script, unless another has replaced it. The target must be known. */
void read_default_script(struct link *link);

/* Once all inputs are loaded: reports each file that a rule names and that is not among them. */
void check_named_files(struct link *link);

/* Goes through the requests in order, and resolves symbols on the way, which decides the archive
   members and the shared libraries that take part. */
void load_inputs(struct link *link);

/* Looks into the libraries that the link's libraries depend on. */
void load_dependencies(struct link *link);

/* Has the plugin compile the files that it has claimed, and resolves the symbols again with the
   result in their place. */
void compile_claimed_inputs(struct link *link);

/* Keeps a small link on one thread. */
void limit_threads(struct link *link);

/* Makes each object's sections and local symbols, and gives global symbols their places. */
void read_sections(struct link *link);

/* Ties SECTION to the one that it is `linked_to`, so that it goes when that one does. */
void attach_dependent(struct input *input, struct input_section *section);

/* Adds an empty section to FILE. Call this before sections are matched to the script. */
struct input_section *add_section(struct link *link, struct input *file, const char *name,
                                  uint32_t type, uint64_t flags, uint64_t alignment);

/* The same for one of the linker's own, whose bytes come from WRITE. If it is still empty when
   layout starts, it is dropped. */
struct input_section *add_synthetic_section(struct link *link, const char *name, uint32_t type,
                                            uint64_t flags, uint64_t alignment,
                                            section_writer *write);

/* A section of the linker's own that belongs to no list yet. */
struct input_section *new_generated_section(struct link *link, section_writer *write,
                                            const void *subject, uint64_t size);

/* Names a place in such a section. With a SIZE, it is a function. */
void add_label(struct link *link, const char *name, struct input_section *section, uint64_t offset,
               uint64_t size);

static inline void set_contents(struct input_section *section, struct span contents) {
  section->form = FORM_PLAIN;
  section->folded_into = NULL;
  section->data = contents.data;
  section->size = section->input_size = contents.size;
}

#endif
