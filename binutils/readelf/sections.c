/* --section-headers and --section-details, and --lint's checks of the same table. */
#include "binutils/readelf/text.h"
#include "support/diagnostics.h"
#include "support/hex_word.h"

enum { NAME_WIDTH = 17, TYPE_WIDTH = 15, SHF_GNU_MBIND_SECTION = 0x01000000 };

static const struct named_value section_types[] = {
    {SHT_NULL, "NULL"},
    {SHT_PROGBITS, "PROGBITS"},
    {SHT_SYMTAB, "SYMTAB"},
    {SHT_STRTAB, "STRTAB"},
    {SHT_RELA, "RELA"},
    {SHT_HASH, "HASH"},
    {SHT_DYNAMIC, "DYNAMIC"},
    {SHT_NOTE, "NOTE"},
    {SHT_NOBITS, "NOBITS"},
    {SHT_REL, "REL"},
    {SHT_SHLIB, "SHLIB"},
    {SHT_DYNSYM, "DYNSYM"},
    {SHT_INIT_ARRAY, "INIT_ARRAY"},
    {SHT_FINI_ARRAY, "FINI_ARRAY"},
    {SHT_PREINIT_ARRAY, "PREINIT_ARRAY"},
    {SHT_GROUP, "GROUP"},
    {SHT_SYMTAB_SHNDX, "SYMTAB SECTION INDICES"},
    {SHT_RELR, "RELR"},
    {SHT_CREL, "CREL"},
    {0x60000001, "ANDROID_REL"},
    {0x60000002, "ANDROID_RELA"},
    {0x6fff4700, "GNU_INCREMENTAL_INPUTS"},
    {0x6fff4c00, "LLVM_ODRTAB"},
    {0x6fff4c01, "LLVM_LINKER_OPTIONS"},
    {0x6fff4c03, "LLVM_ADDRSIG"},
    {0x6fff4c04, "LLVM_DEPENDENT_LIBRARIES"},
    {0x6fff4c05, "LLVM_SYMPART"},
    {0x6fff4c06, "LLVM_PART_EHDR"},
    {0x6fff4c07, "LLVM_PART_PHDR"},
    {0x6fff4c08, "LLVM_BB_ADDR_MAP_V0"},
    {0x6fff4c09, "LLVM_CALL_GRAPH_PROFILE"},
    {0x6fff4c0a, "LLVM_BB_ADDR_MAP"},
    {0x6fff4c0b, "LLVM_OFFLOADING"},
    {0x6fff4c0c, "LLVM_LTO"},
    {0x6fffff00, "ANDROID_RELR"},
    {0x6ffffff0, "VERSYM"},
    {SHT_GNU_SFRAME, "GNU_SFRAME"},
    {SHT_GNU_ATTRIBUTES, "GNU_ATTRIBUTES"},
    {SHT_GNU_HASH, "GNU_HASH"},
    {SHT_GNU_LIBLIST, "GNU_LIBLIST"},
    {0x6ffffff8, "CHECKSUM"},
    {SHT_GNU_OBJECT_ONLY, "GNU_OBJECT_ONLY"},
    {0x6ffffffa, "SUNW_MOVE"},
    {0x6ffffffb, "SUNW_COMDAT"},
    {0x6ffffffc, "SUNW_SYMINFO"},
    {SHT_GNU_verdef, "VERDEF"},
    {SHT_GNU_verneed, "VERNEED"},
    {SHT_GNU_versym, "VERSYM"},
    {0x7ffffffd, "AUXILIARY"},
    {0x7fffffff, "FILTER"},
    {0},
};

static const char *section_type_name(const struct view *view, uint32_t type, struct label *label) {
  const char *name = name_of_value(section_types, type);
  if (!name)
    name = name_of_value(view->machine->section_types, type);
  if (name)
    return name;
  if (type >= SHT_LOUSER)
    return format_label(label, "LOUSER+%#" PRIx32, type - SHT_LOUSER);
  if (type >= SHT_LOPROC)
    return format_label(label, "LOPROC+%#" PRIx32, type - SHT_LOPROC);
  if (type >= SHT_LOOS)
    return format_label(label, "LOOS+%#" PRIx32, type - SHT_LOOS);
  return format_label(label, "%08" PRIx32 ": <unknown>", type);
}

struct section_flag {
  uint64_t bit;
  char letter;
  const char *word;
};

static const struct section_flag section_flags[] = {
    {SHF_WRITE, 'W', "WRITE"},
    {SHF_ALLOC, 'A', "ALLOC"},
    {SHF_EXECINSTR, 'X', "EXEC"},
    {SHF_MERGE, 'M', "MERGE"},
    {SHF_STRINGS, 'S', "STRINGS"},
    {SHF_INFO_LINK, 'I', "INFO LINK"},
    {SHF_LINK_ORDER, 'L', "LINK ORDER"},
    {SHF_OS_NONCONFORMING, 'O', "OS NONCONF"},
    {SHF_GROUP, 'G', "GROUP"},
    {SHF_TLS, 'T', "TLS"},
    {SHF_COMPRESSED, 'C', "COMPRESSED"},
    {SHF_GNU_RETAIN, 'R', "GNU_RETAIN"},
    {SHF_GNU_MBIND_SECTION, 'D', "GNU_MBIND"},
    {SHF_EXCLUDE, 'E', "EXCLUDE"},
};

/* GNU's section flags have a meaning only for the OS ABIs that define them. */
static bool has_meaning(const struct view *view, uint64_t bit) {
  uint8_t abi = view->elf.header.ident[EI_OSABI];
  if (abi == ELFOSABI_GNU || abi == ELFOSABI_FREEBSD)
    return true;
  return bit == SHF_GNU_MBIND_SECTION ? abi == ELFOSABI_NONE : bit != SHF_GNU_RETAIN;
}

static const struct section_flag *find_flag(const struct view *view, uint64_t bit) {
  for (size_t i = 0; i < COUNT_OF(section_flags); i++)
    if (section_flags[i].bit == bit)
      return has_meaning(view, bit) ? &section_flags[i] : NULL;
  return NULL;
}

static char flag_letter(const struct view *view, uint64_t bit) {
  const struct section_flag *flag = find_flag(view, bit);
  if (flag)
    return flag->letter;
  if (bit == view->machine->section_flag.bit)
    return view->machine->section_flag.letter;
  if (bit & SHF_MASKOS)
    return 'o';
  return bit & SHF_MASKPROC ? 'p' : 'x';
}

/* "WAX". */
static const char *section_flag_letters(const struct view *view, uint64_t flags,
                                        struct label *label) {
  size_t count = 0;
  while (flags && count < sizeof label->text - 1) {
    uint64_t bit = flags & (0 - flags);
    char letter = flag_letter(view, bit);
    label->text[count++] = letter;
    /* One letter stands for all the system's flags, and one for all the processor's. */
    flags &= ~(letter == 'o' ? SHF_MASKOS : letter == 'p' ? SHF_MASKPROC : bit);
  }
  label->text[count] = '\0';
  return label->text;
}

static void write_word(struct writer *out, struct json *json, const char *word, bool *follows) {
  if (json) {
    json_text(json, NULL, word);
  } else {
    write_text(out, *follows ? ", " : "");
    write_text(out, word);
  }
  *follows = true;
}

/* "WRITE, ALLOC, EXEC", or with JSON the items of an array. */
static void write_section_flag_words(struct writer *out, struct json *json, const struct view *view,
                                     uint64_t flags) {
  static const struct named_value ranges[] = {
      {SHF_MASKOS, "OS"}, {SHF_MASKPROC, "PROC"}, {UINT64_MAX, "UNKNOWN"}};
  bool follows = false;
  for (uint64_t rest = flags; rest; rest &= rest - 1) {
    uint64_t bit = rest & (0 - rest);
    const struct section_flag *flag = find_flag(view, bit);
    const char *word = flag ? flag->word : name_of_value(view->machine->section_flag_words, bit);
    if (word) {
      write_word(out, json, word, &follows);
      flags &= ~bit;
    }
  }
  for (size_t i = 0; i < COUNT_OF(ranges); flags &= ~ranges[i++].value) {
    struct label label;
    int digits = view->elf.encoding.is_64 ? 16 : 8;
    uint64_t bits = flags & ranges[i].value;
    if (bits)
      write_word(out, json,
                 format_label(&label, "%s (%0*" PRIx64 ")", ranges[i].name, digits, bits),
                 &follows);
  }
}

static void write_section_flag_key(const struct view *view) {
  write_text(view->out, "Key to Flags:\n"
                        "  W (write), A (alloc), X (execute), M (merge), S (strings), I (info),\n"
                        "  L (link order), O (extra OS processing required), G (group), T (TLS),\n"
                        "  C (compressed), x (unknown), o (OS specific), E (exclude),\n  ");
  if (has_meaning(view, SHF_GNU_RETAIN))
    write_text(view->out, "R (retain), ");
  if (has_meaning(view, SHF_GNU_MBIND_SECTION))
    write_text(view->out, "D (mbind), ");
  if (view->machine->section_flag.bit)
    write_format(view->out, "%c (%s), ", view->machine->section_flag.letter,
                 view->machine->section_flag.meaning);
  write_text(view->out, "p (processor specific)\n");
}

/* Only a 64-bit file needs two lines for a section, and then only in 80 columns. */
static bool takes_two_lines(const struct view *view) {
  return view->elf.encoding.is_64 && !options.wide;
}

static const char *column_titles(const struct view *view) {
  bool is_64 = view->elf.encoding.is_64;
  if (!options.section_details && takes_two_lines(view))
    return "  [Nr] Name              Type             Address           Offset\n"
           "       Size              EntSize          Flags  Link  Info  Align\n";
  if (!options.section_details)
    return is_64
               ? "  [Nr] Name              Type            Address          Off    Size   ES Flg Lk Inf Al\n"
               : "  [Nr] Name              Type            Addr     Off    Size   ES Flg Lk Inf Al\n";
  if (takes_two_lines(view))
    return "  [Nr] Name\n       Type              Address          Offset            Link\n"
           "       Size              EntSize          Info              Align\n       Flags\n";
  return is_64
             ? "  [Nr] Name\n       Type            Address          Off    Size   ES   Lk Inf Al\n       Flags\n"
             : "  [Nr] Name\n       Type            Addr     Off    Size   ES   Lk Inf Al\n       Flags\n";
}

static ALWAYS_INLINE void hex_column(struct writer *out, const char *gap, uint64_t value,
                                     unsigned digits) {
  write_text(out, gap);
  writer_commit(out, format_hex_column(writer_reserve(out, FORMAT_NUMBER_ROOM), value, digits));
}

static ALWAYS_INLINE void decimal_column(struct writer *out, const char *gap, uint64_t value,
                                         unsigned width) {
  write_text(out, gap);
  write_padded(out, value, 10, width, ' ');
}

static void write_one_line(struct writer *out, const struct view *view,
                           const struct elf_section *section) {
  struct label label;
  hex_column(out, " ", section->address, 2 * elf_word_size(view->elf.encoding));
  hex_column(out, " ", section->offset, 6);
  hex_column(out, " ", section->size, 6);
  hex_column(out, " ", section->entry_size, 2);
  write_char(out, ' ');
  if (!options.section_details)
    write_right(out, section_flag_letters(view, section->flags, &label), 3);
  decimal_column(out, " ", section->link, 2);
  decimal_column(out, " ", section->info, 3);
  decimal_column(out, " ", section->alignment, 2);
}

static void write_two_lines(struct writer *out, const struct view *view,
                            const struct elf_section *section) {
  struct label label;
  hex_column(out, "  ", section->address, 16);
  hex_column(out, "  ", section->offset, 8);
  hex_column(out, "\n       ", section->size, 16);
  hex_column(out, "  ", section->entry_size, 16);
  write_char(out, ' ');
  write_right(out, section_flag_letters(view, section->flags, &label), 3);
  decimal_column(out, "      ", section->link, 2);
  decimal_column(out, "   ", section->info, 3);
  decimal_column(out, "     ", section->alignment, 0);
}

static void write_two_detailed_lines(struct writer *out, const struct elf_section *section) {
  hex_column(out, "  ", section->address, 16);
  hex_column(out, "  ", section->offset, 16);
  decimal_column(out, "  ", section->link, 0);
  hex_column(out, "\n       ", section->size, 16);
  hex_column(out, " ", section->entry_size, 16);
  char info[FORMAT_NUMBER_ROOM];
  *format_decimal(info, section->info) = '\0';
  write_spaces(out, 2);
  write_left(out, info, 16);
  decimal_column(out, "  ", section->alignment, 0);
}

static bool read_compression(const struct view *view, const struct elf_section *section,
                             struct elf_compression_header *header) {
  struct span bytes;
  if (!(section->flags & SHF_COMPRESSED) || !elf_section_bytes(&view->elf, section, &bytes, NULL) ||
      bytes.size < elf_compression_header_size(view->elf.encoding))
    return false;
  *header = elf_decode_compression_header(view->elf.encoding, bytes.data);
  return true;
}

static const char *compression_name(uint32_t type, struct label *label) {
  if (type == ELFCOMPRESS_ZLIB || type == ELFCOMPRESS_ZSTD)
    return type == ELFCOMPRESS_ZLIB ? "ZLIB" : "ZSTD";
  return format_label(label, "[<unknown>: 0x%" PRIx32 "]", type);
}

static void write_details(struct writer *out, const struct view *view,
                          const struct elf_section *section) {
  unsigned digits = 2 * elf_word_size(view->elf.encoding);
  hex_column(out, "\n       [", section->flags, digits);
  write_text(out, "]: ");
  write_section_flag_words(out, NULL, view, section->flags);
  struct elf_compression_header header;
  struct label label;
  if (read_compression(view, section, &header)) {
    write_format(out, "\n       %s", compression_name(header.type, &label));
    hex_column(out, ", ", header.size, digits);
    decimal_column(out, ", ", header.alignment, 0);
  } else if (section->flags & SHF_COMPRESSED) {
    write_text(out, "\n       [<corrupt>]");
  }
}

static void write_section_text(const void *table, size_t index, struct writer *out) {
  const struct view *view = table;
  struct elf_section section = elf_section_at(&view->elf, (uint32_t)index);
  decimal_column(out, "  [", index, 2);
  write_text(out, "] ");
  if (options.section_details) {
    write_section_name(out, view, &section);
    write_text(out, "\n      ");
  } else {
    write_clipped_section_name(out, section_name(view, &section), -NAME_WIDTH);
  }

  struct label label;
  const char *type = section_type_name(view, section.type, &label);
  write_char(out, ' ');
  (options.wide ? write_left : write_exactly)(out, type, TYPE_WIDTH);

  if (!takes_two_lines(view))
    write_one_line(out, view, &section);
  else if (options.section_details)
    write_two_detailed_lines(out, &section);
  else
    write_two_lines(out, view, &section);
  if (options.section_details)
    write_details(out, view, &section);
  write_char(out, '\n');
}

static void write_section_json(const void *table, size_t index, struct json *json) {
  const struct view *view = table;
  struct elf_section section = elf_section_at(&view->elf, (uint32_t)index);
  struct label label;
  json_number(json, "index", index);
  json_text(json, "name", elf_section_name(&view->elf, &section));
  json_text(json, "type", section_type_name(view, section.type, &label));
  json_hex(json, "address", section.address);
  json_number(json, "offset", section.offset);
  json_number(json, "size", section.size);
  json_number(json, "entry_size", section.entry_size);
  json_begin_array(json, "flags");
  write_section_flag_words(NULL, json, view, section.flags);
  json_end_array(json);
  json_number(json, "link", section.link);
  json_number(json, "info", section.info);
  json_number(json, "alignment", section.alignment);
  struct elf_compression_header header;
  if (read_compression(view, &section, &header)) {
    json_begin_object(json, "compression");
    json_text(json, "type", compression_name(header.type, &label));
    json_number(json, "size", header.size);
    json_number(json, "alignment", header.alignment);
    json_end_object(json);
  }
}

static void write_heading(const struct view *view) {
  uint32_t count = view->elf.section_count;
  if (view->is_linked && !options.header)
    write_format(view->out, "In linked file '%s': ", view->name);
  if (!options.header)
    write_format(
        view->out, "There %s %" PRIu32 " section header%s, starting at offset %#" PRIx64 ":\n",
        count == 1 ? "is" : "are", count, count == 1 ? "" : "s", view->elf.header.sections_offset);
  if (view->is_linked)
    write_format(view->out, "\nSection Headers in linked file '%s':\n", view->name);
  else
    write_text(view->out, count == 1 ? "\nSection Header:\n" : "\nSection Headers:\n");
  write_text(view->out, column_titles(view));
}

void show_sections(const struct view *view) {
  uint32_t count = view->elf.section_count;
  bool has_titles = count && !view->json;
  if (!count && !view->elf.header.sections_offset)
    write_absence(view, "There are no sections");
  if (has_titles)
    write_heading(view);
  write_rows(view,
             &(struct rows){"sections", count, view, write_section_text, write_section_json, NULL});
  if (has_titles && !options.section_details)
    write_section_flag_key(view);
}

static const char *fault_of(const struct view *view, const struct elf_section *section) {
  if (section->type != SHT_NOBITS && !span_holds(view->elf.bytes, section->offset, section->size))
    return "reaches past the end of the file";
  if (section->link >= view->elf.section_count)
    return "links to a section that does not exist";
  if (section->flags & SHF_INFO_LINK && section->info >= view->elf.section_count)
    return "refers to a section that does not exist";
  if (section->alignment & (section->alignment - 1))
    return "has an alignment that is not a power of two";
  if (section->entry_size && !(section->flags & SHF_COMPRESSED) &&
      section->size % section->entry_size)
    return "does not hold a whole number of entries";
  return section->size ? NULL : "has a size of zero";
}

void check_sections(const struct view *view) {
  for (uint32_t index = 1; index < view->elf.section_count; index++) {
    struct elf_section section = elf_section_at(&view->elf, index);
    const char *fault = fault_of(view, &section);
    if (fault)
      report_warning("%s: section '%s' %s", view->name, section_name(view, &section), fault);
  }
}
