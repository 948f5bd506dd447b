/* Names, source texts and positions. */
#include "cc/source/unit.h"

#include "cc/source/message.h"
#include "support/input_file.h"
#include "support/memory.h"

/* From this much text on, clearing a huge page costs less than the heap's small faults. */
enum { LARGE_UNIT = 48 << 10 };

struct name *intern(struct unit *unit, struct string text) {
  struct name_entry *entry = name_map_insert(&unit->names, text);
  if (!entry->pointer) {
    struct name *name = ARENA_NEW(&unit->arena, struct name);
    name->text = (struct string){arena_copy_string(&unit->arena, text), text.length};
    entry->name = name->text.data;
    entry->pointer = name;
  }
  return entry->pointer;
}

struct name *intern_text(struct unit *unit, const char *text) {
  return intern(unit, string_of(text));
}

static struct string replace_trigraphs(struct unit *unit, struct string raw) {
  static const char endings[] = "=(/)'<!>-";
  static const char meanings[] = "#[\\]^{|}~";
  if (!memmem(raw.data, raw.length, "??", 2))
    return raw;
  char *copy = arena_allocate(&unit->arena, raw.length + TEXT_INPUT_PADDING);
  char *to = copy;
  for (const char *at = raw.data; at < raw.data + raw.length;) {
    const char *ending = at[0] == '?' && at[1] == '?' && at[2] ? strchr(endings, at[2]) : NULL;
    *to++ = ending ? meanings[ending - endings] : *at;
    at += ending ? 3 : 1;
  }
  return string_between(copy, to);
}

/* The next backslash that ends a line, with the text up to the next line. Empty if none. */
static struct string find_splice(const char *at, const char *end) {
  while ((at = memchr(at, '\\', (size_t)(end - at)))) {
    const char *after = at + 1;
    while (*after == ' ' || *after == '\t' || *after == '\r')
      after++;
    if (*after == '\n')
      return string_between(at, after + 1);
    at = after;
  }
  return string_between(end, end);
}

struct source_text *prepare_text(struct unit *unit, struct string raw) {
  struct source_text *content = ARENA_NEW(&unit->arena, struct source_text);
  content->text = unit->settings.trigraphs ? replace_trigraphs(unit, raw) : raw;
  const char *at = content->text.data;
  const char *end = at + content->text.length;
  struct string splice = find_splice(at, end);
  if (!splice.length)
    return content;

  char *copy = arena_allocate(&unit->arena, content->text.length + TEXT_INPUT_PADDING);
  char *to = copy;
  for (;; splice = find_splice(at, end)) {
    to = mempcpy(to, at, (size_t)(splice.data - at));
    if (!splice.length)
      break;
    VECTOR_PUSH(&content->splices, (uint32_t)(to - copy));
    at = splice.data + splice.length;
  }
  content->text = string_between(copy, to);
  return content;
}

struct source_text *prepare_made_text(struct unit *unit, struct string text) {
  char *copy = arena_allocate(&unit->arena, text.length + TEXT_INPUT_PADDING);
  if (text.length)
    memcpy(copy, text.data, text.length);
  return prepare_text(unit, (struct string){copy, text.length});
}

struct source *add_source(struct unit *unit, struct source_text *content, const char *path,
                          struct location included_at) {
  if (content->text.length >= UINT32_MAX - unit->last_offset)
    fail_at(unit, included_at, "%s: the source text passes the limit of 4 GiB in all", path);
  if (unit->last_offset + content->text.length >= LARGE_UNIT)
    expect_large_heap(SIZE_MAX);
  struct source *source = ARENA_NEW(&unit->arena, struct source);
  *source = (struct source){content, path, unit->last_offset + 1, .included_at = included_at};
  unit->last_offset = source->base + (uint32_t)content->text.length;
  VECTOR_PUSH(&unit->sources, source);
  return source;
}

struct location outermost_site(const struct unit *unit, struct location location) {
  while (location.expansion)
    location = unit->expansions.items[location.expansion - 1].site;
  return location;
}

static void find_line_starts(struct source_text *content) {
  const char *start = content->text.data;
  const char *end = start + content->text.length;
  size_t splice = 0;
  VECTOR_PUSH(&content->line_starts, 0);
  for (const char *at = start;;) {
    at = memchr(at, '\n', (size_t)(end - at));
    uint32_t next = at ? (uint32_t)(++at - start) : UINT32_MAX;
    for (; splice < content->splices.count && content->splices.items[splice] < next; splice++)
      VECTOR_PUSH(&content->line_starts, content->splices.items[splice]);
    if (!at)
      return;
    VECTOR_PUSH(&content->line_starts, next);
  }
}

/* The line that holds OFFSET, counted from zero. */
static uint32_t line_index(const struct source_text *content, uint32_t offset) {
  size_t low = 0;
  for (size_t high = content->line_starts.count; high - low > 1;) {
    size_t middle = (low + high) / 2;
    *(content->line_starts.items[middle] <= offset ? &low : &high) = middle;
  }
  return (uint32_t)low;
}

static const struct source *source_at(const struct unit *unit, uint32_t offset) {
  size_t low = 0;
  for (size_t high = unit->sources.count; high - low > 1;) {
    size_t middle = (low + high) / 2;
    *(unit->sources.items[middle]->base <= offset ? &low : &high) = middle;
  }
  return unit->sources.items[low];
}

static const struct line_mark *mark_before(const struct source *source, uint32_t offset) {
  size_t low = 0;
  for (size_t high = source->marks.count; low < high;) {
    size_t middle = (low + high) / 2;
    if (source->marks.items[middle].offset <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low ? &source->marks.items[low - 1] : NULL;
}

struct position position_of(const struct unit *unit, struct location location) {
  const struct source *source = source_at(unit, location.offset);
  struct source_text *content = source->content;
  if (!content->line_starts.count)
    find_line_starts(content);
  uint32_t offset = location.offset - source->base;
  uint32_t index = line_index(content, offset);
  uint32_t start = content->line_starts.items[index];
  size_t end = index + 1 < content->line_starts.count ? content->line_starts.items[index + 1]
                                                      : content->text.length;
  struct position position = {
      .source = source,
      .path = source->path,
      .line = index + 1,
      .column = offset - start + 1,
      .is_system = source->is_system,
      .line_text = {content->text.data + start, end - start},
  };
  const struct line_mark *mark = mark_before(source, offset);
  if (mark) {
    position.path = mark->path;
    position.line = mark->line + index - line_index(content, mark->offset);
    position.is_system = mark->is_system;
  }
  return position;
}

const char *main_source_path(const struct unit *unit) {
  const struct source *source = unit->sources.items[0];
  return unit->settings.is_preprocessed && source->marks.count ? source->marks.items[0].path
                                                               : unit->path;
}

const char *remap_path(struct unit *unit, const struct string_list *maps, const char *path) {
  for (size_t i = maps->count; i-- > 0;) {
    const char *equals = strchr(maps->items[i], '=');
    size_t length = equals ? (size_t)(equals - maps->items[i]) : 0;
    if (equals && strncmp(path, maps->items[i], length) == 0)
      return arena_printf(&unit->arena, "%s%s", equals + 1, path + length);
  }
  return path;
}
