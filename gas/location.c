/* A source gets an index of its lines and line markers when it is first asked about. */
#include "gas/location.h"

#include "support/bits.h"

/* From the line at `index` on, lines count from `place`. A null file means the true place. */
struct line_marker {
  uint32_t index;
  struct file_line place;
};

struct line_index {
  struct VECTOR(uint32_t) starts;
  struct VECTOR(struct line_marker) markers;
};

struct source *location_source(struct assembler *as, uint32_t location) {
  size_t low = 0;
  size_t high = as->input.sources.count;
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    if (as->input.sources.items[middle].start_location <= location)
      low = middle;
    else
      high = middle;
  }
  return &as->input.sources.items[low];
}

static const char *after_blanks(const char *text) { return text + strspn(text, " \t"); }

/* TEXT follows the opening quote. The preprocessor escapes only quotes and backslashes. */
static struct string marker_file(struct assembler *as, const char *text) {
  char *name = arena_allocate(&as->arena, strcspn(text, "\n") + 1);
  size_t length = 0;
  for (; *text && *text != '"' && *text != '\n'; text++) {
    if (*text == '\\' && (text[1] == '\\' || text[1] == '"'))
      text++;
    name[length++] = *text;
  }
  return (struct string){name, length};
}

/* Reads `# 12 "file"` or `.linefile 12 "file"`. The compiler's `# 0 "" 2` returns to the true
   place. */
static bool parse_marker(struct assembler *as, const char *line, struct file_line *place) {
  static const char directive[] = ".linefile";
  const char *text = after_blanks(line);
  if (*line == '#')
    text = after_blanks(line + 1);
  else if (*text == '.' && starts_with(text, directive))
    text = after_blanks(text + strlen(directive));
  else
    return false;
  if (digit_value(*text) > 9)
    return false;
  for (place->line = 0; digit_value(*text) <= 9; text++)
    place->line = place->line * 10 + digit_value(*text);
  text = after_blanks(text);
  if (*text != '"')
    return false;
  place->file = text[1] == '"' ? (struct string){0} : marker_file(as, text + 1);
  return true;
}

static const struct line_index *index_of(struct assembler *as, struct source *source) {
  if (source->lines)
    return source->lines;
  source_await_rest(as);
  struct line_index *index = source->lines = ARENA_NEW(&as->arena, struct line_index);
  const char *end = source->text.data + source->text.length;
  for (const char *line = source->text.data; line;) {
    VECTOR_PUSH(&index->starts, (uint32_t)(line - source->text.data));
    struct line_marker marker = {.index = (uint32_t)index->starts.count};
    if (source->kind == SOURCE_FILE && parse_marker(as, line, &marker.place))
      VECTOR_PUSH(&index->markers, marker);
    const char *line_end = memchr(line, '\n', (size_t)(end - line));
    line = line_end ? line_end + 1 : NULL;
  }
  return index;
}

/* Counts from 0. */
static uint32_t line_number(struct assembler *as, struct source *source, uint32_t location) {
  const struct line_index *index = index_of(as, source);
  size_t low = 0;
  size_t high = index->starts.count;
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    if (index->starts.items[middle] <= location - source->start_location)
      low = middle;
    else
      high = middle;
  }
  return (uint32_t)low;
}

/* The last marker that holds for LINE, or null. */
static const struct line_marker *marker_for(const struct line_index *index, uint32_t line) {
  size_t low = 0;
  size_t high = index->markers.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (index->markers.items[middle].index <= line)
      low = middle + 1;
    else
      high = middle;
  }
  return low ? &index->markers.items[low - 1] : NULL;
}

struct file_line location_file_line(struct assembler *as, uint32_t location) {
  struct source *source = location_source(as, location);
  uint32_t line = line_number(as, source, location);
  /* Arguments hold no line breaks, so an expansion has its body's lines, once or over and over. */
  while (source->kind != SOURCE_FILE) {
    uint32_t lines_into_body = source->body_lines ? line % source->body_lines : 0;
    uint32_t body = source->body;
    source = location_source(as, body);
    line = line_number(as, source, body) + lines_into_body;
  }
  const struct line_marker *marker = marker_for(source->lines, line);
  if (marker && marker->place.file.data)
    return (struct file_line){marker->place.file, marker->place.line + (line - marker->index)};
  return (struct file_line){source->name, line + 1};
}

uint32_t location_physical_line(struct assembler *as, uint32_t location) {
  return line_number(as, location_source(as, location), location) + 1;
}

struct string location_line_text(struct assembler *as, uint32_t location, size_t *column) {
  struct source *source = location_source(as, location);
  uint32_t line = line_number(as, source, location);
  const struct line_index *index = source->lines;
  size_t start = index->starts.items[line];
  size_t end =
      line + 1 < index->starts.count ? index->starts.items[line + 1] - 1 : source->text.length;
  if (end > start && source->text.data[end - 1] == '\r')
    end--;
  *column = min_u64(location - source->start_location, end) - start;
  return (struct string){source->text.data + start, end - start};
}

uint32_t location_outside_macros(struct assembler *as, uint32_t location) {
  for (const struct source *source = location_source(as, location); source->kind != SOURCE_FILE;
       source = location_source(as, source->caller))
    if (source->kind == SOURCE_MACRO)
      location = source->caller;
  return location;
}
