/* The options that choose dumps. */
#include "binutils/dwarf_dump/options.h"

#include "binutils/dwarf_dump/dwarf_dump.h"
#include "support/diagnostics.h"

struct dump_options dump_options = {.follows_links = true, .depth = UINT64_MAX};

enum link_choice { LINKS_UNCHANGED, LINKS_FOLLOWED, LINKS_IGNORED };

static const struct dump_choice {
  char letter;
  const char *name;
  uint32_t kinds;
  enum link_choice links;
} choices[] = {
    {'a', "abbrev", .kinds = DUMP_ABBREV},
    {'A', "addr", .kinds = DUMP_ADDR},
    {'r', "aranges", .kinds = DUMP_ARANGES},
    {'r', "ranges", .kinds = DUMP_ARANGES},
    {'c', "cu_index", .kinds = DUMP_CU_INDEX},
    {'L', "decodedline", .kinds = DUMP_DECODED_LINES},
    {'f', "frames", .kinds = DUMP_FRAMES},
    {'F', "frames-interp", .kinds = DUMP_FRAMES | DUMP_FRAME_TABLES},
    {'g', "gdb_index", .kinds = DUMP_NAME_INDEX},
    {'i', "info", .kinds = DUMP_INFO},
    {'k', "links", .kinds = DUMP_LINKS},
    {'o', "loc", .kinds = DUMP_LOCATIONS},
    {'m', "macro", .kinds = DUMP_MACROS},
    {'p', "pubnames", .kinds = DUMP_PUBNAMES},
    {'t', "pubtypes", .kinds = DUMP_PUBTYPES},
    {'R', "Ranges", .kinds = DUMP_RANGES},
    {'l', "rawline", .kinds = DUMP_RAW_LINES},
    {'l', "line", .kinds = DUMP_RAW_LINES},
    {'s', "str", .kinds = DUMP_STRINGS},
    {'O', "str-offsets", .kinds = DUMP_STRING_OFFSETS},
    {'u', "trace_abbrev", .kinds = DUMP_VMS},
    {'T', "trace_aranges", .kinds = DUMP_VMS},
    {'U', "trace_info", .kinds = DUMP_VMS},
    {'K', "follow-links", .links = LINKS_FOLLOWED},
    {'N', "no-follow-links", .links = LINKS_IGNORED},
    {'E', "do-not-use-debuginfod", .links = LINKS_UNCHANGED},
};

static void apply(const struct dump_choice *choice) {
  if (choice->kinds == DUMP_VMS)
    usage_error("the dump '%s' is not supported: it is for OpenVMS on Itanium", choice->name);
  dump_options.kinds |= choice->kinds;
  if (choice->links != LINKS_UNCHANGED)
    dump_options.follows_links = choice->links == LINKS_FOLLOWED;
}

/* Chooses by LETTER, or by NAME if LETTER is zero. */
static void choose(char letter, struct string name) {
  for (size_t i = 0; i < COUNT_OF(choices); i++) {
    if (letter ? letter == choices[i].letter : string_is(name, choices[i].name)) {
      apply(&choices[i]);
      return;
    }
  }
  if (letter == 'D' || string_is(name, "use-debuginfod"))
    usage_error("'use-debuginfod' is not supported: binlite does not use the network");
  report_warning("Unrecognized debug option '%.*s'", STRING_ARGUMENTS(name));
}

static void choose_everything(void) {
  dump_options.kinds |= (DUMP_VMS - 1) & ~(DUMP_DECODED_LINES | DUMP_FRAME_TABLES);
  dump_options.follows_links = true;
}

static void choose_by_letters(const struct option_row *row, const char *letters) {
  (void)row;
  if (!letters)
    choose_everything();
  for (; letters && *letters; letters++)
    choose(*letters, (struct string){letters, 1});
}

static void choose_by_names(const struct option_row *row, const char *names) {
  (void)row;
  if (!names) {
    choose_everything();
    return;
  }
  struct string rest = string_of(names);
  for (struct string name; string_next_field(&rest, ',', &name);)
    choose(0, name);
}

#define LETTERS_HELP "Dump DWARF: all of it, or the kinds among aArcLfFgikompRlstO"
#define NAMES_HELP                                                                                 \
  "The same by name: abbrev, addr, aranges, cu_index, decodedline, frames, frames-interp, "        \
  "gdb_index, info, links, loc, macro, pubnames, Ranges, rawline, str, pubtypes, str-offsets; "    \
  "follow-links (K), no-follow-links (N)"

static const struct option_row shared_rows[] = {
    {NULL, "dwarf-depth", "N", "Leave out entries at depth N or deeper",
     .number = &dump_options.depth},
    {NULL, "dwarf-start", "OFFSET", "Show the entry at OFFSET, its children and later siblings",
     .number = &dump_options.start},
    {NULL, "dwarf-check", NULL, "Accepted: the dumps always check", .no_effect = true},
    {0},
};

const struct option_row readelf_dwarf_options[] = {
    {"w", NULL, "[LETTERS]", LETTERS_HELP, .handle = choose_by_letters},
    {NULL, "debug-dump", "[KIND,...]", NAMES_HELP, .handle = choose_by_names},
    {.include = shared_rows},
    {0},
};

const struct option_row objdump_dwarf_options[] = {
    {"W", NULL, "[LETTERS]", LETTERS_HELP, .handle = choose_by_letters},
    {NULL, "dwarf", "[KIND,...]", NAMES_HELP, .handle = choose_by_names},
    {.include = shared_rows},
    {0},
};

void dwarf_dump_choose_debugging(void) {
  choose_everything();
  dump_options.always_names_file = true;
}

bool dwarf_dump_requested(void) { return dump_options.kinds != 0; }

bool dwarf_dump_follows_links(void) { return dump_options.follows_links; }
