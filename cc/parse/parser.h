/* The parser: recursive descent over the preprocessor's tokens, one function at a time. */
#ifndef BINLITE_CC_PARSE_PARSER_H
#define BINLITE_CC_PARSE_PARSER_H

#include "cc/preprocess/preprocessor.h"
#include "cc/tree/program.h"

/* FUNCTION's tree is gone once this returns. */
typedef void function_handler(void *context, struct function *function);

/* Reads the whole unit into PROGRAM. Each function goes to HANDLE as soon as it ends, except that
   an inline one waits in its symbol. SCRATCH holds the trees. */
void parse_program(struct program *program, struct preprocessor *preprocessor,
                   struct arena *scratch, function_handler *handle, void *context);

bool is_known_attribute(struct string name);
bool is_known_builtin(struct string name);

#endif
