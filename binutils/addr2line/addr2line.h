/* addr2line: from addresses to source. They come as questions, from the stacks of a core file, or
   from a log. Questions are answered in batches, each of which is all that could be read without
   waiting. */
#ifndef BINLITE_BINUTILS_ADDR2LINE_ADDR2LINE_H
#define BINLITE_BINUTILS_ADDR2LINE_ADDR2LINE_H

#include "bfdlite/dwarf/range_index.h"
#include "bfdlite/dwarf/source_map.h"
#include "bfdlite/object/object.h"
#include "support/json.h"
#include "support/name_map.h"
#include "support/vector.h"
#include "support/writer.h"

struct answer_style {
  bool addresses, functions, inlines, pretty, base_names, json;
};

/* The file that the questions are about. */
struct subject {
  const char *path;
  struct arena arena;
  struct object object;
  struct source_map *map;
  struct range_index loaded_sections;         /* Items index the sections of `object`. */
  const struct object_section *section;       /* If questions are offsets in one section. */
  struct name_map symbols, demangled_symbols; /* To addresses. Filled when first needed. */
};

/* The subject's path must be set. A null FORMAT_NAME takes any format. */
bool open_subject(struct subject *subject, struct span bytes, const char *format_name,
                  struct error *error);

struct address_list VECTOR(uint64_t);

/* TEXT is a hex number or "SYMBOL+OFFSET". Anything else is address zero. */
uint64_t parse_question(struct subject *subject, struct string text);

struct answer {
  struct source_position *frames; /* The innermost first. */
  size_t frame_count;             /* Zero if nothing is known. */
};

/* Any thread may ask, with an arena of its own for the frames. */
struct answer find_answer(const struct subject *subject, uint64_t address, bool with_inlines,
                          struct arena *arena);

/* "FUNCTION at FILE:LINE", as far as they are known. */
void write_place(struct writer *out, const struct source_position *frame,
                 const struct answer_style *style);

/* Adds "frames" to the open object. */
void json_frames(struct json *json, const struct answer *answer, const struct answer_style *style);

void write_answer(struct writer *out, const struct subject *subject, uint64_t address,
                  const struct answer *answer, const struct answer_style *style);

void answer_batch(struct subject *subject, const struct address_list *addresses,
                  const struct answer_style *style);

/* Where --core and --filter look for the files of modules. Either may be null. */
struct module_search {
  const char *program, *sysroot;
};

void explain_core(const char *path, const struct module_search *search,
                  const struct answer_style *style);

/* Copies LINES, a part of a log, to standard output with the source of their frames. */
void filter_lines(struct string lines, const struct module_search *search,
                  const struct answer_style *style);

#endif
