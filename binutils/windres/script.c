/* A script's statements, and the resources that are no more than their bytes. */
#include "binutils/windres/script.h"

#include "binutils/windres/options.h"
#include "binutils/windres/search.h"
#include "support/input_file.h"

/* PRIMARY, SUBLANGUAGE */
static uint16_t read_language(struct script *script) {
  enum { SUBLANGUAGE_SHIFT = 10 };
  uint32_t primary = read_number(script);
  return (uint16_t)(primary | read_number(script) << SUBLANGUAGE_SHIFT);
}

bool take_attribute(struct script *script) {
  static const struct named_value set_flags[] = {{DISCARDABLE, "DISCARDABLE"},
                                                 {MOVEABLE, "MOVEABLE"},
                                                 {PURE, "PURE"},
                                                 {PURE, "SHARED"},
                                                 {PRELOAD, "PRELOAD"},
                                                 {0}};
  static const struct named_value cleared_flags[] = {
      {MOVEABLE, "FIXED"}, {PURE, "IMPURE"}, {PURE, "NONSHARED"}, {PRELOAD, "LOADONCALL"}, {0}};
  struct lexer *lexer = &script->lexer;
  struct resource *resource = &script->resource;
  const struct named_value *flag;
  if ((flag = take_one_of(lexer, set_flags)))
    resource->memory_flags |= flag->value;
  else if ((flag = take_one_of(lexer, cleared_flags)))
    resource->memory_flags &= ~flag->value;
  else if (take_keyword(lexer, "LANGUAGE"))
    resource->language = read_language(script);
  else if (take_keyword(lexer, "VERSION"))
    resource->version = read_number(script);
  else if (take_keyword(lexer, "CHARACTERISTICS"))
    resource->characteristics = read_number(script);
  else
    return false;
  return true;
}

void take_attributes(struct script *script) {
  while (take_attribute(script))
    continue;
}

/* A number takes two bytes, or four if it has an L. A string gets no NUL. */
void read_raw_data(struct script *script) {
  struct lexer *lexer = &script->lexer;
  while (!take_end(lexer)) {
    if (lexer->token.kind == TOKEN_STRING) {
      (lexer->token.is_long ? append_units : append_bytes)(lexer, &lexer->token, &script->out);
      advance(lexer);
    } else if (!take(lexer, ',')) {
      struct number number = read_expression(script);
      buffer_append_uint(&script->out, number.value, number.is_long ? 4 : 2, false);
    }
  }
}

struct span read_named_file(struct script *script) {
  struct lexer *lexer = &script->lexer;
  if (lexer->token.kind != TOKEN_STRING && lexer->token.kind != TOKEN_END)
    extend_word(lexer);
  const struct token token = lexer->token;
  if (token.kind == TOKEN_END || token.text.length == 0)
    fail_at(&token, "syntax error: expected a file's name");
  struct string name = file_name_of(lexer, &token);
  const char *path = find_file(script->arena, name, string_of(""), path_folder(script->name)).path;
  if (!path)
    path = find_file(script->arena, name, path_folder(token.file), string_of("")).path;
  struct input_file file;
  struct error error = {"No such file or directory"};
  if (!path || !input_open_regular(&file, path, &error))
    fail_at(&token, "can't open file `%s': %s", name.data, error.message);
  if (file.bytes.size > INT32_MAX)
    fail_at(&token, "`%s' is past the limit of 2 GiB for resources", name.data);
  advance(lexer);
  return file.bytes;
}

static void compile_raw(struct script *script) {
  if (take_begin(&script->lexer))
    read_raw_data(script);
  else
    script->resource.data = read_named_file(script);
}

/* The name of the header that a dialog editor is to use. */
static void compile_include_name(struct script *script) {
  struct lexer *lexer = &script->lexer;
  if (lexer->token.kind != TOKEN_STRING)
    fail_expecting(&lexer->token, "a string");
  append_bytes(lexer, &lexer->token, &script->out);
  buffer_append_byte(&script->out, 0);
  advance(lexer);
}

static const struct statement {
  const char *keyword; /* Null in the last row, which is for any other type. */
  uint16_t type, memory_flags;
  void (*compile)(struct script *script);
} statements[] = {
    {"ACCELERATORS", RT_ACCELERATOR, USUAL_MEMORY_FLAGS, compile_accelerators},
    {"ANICURSOR", RT_ANICURSOR, USUAL_MEMORY_FLAGS, compile_raw},
    {"ANIICON", RT_ANIICON, USUAL_MEMORY_FLAGS, compile_raw},
    {"BITMAP", RT_BITMAP, USUAL_MEMORY_FLAGS, compile_bitmap},
    {"CURSOR", RT_GROUP_CURSOR, MOVEABLE | DISCARDABLE, compile_cursor},
    {"DIALOG", RT_DIALOG, USUAL_MEMORY_FLAGS, compile_dialog},
    {"DIALOGEX", RT_DIALOG, USUAL_MEMORY_FLAGS, compile_extended_dialog},
    {"DLGINCLUDE", RT_DLGINCLUDE, USUAL_MEMORY_FLAGS, compile_include_name},
    {"DLGINIT", RT_DLGINIT, USUAL_MEMORY_FLAGS, compile_raw},
    {"FONT", RT_FONT, MOVEABLE | DISCARDABLE, compile_font},
    {"FONTDIR", RT_FONTDIR, USUAL_MEMORY_FLAGS, compile_raw},
    {"HTML", RT_HTML, USUAL_MEMORY_FLAGS, compile_raw},
    {"ICON", RT_GROUP_ICON, MOVEABLE | DISCARDABLE, compile_icon},
    {"MANIFEST", RT_MANIFEST, USUAL_MEMORY_FLAGS, compile_raw},
    {"MENU", RT_MENU, USUAL_MEMORY_FLAGS, compile_menu},
    {"MENUEX", RT_MENU, USUAL_MEMORY_FLAGS, compile_extended_menu},
    {"MESSAGETABLE", RT_MESSAGETABLE, USUAL_MEMORY_FLAGS, compile_raw},
    {"PLUGPLAY", RT_PLUGPLAY, USUAL_MEMORY_FLAGS, compile_raw},
    {"RCDATA", RT_RCDATA, USUAL_MEMORY_FLAGS, compile_raw},
    {"TOOLBAR", RT_TOOLBAR, USUAL_MEMORY_FLAGS, compile_toolbar},
    {"VERSIONINFO", RT_VERSION, 0, compile_version},
    {"VXD", RT_VXD, USUAL_MEMORY_FLAGS, compile_raw},
    {NULL, 0, USUAL_MEMORY_FLAGS, compile_raw},
};

static void start_resource(struct script *script) {
  script->resource = (struct resource){.language = script->language,
                                       .memory_flags = USUAL_MEMORY_FLAGS,
                                       .origin = script->lexer.token.file};
  script->out.size = 0;
}

/* NAME TYPE [ATTRIBUTE]... and what the type takes. */
static void compile_resource(struct script *script) {
  struct resource *resource = &script->resource;
  resource->name = read_id(script);
  const struct statement *row = statements;
  while (row->keyword && !take_keyword(&script->lexer, row->keyword))
    row++;
  resource->type = row->keyword ? (struct resource_id){.number = row->type} : read_id(script);
  resource->memory_flags = row->memory_flags;
  take_attributes(script);
  row->compile(script);
  if (script->out.size)
    resource->data = keep_output(script);
  VECTOR_PUSH(script->resources, *resource);
}

void compile_script(struct resource_list *list, struct arena *arena, const char *name,
                    struct string text) {
  struct script script = {
      .arena = arena, .name = name, .resources = list, .language = options.language};
  struct lexer *lexer = &script.lexer;
  lexer_start(lexer, arena, name, text);
  while (lexer->token.kind != TOKEN_END) {
    start_resource(&script);
    if (take_keyword(lexer, "LANGUAGE"))
      script.language = read_language(&script);
    else if (take_keyword(lexer, "STRINGTABLE"))
      compile_string_table(&script);
    else if (!take(lexer, ';'))
      compile_resource(&script);
  }
  add_string_blocks(&script);
  add_font_directory(&script);
}
