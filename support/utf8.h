/* Decoding UTF-8, for the places that treat a whole character as one. */
#ifndef BINLITE_SUPPORT_UTF8_H
#define BINLITE_SUPPORT_UTF8_H

#include "support/string.h"

/* The length of the character that starts TEXT, whose value goes to CODE_POINT. Zero if TEXT does
   not start with valid UTF-8: overlong forms and surrogates are not. */
unsigned utf8_decode(struct string text, uint32_t *code_point);

#endif
