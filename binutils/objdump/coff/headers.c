/* objdump -p for a COFF or PE file: the headers, then each table that they point to. */
#include "binutils/objdump/coff/parts.h"

#include <time.h>

static const struct flag_name file_flags[] = {
    {0x1, "relocations stripped"},
    {0x2, "executable"},
    {0x4, "line numbers stripped"},
    {0x8, "symbols stripped"},
    {0x20, "large address aware"},
    {0x80, "little endian"},
    {0x100, "32 bit words"},
    {0x200, "debugging information removed"},
    {0x400, "copy to swap file if on removable media"},
    {0x800, "copy to swap file if on network media"},
    {0x1000, "system file"},
    {0x2000, "DLL"},
    {0x4000, "run only on uniprocessor machine"},
    {0x8000, "big endian"},
    {0},
};

static const struct flag_name dll_flags[] = {
    {0x20, "HIGH_ENTROPY_VA"},
    {0x40, "DYNAMIC_BASE"},
    {0x80, "FORCE_INTEGRITY"},
    {0x100, "NX_COMPAT"},
    {0x200, "NO_ISOLATION"},
    {0x400, "NO_SEH"},
    {0x800, "NO_BIND"},
    {0x1000, "APPCONTAINER"},
    {0x2000, "WDM_DRIVER"},
    {0x4000, "GUARD_CF"},
    {0x8000, "TERMINAL_SERVICE_AWARE"},
    {0},
};

static const struct named_value magics[] = {{PE32_MAGIC, "PE32"}, {PE64_MAGIC, "PE32+"}, {0}};

static const struct named_value subsystems[] = {
    {0, "unspecified"},
    {PE_SUBSYSTEM_NATIVE, "NT native"},
    {PE_SUBSYSTEM_WINDOWS, "Windows GUI"},
    {PE_SUBSYSTEM_CONSOLE, "Windows CUI"},
    {PE_SUBSYSTEM_POSIX, "POSIX CUI"},
    {PE_SUBSYSTEM_WINDOWS_CE, "Wince CUI"},
    {PE_SUBSYSTEM_EFI_APPLICATION, "EFI application"},
    {PE_SUBSYSTEM_EFI_BOOT_DRIVER, "EFI boot service driver"},
    {PE_SUBSYSTEM_EFI_RUNTIME_DRIVER, "EFI runtime driver"},
    {PE_SUBSYSTEM_EFI_ROM, "SAL runtime driver"},
    {PE_SUBSYSTEM_XBOX, "XBOX"},
    {0},
};

static const char *const directory_names[PE_DIRECTORY_COUNT] = {
    "Export Directory [.edata (or where ever we found it)]",
    "Import Directory [parts of .idata]",
    "Resource Directory [.rsrc]",
    "Exception Directory [.pdata]",
    "Security Directory",
    "Base Relocation Directory [.reloc]",
    "Debug Directory",
    "Description Directory",
    "Special Directory",
    "Thread Storage Directory [.tls]",
    "Load Configuration Directory",
    "Bound Import Directory",
    "Import Address Table Directory",
    "Delay Import Directory",
    "CLR Runtime Header",
    "Reserved",
};

enum { DECIMAL = 0, LEFT_OUT = -1, VALUE_COLUMN = 24, TAB_WIDTH = 8 };

struct field {
  const char *label, *key;
  uint64_t value;
  int digits;
  const struct named_value *names;
  const struct flag_name *flags;
};

static void write_flag_lines(struct writer *out, const char *indent, const struct flag_name *names,
                             uint64_t flags) {
  for (; names && names->flag; names++)
    if (flags & names->flag)
      write_format(out, "%s%s\n", indent, names->name);
}

static void write_field(struct writer *out, const struct field *field) {
  size_t column = strlen(field->label);
  write_text(out, field->label);
  do
    write_char(out, '\t');
  while ((column += TAB_WIDTH) < VALUE_COLUMN);
  if (field->digits == DECIMAL)
    write_decimal(out, field->value);
  else
    write_hex_zeros(out, field->value, (unsigned)field->digits);
  const char *name = name_of_value(field->names, field->value);
  if (name)
    write_format(out, "\t(%s)", name);
  write_char(out, '\n');
  write_flag_lines(out, "\t\t\t\t\t", field->flags, field->value);
}

static void show_field(const struct view *view, const struct field *field) {
  const char *name = name_of_value(field->names, field->value);
  if (!view->json)
    write_field(view->out, field);
  else if (field->flags)
    json_flags(view->json, field->key, field->flags, (uint32_t)field->value);
  else if (name)
    json_text(view->json, field->key, name);
  else if (field->digits == DECIMAL || ends_with(field->key, "size"))
    json_number(view->json, field->key, field->value);
  else
    json_hex(view->json, field->key, field->value);
}

static void show_optional_header(const struct view *view, const struct pe_header *header) {
  int word = (int)view->object->address_bits / 4;
  const struct field fields[] = {
      {"Magic", "magic", header->magic, 4, .names = magics},
      {"MajorLinkerVersion", "linker_major", header->linker.major, .digits = DECIMAL},
      {"MinorLinkerVersion", "linker_minor", header->linker.minor, .digits = DECIMAL},
      {"SizeOfCode", "code_size", header->code_size, .digits = word},
      {"SizeOfInitializedData", "data_size", header->data_size, .digits = word},
      {"SizeOfUninitializedData", "zeros_size", header->zeros_size, .digits = word},
      {"AddressOfEntryPoint", "entry", header->entry, .digits = word},
      {"BaseOfCode", "code_base", header->code_base, .digits = word},
      {"BaseOfData", "data_base", header->data_base, .digits = word == 8 ? word : LEFT_OUT},
      {"ImageBase", "image_base", header->image_base, .digits = word},
      {"SectionAlignment", "section_alignment", header->section_alignment, .digits = 8},
      {"FileAlignment", "file_alignment", header->file_alignment, .digits = 8},
      {"MajorOSystemVersion", "system_major", header->system.major, .digits = DECIMAL},
      {"MinorOSystemVersion", "system_minor", header->system.minor, .digits = DECIMAL},
      {"MajorImageVersion", "image_major", header->image.major, .digits = DECIMAL},
      {"MinorImageVersion", "image_minor", header->image.minor, .digits = DECIMAL},
      {"MajorSubsystemVersion", "subsystem_major", header->subsystem_version.major,
       .digits = DECIMAL},
      {"MinorSubsystemVersion", "subsystem_minor", header->subsystem_version.minor,
       .digits = DECIMAL},
      {"Win32Version", "win32_version", header->win32_version, .digits = 8},
      {"SizeOfImage", "image_size", header->image_size, .digits = 8},
      {"SizeOfHeaders", "headers_size", header->headers_size, .digits = 8},
      {"CheckSum", "checksum", header->checksum, .digits = 8},
      {"Subsystem", "subsystem", header->subsystem, 8, .names = subsystems},
      {"DllCharacteristics", "dll_attributes", header->dll_flags, 8, .flags = dll_flags},
      {"SizeOfStackReserve", "stack_reserve_size", header->stack_reserve, .digits = word},
      {"SizeOfStackCommit", "stack_commit_size", header->stack_commit, .digits = word},
      {"SizeOfHeapReserve", "heap_reserve_size", header->heap_reserve, .digits = word},
      {"SizeOfHeapCommit", "heap_commit_size", header->heap_commit, .digits = word},
      {"LoaderFlags", "loader_flags", header->loader_flags, .digits = 8},
      {"NumberOfRvaAndSizes", "directory_count", header->directory_count, .digits = 8},
  };
  for (size_t i = 0; i < COUNT_OF(fields); i++)
    if (fields[i].digits != LEFT_OUT)
      show_field(view, &fields[i]);
}

static void write_headers(const struct view *view, const struct coff_file *file) {
  struct writer *out = view->out;
  write_format(out, "\nCharacteristics 0x%x\n", file->flags);
  write_flag_lines(out, "\t", file_flags, file->flags);
  if (is_reproducible(view)) {
    write_format(out, "\nTime/Date\t\t%08" PRIx32, file->time);
    write_text(out, "\t(This is a reproducible build file hash, not a timestamp)\n");
  } else {
    char date[32];
    write_format(out, "\nTime/Date\t\t%s", ctime_r(&(time_t){file->time}, date));
  }
  show_optional_header(view, &file->header);
  write_text(out, "\nThe Data Directory\n");
  for (unsigned i = 0; i < PE_DIRECTORY_COUNT; i++) {
    write_format(out, "Entry %x ", i);
    write_word(out, view->object, file->header.directories[i].address);
    write_format(out, " %08" PRIx32 " %s\n", file->header.directories[i].size, directory_names[i]);
  }
}

static void json_headers(const struct view *view, const struct coff_file *file) {
  struct json *json = view->json;
  json_begin_object(json, "pe_header");
  json_flags(json, "attributes", file_flags, file->flags);
  json_number(json, "time", file->time);
  show_optional_header(view, &file->header);
  json_begin_array(json, "directories");
  for (unsigned i = 0; i < PE_DIRECTORY_COUNT; i++) {
    json_begin_object(json, NULL);
    json_hex(json, "address", file->header.directories[i].address);
    json_number(json, "size", file->header.directories[i].size);
    json_end_object(json);
  }
  json_end_array(json);
  json_end_object(json);
}

void show_coff_headers(const struct view *view) {
  if (view->json)
    json_headers(view, view->object->coff);
  else
    write_headers(view, view->object->coff);
  show_imports(view);
  show_exports(view);
  if (!view->json)
    show_unwind_tables(view);
  show_base_relocations(view);
  show_debug_directory(view);
  if (!view->json)
    show_resources(view);
}
