#include "binutils/readelf/section_words.h"

enum { SHF_GNU_MBIND_SECTION = 0x01000000 };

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
    {0x6ffffff4, "GNU_SFRAME"},
    {SHT_GNU_ATTRIBUTES, "GNU_ATTRIBUTES"},
    {SHT_GNU_HASH, "GNU_HASH"},
    {SHT_GNU_LIBLIST, "GNU_LIBLIST"},
    {0x6ffffff8, "CHECKSUM"},
    {0x6ffffff9, "GNU_OBJECT_ONLY"},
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

const char *section_type_name(const struct view *view, uint32_t type, struct label *label) {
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

const char *section_flag_letters(const struct view *view, uint64_t flags, struct label *label) {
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

void write_section_flag_words(struct writer *out, struct json *json, const struct view *view,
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

void write_section_flag_key(const struct view *view) {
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
