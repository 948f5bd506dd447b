/* The option tables, which are split by the stage that they steer. All fill in one request. */
#ifndef BINLITE_CC_DRIVER_OPTIONS_H
#define BINLITE_CC_DRIVER_OPTIONS_H

#include "cc/driver/request.h"
#include "support/options.h"

extern struct request parsed;
extern const struct option_row preprocessor_options[], compiler_options[];

void stop_after(enum stage stage);

/* Appends the parts of TEXT, which SEPARATOR divides, to LIST. */
void split_into(struct string_list *list, const char *text, char separator);

#endif
