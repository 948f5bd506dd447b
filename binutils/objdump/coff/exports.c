/* The export tables: addresses by ordinal, and names that lead to ordinals. */
#include "binutils/objdump/coff/parts.h"
#include "support/diagnostics.h"

struct exports {
  uint32_t flags, time;
  struct pe_version version;
  uint32_t name, first_ordinal, address_count, name_count;
  uint32_t addresses_address, names_address, indexes_address;
  struct span addresses, names, indexes;
};

static const char description[] = "an export table";

static bool read_exports(const struct view *view, struct span bytes, struct exports *exports) {
  struct cursor cursor = cursor_over(bytes, false);
  exports->flags = cursor_u32(&cursor);
  exports->time = cursor_u32(&cursor);
  exports->version.major = cursor_u16(&cursor);
  exports->version.minor = cursor_u16(&cursor);
  exports->name = cursor_u32(&cursor);
  exports->first_ordinal = cursor_u32(&cursor);
  exports->address_count = cursor_u32(&cursor);
  exports->name_count = cursor_u32(&cursor);
  exports->addresses_address = cursor_u32(&cursor);
  exports->names_address = cursor_u32(&cursor);
  exports->indexes_address = cursor_u32(&cursor);
  return !cursor.failed &&
         span_table(place_at(view, exports->addresses_address).bytes, 0, exports->address_count, 4,
                    &exports->addresses) &&
         span_table(place_at(view, exports->names_address).bytes, 0, exports->name_count, 4,
                    &exports->names) &&
         span_table(place_at(view, exports->indexes_address).bytes, 0, exports->name_count, 2,
                    &exports->indexes);
}

static uint32_t entry_at(struct span table, unsigned size, size_t index) {
  return (uint32_t)load_uint(table.data + index * size, size, false);
}

/* An address within the tables themselves is that of another library's name for the symbol. */
static const char *forwarded_name(const struct view *view, uint32_t address) {
  struct pe_extent tables = view->object->coff->header.directories[PE_DIRECTORY_EXPORTS];
  return address - tables.address < tables.size ? string_at(view, address) : NULL;
}

static void write_address_line(const struct view *view, const char *label, uint32_t address) {
  write_text(view->out, label);
  write_word(view->out, view->object, address);
}

static void write_header(const struct view *view, const struct exports *exports,
                         const struct object_section *section) {
  struct writer *out = view->out;
  write_directory_place(view, PE_DIRECTORY_EXPORTS, description, section);
  write_text(out, "\nThe Export Tables (interpreted ");
  write_name(out, &options.names, section->name);
  write_format(out, " section contents)\n\nExport Flags \t\t\t%x\nTime/Date stamp \t\t%x\n",
               exports->flags, exports->time);
  write_format(out, "Major/Minor \t\t\t%d/%d\n", exports->version.major, exports->version.minor);
  write_address_line(view, "Name \t\t\t\t", exports->name);
  write_char(out, ' ');
  write_name(out, &options.names, string_at(view, exports->name));
  write_format(out, "\nOrdinal Base \t\t\t%u\nNumber in:\n", exports->first_ordinal);
  write_format(out, "\tExport Address Table \t\t%08x\n", exports->address_count);
  write_format(out, "\t[Name Pointer/Ordinal] Table\t%08x\nTable Addresses", exports->name_count);
  write_address_line(view, "\n\tExport Address Table \t\t", exports->addresses_address);
  write_address_line(view, "\n\tName Pointer Table \t\t", exports->names_address);
  write_address_line(view, "\n\tOrdinal Table \t\t\t", exports->indexes_address);
}

static void write_tables(const struct view *view, const struct exports *exports) {
  struct writer *out = view->out;
  write_format(out, "\n\nExport Address Table -- Ordinal Base %u\n", exports->first_ordinal);
  for (uint32_t i = 0; i < exports->address_count; i++) {
    uint32_t address = entry_at(exports->addresses, 4, i);
    if (!address)
      continue;
    const char *forwarded = forwarded_name(view, address);
    write_format(out, "\t[%4u] +base[%4u] %04x %s", i, exports->first_ordinal + i, address,
                 forwarded ? "Forwarder RVA -- " : "Export RVA");
    write_name(out, &options.names, forwarded ? forwarded : "");
    write_char(out, '\n');
  }
  write_text(out, "\n[Ordinal/Name Pointer] Table\n");
  for (uint32_t i = 0; i < exports->name_count; i++) {
    write_format(out, "\t[%4u] ", entry_at(exports->indexes, 2, i));
    write_name(out, &options.names, string_at(view, entry_at(exports->names, 4, i)));
    write_char(out, '\n');
  }
}

static void json_export(const struct view *view, const struct exports *exports, uint32_t index,
                        const char *name) {
  uint32_t address = entry_at(exports->addresses, 4, index);
  const char *forwarded = forwarded_name(view, address);
  json_begin_object(view->json, NULL);
  json_text(view->json, "name", name);
  json_number(view->json, "ordinal", (uint64_t)exports->first_ordinal + index);
  if (forwarded)
    json_text(view->json, "forwards_to", forwarded);
  else
    json_hex(view->json, "address", view->object->coff->header.image_base + address);
  json_end_object(view->json);
}

static void json_exports(const struct view *view, const struct exports *exports) {
  bool *has_name = ARENA_ARRAY(view->object->arena, bool, exports->address_count);
  json_begin_object(view->json, "exports");
  json_text(view->json, "library", string_at(view, exports->name));
  json_begin_array(view->json, "symbols");
  for (uint32_t i = 0; i < exports->name_count; i++) {
    uint32_t index = entry_at(exports->indexes, 2, i);
    if (index >= exports->address_count)
      continue;
    has_name[index] = true;
    json_export(view, exports, index, string_at(view, entry_at(exports->names, 4, i)));
  }
  for (uint32_t i = 0; i < exports->address_count; i++)
    if (!has_name[i] && entry_at(exports->addresses, 4, i))
      json_export(view, exports, i, NULL);
  json_end_array(view->json);
  json_end_object(view->json);
}

void show_exports(const struct view *view) {
  struct image_place place = find_directory(view, PE_DIRECTORY_EXPORTS, description);
  struct exports exports;
  if (!place.section)
    return;
  if (!read_exports(view, place.bytes, &exports)) {
    report_error("%s: the export tables run past the end of their section", view->file->name);
  } else if (view->json) {
    json_exports(view, &exports);
  } else {
    write_header(view, &exports, place.section);
    write_tables(view, &exports);
  }
}
