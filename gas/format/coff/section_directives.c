/* A COFF section's characteristics and COMDAT selection: as .section and .linkonce give them, and
   as they follow from its name. */
#include "gas/emit.h"
#include "gas/format/coff/coff.h"
#include "gas/lexer.h"
#include "gas/messages.h"

#define READ_ONLY_DATA (COFF_SECTION_DATA | COFF_SECTION_READ)
#define WRITABLE_DATA (READ_ONLY_DATA | COFF_SECTION_WRITE)
#define DEBUGGING_DATA (READ_ONLY_DATA | COFF_SECTION_DISCARDABLE)

/* The first row that matches a name holds. */
static const struct convention {
  const char *name; /* A final '*' stands for anything. */
  uint8_t alignment;
  uint32_t characteristics; /* If this is not zero, it overrides what the source says. */
} conventions[] = {
    {".text*", 16, 0},
    {".rdata", 16, READ_ONLY_DATA},
    {".rdata*", 16, 0},
    {".data*", 16, 0},
    {".bss", 16, 0},
    {".xdata", 4, READ_ONLY_DATA},
    {".pdata", 4, READ_ONLY_DATA},
    {".edata", 4, READ_ONLY_DATA},
    {".reloc", 4, DEBUGGING_DATA},
    {".debug*", 1, DEBUGGING_DATA},
    {".zdebug*", 1, DEBUGGING_DATA},
    {".gnu.linkonce.wi.*", 1, DEBUGGING_DATA},
    {".stabstr*", 1, DEBUGGING_DATA},
    {".stab*", 4, DEBUGGING_DATA},
    {"*", 4, 0},
};

static const struct named_value selections[] = {
    {COFF_SELECT_ANY, "discard"},
    {COFF_SELECT_ONLY, "one_only"},
    {COFF_SELECT_SAME_SIZE, "same_size"},
    {COFF_SELECT_SAME_CONTENTS, "same_contents"},
    {COFF_SELECT_ASSOCIATED, "associative"},
    {COFF_SELECT_LARGEST, "largest"},
    {COFF_SELECT_NEWEST, "newest"},
    {0},
};

struct request {
  struct section_identity identity;
  uint32_t characteristics; /* Zero if there are no flags. */
  uint64_t alignment;       /* Zero if none is given. */
  uint8_t selection;
};

static const struct convention *convention_for(struct string name) {
  for (const struct convention *row = conventions;; row++) {
    size_t stem = strlen(row->name) - 1;
    if (row->name[stem] == '*' ? name.length >= stem && memcmp(name.data, row->name, stem) == 0
                               : string_is(name, row->name))
      return row;
  }
}

static void make_comdat(struct section *section, uint8_t selection) {
  section->coff.selection = selection;
  section->is_comdat = selection;
}

void start_coff_section(struct section *section) {
  const struct convention *convention = convention_for(section->identity.name);
  section->alignment = convention->alignment;
  section->coff.characteristics = convention->characteristics;
  if (string_starts_with(section->identity.name, ".gnu.linkonce"))
    make_comdat(section, COFF_SELECT_ANY);
}

/* Letters act from left to right, so that "rw" is writable and "wr" is not. */
static bool read_flag_letters(struct assembler *as, struct request *request) {
  static const struct flag_letter {
    char letter;
    uint32_t set, cleared;
  } letters[] = {
      {'d', COFF_SECTION_DATA | COFF_SECTION_WRITE, COFF_SECTION_ZEROS},
      {'r', COFF_SECTION_DATA, COFF_SECTION_WRITE | COFF_SECTION_ZEROS},
      {'x', COFF_SECTION_CODE | COFF_SECTION_EXECUTE, COFF_SECTION_WRITE | COFF_SECTION_ZEROS},
      {'w', COFF_SECTION_WRITE, 0},
      {'b', COFF_SECTION_ZEROS, COFF_SECTION_DATA},
      {'s', COFF_SECTION_DATA | COFF_SECTION_SHARED | COFF_SECTION_WRITE, COFF_SECTION_ZEROS},
      {'y', 0, COFF_SECTION_READ | COFF_SECTION_WRITE},
      {'n', COFF_SECTION_REMOVE, 0},
      {'e', COFF_SECTION_REMOVE, 0},
      {'i', COFF_SECTION_INFO, 0},
      {'D', COFF_SECTION_DISCARDABLE, 0},
      {'a', 0, 0},
  };
  const uint32_t plain = COFF_SECTION_READ | COFF_SECTION_WRITE;
  uint32_t bits = plain;
  bool asks_to_write = false;
  for (; *as->pos != '"'; as->pos++) {
    if (is_digit(*as->pos)) {
      request->alignment = UINT64_C(1) << digit_value(*as->pos);
      continue;
    }
    const struct flag_letter *row = letters;
    while (row->letter != *as->pos)
      if (++row == letters + COUNT_OF(letters))
        return REJECT(as, "unknown section attribute: want b,d,e,i,n,r,s,w,x,y,D or a digit");
    bool is_read_only_code = row->letter == 'r' && (bits & COFF_SECTION_CODE);
    bits = (bits | (is_read_only_code ? 0 : row->set)) & ~row->cleared;
    asks_to_write = row->letter == 'w' || (asks_to_write && row->letter != 'r');
    bits |= asks_to_write ? COFF_SECTION_WRITE : 0;
  }
  as->pos++;
  if ((bits & ~(COFF_SECTION_DISCARDABLE | COFF_SECTION_INFO)) == plain)
    bits |= COFF_SECTION_DATA;
  /* The alignment's bits keep a section that has no other from seeming to have no flags. */
  request->characteristics = bits ? bits : COFF_SECTION_ALIGNMENT;
  return true;
}

static uint8_t read_selection(struct assembler *as) {
  struct string word = take_word(as);
  for (const struct named_value *row = selections; row->name; row++)
    if (is_word(word, row->name))
      return (uint8_t)row->value;
  error_at_text(as, word.data, "unrecognized COMDAT selection `%.*s'", STRING_ARGUMENTS(word));
  return 0;
}

/* [, SELECTION, SYMBOL][, unique, NUMBER], which clang writes. */
static bool read_comdat(struct assembler *as, struct request *request) {
  while (take(as, ',')) {
    int64_t number = 0;
    if (take_keyword(as, "unique")) {
      bool is_read = expect(as, ',') && parse_constant(as, &number);
      request->identity.unique = (uint64_t)(uint32_t)number + 1;
      return is_read;
    }
    request->selection = read_selection(as);
    if (!request->selection || !expect(as, ',') || !expect_name(as, &request->identity.group))
      return false;
  }
  return true;
}

static struct section *create(struct assembler *as, const struct request *request) {
  uint32_t bits = request->characteristics ? request->characteristics : WRITABLE_DATA;
  uint64_t flags = SHF_ALLOC | (bits & COFF_SECTION_WRITE ? SHF_WRITE : 0) |
                   (bits & COFF_SECTION_CODE ? SHF_EXECINSTR : 0);
  struct section *section = section_new(
      as, &request->identity, bits & COFF_SECTION_ZEROS ? SHT_NOBITS : SHT_PROGBITS, flags);
  if (!section->coff.characteristics)
    section->coff.characteristics = bits;
  if (request->alignment)
    section->alignment = request->alignment;
  if (request->selection)
    make_comdat(section, request->selection);
  section->location = statement_location(as);
  return section;
}

/* A section keeps what it was first given. */
static void check_unchanged(struct assembler *as, const struct request *request,
                            const struct section *section) {
  bool is_code = request->characteristics & COFF_SECTION_CODE;
  if (request->characteristics && is_code != (bool)(section->flags & SHF_EXECINSTR))
    warn_in_statement(as, "ignoring changed section attributes for %.*s",
                      STRING_ARGUMENTS(section->identity.name));
}

/* NAME[, "FLAGS"[, ...]] or NAME, SUBSECTION */
struct subsection *read_coff_section(struct assembler *as, bool allows_subsection) {
  (void)allows_subsection;
  struct request request = {0};
  int64_t number = 0;
  if (!expect_loose_name(as, &request.identity.name))
    return NULL;
  if (take(as, ',') &&
      !(take(as, '"') ? read_flag_letters(as, &request) && read_comdat(as, &request)
                      : parse_constant(as, &number))) {
    skip_line(as);
    return NULL;
  }
  struct section *section = section_find(as, &request.identity);
  if (section)
    check_unchanged(as, &request, section);
  else
    section = create(as, &request);
  section_raise_alignment(section, request.alignment);
  /* clang names .xdata again to add a handler's data, which must follow the latest unwind record.
   */
  if (number == 0 && string_starts_with(request.identity.name, ".xdata"))
    return section->last_subsection;
  return subsection_of(as, section, number);
}

/* The part of a name that tells one function's section from another's: "$f", or ".unlikely". */
static struct string suffix_of(struct string name) {
  size_t start = 1;
  while (start < name.length && name.data[start] != '$' && name.data[start] != '.')
    start++;
  return start < name.length ? (struct string){name.data + start, name.length - start}
                             : string_of("");
}

struct section *companion_section(struct assembler *as, const char *stem,
                                  const struct section *code) {
  struct writer name = {0};
  write_text(&name, stem);
  write_string(&name, suffix_of(code->identity.name));
  struct section_identity identity = {.name = writer_text(&name), .group = code->identity.group};
  struct section *section = section_find(as, &identity);
  if (!section) {
    identity.name.data = arena_copy_string(&as->arena, identity.name);
    section = section_new(as, &identity, SHT_PROGBITS, SHF_ALLOC);
    section->location = code->location;
    make_comdat(section, identity.group.length ? COFF_SELECT_ASSOCIATED : code->coff.selection);
  }
  writer_release(&name);
  return section;
}

struct section *coff_frame_section(struct assembler *as, const char *name, uint64_t flags,
                                   const struct section *code) {
  return code->is_comdat ? companion_section(as, name, code)
                         : section_named(as, name, SHT_PROGBITS, flags);
}

/* .linkonce [SELECTION] */
static void directive_linkonce(struct assembler *as, int unused) {
  (void)unused;
  uint8_t selection = at_statement_end(as) ? COFF_SELECT_ANY : read_selection(as);
  if (selection == COFF_SELECT_ASSOCIATED)
    error_in_statement(as, "only .section can name the symbol that a section is associated with");
  else
    make_comdat(current_section(as), selection);
}

const struct directive coff_section_directives[] = {
    {".linkonce", directive_linkonce, 0},
    {0},
};
