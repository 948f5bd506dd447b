/* The debug directory, whose CodeView entry names the .pdb file that belongs to the image. */
#include "binutils/objdump/coff/parts.h"
#include "support/bits.h"

enum { ENTRY_SIZE = 28, TYPE_CODEVIEW = 2, TYPE_REPRODUCIBLE = 16, GUID_SIZE = 16 };

static const char description[] = "a debug directory";

struct debug_entry {
  uint32_t type, size, address, offset;
};

struct codeview {
  uint8_t guid[GUID_SIZE];
  uint32_t age;
  const char *path;
};

static size_t entry_count(const struct view *view, struct span table) {
  uint32_t size = view->object->coff->header.directories[PE_DIRECTORY_DEBUG].size;
  return min_u64(size, table.size) / ENTRY_SIZE;
}

static struct debug_entry entry_at(struct span table, size_t index) {
  const uint8_t *at = table.data + index * ENTRY_SIZE;
  return (struct debug_entry){
      (uint32_t)load_uint(at + 12, 4, false), (uint32_t)load_uint(at + 16, 4, false),
      (uint32_t)load_uint(at + 20, 4, false), (uint32_t)load_uint(at + 24, 4, false)};
}

bool is_reproducible(const struct view *view) {
  uint32_t address = view->object->coff->header.directories[PE_DIRECTORY_DEBUG].address;
  struct span table = place_at(view, address).bytes;
  for (size_t i = 0; i < entry_count(view, table); i++)
    if (entry_at(table, i).type == TYPE_REPRODUCIBLE)
      return true;
  return false;
}

static const char *type_name(uint32_t type) {
  static const char *const names[] = {
      "Unknown", "COFF",        "CodeView",      "FPO",     "Misc",     "Exception",
      "Fixup",   "OMAP-to-SRC", "OMAP-from-SRC", "Borland", "Reserved", "CLSID",
      "Feature", "CoffGrp",     "ILTCG",         "MPX",     "Repro"};
  return names[type < COUNT_OF(names) ? type : 0];
}

static bool read_codeview(const struct view *view, const struct debug_entry *entry,
                          struct codeview *codeview) {
  /* A GUID starts with three numbers, which are shown with their high bytes first. */
  static const uint8_t guid_order[GUID_SIZE] = {3, 2, 1,  0,  5,  4,  7,  6,
                                                8, 9, 10, 11, 12, 13, 14, 15};
  struct span record;
  if (entry->type != TYPE_CODEVIEW ||
      !span_slice(view->object->bytes, entry->offset, entry->size, &record) ||
      !span_starts_with(record, "RSDS", 4))
    return false;
  struct cursor cursor = cursor_at(record, 4, false);
  const uint8_t *guid = cursor_take(&cursor, GUID_SIZE);
  codeview->age = cursor_u32(&cursor);
  codeview->path = cursor_string(&cursor);
  for (size_t i = 0; guid && i < GUID_SIZE; i++)
    codeview->guid[i] = guid[guid_order[i]];
  return !cursor.failed;
}

static void write_entry(const struct view *view, const struct debug_entry *entry) {
  struct writer *out = view->out;
  write_format(out, " %2u  %14s %08x %08x %08x\n", entry->type, type_name(entry->type), entry->size,
               entry->address, entry->offset);
  struct codeview codeview;
  if (!read_codeview(view, entry, &codeview))
    return;
  write_text(out, "(format RSDS signature ");
  for (size_t i = 0; i < GUID_SIZE; i++)
    write_hex_zeros(out, codeview.guid[i], 2);
  write_format(out, " age %u pdb ", codeview.age);
  write_name(out, &options.names, *codeview.path ? codeview.path : "(none)");
  write_text(out, ")\n");
}

static void json_entry(const struct view *view, const struct debug_entry *entry) {
  struct json *json = view->json;
  json_begin_object(json, NULL);
  json_text(json, "type", type_name(entry->type));
  json_number(json, "size", entry->size);
  json_number(json, "offset", entry->offset);
  struct codeview codeview;
  if (read_codeview(view, entry, &codeview)) {
    json_bytes(json, "signature", (struct span){codeview.guid, GUID_SIZE});
    json_number(json, "age", codeview.age);
    json_text(json, "path", codeview.path);
  }
  json_end_object(json);
}

void show_debug_directory(const struct view *view) {
  struct image_place place = find_directory(view, PE_DIRECTORY_DEBUG, description);
  if (!place.section)
    return;
  if (view->json) {
    json_begin_array(view->json, "debug_directory");
  } else {
    write_directory_place(view, PE_DIRECTORY_DEBUG, description, place.section);
    write_text(view->out, "\nType                Size     Rva      Offset\n");
  }
  for (size_t i = 0; i < entry_count(view, place.bytes); i++) {
    struct debug_entry entry = entry_at(place.bytes, i);
    (view->json ? json_entry : write_entry)(view, &entry);
  }
  if (view->json)
    json_end_array(view->json);
}
