/* C++ names, as the Itanium ABI mangles them: parsed to a tree, which is then printed once. */
#include "bfdlite/demangle/schemes.h"

#include "bfdlite/demangle/itanium/parser.h"
#include "bfdlite/demangle/itanium/printer.h"
#include "support/memory.h"

#include <stdlib.h>

/* The densest names, lists of builtin types, need two nodes for each byte. */
enum { NODES_PER_BYTE = 2, SPARE_NODES = 64 };
enum { JOINED_NAMES_ROOM = 4 << 10 };

/* What a name of CAPACITY bytes needs. */
struct workspace {
  size_t capacity;
  char *text;
  struct node *nodes;
  struct node **substitutions;
};

/* `_GLOBAL__I_key` runs a file's constructors, and `_GLOBAL__D_key` its destructors. */
enum { INITIALIZER_MARK = 8, INITIALIZER_KIND = 9, INITIALIZER_KEY = 11 };

static bool names_initializer(struct string name) {
  return name.length > INITIALIZER_KEY && string_starts_with(name, "_GLOBAL_") &&
         is_one_of(name.data[INITIALIZER_MARK], "._$") &&
         is_one_of(name.data[INITIALIZER_KIND], "ID") && name.data[INITIALIZER_KEY - 1] == '_';
}

static struct node *initializer(struct parser *parser) {
  const char *pattern = parser->pos[INITIALIZER_KIND] == 'I' ? "global constructors keyed to $1"
                                                             : "global destructors keyed to $1";
  parser->pos += INITIALIZER_KEY;
  const char *start = parser->pos;
  struct node *key = accept_pair(parser, "_Z") ? itanium_encoding(parser) : NULL;
  parser->pos = parser->end;
  return make_phrase(parser, pattern, key ? key : make_identifier(parser, start), NULL);
}

static struct node *parse(struct parser *parser) {
  if (accept_pair(parser, "_Z"))
    return itanium_mangled_name(parser);
  if (names_initializer(string_between(parser->pos, parser->end)))
    return initializer(parser);
  return itanium_type(parser);
}

static void decode(struct attempt *attempt, void *context) {
  struct parser *parser = context;
  parser->attempt = attempt;
  struct node *tree = parse(parser);
  require(attempt, parser->pos == parser->end || attempt->options->no_parameters);
  parser->met_ambiguous_scope = false;
  require(attempt, !parser->met_outer_parameter || parser->met_new_syntax);
  struct printer printer = {.attempt = attempt, .pool = &parser->pool};
  print(&printer, tree);
}

static ALWAYS_INLINE bool decode_in(struct workspace space, struct writer *out, struct string name,
                                    const struct demangle_options *options) {
  char joined[JOINED_NAMES_ROOM + WORD_PADDING];
  memset(format_bytes(space.text, name.data, name.length), 0, WORD_PADDING);
  for (bool old_scope_syntax = false;; old_scope_syntax = true) {
    struct parser parser = {
        .pos = space.text,
        .end = space.text + name.length,
        .pool = {space.nodes, space.nodes + space.capacity * NODES_PER_BYTE + SPARE_NODES},
        .substitutions = space.substitutions,
        .substitution_capacity = space.capacity,
        .joined = joined,
        .joined_end = joined + JOINED_NAMES_ROOM,
        .old_scope_syntax = old_scope_syntax};
    if (attempt_decoding(out, options, decode, &parser))
      return true;
    if (old_scope_syntax || !parser.met_ambiguous_scope)
      return false;
  }
}

static bool decode_on_stack(struct writer *out, struct string name,
                            const struct demangle_options *options) {
  char text[DEMANGLE_LENGTH_LIMIT + WORD_PADDING];
  struct node nodes[DEMANGLE_LENGTH_LIMIT * NODES_PER_BYTE + SPARE_NODES];
  struct node *substitutions[DEMANGLE_LENGTH_LIMIT];
  return decode_in((struct workspace){DEMANGLE_LENGTH_LIMIT, text, nodes, substitutions}, out, name,
                   options);
}

static bool decode_on_heap(struct writer *out, struct string name,
                           const struct demangle_options *options) {
  struct workspace space = {
      name.length, allocate(name.length + WORD_PADDING, 1),
      allocate(name.length * NODES_PER_BYTE + SPARE_NODES, sizeof *space.nodes),
      allocate(name.length, sizeof *space.substitutions)};
  bool decoded = decode_in(space, out, name, options);
  free(space.text);
  free(space.nodes);
  free((void *)space.substitutions);
  return decoded;
}

bool demangle_itanium(struct writer *out, struct string name,
                      const struct demangle_options *options) {
  if (!string_starts_with(name, "_Z") && !names_initializer(name) &&
      !(options->types && name.length))
    return false;
  if (name.length <= DEMANGLE_LENGTH_LIMIT)
    return decode_on_stack(out, name, options);
  return options->no_recurse_limit && name.length <= DEMANGLE_OUTPUT_LIMIT &&
         decode_on_heap(out, name, options);
}
