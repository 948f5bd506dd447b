/* The commands at the top level of a script. */
#include "ld/script/parser.h"

static const char *parse_one_name(struct parser *parser) {
  expect(parser, "(");
  const char *name = expect_name(parser, WORD_FILE);
  expect(parser, ")");
  return name;
}

static void parse_names(struct parser *parser, struct string_list *names) {
  expect(parser, "(");
  while (list_goes_on(parser, ")"))
    VECTOR_PUSH(names, expect_name(parser, WORD_FILE));
}

static void add_request(struct parser *parser, enum request_kind kind, const char *name) {
  if (kind == REQUEST_FILE && !(name = remapped_input(parser->link->settings, name)))
    return;
  VECTOR_PUSH(parser->requests, (struct request){kind, name, parser->mode, parser->location.file});
}

/* files: (name | "-l" name | AS_NEEDED "(" files)... ")" */
static void parse_input(struct parser *parser) {
  expect(parser, "(");
  bool as_needed = parser->mode.as_needed;
  for (size_t depth = 1; depth > 0;) {
    parser->mode.as_needed = as_needed || depth > 1;
    if (!list_goes_on(parser, ")"))
      depth--;
    else if (accept_call(parser, "AS_NEEDED"))
      depth++;
    else if (accept(parser, "-l"))
      add_request(parser, REQUEST_LIBRARY, expect_name(parser, WORD_FILE));
    else
      add_request(parser, REQUEST_FILE, expect_name(parser, WORD_FILE));
  }
}

static void parse_group(struct parser *parser) {
  add_request(parser, REQUEST_GROUP_START, NULL);
  parse_input(parser);
  add_request(parser, REQUEST_GROUP_END, NULL);
}

static struct expression *parse_region_value(struct parser *parser, const char *const *spellings) {
  for (size_t i = 0; spellings[i]; i++) {
    if (accept_keyword(parser, spellings[i])) {
      expect(parser, "=");
      return parse_expression(parser);
    }
  }
  syntax_error(parser, spellings[0]);
}

static void name_region(struct parser *parser, const char *name, struct region *region) {
  struct name_entry *entry =
      name_map_insert(&parser->link->script.regions_by_name, string_of(name));
  if (entry->pointer)
    script_error(parser->location, "redefinition of memory region `%s'", name);
  entry->pointer = region;
}

/* region: name ["(" attributes ")"] ":" ORIGIN "=" expression [","] LENGTH "=" expression */
static void parse_region(struct parser *parser, void *context) {
  (void)context;
  struct region *region = ARENA_NEW(parser->arena, struct region);
  region->name = expect_name(parser, WORD_SECTION);
  region->attributes = "";
  if (accept(parser, "("))
    while (list_goes_on(parser, ")"))
      region->attributes = arena_printf(parser->arena, "%s%s", region->attributes,
                                        expect_name(parser, WORD_SECTION));
  if (region->attributes[strspn(region->attributes, "rwxailRWXAIL!")])
    script_error(parser->location, "invalid attributes `%s' for a region", region->attributes);
  expect(parser, ":");
  region->origin_value = parse_region_value(parser, (const char *[]){"ORIGIN", "org", "o", NULL});
  accept(parser, ",");
  region->length_value = parse_region_value(parser, (const char *[]){"LENGTH", "len", "l", NULL});
  name_region(parser, region->name, region);
  VECTOR_PUSH(&parser->link->script.regions, region);
}

static void parse_memory(struct parser *parser) {
  expect(parser, "{");
  parse_items(parser, "}", parse_region, NULL);
}

static void parse_region_alias(struct parser *parser) {
  struct string_list names = {0};
  parse_names(parser, &names);
  if (names.count != 2)
    script_error(parser->location, "REGION_ALIAS takes an alias and a region");
  const struct name_entry *entry =
      name_map_find(&parser->link->script.regions_by_name, string_of(names.items[1]));
  if (!entry)
    script_error(parser->location, "memory region `%s' for alias `%s' does not exist",
                 names.items[1], names.items[0]);
  name_region(parser, names.items[0], entry->pointer);
}

static uint32_t parse_segment_type(struct parser *parser) {
  static const struct named_value types[] = {
      {PT_NULL, "PT_NULL"},
      {PT_LOAD, "PT_LOAD"},
      {PT_DYNAMIC, "PT_DYNAMIC"},
      {PT_INTERP, "PT_INTERP"},
      {PT_NOTE, "PT_NOTE"},
      {PT_SHLIB, "PT_SHLIB"},
      {PT_PHDR, "PT_PHDR"},
      {PT_TLS, "PT_TLS"},
      {PT_GNU_EH_FRAME, "PT_GNU_EH_FRAME"},
      {PT_GNU_SFRAME, "PT_GNU_SFRAME"},
      {PT_GNU_STACK, "PT_GNU_STACK"},
      {PT_GNU_RELRO, "PT_GNU_RELRO"},
      {PT_GNU_PROPERTY, "PT_GNU_PROPERTY"},
      {0},
  };
  for (const struct named_value *type = types; type->name; type++)
    if (accept_keyword(parser, type->name))
      return (uint32_t)type->value;
  struct expression *number = parse_expression(parser);
  if (number->operation != OP_NUMBER)
    script_error(parser->location, "a segment's type is a number, or a name such as PT_LOAD");
  return (uint32_t)number->number;
}

/* segment: name type [FILEHDR] [PHDRS] [AT "(" address ")"] [FLAGS "(" flags ")"] ";" */
static void parse_segment(struct parser *parser, void *context) {
  (void)context;
  struct segment_description segment = {.name = expect_name(parser, WORD_SECTION)};
  segment.type = parse_segment_type(parser);
  while (!accept(parser, ";")) {
    if (accept_keyword(parser, "FILEHDR"))
      segment.has_file_header = true;
    else if (accept_keyword(parser, "PHDRS"))
      segment.has_program_headers = true;
    else if (accept_keyword(parser, "AT"))
      segment.load_address = parse_parenthesized(parser);
    else if (accept_keyword(parser, "FLAGS"))
      segment.flags = parse_parenthesized(parser);
    else
      expect(parser, ";");
  }
  struct script *script = &parser->link->script;
  name_map_insert(&script->segments_by_name, string_of(segment.name))->number =
      script->segments.count;
  VECTOR_PUSH(&script->segments, segment);
}

static void parse_segments(struct parser *parser) {
  parser->link->script.has_segments = true;
  expect(parser, "{");
  parse_items(parser, "}", parse_segment, NULL);
}

static void parse_insert(struct parser *parser) {
  struct insertion insertion = {.statements = *parser->statements, .location = parser->location};
  insertion.is_after = accept_keyword(parser, "AFTER");
  if (!insertion.is_after && !accept_keyword(parser, "BEFORE"))
    syntax_error(parser, "AFTER or BEFORE");
  insertion.section = expect_name(parser, WORD_SECTION);
  VECTOR_PUSH(&parser->link->script.insertions, insertion);
  *parser->statements = (struct statement_list){0};
}

/* Of three formats, the second and third are for -EB and -EL. */
static void parse_output_format(struct parser *parser) {
  struct string_list formats = {0};
  parse_names(parser, &formats);
  if (formats.count != 1 && formats.count != 3)
    script_error(parser->location, "OUTPUT_FORMAT takes one name or three");
  const struct settings *settings = parser->link->settings;
  size_t choice = settings->is_big_endian ? 1 : settings->is_little_endian ? 2 : 0;
  if (!parser->link->script.output_format)
    parser->link->script.output_format = formats.items[choice % formats.count];
}

static void parse_feature(struct parser *parser) {
  const char *feature = parse_one_name(parser);
  if (strcasecmp(feature, "SANE_EXPR") != 0)
    script_error(parser->location, "unknown feature `%s'", feature);
  parser->link->script.has_sane_expressions = true;
}

static void parse_target(struct parser *parser) {
  const char *format = parse_one_name(parser);
  parser->mode.is_binary = same_text(format, "binary");
  if (!parser->mode.is_binary && !same_text(format, "default") && !target_for_format(format))
    script_error(parser->location, "invalid input format `%s'", format);
}

static void parse_ban(struct parser *parser, bool only_to_first) {
  struct reference_ban ban = {.only_to_first = only_to_first};
  parse_names(parser, &ban.sections);
  VECTOR_PUSH(&parser->link->script.bans, ban);
}

static void parse_mutual_ban(struct parser *parser) { parse_ban(parser, false); }
static void parse_one_way_ban(struct parser *parser) { parse_ban(parser, true); }

static void parse_command(struct parser *parser, void *context) {
  (void)context;
  struct script *script = &parser->link->script;
  const struct {
    const char *keyword;
    void (*parse)(struct parser *parser);
    const char **name;
    struct string_list *names;
    bool *flag;
  } commands[] = {
      {"SECTIONS", .parse = parse_sections},
      {"MEMORY", .parse = parse_memory},
      {"PHDRS", .parse = parse_segments},
      {"VERSION", .parse = parse_version_command},
      {"INPUT", .parse = parse_input},
      {"GROUP", .parse = parse_group},
      {"INSERT", .parse = parse_insert},
      {"REGION_ALIAS", .parse = parse_region_alias},
      {"OUTPUT_FORMAT", .parse = parse_output_format},
      {"TARGET", .parse = parse_target},
      {"LD_FEATURE", .parse = parse_feature},
      {"NOCROSSREFS", .parse = parse_mutual_ban},
      {"NOCROSSREFS_TO", .parse = parse_one_way_ban},
      {"OUTPUT", .name = &script->output},
      {"OUTPUT_ARCH", .name = &script->architecture},
      {"STARTUP", .name = &script->startup},
      {"SEARCH_DIR", .names = &script->search_folders},
      {"EXTERN", .names = &script->externs},
      {"FORCE_COMMON_ALLOCATION", .flag = &script->forces_commons},
      {"INHIBIT_COMMON_ALLOCATION", .flag = &script->inhibits_commons},
      {"FORCE_GROUP_ALLOCATION", .flag = &script->dissolves_groups},
  };
  if (accept_simple_statement(parser, parser->statements))
    return;
  size_t i = 0;
  while (i < COUNT_OF(commands) && !accept_keyword(parser, commands[i].keyword))
    i++;
  if (i == COUNT_OF(commands))
    syntax_error(parser, "a linker script command");
  if (commands[i].parse)
    commands[i].parse(parser);
  else if (commands[i].name)
    *commands[i].name = parse_one_name(parser);
  else if (commands[i].names)
    parse_names(parser, commands[i].names);
  else
    *commands[i].flag = true;
}

static void parse_script(struct parser *parser, struct request_list *requests) {
  struct statement_list statements = {0};
  parser->requests = requests;
  parser->statements = &statements;
  parse_items(parser, NULL, parse_command, NULL);
  struct statement_list *all = &parser->link->script.statements;
  splice_statements(all, all->last, statements);
}

void read_script_file(struct link *link, const char *path, struct input_mode mode,
                      struct request_list *requests) {
  struct parser parser = open_script(link, path);
  parser.mode = mode;
  parse_script(&parser, requests);
}

void read_script_text(struct link *link, const char *name, const char *text,
                      struct request_list *requests) {
  struct parser parser = {
      .link = link, .arena = link_arena(link), .pos = text, .location = {name, 1}};
  parse_script(&parser, requests);
}
