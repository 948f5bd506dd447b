/* DIALOG and DIALOGEX. */
#include "binutils/windres/print.h"
#include "binutils/windres/script.h"

#define WS_POPUP UINT32_C(0x80000000)
enum {
  WS_CHILD = 0x40000000,
  WS_VISIBLE = 0x10000000,
  WS_CAPTION = 0xc00000,
  WS_BORDER = 0x800000,
  WS_SYSMENU = 0x80000,
  WS_GROUP = 0x20000,
  WS_TABSTOP = 0x10000,
  CONTROL_STYLE = WS_CHILD | WS_VISIBLE,
  DS_SETFONT = 0x40,
  SS_ICON = 3,
  SS_USES_SIZE = 0x240, /* SS_CENTERIMAGE and SS_REALSIZECONTROL. */
  CBS_SIMPLE = 1,
  DEFAULT_CHARSET = 1,
};

#define EXTENDED_SIGNATURE UINT32_C(0xffff0001)

enum control_class { BUTTON = 0x80, EDIT, STATIC, LISTBOX, SCROLLBAR, COMBOBOX };
enum { X, Y, WIDTH, HEIGHT, PLACE_SIZE };

static const struct named_value class_words[] = {
    {BUTTON, "BUTTON"},
    {EDIT, "EDIT"},
    {STATIC, "STATIC"},
    {LISTBOX, "LISTBOX"},
    {SCROLLBAR, "SCROLLBAR"},
    {COMBOBOX, "COMBOBOX"},
    {0},
};

/* The statements that stand for a CONTROL of some class and style. */
static const struct shorthand {
  const char *keyword;
  uint8_t class;
  bool has_text;
  uint32_t style;
  uint32_t unstated_style; /* It is added if the statement gives no style. */
} shorthands[] = {
    {"LTEXT", STATIC, true, 0, WS_GROUP},
    {"CTEXT", STATIC, true, 1, WS_GROUP},
    {"RTEXT", STATIC, true, 2, WS_GROUP},
    {"ICON", STATIC, true, SS_ICON, 0},
    {"PUSHBUTTON", BUTTON, true, WS_TABSTOP, 0},
    {"DEFPUSHBUTTON", BUTTON, true, 1 | WS_TABSTOP, 0},
    {"CHECKBOX", BUTTON, true, 2 | WS_TABSTOP, 0},
    {"AUTOCHECKBOX", BUTTON, true, 3 | WS_TABSTOP, 0},
    {"RADIOBUTTON", BUTTON, true, 4, WS_TABSTOP},
    {"STATE3", BUTTON, true, 5, WS_TABSTOP},
    {"AUTO3STATE", BUTTON, true, 6, WS_TABSTOP},
    {"GROUPBOX", BUTTON, true, 7, 0},
    {"USERBUTTON", BUTTON, true, 0, 0},
    {"AUTORADIOBUTTON", BUTTON, true, 9, WS_TABSTOP},
    {"PUSHBOX", BUTTON, true, 10, WS_TABSTOP},
    {"EDITTEXT", EDIT, false, WS_BORDER | WS_TABSTOP, 0},
    {"LISTBOX", LISTBOX, false, 1 | WS_BORDER, 0},
    {"COMBOBOX", COMBOBOX, false, 0, CBS_SIMPLE | WS_TABSTOP},
    {"SCROLLBAR", SCROLLBAR, false, 0, 0},
};

/* What a dialog and a control both have. */
struct window {
  uint32_t help, style, extended_style;
  uint16_t place[PLACE_SIZE];
  struct resource_id class, text;
};

struct dialog {
  struct window window;
  struct resource_id menu;
  bool has_style;
  struct span font;
  uint16_t font_size, font_weight;
  uint8_t is_italic, character_set;
};

static const struct resource_id no_name = {.name = {(const uint8_t *)"", 0}};

static void read_place(struct script *script, struct window *window) {
  for (unsigned i = 0; i < PLACE_SIZE; i++)
    window->place[i] = (uint16_t)read_number(script);
}

/* A text keeps its case. A number or a bare name is that of a picture. */
static struct resource_id read_label(struct script *script) {
  if (script->lexer.token.kind == TOKEN_STRING)
    return (struct resource_id){.name = read_text(script)};
  return read_id(script);
}

/* TEXT, ID, CLASS, STYLE, X, Y, WIDTH, HEIGHT */
static uint32_t read_control(struct script *script, struct window *control) {
  control->text = read_label(script);
  uint32_t id = read_number(script);
  take(&script->lexer, ',');
  const struct named_value *class = take_one_of(&script->lexer, class_words);
  control->class =
      class ? (struct resource_id){.number = (uint16_t) class->value} : read_id(script);
  take(&script->lexer, ',');
  control->style = apply_style(CONTROL_STYLE, read_expression(script));
  read_place(script, control);
  return id;
}

/* [TEXT,] ID, X, Y, WIDTH, HEIGHT [, STYLE]. An icon has a size of its own, so ICON may leave out
   the width and the height, and they count only with a style that uses them. */
static uint32_t read_shorthand(struct script *script, const struct shorthand *row,
                               struct window *control) {
  bool is_icon = row->class == STATIC && row->style == SS_ICON;
  control->class.number = row->class;
  control->text = is_icon ? read_id(script) : row->has_text ? read_label(script) : no_name;
  uint32_t id = read_number(script);
  for (unsigned i = 0; i < PLACE_SIZE; i++)
    control->place[i] =
        (uint16_t)(is_icon && i >= WIDTH ? read_optional_number(script, 0) : read_number(script));
  control->style = CONTROL_STYLE | row->style;
  if (take(&script->lexer, ',') && at_number(script))
    control->style = apply_style(control->style, read_expression(script));
  else
    control->style |= row->unstated_style;
  if (is_icon && !(control->style & SS_USES_SIZE))
    control->place[WIDTH] = control->place[HEIGHT] = 0;
  return id;
}

static uint32_t read_any_control(struct script *script, struct window *control) {
  if (take_keyword(&script->lexer, "CONTROL"))
    return read_control(script, control);
  for (const struct shorthand *row = shorthands; row < shorthands + COUNT_OF(shorthands); row++)
    if (take_keyword(&script->lexer, row->keyword))
      return read_shorthand(script, row, control);
  fail_expecting(&script->lexer.token, "a control or END");
}

static void put_styles(struct script *script, const struct window *window, bool is_extended) {
  if (is_extended)
    put32(script, window->help);
  put32(script, is_extended ? window->extended_style : window->style);
  put32(script, is_extended ? window->style : window->extended_style);
}

static void put_place(struct script *script, const struct window *window) {
  for (unsigned i = 0; i < PLACE_SIZE; i++)
    put16(script, window->place[i]);
}

/* control [, EXTENDED-STYLE [, HELP]] [BEGIN data END] */
static void compile_control(struct script *script, bool is_extended) {
  struct window control = {0};
  uint32_t id = read_any_control(script, &control);
  control.extended_style = read_optional_number(script, 0);
  control.help = read_optional_number(script, 0);
  buffer_align(&script->out, 4);
  put_styles(script, &control, is_extended);
  put_place(script, &control);
  buffer_append_uint(&script->out, id, is_extended ? 4 : 2, false);
  resource_append_id(&script->out, control.class);
  resource_append_id(&script->out, control.text);
  size_t offset = script->out.size;
  put16(script, 0);
  if (is_extended && take_begin(&script->lexer))
    read_raw_data(script);
  patch_count(script, offset, script->out.size - offset - sizeof(uint16_t));
}

/* SIZE, NAME [, WEIGHT [, ITALIC [, CHARACTER-SET]]] */
static void read_font(struct script *script, struct dialog *dialog) {
  dialog->font_size = read_short(script);
  take(&script->lexer, ',');
  dialog->font = read_text(script);
  dialog->font_weight = (uint16_t)read_optional_number(script, 0);
  dialog->is_italic = (uint8_t)read_optional_number(script, 0);
  dialog->character_set = (uint8_t)read_optional_number(script, DEFAULT_CHARSET);
}

static bool take_dialog_option(struct script *script, struct dialog *dialog) {
  struct lexer *lexer = &script->lexer;
  struct window *window = &dialog->window;
  if (take_keyword(lexer, "STYLE")) {
    window->style = apply_style(window->style, read_expression(script));
    dialog->has_style = true;
  } else if (take_keyword(lexer, "CAPTION")) {
    window->text.name = read_text(script);
    window->style |= WS_CAPTION;
  } else if (take_keyword(lexer, "EXSTYLE")) {
    take(lexer, '=');
    window->extended_style = read_number(script);
  } else if (take_keyword(lexer, "CLASS")) {
    window->class = read_id(script);
  } else if (take_keyword(lexer, "MENU")) {
    dialog->menu = read_id(script);
  } else if (take_keyword(lexer, "FONT")) {
    read_font(script, dialog);
  } else {
    return take_attribute(script);
  }
  return true;
}

/* [EXSTYLE = STYLE] X, Y, WIDTH, HEIGHT [, HELP] {option} */
static struct dialog read_dialog(struct script *script) {
  struct dialog dialog = {.window = {.class = no_name, .text = no_name}, .menu = no_name};
  struct window *window = &dialog.window;
  if (is_keyword(&script->lexer.token, "EXSTYLE"))
    take_dialog_option(script, &dialog);
  read_place(script, window);
  window->help = read_optional_number(script, 0);
  while (take_dialog_option(script, &dialog))
    continue;
  if (!dialog.has_style)
    window->style |= WS_POPUP | WS_BORDER | WS_SYSMENU;
  /* This bit tells Windows whether the template has a font. */
  window->style = (window->style & ~(uint32_t)DS_SETFONT) | (dialog.font.data ? DS_SETFONT : 0);
  return dialog;
}

static void put_font(struct script *script, const struct dialog *dialog, bool is_extended) {
  put16(script, dialog->font_size);
  if (is_extended) {
    put16(script, dialog->font_weight);
    put16(script, dialog->is_italic | dialog->character_set << 8);
  }
  put_text(script, dialog->font);
}

static void compile_template(struct script *script, bool is_extended) {
  const struct dialog dialog = read_dialog(script);
  if (is_extended)
    put32(script, EXTENDED_SIGNATURE);
  put_styles(script, &dialog.window, is_extended);
  size_t count_offset = script->out.size;
  put16(script, 0);
  put_place(script, &dialog.window);
  resource_append_id(&script->out, dialog.menu);
  resource_append_id(&script->out, dialog.window.class);
  put_text(script, dialog.window.text.name);
  if (dialog.font.data)
    put_font(script, &dialog, is_extended);
  expect_begin(&script->lexer);
  size_t count = 0;
  for (; !take_end(&script->lexer); count++)
    compile_control(script, is_extended);
  patch_count(script, count_offset, count);
}

void compile_dialog(struct script *script) { compile_template(script, false); }

void compile_extended_dialog(struct script *script) { compile_template(script, true); }

static struct window take_styles(struct cursor *data, bool is_extended) {
  struct window window = {.help = is_extended ? cursor_u32(data) : 0};
  *(is_extended ? &window.extended_style : &window.style) = cursor_u32(data);
  *(is_extended ? &window.style : &window.extended_style) = cursor_u32(data);
  return window;
}

/* STYLE, less the bits of IMPLIED that it lacks. */
static void print_style(struct printer *printer, uint32_t style, uint32_t implied) {
  write_text(&printer->out, "0x");
  write_hex(&printer->out, style);
  if (implied & ~style)
    write_format(&printer->out, " | NOT 0x%x", (unsigned)(implied & ~style));
}

static void print_control(struct printer *printer, bool is_extended) {
  struct cursor *data = &printer->data;
  skip_padding(printer, data);
  const struct window control = take_styles(data, is_extended);
  struct cursor place = cursor_split(data, sizeof control.place);
  int32_t id = is_extended ? (int32_t)cursor_u32(data) : (int16_t)cursor_u16(data);
  struct resource_id class = resource_take_id(data);
  const char *class_word = class.name.data ? NULL : name_of_value(class_words, class.number);
  print_line(printer, "CONTROL ");
  print_id(printer, resource_take_id(data));
  print_decimal(printer, id);
  write_text(&printer->out, ", ");
  if (class_word)
    write_text(&printer->out, class_word);
  else
    print_id(printer, class);
  write_text(&printer->out, ", ");
  print_style(printer, control.style, CONTROL_STYLE);
  while (!cursor_at_end(&place))
    print_decimal(printer, (int16_t)cursor_u16(&place));
  if (control.extended_style || control.help)
    print_hex(printer, control.extended_style);
  if (control.help)
    print_decimal(printer, control.help);
  struct span extra = cursor_span(data, cursor_u16(data));
  if (extra.size && !is_extended)
    cursor_fail(data);
  else if (extra.size)
    print_raw_data(printer, extra);
}

/* Prints nothing for an empty name, and returns whether it has printed. */
static bool print_name_option(struct printer *printer, const char *keyword, struct resource_id id) {
  if (id.name.data && id.name.size == 0)
    return false;
  print_line(printer, keyword);
  print_id(printer, id);
  return true;
}

static void print_font(struct printer *printer, bool is_extended) {
  struct cursor *data = &printer->data;
  print_line(printer, "FONT ");
  write_decimal(&printer->out, cursor_u16(data));
  struct cursor details = cursor_split(data, is_extended ? 4 : 0);
  write_text(&printer->out, ", ");
  print_text(printer, resource_take_text(data));
  if (is_extended)
    print_decimal(printer, cursor_u16(&details));
  while (!cursor_at_end(&details))
    print_decimal(printer, cursor_u8(&details));
}

void print_dialog(struct printer *printer) {
  struct cursor *data = &printer->data;
  struct cursor ahead = *data;
  bool is_extended = cursor_u32(&ahead) == EXTENDED_SIGNATURE;
  *data = is_extended ? ahead : *data;
  const struct window window = take_styles(data, is_extended);
  unsigned count = cursor_u16(data);
  print_heading(printer, is_extended ? "DIALOGEX" : "DIALOG");
  /* In parentheses, a sign cannot join the number of an attribute before it. */
  int x = (int16_t)cursor_u16(data);
  write_format(&printer->out, x < 0 ? " (%d)" : " %d", x);
  for (unsigned i = Y; i < PLACE_SIZE; i++)
    print_decimal(printer, (int16_t)cursor_u16(data));
  if (window.help)
    print_decimal(printer, window.help);
  print_name_option(printer, "MENU ", resource_take_id(data));
  print_name_option(printer, "CLASS ", resource_take_id(data));
  bool has_caption = print_name_option(printer, "CAPTION ",
                                       (struct resource_id){.name = resource_take_text(data)});
  print_line(printer, "STYLE ");
  print_style(printer, window.style, has_caption ? WS_CAPTION : 0);
  if (window.extended_style)
    write_format(&printer->out, "\nEXSTYLE 0x%x", (unsigned)window.extended_style);
  if (window.style & DS_SETFONT)
    print_font(printer, is_extended);
  print_begin(printer);
  for (; count && !data->failed; count--)
    print_control(printer, is_extended);
  print_end(printer);
}
