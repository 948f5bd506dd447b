/* Streaming JSON. Every call takes the member's KEY, which is null inside an array and for the
   outermost value. A key is plain ASCII. docs/json.md says how values are represented. */
#ifndef BINLITE_SUPPORT_JSON_H
#define BINLITE_SUPPORT_JSON_H

#include "support/span.h"
#include "support/writer.h"

/* A task that writes a later part of an array starts with `follows_value` set. */
struct json {
  struct writer *out;
  bool follows_value;
};

void json_begin_object(struct json *json, const char *key);
void json_end_object(struct json *json);
void json_begin_array(struct json *json, const char *key);
void json_end_array(struct json *json);

/* Ends the outermost object, and its line. */
void json_end_line(struct json *json);

/* A byte that is not part of valid UTF-8 becomes the lone surrogate U+DC00 plus its value. */
void json_string(struct json *json, const char *key, struct string text);

/* The same for a NUL-terminated TEXT. Null is written as null. */
void json_text(struct json *json, const char *key, const char *text);

/* For counts, sizes, indexes and file offsets. */
void json_number(struct json *json, const char *key, uint64_t value);
void json_signed(struct json *json, const char *key, int64_t value);

/* For addresses and masks: a string such as "0x401000", since many readers round 64-bit numbers. */
void json_hex(struct json *json, const char *key, uint64_t value);

/* A string of two hex digits for each byte. */
void json_bytes(struct json *json, const char *key, struct span bytes);

void json_boolean(struct json *json, const char *key, bool value);

#endif
