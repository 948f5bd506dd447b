/* What stands between the braces of an output section: rules, data and fills. */
#include "ld/script/parser.h"
#include "support/program.h"

const struct named_value sort_keywords[] = {
    {SORT_NAME, "SORT_BY_NAME"},
    {SORT_NAME, "SORT"},
    {SORT_ALIGNMENT, "SORT_BY_ALIGNMENT"},
    {SORT_PRIORITY, "SORT_BY_INIT_PRIORITY"},
    {SORT_NEVER, "SORT_NONE"},
    {0},
};

static const struct named_value section_flags[] = {
    {SHF_WRITE, "SHF_WRITE"},           {SHF_ALLOC, "SHF_ALLOC"},
    {SHF_EXECINSTR, "SHF_EXECINSTR"},   {SHF_MERGE, "SHF_MERGE"},
    {SHF_STRINGS, "SHF_STRINGS"},       {SHF_INFO_LINK, "SHF_INFO_LINK"},
    {SHF_LINK_ORDER, "SHF_LINK_ORDER"}, {SHF_OS_NONCONFORMING, "SHF_OS_NONCONFORMING"},
    {SHF_GROUP, "SHF_GROUP"},           {SHF_TLS, "SHF_TLS"},
    {SHF_GNU_RETAIN, "SHF_GNU_RETAIN"}, {SHF_MASKOS, "SHF_MASKOS"},
    {SHF_EXCLUDE, "SHF_EXCLUDE"},       {0},
};

const struct named_value data_sizes[] = {{1, "BYTE"}, {2, "SHORT"}, {4, "LONG"},
                                         {8, "QUAD"}, {8, "SQUAD"}, {0}};

/* The value of the keyword that is called next, or zero. */
static uint64_t accept_call_among(struct parser *parser, const struct named_value *keywords) {
  for (; keywords->name; keywords++)
    if (accept_call(parser, keywords->name))
      return keywords->value;
  return 0;
}

static struct file_pattern compile_file_pattern(struct parser *parser, const char *text) {
  const char *colon = strchr(text, ':');
  const char *file = colon ? colon + 1 : text;
  struct file_pattern pattern = {.text = text, .forbids_archive = colon == text};
  if (colon && colon != text)
    pattern.archive =
        compile_pattern(arena_copy_string(parser->arena, string_between(text, colon)));
  if (*file && !same_text(file, "*"))
    pattern.file = compile_pattern(file);
  return pattern;
}

/* Null if no EXCLUDE_FILE comes next. */
static const struct exclusions *accept_exclusions(struct parser *parser) {
  if (!accept_call(parser, "EXCLUDE_FILE"))
    return NULL;
  struct exclusions *exclusions = ARENA_NEW(parser->arena, struct exclusions);
  while (list_goes_on(parser, ")"))
    VECTOR_PUSH(&exclusions->files, compile_file_pattern(parser, expect_name(parser, WORD_FILE)));
  struct pattern anything = compile_pattern("*");
  for (size_t i = exclusions->files.count; i-- > 0;) {
    const struct file_pattern *pattern = &exclusions->files.items[i];
    const struct pattern *key = pattern->file.text ? &pattern->file : &pattern->archive;
    add_to_pattern_index(parser->arena, &exclusions->index, key->text ? key : &anything, i);
  }
  return exclusions;
}

/* flags: ["!"] NAME ("&" ["!"] NAME)... ")" */
static void parse_flags(struct parser *parser, struct input_rule *rule) {
  do {
    uint64_t *flags = accept(parser, "!") ? &rule->forbidden_flags : &rule->required_flags;
    const struct named_value *flag = section_flags;
    while (flag->name && !accept_keyword(parser, flag->name))
      flag++;
    if (!flag->name)
      syntax_error(parser, "a section flag such as SHF_WRITE");
    *flags |= flag->value;
  } while (accept(parser, "&"));
  expect(parser, ")");
}

/* sorting: (REVERSE "(" | SORT "(")... Returns how many parentheses it has opened. */
static size_t parse_sorting(struct parser *parser, enum sorting keys[2], bool *is_reversed) {
  size_t key_count = 0;
  for (;;) {
    if (!*is_reversed && accept_call(parser, "REVERSE"))
      *is_reversed = true;
    else if (key_count < 2 &&
             (keys[key_count] = (enum sorting)accept_call_among(parser, sort_keywords)))
      key_count++;
    else
      break;
  }
  if (*is_reversed && keys[0] == SORT_ALIGNMENT && !keys[1])
    script_error(parser->location, "syntax error: sorting by alignment cannot be reversed");
  if (*is_reversed && !key_count)
    keys[0] = SORT_NAME;
  return key_count + *is_reversed;
}

static void close_parentheses(struct parser *parser, size_t count) {
  for (; count > 0; count--)
    expect(parser, ")");
}

/* pattern: sorting [EXCLUDE_FILE "(" files ")"] name ")"... */
static void parse_section_pattern(struct parser *parser, struct input_rule *rule) {
  struct section_pattern pattern = {0};
  pattern.exclusions = accept_exclusions(parser);
  size_t depth = parse_sorting(parser, pattern.sorting, &pattern.is_reversed);
  if (!pattern.exclusions)
    pattern.exclusions = accept_exclusions(parser);
  pattern.name = compile_pattern(expect_name(parser, WORD_FILE));
  close_parentheses(parser, depth);
  VECTOR_PUSH(&rule->patterns, pattern);
}

static void set_file_pattern(struct parser *parser, struct input_rule *rule, const char *text) {
  rule->files = compile_file_pattern(parser, text);
  if (rule->files.file.text == text && rule->files.file.shape == PATTERN_EXACT)
    VECTOR_PUSH(&parser->link->script.named_files, text);
}

/* rule: [INPUT_SECTION_FLAGS "(" flags] [EXCLUDE_FILE "(" files ")"] file ["(" pattern... ")"] */
static void parse_rule(struct parser *parser, struct input_rule *rule) {
  if (accept(parser, "[COMMON]")) {
    set_file_pattern(parser, rule, "*");
    VECTOR_PUSH(&rule->patterns, (struct section_pattern){.name = compile_pattern("COMMON")});
    return;
  }
  if (accept_call(parser, "INPUT_SECTION_FLAGS"))
    parse_flags(parser, rule);
  enum sorting keys[2] = {0};
  size_t depth = parse_sorting(parser, keys, &rule->reverses_files);
  if (keys[0] > SORT_NAME || keys[1])
    script_error(parser->location, "syntax error: files can only be sorted by name");
  rule->sorts_files = keys[0] == SORT_NAME;
  rule->exclusions = accept_exclusions(parser);
  set_file_pattern(parser, rule, expect_name(parser, WORD_FILE));
  close_parentheses(parser, depth);
  if (!accept(parser, "("))
    VECTOR_PUSH(&rule->patterns, (struct section_pattern){.name = compile_pattern("*")});
  else
    while (list_goes_on(parser, ")"))
      parse_section_pattern(parser, rule);
}

/* A lone hexadecimal number is a pattern of any length. Anything else gives four bytes. */
struct fill *parse_fill(struct parser *parser) {
  struct fill *fill = ARENA_NEW(parser->arena, struct fill);
  struct parser ahead = *parser;
  while (accept(&ahead, "("))
    continue;
  struct string word = peek_word(&ahead, WORD_SYMBOL);
  struct expression *value = parse_expression(parser);
  bool is_spelled = value->operation == OP_NUMBER && string_starts_with(word, "0x") &&
                    digit_value(word.data[word.length - 1]) < 16;
  fill->value = is_spelled ? NULL : value;
  fill->size = is_spelled ? (word.length - 1) / 2 : 4;
  fill->bytes = arena_allocate(parser->arena, fill->size);
  for (size_t i = 0; is_spelled && i < word.length - 2; i++)
    fill->bytes[fill->size - 1 - i / 2] |= digit_value(word.data[word.length - 1 - i]) << i % 2 * 4;
  return fill;
}

static struct statement *add_data(struct parser *parser, struct output_section *output,
                                  const void *bytes, size_t size) {
  struct statement *statement = append_statement(parser->link, &output->body, STATEMENT_DATA);
  struct input_section *section = ARENA_NEW(parser->arena, struct input_section);
  section->file = parser->link->internal;
  section->name = output->name;
  section->type = SHT_PROGBITS;
  section->data = arena_copy(parser->arena, bytes, size);
  section->size = section->input_size = size;
  section->output = output;
  output->has_data = output->is_in_use = true;
  statement->data.section = section;
  return statement;
}

/* The string may have \n, \r, \t and octal numbers. */
static void parse_string_data(struct parser *parser, struct output_section *output) {
  static const char letters[] = "nrt", codes[] = "\n\r\t";
  struct buffer bytes = {0};
  for (const char *at = expect_name(parser, WORD_FILE); *at;) {
    unsigned byte = (uint8_t)*at++;
    if (byte == '\\' && *at && strchr(letters, *at)) {
      byte = (uint8_t)codes[strchr(letters, *at++) - letters];
    } else if (byte == '\\' && digit_value(*at) < 8) {
      byte = 0;
      for (size_t i = 0; i < 3 && digit_value(*at) < 8 && byte <= UINT8_MAX / 8; i++)
        byte = byte * 8 + digit_value(*at++);
    }
    buffer_append_byte(&bytes, (uint8_t)byte);
  }
  buffer_append_byte(&bytes, 0);
  add_data(parser, output, bytes.data, bytes.size);
  buffer_release(&bytes);
}

static void add_linker_version(struct parser *parser, struct output_section *output) {
  if (!parser->link->settings->writes_version)
    return;
  struct writer line = {0};
  write_version_line(&line, "ld");
  const char *text = writer_c_string(&line);
  size_t length = strcspn(text, "\n");
  add_data(parser, output, arena_printf(parser->arena, "%.*s", (int)length, text), length + 1);
  writer_release(&line);
}

/* CONSTRUCTORS and CREATE_OBJECT_SYMBOLS act only in old formats such as a.out. */
static bool accept_inert_command(struct parser *parser) {
  struct parser before = *parser;
  bool sorted = accept_call_among(parser, sort_keywords);
  if (accept_keyword(parser, "CONSTRUCTORS") && (!sorted || accept(parser, ")")))
    return true;
  *parser = before;
  return accept_keyword(parser, "CREATE_OBJECT_SYMBOLS");
}

static void parse_output_item(struct parser *parser, void *context) {
  struct output_section *output = context;
  if (accept_simple_statement(parser, &output->body)) {
    output->is_in_use = true;
    return;
  }
  if (accept_inert_command(parser))
    return;
  uint64_t size = accept_call_among(parser, data_sizes);
  if (size) {
    struct statement *statement = add_data(parser, output, &(uint64_t){0}, size);
    statement->data.value = parse_expression(parser);
    expect(parser, ")");
  } else if (accept_keyword(parser, "ASCIZ")) {
    parse_string_data(parser, output);
  } else if (accept_keyword(parser, "LINKER_VERSION")) {
    add_linker_version(parser, output);
  } else if (accept_call(parser, "FILL")) {
    append_statement(parser->link, &output->body, STATEMENT_FILL)->fill = parse_fill(parser);
    output->is_in_use = true;
    expect(parser, ")");
  } else {
    struct input_rule *rule = ARENA_NEW(parser->arena, struct input_rule);
    append_statement(parser->link, &output->body, STATEMENT_RULE)->rule = rule;
    rule->output = output;
    rule->is_kept = accept_call(parser, "KEEP");
    parse_rule(parser, rule);
    if (rule->is_kept)
      expect(parser, ")");
  }
}

void parse_output_body(struct parser *parser, struct output_section *output) {
  expect(parser, "{");
  parse_items(parser, "}", parse_output_item, output);
}
