/* VERSIONINFO. It is a tree of nodes, each with its size, a key, a value and then its children. */
#include "binutils/windres/print.h"
#include "binutils/windres/script.h"

#define FIXED_SIGNATURE UINT32_C(0xfeef04bd)
enum { FIXED_FORMAT = 0x10000, FIXED_FIELD_COUNT = 13, FIXED_SIZE = 4 * FIXED_FIELD_COUNT };
enum { FIRST_PLAIN_FIELD = 6, DATE_FIELD = 11 };
enum { VALUE_SIZE_OFFSET = 2, NODE_TYPE_OFFSET = 4, NODE_ALIGNMENT = 4 };
enum node_type { NODE_BINARY, NODE_TEXT };

/* The root's value has these 32-bit fields, among others. A version takes two. */
static const struct named_value fixed_fields[] = {
    {2, "FILEVERSION"}, {4, "PRODUCTVERSION"}, {6, "FILEFLAGSMASK"}, {7, "FILEFLAGS"},
    {8, "FILEOS"},      {9, "FILETYPE"},       {10, "FILESUBTYPE"},  {0},
};

static const char root_key[] = "V\0S\0_\0V\0E\0R\0S\0I\0O\0N\0_\0I\0N\0F\0O";

/* Returns the node's offset, for its size to be filled in. */
static size_t start_node(struct script *script, struct span key, enum node_type type) {
  buffer_align(&script->out, NODE_ALIGNMENT);
  size_t start = script->out.size;
  put32(script, 0);
  put16(script, type);
  put_text(script, key);
  buffer_align(&script->out, NODE_ALIGNMENT);
  return start;
}

/* A string gets one NUL, whether or not the script has written some. */
static void put_string_value(struct script *script) {
  struct span text = read_units(script);
  while (text.size && load_le16(text.data + text.size - sizeof(uint16_t)) == 0)
    text.size -= sizeof(uint16_t);
  put_text(script, text);
}

/* KEY {[,] STRING | [,] NUMBER}. The size of a text counts in characters, any other in bytes. */
static void compile_value(struct script *script) {
  struct lexer *lexer = &script->lexer;
  size_t start = start_node(script, read_text(script), NODE_TEXT);
  size_t value_start = script->out.size;
  bool has_numbers = false;
  while (take(lexer, ','), lexer->token.kind == TOKEN_STRING || at_number(script)) {
    if (lexer->token.kind == TOKEN_STRING) {
      put_string_value(script);
    } else {
      struct number number = read_expression(script);
      buffer_append_uint(&script->out, number.value, number.is_long ? 4 : 2, false);
      has_numbers = true;
    }
  }
  size_t size = script->out.size - value_start;
  patch_count(script, start, script->out.size - start);
  patch_count(script, start + VALUE_SIZE_OFFSET, has_numbers ? size : size / sizeof(uint16_t));
  patch_count(script, start + NODE_TYPE_OFFSET, has_numbers ? NODE_BINARY : NODE_TEXT);
}

/* BEGIN {BLOCK KEY children | VALUE value} END, for the node at START. */
static void compile_children(struct script *script, size_t start) {
  struct lexer *lexer = &script->lexer;
  enter_nesting(script);
  expect_begin(lexer);
  while (!take_end(lexer)) {
    if (take_keyword(lexer, "BLOCK"))
      compile_children(script, start_node(script, read_text(script), NODE_TEXT));
    else if (take_keyword(lexer, "VALUE"))
      compile_value(script);
    else
      fail_expecting(&lexer->token, "BLOCK, VALUE or END");
  }
  patch_count(script, start, script->out.size - start);
  script->depth--;
}

/* Up to four numbers, of which each pair shares a field. */
static void read_version_number(struct script *script, uint32_t *fields) {
  fields[0] = read_number(script) << 16;
  fields[0] |= (uint16_t)read_optional_number(script, 0);
  fields[1] = read_optional_number(script, 0) << 16;
  fields[1] |= (uint16_t)read_optional_number(script, 0);
}

void compile_version(struct script *script) {
  uint32_t fields[FIXED_FIELD_COUNT] = {FIXED_SIGNATURE, FIXED_FORMAT};
  for (const struct named_value *row; (row = take_one_of(&script->lexer, fixed_fields));) {
    if (row->value < FIRST_PLAIN_FIELD)
      read_version_number(script, &fields[row->value]);
    else
      fields[row->value] = read_number(script);
  }
  start_node(script, (struct span){(const uint8_t *)root_key, sizeof root_key}, NODE_BINARY);
  patch_count(script, VALUE_SIZE_OFFSET, FIXED_SIZE);
  for (size_t i = 0; i < FIXED_FIELD_COUNT; i++)
    put32(script, fields[i]);
  compile_children(script, 0);
}

struct node {
  struct span key;
  uint16_t value_size, type;
  struct cursor rest; /* The value and the children. */
};

static struct node take_node(struct printer *printer, struct cursor *parent) {
  struct cursor ahead = *parent;
  struct node node = {.rest = cursor_split(parent, cursor_u16(&ahead))};
  cursor_u16(&node.rest);
  node.value_size = cursor_u16(&node.rest);
  node.type = cursor_u16(&node.rest);
  node.key = resource_take_text(&node.rest);
  skip_padding(printer, &node.rest);
  skip_padding(printer, parent);
  if (node.rest.failed)
    cursor_fail(&printer->data);
  return node;
}

static void print_value(struct printer *printer, struct node *node) {
  bool is_text = node->type == NODE_TEXT;
  while (!cursor_at_end(&node->rest)) {
    if (!is_text) {
      print_hex(printer, cursor_u16(&node->rest));
      continue;
    }
    write_text(&printer->out, ", ");
    print_text(printer, resource_take_text(&node->rest));
    struct cursor padding = node->rest;
    if (cursor_remaining(&padding) == sizeof(uint16_t) && cursor_u16(&padding) == 0)
      break;
  }
  if (node->rest.failed)
    cursor_fail(&printer->data);
}

static void print_children(struct printer *printer, struct cursor *parent) {
  print_begin(printer);
  while (!cursor_at_end(parent) && !printer->data.failed) {
    struct node node = take_node(printer, parent);
    print_line(printer, node.value_size ? "VALUE " : "BLOCK ");
    print_text(printer, node.key);
    if (node.value_size)
      print_value(printer, &node);
    else
      print_children(printer, &node.rest);
  }
  print_end(printer);
}

void print_version(struct printer *printer) {
  struct node root = take_node(printer, &printer->data);
  uint32_t fields[FIXED_FIELD_COUNT];
  for (size_t i = 0; i < FIXED_FIELD_COUNT; i++)
    fields[i] = cursor_u32(&root.rest);
  if (root.rest.failed || root.value_size != FIXED_SIZE || fields[0] != FIXED_SIGNATURE ||
      fields[DATE_FIELD] || fields[DATE_FIELD + 1])
    cursor_fail(&printer->data);
  print_heading(printer, "VERSIONINFO");
  for (const struct named_value *row = fixed_fields; row->name; row++) {
    const uint32_t *field = &fields[row->value];
    print_line(printer, row->name);
    if (row->value < FIRST_PLAIN_FIELD)
      write_format(&printer->out, " %d, %d, %d, %d", (uint16_t)(field[0] >> 16), (uint16_t)field[0],
                   (uint16_t)(field[1] >> 16), (uint16_t)field[1]);
    else
      write_format(&printer->out, " 0x%x", (unsigned)*field);
  }
  print_children(printer, &root.rest);
}
