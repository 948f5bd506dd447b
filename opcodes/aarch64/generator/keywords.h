/* The sets of names that operands take: conditions, barriers, system registers and the like. */
#ifndef BINLITE_OPCODES_AARCH64_GENERATOR_KEYWORDS_H
#define BINLITE_OPCODES_AARCH64_GENERATOR_KEYWORDS_H

#include "opcodes/generator/table.h"

/* Takes a row "keywords SET NAME=VALUE...". Its keywords have REQUIREMENT unless it states another.
 */
void keywords_add_row(const struct table_row *row, uint16_t requirement);

/* The value of a keyword that a layout spells out, such as "csync". These make up set zero. */
int16_t keywords_add_literal(struct string name);

uint8_t keywords_find_set(struct string name);
void keywords_print(void);

#endif
