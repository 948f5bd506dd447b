/* Noting statements for the listing, and the directives that shape it. */
#include "gas/debug/line_table.h"
#include "gas/directives/directives.h"
#include "gas/emit.h"
#include "gas/lexer.h"
#include "gas/listing/listing.h"
#include "gas/options.h"

enum { DEFAULT_PAGE_LENGTH = 60 };

void listing_init(struct assembler *as) {
  as->listing = ARENA_NEW(&as->arena, struct listing);
  as->listing->page_length = DEFAULT_PAGE_LENGTH;
}

static struct listed_place end_of(const struct subsection *subsection) {
  const struct fragment *last = subsection->last;
  return (struct listed_place){last, (uint32_t)subsection->bytes.size - last->start};
}

void listing_end_statement(struct assembler *as) {
  struct listing *listing = as->listing;
  if (listing->statements.count)
    VECTOR_LAST(&listing->statements).end = end_of(listing->subsection);
}

static void note_origin(const struct assembler *as, struct listed_statement *statement) {
  statement->line_location = statement->location;
  const struct frame *frame = &as->input.frame;
  for (size_t i = as->input.outer_frames.count; frame->kind != SOURCE_FILE;) {
    frame = &as->input.outer_frames.items[--i];
    statement->depth += statement->depth < UINT8_MAX;
    statement->line_location = frame->start_location + (uint32_t)(frame->resume - frame->start);
  }
}

static bool is_left_out(const struct assembler *as, struct string word) {
  unsigned parts = options.listing.parts;
  if ((parts & LIST_NO_FALSE_BRANCHES) && as->skipping)
    return !is_word(word, ".endif") && !is_word(word, ".else") && !is_word(word, ".elseif");
  return (parts & LIST_NO_DEBUGGING) &&
         string_starts_with(current_section(as)->identity.name, ".debug");
}

void listing_note_statement(struct assembler *as) {
  struct listing *listing = as->listing;
  struct string word = string_between(as->statement, end_of_name(as, as->statement));
  listing_end_statement(as);
  struct listed_statement statement = {
      .start = end_of(as->subsection),
      .location = statement_location(as),
      .is_hidden = is_left_out(as, word) ||
                   listing->hidden_depth + is_word(word, ".nolist") - is_word(word, ".list") > 0,
  };
  if (!as->lines->describes_source) {
    statement.high_level_file = as->lines->next_row.file;
    statement.high_level_line = as->lines->next_row.line;
  }
  note_origin(as, &statement);
  VECTOR_PUSH(&listing->statements, statement);
  listing->subsection = as->subsection;
  char next = word.data[word.length + strspn(word.data + word.length, " \t")];
  if (word.length && !as->skipping && (next == ':' || next == '='))
    name_map_insert(&listing->definitions, word)->number = statement.line_location;
}

static void directive_list(struct assembler *as, int step) {
  if (as->listing)
    as->listing->hidden_depth += step;
}

static void directive_eject(struct assembler *as, int unused) {
  (void)unused;
  if (as->listing)
    VECTOR_LAST(&as->listing->statements).ends_page = true;
}

static void directive_title(struct assembler *as, int is_subtitle) {
  struct string text;
  if (peek(as) != '"')
    text = string_of(arena_copy_string(&as->arena, string_of(take_tidied_text(as))));
  else if (!expect_string(as, &text))
    return;
  if (as->listing)
    *(is_subtitle ? &as->listing->subtitle : &as->listing->title) = text.data;
}

/* .psize LINES[, COLUMNS]. The width comes from the command line. */
static void directive_page_size(struct assembler *as, int unused) {
  (void)unused;
  int64_t lines;
  int64_t columns;
  if (parse_constant(as, &lines) && (!take(as, ',') || parse_constant(as, &columns)) && as->listing)
    as->listing->page_length = lines;
}

const struct directive listing_directives[] = {
    {".list", directive_list, -1},      {".nolist", directive_list, 1},
    {".eject", directive_eject, 0},     {".page", directive_eject, 0},
    {".title", directive_title, false}, {".ttl", directive_title, false},
    {".sbttl", directive_title, true},  {".lflags", directive_ignore, 0},
    {".psize", directive_page_size, 0}, {0},
};
