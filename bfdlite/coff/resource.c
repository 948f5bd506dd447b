/* Resources' ids and order, the .res file, and merging. */
#include "bfdlite/coff/resource.h"

#include "support/bits.h"
#include "support/sort.h"

enum { NUMBER_MARK = 0xffff, UNIT_SIZE = 2, RES_ALIGNMENT = 4, RES_SIZES_SIZE = 8 };

struct span resource_take_text(struct cursor *cursor) {
  const uint8_t *start = cursor->pos;
  while (cursor_u16(cursor))
    continue;
  return (struct span){start, cursor->failed ? 0 : (size_t)(cursor->pos - start) - UNIT_SIZE};
}

struct resource_id resource_take_id(struct cursor *cursor) {
  struct cursor ahead = *cursor;
  if (cursor_u16(&ahead) != NUMBER_MARK)
    return (struct resource_id){.name = resource_take_text(cursor)};
  *cursor = ahead;
  return (struct resource_id){.number = cursor_u16(cursor)};
}

void resource_append_id(struct buffer *out, struct resource_id id) {
  if (id.name.data)
    buffer_append(out, id.name.data, id.name.size);
  else
    buffer_append_uint(out, NUMBER_MARK, UNIT_SIZE, false);
  buffer_append_uint(out, id.name.data ? 0 : id.number, UNIT_SIZE, false);
}

/* A .res file starts with an empty record, which tells it from one for 16-bit Windows. */
bool is_res_file(struct span bytes) {
  static const uint8_t start[] = {0, 0, 0, 0, 32, 0, 0, 0, 0xff, 0xff, 0, 0, 0xff, 0xff, 0, 0};
  return span_starts_with(bytes, start, sizeof start);
}

static bool read_record(struct span record, struct resource *resource, size_t *size) {
  struct cursor header = cursor_over(record, false);
  uint32_t data_size = cursor_u32(&header);
  uint32_t header_size = cursor_u32(&header);
  resource->type = resource_take_id(&header);
  resource->name = resource_take_id(&header);
  cursor_take(&header, (size_t)(header.pos - record.data) % RES_ALIGNMENT);
  cursor_u32(&header); /* The version of the data's format. */
  resource->memory_flags = cursor_u16(&header);
  resource->language = cursor_u16(&header);
  resource->version = cursor_u32(&header);
  resource->characteristics = cursor_u32(&header);
  *size = align_up((uint64_t)header_size + data_size, RES_ALIGNMENT);
  return !header.failed && header_size >= (size_t)(header.pos - record.data) &&
         span_slice(record, header_size, data_size, &resource->data);
}

bool resources_read_res(struct resource_list *list, struct span bytes, const char *origin,
                        struct error *error) {
  if (!is_res_file(bytes))
    return FAIL(error, "not a 32-bit resource file");
  for (size_t offset = 0, size; offset < bytes.size; offset += size) {
    struct resource resource = {.origin = origin};
    if (!read_record(span_from(bytes, offset), &resource, &size))
      return FAIL(error, "the resource at offset %#zx is cut short or damaged", offset);
    if (!resource_id_is(resource.type, 0) || resource.data.size)
      VECTOR_PUSH(list, resource);
  }
  return true;
}

/* OUT is empty. */
static void write_record_header(struct buffer *out, const struct resource *resource) {
  buffer_fill(out, 0, RES_SIZES_SIZE);
  resource_append_id(out, resource->type);
  resource_append_id(out, resource->name);
  buffer_align(out, RES_ALIGNMENT);
  buffer_append_uint(out, resource->version, 4, false);
  buffer_append_uint(out, resource->memory_flags, 2, false);
  buffer_append_uint(out, resource->language, 2, false);
  buffer_append_uint(out, resource->version, 4, false);
  buffer_append_uint(out, resource->characteristics, 4, false);
  store_le32(out->data, (uint32_t)resource->data.size);
  store_le32(out->data + 4, (uint32_t)out->size);
}

struct span *resources_res_pieces(const struct resource_list *list, struct arena *arena,
                                  size_t *count) {
  enum { PIECES_PER_RECORD = 3 };
  *count = PIECES_PER_RECORD * (list->count + 1);
  struct span *pieces = ARENA_ARRAY(arena, struct span, *count);
  struct buffer header = {0};
  for (size_t i = 0; i <= list->count; i++) {
    const struct resource *resource = i ? &list->items[i - 1] : &(const struct resource){0};
    struct span *record = pieces + PIECES_PER_RECORD * i;
    header.size = 0;
    write_record_header(&header, resource);
    record[0] = (struct span){arena_copy(arena, header.data, header.size), header.size};
    record[1] = resource->data;
    record[2].size = align_up(resource->data.size, RES_ALIGNMENT) - resource->data.size;
  }
  buffer_release(&header);
  return pieces;
}

/* Names come before numbers. */
int resource_id_compare(struct resource_id a, struct resource_id b) {
  if (!a.name.data || !b.name.data)
    return a.name.data ? -1 : b.name.data ? 1 : compare_u64(a.number, b.number);
  for (size_t at = 0; at < a.name.size && at < b.name.size; at += UNIT_SIZE) {
    int order = compare_u64(load_le16(a.name.data + at), load_le16(b.name.data + at));
    if (order)
      return order;
  }
  return compare_u64(a.name.size, b.name.size);
}

int resource_compare(const struct resource *a, const struct resource *b) {
  int order = resource_id_compare(a->type, b->type);
  order = order ? order : resource_id_compare(a->name, b->name);
  return order ? order : compare_u64(a->language, b->language);
}

static int compare_items(const void *a, const void *b, void *context) {
  (void)context;
  return resource_compare(a, b);
}

void resources_sort(struct resource_list *list) {
  sort_stable(list->items, list->count, sizeof *list->items, compare_items, NULL);
}

static const char *id_text(struct resource_id id, struct arena *arena) {
  if (!id.name.data)
    return arena_printf(arena, "%u", id.number);
  char *text = arena_allocate(arena, id.name.size / UNIT_SIZE + 1);
  for (size_t i = 0; i < id.name.size / UNIT_SIZE; i++) {
    uint16_t unit = load_le16(id.name.data + i * UNIT_SIZE);
    text[i] = (char)(unit >= ' ' && unit <= '~' ? unit : '?');
  }
  return text;
}

const char *resource_description(const struct resource *resource, struct arena *arena) {
  return arena_printf(arena, "type %s, name %s, language %#x", id_text(resource->type, arena),
                      id_text(resource->name, arena), resource->language);
}

static bool same_bytes(struct span a, struct span b) {
  return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

/* Fails if the blocks have different strings in one place. */
static bool join_strings(struct resource *kept, const struct resource *other, struct arena *arena) {
  struct cursor blocks[] = {cursor_over(kept->data, false), cursor_over(other->data, false)};
  uint8_t *joined = arena_allocate(arena, kept->data.size + other->data.size);
  size_t size = 0;
  for (unsigned i = 0; i < STRINGS_PER_BLOCK; i++) {
    struct span first = cursor_span(&blocks[0], (size_t)cursor_u16(&blocks[0]) * UNIT_SIZE);
    struct span second = cursor_span(&blocks[1], (size_t)cursor_u16(&blocks[1]) * UNIT_SIZE);
    if (blocks[0].failed || blocks[1].failed ||
        (first.size && second.size && !same_bytes(first, second)))
      return false;
    struct span text = first.size ? first : second;
    memcpy(joined + size, text.data - UNIT_SIZE, UNIT_SIZE + text.size);
    size += UNIT_SIZE + text.size;
  }
  kept->data = (struct span){joined, size};
  return true;
}

/* MinGW's compilers link a default manifest, with no language, after the program's own. */
static bool is_default_manifest(const struct resource *resource) {
  return resource_id_is(resource->type, RT_MANIFEST) && resource_id_is(resource->name, 1) &&
         resource->language == 0;
}

bool resources_merge(struct resource_list *list, struct arena *arena, struct error *error) {
  resources_sort(list);
  size_t count = 0;
  for (size_t i = 0; i < list->count; i++) {
    const struct resource *next = &list->items[i];
    struct resource *kept = count ? &list->items[count - 1] : NULL;
    if (kept && resource_compare(kept, next) == 0) {
      if (!same_bytes(kept->data, next->data) && !is_default_manifest(next) &&
          !(resource_id_is(next->type, RT_STRING) && join_strings(kept, next, arena)))
        return FAIL(error, "duplicate resource: %s, in %s and in %s",
                    resource_description(next, arena), kept->origin, next->origin);
    } else if (kept && is_default_manifest(kept) && resource_id_is(next->type, RT_MANIFEST) &&
               resource_id_is(next->name, 1)) {
      *kept = *next;
    } else {
      list->items[count++] = *next;
    }
  }
  list->count = count;
  return true;
}
