/* nm --json: a line for each object, and one for an archive's index. */
#include "binutils/inspect/records.h"
#include "binutils/nm/nm.h"

void json_listed_symbol(struct json *json, const struct listing *listing,
                        const struct listed_symbol *listed) {
  struct object_symbol symbol = *listed->symbol;
  if (!object_symbol_is_common(&symbol))
    symbol.size = listed->size;
  json_begin_object(json, NULL);
  json_symbol_fields(json, &options.names, listing->object, &symbol);
  char letter = letter_of(&symbol);
  json_string(json, "letter", (struct string){&letter, 1});
  struct source_position position;
  if (listing->lines && find_symbol_line(listing->lines, listed->symbol, &position))
    json_source_fields(json, &options.names,
                       &(struct source_position){.file = position.file, .line = position.line});
  json_end_object(json);
}

void json_index_entry(struct json *json, const struct archive_symbol *symbol, const char *member) {
  json_begin_object(json, NULL);
  json_symbol_name(json, "name", &options.names, symbol->name);
  json_text(json, "member", member);
  json_number(json, "offset", symbol->member_offset);
  json_end_object(json);
}
