/* Reads a machine's table of features, interns what its instructions require, and prints both as
   the arrays that opcodes/feature_set.h works on. There is one table for a generator.

   A row is "NAME IMPLIED... KEY=VALUE...". Features are numbered from zero in the order of their
   rows, and a row may imply one that comes later. Fields with "=" are the machine's own.

   The program opcodes/enumerate_features makes opcodes/MACHINE/feature_numbers.h of the same
   table, opcodes/MACHINE/features.tbl. That header has a constant for each feature (sve2-aes gives
   AARCH64_FEATURE_SVE2_AES), AARCH64_FEATURE_COUNT, and the declarations of the two arrays. */
#ifndef BINLITE_OPCODES_GENERATOR_FEATURES_H
#define BINLITE_OPCODES_GENERATOR_FEATURES_H

#include "opcodes/feature_set.h"
#include "opcodes/generator/table.h"

typedef void feature_property_reader(unsigned feature, struct string key, const char *value);

/* Unless ADD_PROPERTY is null, it is called for each KEY=VALUE field. */
void features_read(const char *path, feature_property_reader *add_property);

/* Reads what a generator's command line names: the table of features, and then each table of
   instructions, whose rows go to ADD_ROW. */
void features_read_with_tables(int argc, char **argv, feature_property_reader *add_property,
                               void (*add_row)(const struct table_row *row));

size_t features_count(void);
const char *features_name(unsigned feature);

/* The number of the feature NAME. The generator fails if there is none. */
unsigned features_number(struct string name);

/* Makes REQUIREMENT also need TEXT, where "a|b" is either feature and "a&b" is both. "&" binds
   more tightly, so "sve2&fp8|sme2" is met by sme2 alone. All zeros requires nothing. */
void features_require(struct feature_requirement *requirement, struct string text);

/* The index of REQUIREMENT in MACHINE_requirements. Equal ones share an index, and that of the
   empty one is zero. */
uint16_t features_intern(const struct feature_requirement *requirement);

/* Prints the arrays MACHINE_features and MACHINE_requirements. */
void features_print(const char *machine);

#endif
