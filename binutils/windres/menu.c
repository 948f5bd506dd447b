/* MENU and MENUEX, and TOOLBAR, which is a row of commands too. */
#include "binutils/windres/print.h"
#include "binutils/windres/script.h"

enum { IS_POPUP = 0x10, IS_EXTENDED_POPUP = 1, IS_LAST = 0x80 };
enum { EXTENDED_VERSION = 1, EXTENDED_HEADER_REST = 4 };

static const struct named_value item_flags[] = {
    {1, "GRAYED"},        {2, "INACTIVE"},        {4, "BITMAP"},
    {8, "CHECKED"},       {0x20, "MENUBARBREAK"}, {0x40, "MENUBREAK"},
    {0x100, "OWNERDRAW"}, {0x4000, "HELP"},       {0},
};

struct item {
  struct span text; /* Null data for a separator. */
  bool is_popup;
};

/* Both forms of an item follow its text, and return the offset of its flags. */
typedef size_t item_compiler(struct script *script, struct item *item);

/* Takes a popup's BEGIN. The format cannot say that a popup is empty, so one that is becomes a
   plain item. */
static void open_popup(struct script *script, struct item *item) {
  if (!item->is_popup)
    return;
  expect_begin(&script->lexer);
  item->is_popup = !take_end(&script->lexer);
}

/* [, COMMAND] {[,] FLAG} */
static size_t compile_item(struct script *script, struct item *item) {
  struct lexer *lexer = &script->lexer;
  unsigned flags = 0;
  uint16_t command = item->is_popup || !item->text.data ? 0 : read_short(script);
  for (const struct named_value *flag; take(lexer, ','), (flag = take_one_of(lexer, item_flags));)
    flags |= flag->value;
  open_popup(script, item);
  size_t offset = script->out.size;
  put16(script, flags | (item->is_popup ? IS_POPUP : 0));
  if (!item->is_popup)
    put16(script, command);
  put_text(script, item->text);
  return offset;
}

/* [, [COMMAND] [, [TYPE] [, [STATE] [, HELP]]]] */
static size_t compile_extended_item(struct script *script, struct item *item) {
  uint32_t command = read_optional_number(script, 0);
  buffer_align(&script->out, 4);
  put32(script, read_optional_number(script, 0));
  put32(script, read_optional_number(script, 0));
  put32(script, command);
  uint32_t help = read_optional_number(script, 0);
  open_popup(script, item);
  size_t offset = script->out.size;
  put16(script, item->is_popup ? IS_EXTENDED_POPUP : 0);
  put_text(script, item->text);
  if (item->is_popup) {
    buffer_align(&script->out, 4);
    put32(script, help);
  }
  return offset;
}

/* {MENUITEM SEPARATOR | MENUITEM TEXT ... | POPUP TEXT ... items} END */
static void compile_items(struct script *script, item_compiler *compile) {
  struct lexer *lexer = &script->lexer;
  size_t last = 0;
  enter_nesting(script);
  while (!take_end(lexer)) {
    bool is_popup = take_keyword(lexer, "POPUP");
    if (!is_popup && !take_keyword(lexer, "MENUITEM"))
      fail_expecting(&lexer->token, "MENUITEM, POPUP or END");
    bool is_separator = !is_popup && take_keyword(lexer, "SEPARATOR");
    struct item item = {is_separator ? (struct span){0} : read_text(script), .is_popup = is_popup};
    last = compile(script, &item);
    if (item.is_popup)
      compile_items(script, compile);
  }
  if (last)
    script->out.data[last] |= IS_LAST;
  script->depth--;
}

void compile_menu(struct script *script) {
  put32(script, 0);
  expect_begin(&script->lexer);
  compile_items(script, compile_item);
}

void compile_extended_menu(struct script *script) {
  put16(script, EXTENDED_VERSION);
  put16(script, EXTENDED_HEADER_REST);
  put32(script, 0);
  expect_begin(&script->lexer);
  compile_items(script, compile_extended_item);
}

/* WIDTH, HEIGHT BEGIN {BUTTON COMMAND | SEPARATOR} END */
void compile_toolbar(struct script *script) {
  enum { VERSION = 1, COUNT_OFFSET = 6 };
  struct lexer *lexer = &script->lexer;
  put16(script, VERSION);
  put16(script, read_short(script));
  put16(script, read_short(script));
  put16(script, 0);
  expect_begin(lexer);
  size_t count = 0;
  for (; !take_end(lexer); count++) {
    bool is_button = take_keyword(lexer, "BUTTON");
    if (!is_button && !take_keyword(lexer, "SEPARATOR"))
      fail_expecting(&lexer->token, "BUTTON, SEPARATOR or END");
    put16(script, is_button ? read_short(script) : 0);
  }
  patch_count(script, COUNT_OFFSET, count);
}

/* Both forms of an item return its flags, with IS_POPUP for a popup. */
typedef unsigned item_printer(struct printer *printer);

static unsigned print_item(struct printer *printer) {
  struct cursor *data = &printer->data;
  unsigned flags = cursor_u16(data);
  uint16_t command = flags & IS_POPUP ? 0 : cursor_u16(data);
  struct span text = resource_take_text(data);
  print_line(printer, flags & IS_POPUP ? "POPUP " : "MENUITEM ");
  if (!(flags & ~IS_LAST) && !command && !text.size) {
    write_text(&printer->out, "SEPARATOR");
    return flags;
  }
  print_text(printer, text);
  if (!(flags & IS_POPUP))
    print_decimal(printer, command);
  print_flags(printer, flags & ~(IS_POPUP | IS_LAST), item_flags);
  return flags;
}

static unsigned print_extended_item(struct printer *printer) {
  struct cursor *data = &printer->data;
  uint32_t type = cursor_u32(data);
  uint32_t state = cursor_u32(data);
  uint32_t command = cursor_u32(data);
  unsigned flags = cursor_u16(data);
  print_line(printer, flags & IS_EXTENDED_POPUP ? "POPUP " : "MENUITEM ");
  print_text(printer, resource_take_text(data));
  print_decimal(printer, (int32_t)command);
  print_hex(printer, type);
  print_hex(printer, state);
  skip_padding(printer, data);
  if (flags & IS_EXTENDED_POPUP)
    print_decimal(printer, cursor_u32(data));
  return (flags & IS_LAST) | (flags & IS_EXTENDED_POPUP ? IS_POPUP : 0);
}

static void print_items(struct printer *printer, item_printer *print) {
  print_begin(printer);
  for (unsigned flags = 0; !(flags & IS_LAST) && !printer->data.failed;) {
    flags = print(printer);
    if (flags & IS_POPUP)
      print_items(printer, print);
  }
  print_end(printer);
}

void print_menu(struct printer *printer) {
  struct cursor *data = &printer->data;
  uint32_t header = cursor_u32(data);
  bool is_extended = header == (EXTENDED_VERSION | EXTENDED_HEADER_REST << 16);
  if (is_extended ? cursor_u32(data) : header)
    cursor_fail(data);
  print_heading(printer, is_extended ? "MENUEX" : "MENU");
  print_items(printer, is_extended ? print_extended_item : print_item);
}
