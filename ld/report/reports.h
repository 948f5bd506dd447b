/* What the linker tells the user: mistakes in references, hints on how to mend them, and the
   reports that options ask for. */
#ifndef BINLITE_LD_REPORT_REPORTS_H
#define BINLITE_LD_REPORT_REPORTS_H

#include "ld/link.h"
#include "support/writer.h"

/* Prints what -v, --verbose and their like ask for. Returns true if there is nothing to link. */
bool answer_questions(struct link *link);

/* Whether SYMBOL is undefined where the link may not leave it so. */
bool is_missing(const struct link *link, const struct symbol *symbol);

/* Whether the scan must keep this reference, for an error or a warning about its symbol. */
bool is_worth_reporting(const struct link *link, const struct site *site);

/* Reports those references, and what the input libraries leave undefined. */
void report_references(struct link *link);

/* Says how the symbol of each of the REFERENCES might be found. Only a link that has failed gets
 * here. */
void report_hints(struct link *link, const struct reference_list *references);

/* After -lNAME has not been found: says so if the library is installed, but not in a form for
 * linking. */
void report_library_hint(struct link *link, const struct request *request);

/* The -l option of an installed library that defines each of the NAMES, or null. */
void find_providers(struct link *link, const struct string_list *names, const char **options);

void report_largest_contents(struct link *link, const struct region *region);
void print_memory_usage(const struct link *link, struct writer *out);

/* --why-live and --why-extract. */
void explain_live_symbols(struct link *link);
void write_extractions(struct link *link, struct writer *out);

typedef void report_writer(struct link *link, struct writer *out);

/* Has WRITE fill the file at PATH. */
void write_report(struct link *link, const char *path, report_writer *write);

/* Once layout is done: the map and the other reports that have been asked for. */
void write_reports(struct link *link);

void write_dependency_file(struct link *link);

#endif
