#include "support/json.h"

#include "support/utf8.h"

enum { FIRST_PRINTABLE = 0x20, DELETE = 0x7f, LAST_CONTROL = 0x9f, STRAY_BYTE_BASE = 0xdc00 };

static void begin_value(struct json *json, const char *key) {
  if (json->follows_value)
    write_char(json->out, ',');
  json->follows_value = true;
  if (key) {
    write_char(json->out, '"');
    write_text(json->out, key);
    write_text(json->out, "\":");
  }
}

static void open_bracket(struct json *json, const char *key, char bracket) {
  begin_value(json, key);
  write_char(json->out, bracket);
  json->follows_value = false;
}

static void close_bracket(struct json *json, char bracket) {
  write_char(json->out, bracket);
  json->follows_value = true;
}

void json_begin_object(struct json *json, const char *key) { open_bracket(json, key, '{'); }

void json_end_object(struct json *json) { close_bracket(json, '}'); }

void json_begin_array(struct json *json, const char *key) { open_bracket(json, key, '['); }

void json_end_array(struct json *json) { close_bracket(json, ']'); }

void json_end_line(struct json *json) {
  write_text(json->out, "}\n");
  json->follows_value = false;
}

static bool is_plain(uint8_t byte) {
  return byte >= FIRST_PRINTABLE && byte < DELETE && byte != '"' && byte != '\\';
}

/* Writes the first character of TEXT, which is not plain, and returns its length. */
static size_t write_special(struct writer *out, struct string text) {
  uint32_t code = STRAY_BYTE_BASE + (uint8_t)text.data[0];
  unsigned length = utf8_decode(text, &code);
  if (code == '"' || code == '\\') {
    write_char(out, '\\');
    write_char(out, (char)code);
  } else if (length == 0 || code <= LAST_CONTROL) {
    write_text(out, "\\u");
    write_hex_zeros(out, code, 4);
  } else {
    write_bytes(out, text.data, length);
  }
  return length ? length : 1;
}

void json_string(struct json *json, const char *key, struct string text) {
  begin_value(json, key);
  write_char(json->out, '"');
  for (size_t at = 0; at < text.length;) {
    size_t start = at;
    while (at < text.length && is_plain((uint8_t)text.data[at]))
      at++;
    write_bytes(json->out, text.data + start, at - start);
    if (at < text.length)
      at += write_special(json->out, (struct string){text.data + at, text.length - at});
  }
  write_char(json->out, '"');
}

void json_text(struct json *json, const char *key, const char *text) {
  if (text) {
    json_string(json, key, string_of(text));
  } else {
    begin_value(json, key);
    write_text(json->out, "null");
  }
}

void json_number(struct json *json, const char *key, uint64_t value) {
  begin_value(json, key);
  write_decimal(json->out, value);
}

void json_signed(struct json *json, const char *key, int64_t value) {
  begin_value(json, key);
  write_signed(json->out, value);
}

void json_hex(struct json *json, const char *key, uint64_t value) {
  begin_value(json, key);
  write_text(json->out, "\"0x");
  write_hex(json->out, value);
  write_char(json->out, '"');
}

void json_bytes(struct json *json, const char *key, struct span bytes) {
  begin_value(json, key);
  write_char(json->out, '"');
  for (size_t i = 0; i < bytes.size; i++)
    writer_commit(json->out, format_hex_byte(writer_reserve(json->out, 2), bytes.data[i]));
  write_char(json->out, '"');
}

void json_boolean(struct json *json, const char *key, bool value) {
  begin_value(json, key);
  write_text(json->out, value ? "true" : "false");
}
