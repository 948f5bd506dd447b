/* Section flags and types: as they are written, and as they follow from a name. */
#include "gas/emit.h"
#include "gas/format/elf/elf.h"
#include "gas/lexer.h"
#include "gas/messages.h"
#include "gas/options.h"

/* The letters "?" and "E", which are no flags in ELF. */
#define SAME_GROUP (UINT64_C(1) << 63)
#define HAS_ENTRIES (UINT64_C(1) << 62)

struct request {
  struct section_identity identity;
  uint32_t type; /* SHT_NULL if not given. */
  uint64_t flags, entry_size;
  bool is_comdat;
};

static const struct named_value flag_letters[] = {
    {SHF_ALLOC, "a"},      {SHF_WRITE, "w"},
    {SHF_EXECINSTR, "x"},  {SHF_MERGE, "M"},
    {SHF_STRINGS, "S"},    {SHF_GROUP, "G"},
    {SHF_TLS, "T"},        {SHF_LINK_ORDER, "o"},
    {SHF_GNU_RETAIN, "R"}, {SHF_EXCLUDE, "e"},
    {SAME_GROUP, "?"},     {HAS_ENTRIES, "E"},
    {SHF_GNU_MBIND, "d"},  {0},
};

static const struct named_value flag_words[] = {
    {SHF_ALLOC, "alloc"},     {SHF_WRITE, "write"}, {SHF_EXECINSTR, "execinstr"},
    {SHF_EXCLUDE, "exclude"}, {SHF_TLS, "tls"},     {0},
};

static const struct named_value type_words[] = {
    {SHT_PROGBITS, "progbits"},
    {SHT_NOBITS, "nobits"},
    {SHT_NOTE, "note"},
    {SHT_INIT_ARRAY, "init_array"},
    {SHT_FINI_ARRAY, "fini_array"},
    {SHT_PREINIT_ARRAY, "preinit_array"},
    {0},
};

static const struct known_section known_sections[] = {
    {".text.", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR},
    {".rodata.", SHT_PROGBITS, SHF_ALLOC},
    {".rodata1", SHT_PROGBITS, SHF_ALLOC},
    {".data.", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE},
    {".data1", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE},
    {".bss.", SHT_NOBITS, SHF_ALLOC | SHF_WRITE},
    {".tdata.", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE | SHF_TLS},
    {".tbss.", SHT_NOBITS, SHF_ALLOC | SHF_WRITE | SHF_TLS},
    {".init", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR},
    {".fini", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR},
    {".plt", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR},
    {".got", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE},
    {".init_array.", SHT_INIT_ARRAY, SHF_ALLOC | SHF_WRITE},
    {".fini_array.", SHT_FINI_ARRAY, SHF_ALLOC | SHF_WRITE},
    {".preinit_array.", SHT_PREINIT_ARRAY, SHF_ALLOC | SHF_WRITE},
    {".noinit.", SHT_NOBITS, SHF_ALLOC | SHF_WRITE},
    {".persistent.bss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE},
    {".persistent.", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE},
    {".gnu.linkonce.b.", SHT_NOBITS, SHF_ALLOC | SHF_WRITE},
    {".gnu.linkonce.n.", SHT_NOBITS, SHF_ALLOC | SHF_WRITE},
    {".gnu.linkonce.p.", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE},
    {".dynamic", SHT_DYNAMIC, SHF_ALLOC},
    {".dynstr", SHT_STRTAB, SHF_ALLOC},
    {".hash", SHT_HASH, SHF_ALLOC},
    {".gnu.hash", SHT_GNU_HASH, SHF_ALLOC},
    {".relr.dyn", SHT_RELR, SHF_ALLOC},
    {".interp", SHT_PROGBITS, 0},
    {".comment", SHT_PROGBITS, 0},
    {".gnu_object_only", SHT_GNU_OBJECT_ONLY, SHF_EXCLUDE},
    {".gnu.lto_*", SHT_PROGBITS, SHF_EXCLUDE},
    {".note.GNU-stack", SHT_PROGBITS, 0},
    {".note*", SHT_NOTE, 0},
    {".stabstr", SHT_STRTAB, 0},
    {0},
};

static const struct named_value *find_word(const struct named_value *table, struct string word) {
  for (; table && table->name; table++)
    if (string_is(word, table->name))
      return table;
  return NULL;
}

static bool name_matches(struct string name, const char *pattern) {
  size_t stem = strlen(pattern) - 1;
  if (name.length < stem || memcmp(name.data, pattern, stem) != 0)
    return false;
  if (pattern[stem] == '.')
    return name.length == stem || name.data[stem] == '.';
  return pattern[stem] == '*' || string_is(name, pattern);
}

static const struct known_section *find_known(const struct known_section *table,
                                              struct string name) {
  for (; table && table->name; table++)
    if (name_matches(name, table->name))
      return table;
  return NULL;
}

static bool read_flag_letters(struct assembler *as, struct request *request) {
  while (*as->pos != '"') {
    struct string letter = {as->pos, 1};
    const struct named_value *flag = find_word(flag_letters, letter);
    if (flag || (flag = find_word(as->target->section_flags, letter))) {
      request->flags |= flag->value;
      as->pos++;
    } else if (is_digit(*as->pos)) {
      char *end;
      request->flags |= strtoull(as->pos, &end, 0);
      as->pos = end;
    } else {
      error_here(as, "unrecognized .section attribute: want a,d,e,o,w,x,E,G,M,R,S,T,? or number");
      skip_line(as);
      return false;
    }
  }
  as->pos++;
  return true;
}

static bool read_type(struct assembler *as, struct request *request) {
  struct string word;
  if (peek(as) != '"') {
    as->pos++;
    word = take_word(as);
  } else if (!expect_string(as, &word)) {
    return false;
  }
  const struct named_value *type = find_word(type_words, word);
  if (type || (type = find_word(as->target->section_types, word)))
    request->type = (uint32_t)type->value;
  else if (is_digit(word.data[0]))
    request->type = (uint32_t)strtoul(word.data, NULL, 0);
  else
    warn_in_statement(as, "unrecognized section type `%.*s'", STRING_ARGUMENTS(word));
  return true;
}

/* Takes a comma only if WORD follows it, and then takes that too. */
static bool take_comma_and(struct assembler *as, const char *word) {
  const char *start = as->pos;
  if (take(as, ',') && take_keyword(as, word))
    return true;
  as->pos = start;
  return false;
}

/* Whether a comma is next, and after it something other than `unique`. Takes the comma. */
static bool take_flag_argument(struct assembler *as) {
  const char *start = as->pos;
  bool is_unique = take_comma_and(as, "unique");
  as->pos = start;
  return !is_unique && take(as, ',');
}

/* With --sectname-subst, each %S in NAME stands for the name of the current section. */
static struct string with_current_name(struct assembler *as, struct string name) {
  if (!options.substitutes_section_names)
    return name;
  struct writer *out = &as->scratch;
  writer_clear(out);
  const char *text = name.data;
  const char *end = text + name.length;
  for (const char *mark; (mark = memmem(text, (size_t)(end - text), "%S", 2)); text = mark + 2) {
    write_string(out, string_between(text, mark));
    write_string(out, current_section(as)->identity.name);
    source_charge_expansion(as, current_section(as)->identity.name.length);
  }
  write_string(out, string_between(text, end));
  return string_of(arena_copy_string(&as->arena, string_of(writer_c_string(out))));
}

static bool read_group(struct assembler *as, struct request *request) {
  if (!take(as, ',')) {
    warn_in_statement(as, "group name for SHF_GROUP not specified");
    return true;
  }
  if (!expect_loose_name(as, &request->identity.group))
    return false;
  request->identity.group = with_current_name(as, request->identity.group);
  request->is_comdat = take_comma_and(as, "comdat") || take_comma_and(as, ".gnu.linkonce") ||
                       string_starts_with(request->identity.name, ".gnu.linkonce");
  return true;
}

/* Strings that are not merged have characters of one byte, unless a number says otherwise. */
static bool has_default_entry_size(struct assembler *as, const struct request *request) {
  const char *start = as->pos;
  bool is_stated = take_flag_argument(as) &&
                   (is_digit(peek(as)) || !(request->flags & (SHF_GROUP | SHF_LINK_ORDER)));
  as->pos = start;
  return !is_stated && !(request->flags & (SHF_MERGE | HAS_ENTRIES));
}

static void read_entry_size(struct assembler *as, struct request *request) {
  int64_t size = 1;
  if (!has_default_entry_size(as, request) &&
      !(take(as, ',') && parse_constant(as, &size) && size > 0)) {
    warn_in_statement(as, "the section's entity size is missing or invalid");
    request->flags &= ~(uint64_t)(SHF_MERGE | SHF_STRINGS);
    return;
  }
  request->entry_size = (uint64_t)size;
}

static void read_linked_symbol(struct assembler *as, struct request *request) {
  struct string *name = &request->identity.linked_symbol;
  /* As a symbol, the name of a section comes to stand for that section. */
  if (expect_loose_name(as, name) && name->length && !is_digit(name->data[0]))
    symbol_named(as, *name);
}

static uint32_t read_small_number(struct assembler *as) {
  int64_t number;
  if (parse_constant(as, &number) && (uint64_t)number > UINT32_MAX)
    error_in_statement(as, "%lld is out of range for a section", (long long)number);
  return (uint32_t)number;
}

/* What follows the type: each flag that needs an argument takes one, in a fixed order. */
static bool read_flag_arguments(struct assembler *as, struct request *request) {
  if (request->flags & (SHF_MERGE | SHF_STRINGS | HAS_ENTRIES))
    read_entry_size(as, request);
  if ((request->flags & SHF_LINK_ORDER) && take_flag_argument(as))
    read_linked_symbol(as, request);
  if ((request->flags & SHF_GROUP) && !read_group(as, request))
    return false;
  if ((request->flags & SHF_GNU_MBIND) && take_flag_argument(as))
    request->identity.info = read_small_number(as);
  if (take_comma_and(as, "unique") && expect(as, ','))
    request->identity.unique = (uint64_t)read_small_number(as) + 1;
  return !as->statement_failed;
}

/* Solaris's form: `#alloc, #write`. Only a target whose comments start otherwise can see it. */
static bool read_flag_words(struct assembler *as, struct request *request) {
  do {
    const struct named_value *flag = take(as, '#') ? find_word(flag_words, take_word(as)) : NULL;
    if (!flag)
      return REJECT(as, "expected the section's flags, in quotes");
    request->flags |= flag->value;
  } while (take(as, ','));
  return true;
}

static bool read_optional_type(struct assembler *as, struct request *request) {
  const char *start = as->pos;
  if (take(as, ',') && peek(as) && strchr("@%\"", *as->pos))
    return read_type(as, request);
  as->pos = start;
  return true;
}

/* "+FLAGS" and "-FLAGS" describe a section by how it differs from the current one. */
static void inherit(struct request *request, const struct section *current, bool removes) {
  uint64_t inherited = current->flags | SAME_GROUP;
  uint64_t removed = removes ? request->flags : 0;
  removed |= removed & SHF_GROUP ? SAME_GROUP : 0;
  request->flags = (request->flags | inherited) & ~removed;
  if (request->type == SHT_NULL)
    request->type = current->type;
  bool had_flagged_size = inherited & (SHF_MERGE | SHF_STRINGS);
  if (!request->entry_size && !(removed & HAS_ENTRIES) &&
      (!had_flagged_size || (request->flags & (SHF_MERGE | SHF_STRINGS))))
    request->entry_size = current->entry_size;
  if ((request->flags & SHF_LINK_ORDER) && !request->identity.linked_symbol.length)
    request->identity.linked_symbol = current->identity.linked_symbol;
}

static bool read_attributes(struct assembler *as, struct request *request) {
  if (!take(as, '"'))
    return read_flag_words(as, request);
  bool removes = *as->pos == '-';
  bool inherits = removes || *as->pos == '+';
  as->pos += inherits;
  if (!read_flag_letters(as, request) || !read_optional_type(as, request) ||
      (!removes && !read_flag_arguments(as, request)))
    return false;
  if (inherits)
    inherit(request, current_section(as), removes);
  if ((request->flags & SAME_GROUP) && !(request->flags & SHF_GROUP)) {
    request->identity.group = current_section(as)->identity.group;
    request->is_comdat = current_section(as)->is_comdat;
  }
  request->identity.is_retained = request->flags & SHF_GNU_RETAIN;
  request->flags &= ~(SAME_GROUP | HAS_ENTRIES | SHF_GROUP);
  return true;
}

static bool is_array_type(uint32_t type) {
  return type == SHT_INIT_ARRAY || type == SHT_FINI_ARRAY || type == SHT_PREINIT_ARRAY;
}

static void apply_conventions(struct assembler *as, struct request *request,
                              const struct known_section *known) {
  const uint64_t always_allowed =
      SHF_LINK_ORDER | SHF_MASKOS | SHF_MASKPROC | SHF_MERGE | SHF_STRINGS;
  struct string name = request->identity.name;
  if (request->type == SHT_NULL || is_array_type(known->type))
    request->type = known->type;
  else if (request->type != known->type && known->type != SHT_NOTE && request->type < SHT_LOPROC)
    warn_in_statement(as, "setting incorrect section type for %.*s", STRING_ARGUMENTS(name));

  if (!(request->flags & ~known->flags & ~always_allowed))
    request->flags |= known->flags;
  else if (known->flags && !request->identity.group.length)
    warn_in_statement(as, "setting incorrect section attributes for %.*s", STRING_ARGUMENTS(name));
}

static const struct known_section *conventions_for(const struct assembler *as, struct string name) {
  const struct known_section *known = find_known(as->target->known_sections, name);
  return known ? known : find_known(known_sections, name);
}

static uint64_t entry_size_of(const struct assembler *as, const struct request *request) {
  if (is_array_type(request->type))
    return address_size(as);
  if (request->type == SHT_DYNAMIC)
    return 2 * (uint64_t)address_size(as);
  return request->type == SHT_HASH ? sizeof(uint32_t) : request->entry_size;
}

static struct section *create(struct assembler *as, struct request *request) {
  const struct known_section *known = conventions_for(as, request->identity.name);
  if (known)
    apply_conventions(as, request, known);
  struct section *section = section_new(
      as, &request->identity, request->type ? request->type : SHT_PROGBITS, request->flags);
  section->entry_size = entry_size_of(as, request);
  section->is_comdat = request->is_comdat;
  section->location = statement_location(as);
  return section;
}

/* A section keeps what it was first given. Leaving the attributes out is no change. */
static void check_unchanged(struct assembler *as, const struct request *request,
                            const struct section *section) {
  const uint64_t compared =
      SHF_ALLOC | SHF_WRITE | SHF_EXECINSTR | SHF_MERGE | SHF_STRINGS | SHF_TLS;
  const char *changed = NULL;
  if (request->type && request->type != section->type && !is_array_type(section->type))
    changed = "type";
  else if (request->flags && ((request->flags ^ section->flags) & compared))
    changed = "attributes";
  else if ((request->flags & SHF_MERGE) && request->entry_size != section->entry_size)
    changed = "entity size";
  if (!changed)
    return;
  struct string name = request->identity.name;
  const struct known_section *known = conventions_for(as, name);
  if (!known)
    error_in_statement(as, "changed section %s for %.*s", changed, STRING_ARGUMENTS(name));
  else if (same_text(changed, "type") || (request->flags & compared & ~section->flags))
    warn_in_statement(as, "ignoring changed section %s for %.*s", changed, STRING_ARGUMENTS(name));
}

struct subsection *read_section_request(struct assembler *as, bool allows_subsection) {
  struct request request = {0};
  int64_t number = 0;
  if (!expect_loose_name(as, &request.identity.name))
    return NULL;
  request.identity.name = with_current_name(as, request.identity.name);
  bool has_more = take(as, ',');
  if (has_more && allows_subsection && is_digit(peek(as)))
    has_more = parse_constant(as, &number) && take(as, ',');
  if (has_more && !read_attributes(as, &request))
    return NULL;
  struct section *section = section_find(as, &request.identity);
  if (section) {
    check_unchanged(as, &request, section);
    section->flags |= request.flags & (SHF_MASKOS | SHF_MASKPROC);
  }
  return subsection_of(as, section ? section : create(as, &request), number);
}
