/* The options that strip and objcopy share, and the readers of objcopy's arguments. */
#ifndef BINLITE_BINUTILS_EDIT_OPTIONS_H
#define BINLITE_BINUTILS_EDIT_OPTIONS_H

#include "binutils/edit/settings.h"
#include "support/options.h"

/* What the options have asked for. */
extern struct edit_settings requested;

extern const struct option_row shared_edit_options[], pe_options[];

/* Call this after parsing, for the options that imply others wherever they stand. */
void settle_shared_options(void);

void write_supported_formats(struct writer *out);

typedef void argument_reader(const struct option_row *row, const char *argument);

/* The row's code is an enum name_list. */
argument_reader read_name, read_names_from_file;

/* The row's code has a bit for each enum section_property that it changes. */
argument_reader read_address_change;

argument_reader read_section_flags, read_section_alignment, read_section_renaming;
argument_reader read_added_section, read_updated_section, read_dumped_section, read_debug_link;
argument_reader read_symbol_renaming, read_symbol_renamings_from_file, read_new_symbol;

#endif
