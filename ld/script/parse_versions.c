/* Version scripts and dynamic lists. */
#include "ld/script/parser.h"

struct scope {
  struct version_node *node;
  bool is_local, is_cxx, is_extern;
};

static bool accept_label(struct parser *parser, const char *label) {
  struct parser before = *parser;
  if (string_is(peek_word(parser, WORD_VERSION), label) && accept_keyword(parser, label) &&
      accept(parser, ":"))
    return true;
  *parser = before;
  return false;
}

static bool accept_language(struct parser *parser, struct scope *scope) {
  struct parser before = *parser;
  if (scope->is_extern || !accept_keyword(parser, "extern") || peek(parser) != '"') {
    *parser = before;
    return false;
  }
  const char *language = expect_name(parser, WORD_VERSION);
  scope->is_extern = true;
  scope->is_cxx = strcasecmp(language, "C++") == 0 || strcasecmp(language, "Java") == 0;
  if (!scope->is_cxx && strcasecmp(language, "C") != 0)
    script_error(parser->location, "unknown language `%s' in version information", language);
  return true;
}

/* names: "{" ("global:" | "local:" | pattern ";" | extern STRING names)... "}" */
static void parse_names(struct parser *parser, struct scope scope) {
  expect(parser, "{");
  while (!accept(parser, "}")) {
    struct scope inner = scope;
    if (accept_label(parser, "global")) {
      scope.is_local = false;
    } else if (accept_label(parser, "local")) {
      scope.is_local = true;
    } else if (accept_language(parser, &inner)) {
      parse_names(parser, inner);
    } else if (!accept(parser, ";")) {
      bool is_quoted = peek(parser) == '"';
      const char *text = expect_name(parser, WORD_VERSION);
      struct pattern name = is_quoted ? literal_pattern(text) : compile_pattern(text);
      VECTOR_PUSH(&scope.node->patterns,
                  (struct version_pattern){name, scope.is_cxx, scope.is_local});
      if (peek(parser) != '}')
        expect(parser, ";");
    }
  }
}

/* node: [name] names parent... ";" */
static void parse_node(struct parser *parser, void *context) {
  struct version_node_list *nodes = context;
  struct version_node node = {0};
  if (peek(parser) != '{')
    node.name = expect_name(parser, WORD_VERSION);
  parse_names(parser, (struct scope){.node = &node});
  while (!accept(parser, ";")) {
    if (!peek_word(parser, WORD_VERSION).length)
      expect(parser, ";");
    VECTOR_PUSH(&node.parents, expect_name(parser, WORD_VERSION));
  }
  VECTOR_PUSH(nodes, node);
}

void parse_version_command(struct parser *parser) {
  expect(parser, "{");
  parse_items(parser, "}", parse_node, &parser->link->script.versions);
}

void read_version_file(struct link *link, const char *path, struct version_node_list *nodes) {
  struct parser parser = open_script(link, path);
  /* An empty file is more likely a failed generator's than a wish to export everything. */
  if (!peek(&parser))
    script_error(parser.location, "syntax error: the version script or list of symbols is empty");
  while (peek(&parser))
    parse_node(&parser, nodes);
}
