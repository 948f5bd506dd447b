/* The passes that decide which input sections reach the output, where, and how much of each. */
#ifndef BINLITE_LD_SECTIONS_SECTIONS_H
#define BINLITE_LD_SECTIONS_SECTIONS_H

#include "ld/link.h"

bool is_debug_name(const char *name);

/* Finds the rule of the script that takes each section, and drops those that it discards. */
void match_sections(struct link *link);

/* Whether SECTION matches PATTERN, and all else that RULE asks of it. */
bool rule_takes(const struct input_rule *rule, const struct section_pattern *pattern,
                const struct input_section *section);

/* Whether SECTION gets an output section to itself, whatever the script says. */
bool stays_apart(const struct link *link, const struct input_section *section);

/* Drops the sections that nothing refers to. */
void collect_garbage(struct link *link);

/* Why a section is live: SECTION refers to it, through SYMBOL. Either may be null. */
struct keeper {
  const struct input_section *kept, *section;
  const struct symbol *symbol;
};

/* Only after a collect_garbage under --why-live. Null for a section that nothing has marked. */
const struct keeper *keeper_of(const struct link *link, const struct input_section *section);

/* Lets one section stand in for all those that have the same code. */
void fold_identical_code(struct link *link);

/* Lists each live section under its rule, in the rule's order, and finds orphans a place. */
void gather_sections(struct link *link);

/* For --symbol-ordering-file: moves the sections of the listed symbols to the front. */
void order_by_symbols(struct link *link);

/* Adds SECTION to the list of the rule that it has been given. */
void list_under_rule(struct input_section *section);

/* Lets OUTPUT take on the type, the flags and the alignment that it needs to hold SECTION. */
void absorb_attributes(struct output_section *output, const struct input_section *section);

struct standard_section {
  uint32_t type;
  uint64_t permissions; /* SHF_WRITE and SHF_EXECINSTR. */
};

/* What the ELF standard gives to sections of that name. The type is SHT_NULL for any other. */
struct standard_section standard_section(const char *name);

/* Each gives a set of enum trait. Those of an output also follow from its data and its type. */
unsigned input_traits(const struct input_section *section);
unsigned output_traits(const struct output_section *output);

/* The last of the statements that belong with an output section's STATEMENT. */
struct statement *last_statement_of(struct statement *statement);

/* The statement to follow for what comes before all output sections. May be null. */
struct statement *first_place(const struct link *link);

/* Moves the statements that each INSERT names to their place. */
void apply_insertions(struct link *link);

/* Gives a rule to each of ORPHANS, and new output sections where they need them. */
void place_orphans(struct link *link, const struct section_list *orphans);

/* For --orphan-handling, once it is known which of the linker's own sections are in use. */
void report_orphans(struct link *link);

/* Puts a new section, such as one of veneers, after a placed one. */
void insert_section_after(struct input_section *placed, struct input_section *added);

/* Whether SECTION may be cut into strings or constants, of which only one copy is kept. */
bool is_mergeable(const struct link *link, const struct input_section *section);
void merge_sections(struct link *link);

/* Splits an object's .eh_frame into records, and ties each to the code that it describes. */
void read_frames(struct link *link, struct input *input);

/* Keeps the records of live code, and one copy of each common record. */
void choose_frames(struct link *link);

#endif
