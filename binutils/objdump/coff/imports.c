/* The import tables: for each library, the names or ordinals that the image takes from it. */
#include "binutils/objdump/coff/parts.h"

struct library {
  uint32_t lookups, time, forwarders, name, addresses;
};

struct import {
  uint64_t entry, ordinal; /* With a name, the ordinal is only a hint. */
  const char *name;        /* Null for an import by ordinal. */
  uint64_t bound_address;
};

static const char description[] = "an import table";

static struct library read_library(struct cursor *cursor) {
  struct library library;
  library.lookups = cursor_u32(cursor);
  library.time = cursor_u32(cursor);
  library.forwarders = cursor_u32(cursor);
  library.name = cursor_u32(cursor);
  library.addresses = cursor_u32(cursor);
  return library;
}

static struct import decode_import(const struct view *view, uint64_t entry) {
  uint64_t by_ordinal = UINT64_C(1) << (view->object->address_bits - 1);
  if (entry & by_ordinal)
    return (struct import){.entry = entry, .ordinal = entry - by_ordinal};
  struct cursor hint = cursor_over(place_at(view, entry).bytes, false);
  return (struct import){entry, cursor_u16(&hint), .name = string_at(view, entry + 2)};
}

static void write_import(const struct view *view, const struct import *import, bool is_bound) {
  struct writer *out = view->out;
  write_format(out, "\t%" PRIx64 "\t ", import->entry);
  if (!import->name && view->object->address_bits == 64)
    write_format(out, "%4x%08" PRIx64, 0, import->ordinal);
  else
    write_padded(out, import->ordinal, 10, 4, ' ');
  write_text(out, "  ");
  write_name(out, &options.names, import->name ? import->name : "<none>");
  if (is_bound)
    write_format(out, "\t%04" PRIx32, (uint32_t)import->bound_address);
  write_char(out, '\n');
}

static void json_import(struct json *json, const struct import *import, bool is_bound) {
  json_begin_object(json, NULL);
  json_text(json, "name", import->name);
  json_number(json, import->name ? "hint" : "ordinal", import->ordinal);
  if (is_bound)
    json_hex(json, "address", import->bound_address);
  json_end_object(json);
}

/* Libraries could all share one long table, so together they get the ROOM that the file has. */
static void show_entries(const struct view *view, const struct library *library, size_t *room) {
  unsigned size = view->object->address_bits / 8;
  bool is_bound = library->time && library->lookups && library->lookups != library->addresses;
  struct cursor addresses = cursor_over(place_at(view, library->addresses).bytes, false);
  struct cursor lookups =
      library->lookups ? cursor_over(place_at(view, library->lookups).bytes, false) : addresses;
  for (uint64_t entry; *room && (entry = cursor_uint(&lookups, size)); --*room) {
    struct import import = decode_import(view, entry);
    import.bound_address = cursor_uint(&addresses, size);
    if (view->json)
      json_import(view->json, &import, is_bound);
    else
      write_import(view, &import, is_bound);
  }
}

static void show_library(const struct view *view, const struct library *library, size_t *room) {
  const char *name = string_at(view, library->name);
  if (view->json) {
    json_begin_object(view->json, NULL);
    json_text(view->json, "library", name);
    json_begin_array(view->json, "symbols");
    show_entries(view, library, room);
    json_end_array(view->json);
    json_end_object(view->json);
    return;
  }
  write_text(view->out, "\n\tDLL Name: ");
  write_name(view->out, &options.names, name);
  write_text(view->out, "\n\tvma:  Hint/Ord Member-Name Bound-To\n");
  show_entries(view, library, room);
  write_char(view->out, '\n');
}

static void write_heading(const struct view *view, const struct object_section *section) {
  write_directory_place(view, PE_DIRECTORY_IMPORTS, description, section);
  write_text(view->out, "\nThe Import Tables (interpreted ");
  write_name(view->out, &options.names, section->name);
  write_text(view->out, " section contents)\n"
                        " vma:            Hint    Time      Forward  DLL       First\n"
                        "                 Table   Stamp     Chain    Name      Thunk\n");
}

void show_imports(const struct view *view) {
  struct image_place place = find_directory(view, PE_DIRECTORY_IMPORTS, description);
  if (!place.section)
    return;
  if (view->json)
    json_begin_array(view->json, "imports");
  else
    write_heading(view, place.section);
  uint32_t address = view->object->coff->header.directories[PE_DIRECTORY_IMPORTS].address;
  size_t room = view->object->bytes.size / 4;
  for (struct cursor cursor = cursor_over(place.bytes, false);;) {
    uint32_t offset = (uint32_t)(cursor.pos - place.bytes.data);
    struct library library = read_library(&cursor);
    if (!cursor.failed && !view->json)
      write_format(view->out, " %08x\t%08x %08x %08x %08x %08x\n", address + offset,
                   library.lookups, library.time, library.forwarders, library.name,
                   library.addresses);
    if (cursor.failed || (!library.lookups && !library.addresses))
      break;
    show_library(view, &library, &room);
  }
  if (view->json)
    json_end_array(view->json);
}
