#include "bfdlite/elf/dynamic.h"

#include "support/bits.h"
#include "support/named_value.h"

static const struct named_value tag_names[] = {
    {DT_NULL, "NULL"},
    {DT_NEEDED, "NEEDED"},
    {DT_PLTRELSZ, "PLTRELSZ"},
    {DT_PLTGOT, "PLTGOT"},
    {DT_HASH, "HASH"},
    {DT_STRTAB, "STRTAB"},
    {DT_SYMTAB, "SYMTAB"},
    {DT_RELA, "RELA"},
    {DT_RELASZ, "RELASZ"},
    {DT_RELAENT, "RELAENT"},
    {DT_STRSZ, "STRSZ"},
    {DT_SYMENT, "SYMENT"},
    {DT_INIT, "INIT"},
    {DT_FINI, "FINI"},
    {DT_SONAME, "SONAME"},
    {DT_RPATH, "RPATH"},
    {DT_SYMBOLIC, "SYMBOLIC"},
    {DT_REL, "REL"},
    {DT_RELSZ, "RELSZ"},
    {DT_RELENT, "RELENT"},
    {DT_PLTREL, "PLTREL"},
    {DT_DEBUG, "DEBUG"},
    {DT_TEXTREL, "TEXTREL"},
    {DT_JMPREL, "JMPREL"},
    {DT_BIND_NOW, "BIND_NOW"},
    {DT_INIT_ARRAY, "INIT_ARRAY"},
    {DT_FINI_ARRAY, "FINI_ARRAY"},
    {DT_INIT_ARRAYSZ, "INIT_ARRAYSZ"},
    {DT_FINI_ARRAYSZ, "FINI_ARRAYSZ"},
    {DT_RUNPATH, "RUNPATH"},
    {DT_FLAGS, "FLAGS"},
    {DT_PREINIT_ARRAY, "PREINIT_ARRAY"},
    {DT_PREINIT_ARRAYSZ, "PREINIT_ARRAYSZ"},
    {DT_SYMTAB_SHNDX, "SYMTAB_SHNDX"},
    {DT_RELRSZ, "RELRSZ"},
    {DT_RELR, "RELR"},
    {DT_RELRENT, "RELRENT"},
    {DT_GNU_FLAGS_1, "GNU_FLAGS_1"},
    {DT_GNU_PRELINKED, "GNU_PRELINKED"},
    {DT_GNU_CONFLICTSZ, "GNU_CONFLICTSZ"},
    {DT_GNU_LIBLISTSZ, "GNU_LIBLISTSZ"},
    {DT_CHECKSUM, "CHECKSUM"},
    {DT_PLTPADSZ, "PLTPADSZ"},
    {DT_MOVEENT, "MOVEENT"},
    {DT_MOVESZ, "MOVESZ"},
    {DT_FEATURE_1, "FEATURE"},
    {DT_POSFLAG_1, "POSFLAG_1"},
    {DT_SYMINSZ, "SYMINSZ"},
    {DT_SYMINENT, "SYMINENT"},
    {DT_ADDRRNGLO, "ADDRRNGLO"},
    {DT_GNU_HASH, "GNU_HASH"},
    {DT_TLSDESC_PLT, "TLSDESC_PLT"},
    {DT_TLSDESC_GOT, "TLSDESC_GOT"},
    {DT_GNU_CONFLICT, "GNU_CONFLICT"},
    {DT_GNU_LIBLIST, "GNU_LIBLIST"},
    {DT_CONFIG, "CONFIG"},
    {DT_DEPAUDIT, "DEPAUDIT"},
    {DT_AUDIT, "AUDIT"},
    {DT_PLTPAD, "PLTPAD"},
    {DT_MOVETAB, "MOVETAB"},
    {DT_SYMINFO, "SYMINFO"},
    {DT_VERSYM, "VERSYM"},
    {DT_RELACOUNT, "RELACOUNT"},
    {DT_RELCOUNT, "RELCOUNT"},
    {DT_FLAGS_1, "FLAGS_1"},
    {DT_VERDEF, "VERDEF"},
    {DT_VERDEFNUM, "VERDEFNUM"},
    {DT_VERNEED, "VERNEED"},
    {DT_VERNEEDNUM, "VERNEEDNUM"},
    {DT_AUXILIARY, "AUXILIARY"},
    {DT_USED, "USED"},
    {DT_FILTER, "FILTER"},
    {0},
};

const char *elf_dynamic_tag_name(uint64_t tag) { return name_of_value(tag_names, tag); }

bool elf_dynamic_tag_is_string(uint64_t tag) {
  static const uint64_t tags[] = {DT_NEEDED,   DT_SONAME, DT_RPATH,     DT_RUNPATH, DT_CONFIG,
                                  DT_DEPAUDIT, DT_AUDIT,  DT_AUXILIARY, DT_USED,    DT_FILTER};
  for (size_t i = 0; i < COUNT_OF(tags); i++)
    if (tags[i] == tag)
      return true;
  return false;
}

struct elf_dynamic_entry elf_dynamic_at(const struct elf_dynamic *dynamic, size_t index) {
  return elf_decode_dynamic_entry(
      dynamic->encoding, dynamic->entries + index * elf_dynamic_entry_size(dynamic->encoding));
}

uint64_t elf_dynamic_value(const struct elf_dynamic *dynamic, uint64_t tag) {
  for (size_t index = dynamic->count; index-- > 0;) {
    struct elf_dynamic_entry entry = elf_dynamic_at(dynamic, index);
    if (entry.tag == tag)
      return entry.value;
  }
  return 0;
}

const char *elf_dynamic_string(const struct elf_dynamic *dynamic, uint64_t tag) {
  for (size_t index = dynamic->count; index-- > 0;) {
    struct elf_dynamic_entry entry = elf_dynamic_at(dynamic, index);
    if (entry.tag == tag)
      return span_string(dynamic->strings, entry.value);
  }
  return NULL;
}

const char *elf_run_path(const struct elf_dynamic *dynamic) {
  const char *run_path = elf_dynamic_string(dynamic, DT_RUNPATH);
  return run_path ? run_path : elf_dynamic_string(dynamic, DT_RPATH);
}

const char *elf_interpreter(const struct elf_file *file) {
  struct elf_segment segment;
  struct span bytes;
  if (!elf_find_segment(file, PT_INTERP, &segment) ||
      !elf_segment_bytes(file, &segment, &bytes, NULL))
    return NULL;
  return span_string(bytes, 0);
}

struct span elf_dynamic_table(const struct elf_file *file, const struct elf_dynamic *dynamic,
                              uint64_t address_tag, uint64_t size) {
  uint64_t address = elf_dynamic_value(dynamic, address_tag);
  struct span bytes = {file->bytes.data, 0};
  if (address)
    elf_bytes_at_address(file, address, &bytes);
  bytes.size = min_u64(bytes.size, size);
  return bytes;
}

struct elf_relocation_table elf_loader_relocations(const struct elf_file *file,
                                                   const struct elf_dynamic *dynamic,
                                                   size_t index) {
  static const struct {
    uint64_t address, size;
  } tags[ELF_LOADER_TABLE_COUNT] = {
      {DT_REL, DT_RELSZ}, {DT_RELA, DT_RELASZ}, {DT_JMPREL, DT_PLTRELSZ}};
  uint64_t tag = tags[index].address;
  uint64_t form = tag == DT_JMPREL ? elf_dynamic_value(dynamic, DT_PLTREL) : tag;
  struct span bytes =
      elf_dynamic_table(file, dynamic, tag, elf_dynamic_value(dynamic, tags[index].size));
  return elf_relocations_in(file->encoding, bytes, form == DT_RELA);
}

static bool find_entries(const struct elf_file *file, const struct elf_section *section,
                         struct span *bytes, struct error *error) {
  if (section->type == SHT_DYNAMIC)
    return elf_section_bytes(file, section, bytes, error);
  /* A file of debug information keeps the segment, but its section says that the bytes are gone. */
  struct elf_segment segment;
  if (!elf_find_segment(file, PT_DYNAMIC, &segment) ||
      elf_section_at(file, elf_find_section(file, ".dynamic")).type == SHT_NOBITS)
    return true;
  return elf_segment_bytes(file, &segment, bytes, error);
}

bool elf_open_dynamic(const struct elf_file *file, struct elf_dynamic *dynamic,
                      struct error *error) {
  *dynamic = (struct elf_dynamic){.encoding = file->encoding};
  struct elf_section section = elf_section_at(file, elf_find_section_of_type(file, SHT_DYNAMIC));
  struct span bytes = {0};
  if (!find_entries(file, &section, &bytes, error))
    return false;

  dynamic->entries = bytes.data;
  size_t room = bytes.size / elf_dynamic_entry_size(file->encoding);
  while (dynamic->count < room)
    if (elf_dynamic_at(dynamic, dynamic->count++).tag == DT_NULL)
      break;

  if (section.type == SHT_DYNAMIC)
    dynamic->strings = elf_string_table(file, section.link);
  if (dynamic->strings.size == 0)
    dynamic->strings =
        elf_dynamic_table(file, dynamic, DT_STRTAB, elf_dynamic_value(dynamic, DT_STRSZ));
  return true;
}
