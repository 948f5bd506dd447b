/* The option tables, and the settings that they fill. */
#ifndef BINLITE_LD_OPTIONS_TABLES_H
#define BINLITE_LD_OPTIONS_TABLES_H

#include "ld/options/settings.h"

extern struct settings given;

extern const struct option_row input_options[], output_options[], symbol_options[];
extern const struct option_row dynamic_options[], layout_options[], report_options[];
extern const struct option_row inert_options[];

void add_request(enum request_kind kind, const char *name);

void handle_remapping(const struct option_row *row, const char *argument);
void handle_remapping_file(const struct option_row *row, const char *path);

/* Sets the paging from the row's code. Without pages, there can be no shared libraries. */
void handle_paging(const struct option_row *row, const char *argument);

/* Applies `-z KEYWORD`. */
void handle_keyword(const struct option_row *row, const char *keyword);
void write_keyword_help(struct writer *out);

#endif
