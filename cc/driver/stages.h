/* The stages that take a source file to an object, and objects to a program. */
#ifndef BINLITE_CC_DRIVER_STAGES_H
#define BINLITE_CC_DRIVER_STAGES_H

#include "cc/driver/request.h"

/* Ends the program if writing OUTPUT, which may be null, would replace one of the inputs. */
void protect_inputs(const struct request *request, const char *output);

/* Takes INPUT as far as the request asks. Before a link, INPUT becomes the object. */
void translate(struct request *request, struct input *input);

void link_program(struct request *request);

#endif
