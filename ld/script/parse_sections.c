/* The SECTIONS command: output sections and overlays. */
#include "ld/script/parser.h"

#include <ctype.h>

static const struct named_value section_types[] = {
    {SHT_PROGBITS, "SHT_PROGBITS"},
    {SHT_STRTAB, "SHT_STRTAB"},
    {SHT_NOTE, "SHT_NOTE"},
    {SHT_NOBITS, "SHT_NOBITS"},
    {SHT_INIT_ARRAY, "SHT_INIT_ARRAY"},
    {SHT_FINI_ARRAY, "SHT_FINI_ARRAY"},
    {SHT_PREINIT_ARRAY, "SHT_PREINIT_ARRAY"},
    {0},
};

static struct expression *parse_type_value(struct parser *parser) {
  expect(parser, "=");
  for (const struct named_value *type = section_types; type->name; type++) {
    if (accept_keyword(parser, type->name)) {
      struct expression *number = new_expression(parser, OP_NUMBER, NULL, NULL);
      number->number = type->value;
      return number;
    }
  }
  return parse_expression(parser);
}

/* type: "(" [NOLOAD | READONLY [type] | TYPE "=" value | DSECT | COPY | INFO | OVERLAY] ")" */
static bool accept_type(struct parser *parser, struct section_description *description) {
  struct parser before = *parser;
  if (!accept(parser, "("))
    return false;
  if (accept_keyword(parser, "NOLOAD")) {
    description->is_noload = true;
  } else if (!description->is_read_only && accept_keyword(parser, "READONLY")) {
    description->is_read_only = true;
    accept_type(parser, description);
  } else if (accept_keyword(parser, "TYPE")) {
    description->type = parse_type_value(parser);
  } else if (accept_keyword(parser, "DSECT") || accept_keyword(parser, "COPY") ||
             accept_keyword(parser, "INFO") || accept_keyword(parser, "OVERLAY")) {
    description->is_unallocated = true;
  } else if (peek(parser) != ')') {
    *parser = before;
    return false;
  }
  expect(parser, ")");
  return true;
}

/* What may stand between the colon and the opening brace. */
static void parse_attributes(struct parser *parser, struct section_description *description) {
  for (;;) {
    if (accept_keyword(parser, "AT"))
      description->load_address = parse_parenthesized(parser);
    else if (accept_keyword(parser, "ALIGN"))
      description->alignment = parse_parenthesized(parser);
    else if (accept_keyword(parser, "SUBALIGN"))
      description->input_alignment = parse_parenthesized(parser);
    else if (accept_keyword(parser, "ALIGN_WITH_INPUT"))
      description->aligns_with_input = true;
    else if (accept_keyword(parser, "ONLY_IF_RO"))
      description->constraint = CONSTRAINT_READ_ONLY;
    else if (accept_keyword(parser, "ONLY_IF_RW"))
      description->constraint = CONSTRAINT_WRITABLE;
    else if (!accept_keyword(parser, "SPECIAL"))
      return;
  }
}

/* trailer: [">" region] [AT ">" region] (":" segment)... ["=" fill] */
static void parse_trailer(struct parser *parser, struct section_description *description) {
  if (accept(parser, ">"))
    description->region_name = expect_name(parser, WORD_SECTION);
  if (accept_keyword(parser, "AT")) {
    expect(parser, ">");
    description->load_region_name = expect_name(parser, WORD_SECTION);
  }
  while (accept(parser, ":"))
    VECTOR_PUSH(&description->segment_names, expect_name(parser, WORD_SECTION));
  if (accept(parser, "="))
    description->fill = parse_fill(parser);
}

static struct output_section *start_output(struct parser *parser) {
  struct output_section *output =
      new_output_section(parser->link, expect_name(parser, WORD_SECTION), false);
  output->description.location = parser->location;
  struct statement_list added = {output->statement, output->statement};
  splice_statements(parser->statements, parser->statements->last, added);
  return output;
}

/* section: name [address] [type] ":" attributes "{" body "}" trailer */
static void parse_output_section(struct parser *parser) {
  struct output_section *output = start_output(parser);
  struct section_description *description = &output->description;
  if (!accept_type(parser, description) && peek(parser) != ':') {
    description->address = parse_expression(parser);
    accept_type(parser, description);
  }
  expect(parser, ":");
  parse_attributes(parser, description);
  parse_output_body(parser, output);
  parse_trailer(parser, description);
}

static struct expression *function_of(struct parser *parser, enum operation operation,
                                      const struct output_section *output) {
  struct expression *call = new_expression(parser, operation, NULL, NULL);
  call->name = output->name;
  VECTOR_PUSH(&parser->link->script.located_sections, call->name);
  return call;
}

static struct expression *load_end_of(struct parser *parser, const struct output_section *output) {
  return new_expression(parser, OP_ADD, function_of(parser, OP_LOADADDR, output),
                        function_of(parser, OP_SIZEOF, output));
}

/* Provides PREFIX followed by those characters of the section's name that C allows. */
static void provide_load_symbol(struct parser *parser, const char *prefix,
                                const struct output_section *output, struct expression *value) {
  char *name = arena_printf(parser->arena, "%s%s", prefix, output->name);
  char *end = name;
  for (const char *at = name; *at; at++)
    if (isalnum((unsigned char)*at) || *at == '_')
      *end++ = *at;
  *end = '\0';
  struct statement *statement =
      append_statement(parser->link, parser->statements, STATEMENT_ASSIGNMENT);
  statement->assignment = (struct assignment){.name = name, .value = value, .is_provided = true};
}

/* The sections of an overlay run at one address, and are loaded one after another. */
static void join_overlay(struct parser *parser, const struct output_list *members,
                         const struct section_description *shared) {
  for (size_t i = 0; i < members->count; i++) {
    struct output_section *output = members->items[i];
    struct section_description *description = &output->description;
    description->overlay = members->items[0];
    description->ends_overlay = i + 1 == members->count;
    description->address = i ? function_of(parser, OP_ADDR, members->items[0]) : shared->address;
    description->load_address = shared->load_address;
    if (i && !shared->load_region_name)
      description->load_address = load_end_of(parser, members->items[i - 1]);
    description->input_alignment = shared->input_alignment;
    description->region_name = shared->region_name;
    description->load_region_name = shared->load_region_name;
    if (!description->segment_names.count)
      description->segment_names = shared->segment_names;
    if (!description->fill)
      description->fill = shared->fill;
    provide_load_symbol(parser, "__load_start_", output, function_of(parser, OP_LOADADDR, output));
    provide_load_symbol(parser, "__load_stop_", output, load_end_of(parser, output));
  }
}

/* overlay: [address] ":" [NOCROSSREFS] attributes "{" (name "{" body "}" trailer)... "}" trailer */
static void parse_overlay(struct parser *parser) {
  struct section_description shared = {0};
  if (peek(parser) != ':')
    shared.address = parse_expression(parser);
  expect(parser, ":");
  bool bans_references = accept_keyword(parser, "NOCROSSREFS");
  parse_attributes(parser, &shared);
  expect(parser, "{");
  struct output_list members = {0};
  struct reference_ban ban = {0};
  while (list_goes_on(parser, "}")) {
    struct output_section *output = start_output(parser);
    parse_output_body(parser, output);
    parse_trailer(parser, &output->description);
    VECTOR_PUSH(&members, output);
    VECTOR_PUSH(&ban.sections, output->name);
  }
  parse_trailer(parser, &shared);
  join_overlay(parser, &members, &shared);
  if (bans_references)
    VECTOR_PUSH(&parser->link->script.bans, ban);
  VECTOR_RELEASE(&members);
}

static void parse_sections_item(struct parser *parser, void *context) {
  (void)context;
  if (accept_keyword(parser, "OVERLAY"))
    parse_overlay(parser);
  else if (!accept_simple_statement(parser, parser->statements))
    parse_output_section(parser);
}

void parse_sections(struct parser *parser) {
  expect(parser, "{");
  parse_items(parser, "}", parse_sections_item, NULL);
}

/* ordering: name ":" "{" body "}" | SECTIONS "{" ordering... "}" */
static void parse_ordering(struct parser *parser, void *context) {
  if (!context && accept_keyword(parser, "SECTIONS")) {
    expect(parser, "{");
    parse_items(parser, "}", parse_ordering, parser);
    return;
  }
  const char *name = expect_name(parser, WORD_SECTION);
  struct output_section *output = find_output_section(parser->link, name);
  if (!output)
    script_error(parser->location, "output section `%s' must already exist", name);
  expect(parser, ":");
  struct statement_list rest = output->body;
  output->body = (struct statement_list){0};
  parse_output_body(parser, output);
  splice_statements(&output->body, output->body.last, rest);
}

void read_ordering_file(struct link *link, const char *path) {
  struct parser parser = open_script(link, path);
  parse_items(&parser, NULL, parse_ordering, NULL);
}
