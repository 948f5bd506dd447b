/* ICON, CURSOR, BITMAP and FONT, which are made from files of those kinds. */
#include "binutils/windres/script.h"

enum picture_file { ICON_FILE = 1, CURSOR_FILE = 2 };

/* An entry of an .ico or .cur file. In a cursor, `planes` and `depth` are the hot spot. */
struct picture {
  uint8_t width, height, colours; /* A size of zero is 256. */
  uint16_t planes, depth;
  struct span data;
};

static bool take_picture(struct cursor *entries, struct span file, struct picture *picture) {
  picture->width = cursor_u8(entries);
  picture->height = cursor_u8(entries);
  picture->colours = (uint8_t)cursor_u16(entries);
  picture->planes = cursor_u16(entries);
  picture->depth = cursor_u16(entries);
  uint32_t size = cursor_u32(entries);
  uint32_t offset = cursor_u32(entries);
  return !entries->failed && span_slice(file, offset, size, &picture->data);
}

/* The bits per pixel, by the picture's own header. */
static uint16_t stored_depth(struct span data) {
  enum { PNG_DEPTH = 32, DEPTH_OFFSET = 14 };
  struct cursor header = cursor_at(data, DEPTH_OFFSET, false);
  return span_starts_with(data, "\x89PNG", 4) ? PNG_DEPTH : cursor_u16(&header);
}

/* Each picture is a resource of its own, with the next free number. */
static void add_picture(struct script *script, uint16_t type, uint16_t *count, struct span data) {
  if (*count == UINT16_MAX)
    fail_at(&script->lexer.token, "a script has a limit of %d pictures", UINT16_MAX);
  struct resource resource = script->resource;
  resource.type = (struct resource_id){.number = type};
  resource.name = (struct resource_id){.number = ++*count};
  resource.data = data;
  VECTOR_PUSH(script->resources, resource);
  put32(script, (uint32_t)data.size);
  put16(script, *count);
}

static void add_icon(struct script *script, const struct picture *picture) {
  put16(script, picture->width | picture->height << 8);
  put16(script, picture->colours);
  put16(script, picture->planes ? picture->planes : 1);
  put16(script, picture->depth ? picture->depth : stored_depth(picture->data));
  add_picture(script, RT_ICON, &script->icon_count, picture->data);
}

/* The height counts the mask too, and the hot spot goes before the picture. */
static void add_cursor(struct script *script, const struct picture *picture) {
  enum { LARGEST = 256, HOT_SPOT_SIZE = 4 };
  put16(script, picture->width ? picture->width : LARGEST);
  put16(script, 2 * (picture->height ? picture->height : LARGEST));
  put16(script, 1);
  put16(script, stored_depth(picture->data));
  size_t size = HOT_SPOT_SIZE + picture->data.size;
  uint8_t *data = arena_allocate(script->arena, size);
  store_le32(data, picture->planes | (uint32_t)picture->depth << 16);
  memcpy(data + HOT_SPOT_SIZE, picture->data.data, picture->data.size);
  add_picture(script, RT_CURSOR, &script->cursor_count, (struct span){data, size});
}

static void compile_group(struct script *script, enum picture_file kind) {
  const struct token name = script->lexer.token;
  struct span file = read_named_file(script);
  if (span_starts_with(file, "RIFF", 4)) {
    script->resource.type.number = kind == ICON_FILE ? RT_ANIICON : RT_ANICURSOR;
    script->resource.data = file;
    return;
  }
  struct cursor entries = cursor_over(file, false);
  bool is_whole = cursor_u32(&entries) == (uint32_t)kind << 16;
  uint16_t count = cursor_u16(&entries);
  put32(script, (uint32_t)kind << 16);
  put16(script, count);
  uint64_t total = 0;
  for (struct picture picture; is_whole && count; count--) {
    is_whole =
        take_picture(&entries, file, &picture) && (total += picture.data.size) <= 2 * file.size;
    if (is_whole)
      (kind == ICON_FILE ? add_icon : add_cursor)(script, &picture);
  }
  if (!is_whole || entries.failed)
    fail_at(&name, "`%.*s' is not %s file, or is damaged", STRING_ARGUMENTS(name.text),
            kind == ICON_FILE ? "an icon" : "a cursor");
}

void compile_icon(struct script *script) { compile_group(script, ICON_FILE); }

void compile_cursor(struct script *script) { compile_group(script, CURSOR_FILE); }

/* The resource is the file less its first header. */
void compile_bitmap(struct script *script) {
  enum { FILE_HEADER_SIZE = 14 };
  const struct token name = script->lexer.token;
  struct span file = read_named_file(script);
  if (!span_starts_with(file, "BM", 2) || file.size < FILE_HEADER_SIZE)
    fail_at(&name, "`%.*s' is not a bitmap file", STRING_ARGUMENTS(name.text));
  script->resource.data = span_from(file, FILE_HEADER_SIZE);
}

/* The string that the field at OFFSET of a raster font's header points to. */
static const char *font_string(struct span font, size_t offset) {
  struct cursor field = cursor_at(font, offset, false);
  uint32_t start = cursor_u32(&field);
  const char *text = start ? span_string(font, start) : NULL;
  return text ? text : "";
}

/* The directory lists each font's number, the start of its header, its device and its face. */
void compile_font(struct script *script) {
  enum { LISTED_SIZE = 113, DEVICE_OFFSET = 101, FACE_OFFSET = 105 };
  struct span font = script->resource.data = read_named_file(script);
  struct buffer *directory = &script->font_directory;
  if (directory->size == 0)
    buffer_fill(directory, 0, sizeof(uint16_t));
  store_le16(directory->data, (uint16_t)(load_le16(directory->data) + 1));
  buffer_append_uint(directory, script->resource.name.number, 2, false);
  size_t size = font.size < LISTED_SIZE ? font.size : LISTED_SIZE;
  buffer_append(directory, font.data, size);
  buffer_fill(directory, 0, LISTED_SIZE - size);
  buffer_append_string(directory, font_string(font, DEVICE_OFFSET));
  buffer_append_string(directory, font_string(font, FACE_OFFSET));
}

void add_font_directory(struct script *script) {
  static const char name[] = "F\0O\0N\0T\0D\0I\0R";
  if (script->font_directory.size)
    VECTOR_PUSH(script->resources, (struct resource){
                                       .type = {.number = RT_FONTDIR},
                                       .name = {.name = {(const uint8_t *)name, sizeof name}},
                                       .language = script->language,
                                       .memory_flags = MOVEABLE | PRELOAD,
                                       .data = buffer_span(&script->font_directory),
                                       .origin = script->name,
                                   });
}
