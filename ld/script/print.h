/* Statements as text, in the form that GNU ld's link map gives them, whatever the spelling was. */
#ifndef BINLITE_LD_SCRIPT_PRINT_H
#define BINLITE_LD_SCRIPT_PRINT_H

#include "ld/script/script.h"
#include "support/writer.h"

void print_expression(struct writer *out, const struct expression *expression);
void print_assignment(struct writer *out, const struct assignment *assignment);
void print_rule(struct writer *out, const struct input_rule *rule);

/* A command such as LONG, with the value that it has come to. VALUE may be null. */
void print_data(struct writer *out, struct span bytes, bool big_endian,
                const struct expression *value);

/* As hexadecimal digits. */
void print_fill(struct writer *out, const struct fill *fill);

#endif
