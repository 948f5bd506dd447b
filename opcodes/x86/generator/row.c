#include "opcodes/x86/generator/row.h"

#include <stdlib.h>

enum { NAME_FIELD, OPERANDS_FIELD, ENCODING_FIELD, SIZES_FIELD, FEATURES_FIELD, FIRST_FLAG_FIELD };
enum { ALL_PREFIXES = 0xf };

static const struct {
  const char *name;
  uint32_t options, decoding, layout, prefix_rules, vector, text, quirks;
} flags[] = {
    {"alias", .options = ROW_ALIAS},
    {"decode", .text = X86_DECODE_ONLY},
    {"no64", .options = ROW_NOT_64},
    {"only64", .options = ROW_ONLY_64},
    {"intel64", .options = ROW_INTEL64},
    {"att-text", .decoding = ROW_ATT_TEXT},
    {"intel-text", .decoding = ROW_INTEL_TEXT},
    {"att-names", .decoding = ROW_ATT_NAMES, .layout = X86_ATT_NAME},
    {"intel-names", .decoding = ROW_INTEL_NAMES, .layout = X86_INTEL_NAME},

    {"no-rex-b", .decoding = ROW_NO_REX_B},
    {"no-66", .decoding = ROW_NO_66},
    {"no-rex-w", .options = ROW_NO_REX_W},
    {"register-mod", .decoding = ROW_REGISTER_MOD},
    {"rm-zero", .decoding = ROW_RM_ZERO},
    {"any-length", .options = ROW_ANY_LENGTH},
    {"any-mod", .layout = X86_ANY_MOD},
    {"address", .layout = X86_ADDRESS_SIZED},
    {"a64", .options = ROW_ONLY_64, .layout = X86_LONG_ADDRESS},
    {"wait", .layout = X86_WAITS},
    {"rip", .quirks = X86_RIP_ONLY},
    {"mpx", .layout = X86_MPX},

    {"stack", .options = ROW_PUSHES, .layout = X86_STACK},
    {"wide-stack", .layout = X86_STACK},
    {"branch", .options = ROW_BRANCHES},
    {"doubtful", .layout = X86_DOUBTFUL_SIZE},
    {"load", .layout = X86_READS_MEMORY},
    {"implied-load", .layout = X86_IMPLIES_LOAD},
    {"relax", .layout = X86_RELAXES},
    {"indirect", .layout = X86_INDIRECT},
    {"pair", .layout = X86_REGISTER_PAIR},
    {"far", .layout = X86_FAR},

    {"lock", .layout = X86_READS_MEMORY, .prefix_rules = X86_LOCKABLE},
    {"locked", .prefix_rules = X86_ALWAYS_LOCKED},
    {"release", .prefix_rules = X86_RELEASES},
    {"repeat", .prefix_rules = X86_TAKES_REP},
    {"rep", .prefix_rules = X86_TAKES_REP | X86_SHOWS_REP},
    {"bnd", .prefix_rules = X86_TAKES_BND},
    {"notrack", .prefix_rules = X86_TAKES_NOTRACK},
    {"hint", .prefix_rules = X86_TAKES_HINT},

    {"round", .vector = X86_ROUNDS},
    {"round-64", .options = ROW_ROUNDS_AT_64},
    {"sae", .vector = X86_SUPPRESSES},
    {"no-mask", .options = ROW_NO_MASK, .quirks = X86_SHOWS_BAD_MASK},
    {"exact", .quirks = X86_IGNORES_ROUNDING},
    {"distinct", .layout = X86_DISTINCT},

    {"rex2", .options = ROW_ONLY_64, .layout = X86_NEEDS_REX2},
    {"after-rex2", .decoding = ROW_AFTER_REX2},
    {"no-rex2", .options = ROW_NO_REX2},
    {"ndd", .options = ROW_HAS_NDD_TWIN},
    {"nd", .vector = X86_SETS_ND},
    {"nf", .vector = X86_TAKES_NF},
    {"nf-set", .vector = X86_SETS_NF},
    {"nf-clear", .decoding = ROW_NF_CLEAR},
    {"on-request", .options = ROW_ALIAS, .layout = X86_EVEX_ON_REQUEST},

    {"same-order", .text = X86_SAME_ORDER},
    {"always-suffix", .text = X86_SUFFIX_ALWAYS},
    {"quiet-suffix", .options = ROW_QUIET_SUFFIX},
    {"no-suffix", .options = ROW_NO_SUFFIX},
    {"environment", .options = ROW_ENVIRONMENT},
    {"swapped", .text = X86_SWAPPED},
    {"vex-mark", .text = X86_MARKS_VEX},
    {"evex-mark", .text = X86_MARKS_EVEX},
    {"no-evex-mark", .options = ROW_NO_EVEX_MARK},
    {"oword", .text = X86_OWORD},
    {"any-size", .text = X86_ANY_SIZE},

    {"strict-mod", .decoding = ROW_STRICT_MOD},
    {"hide-66", .quirks = X86_HIDES_66},
    {"hide-prefix", .quirks = X86_HIDES_MANDATORY},
    {"show-prefixes", .quirks = X86_SHOWS_MANDATORY},
    {"one-byte", .quirks = X86_SKIPS_ONE_BYTE},
    {"no-rip", .quirks = X86_NO_RIP},
    {"scalar", .quirks = X86_SCALAR},
    {"unpadded", .text = X86_SPECIAL_OPERANDS, .quirks = X86_UNPADDED},
    {"bad-after-target", .quirks = X86_BAD_AFTER_TARGET},
    {"loose-mask", .options = ROW_NO_MASK},
    {"loose-broadcast", .quirks = X86_LOOSE_BROADCAST},
    {"suffix-hides-w", .quirks = X86_SUFFIX_HIDES_W},
    {"any-w", .decoding = ROW_ANY_W},
    {"any-prefix", .decoding = ROW_ANY_PREFIX},
    {"sized-by-66", .decoding = ROW_SIZED_BY_66},
    {"prefix-first", .decoding = ROW_PREFIX_FIRST},
    {"prefix-last", .decoding = ROW_PREFIX_LAST},
    {"strict-broadcast", .options = ROW_STRICT_BROADCAST},
};

static const struct {
  const char *name;
  uint8_t prefix, decoded_under;
} prefixes[] = {
    {"np.", X86_NO_PREFIX, 1 << X86_NO_PREFIX},
    {"nr.", X86_NO_PREFIX, 1 << X86_NO_PREFIX | 1 << X86_66},
    {"66.", X86_66, 1 << X86_66},
    {"f3.", X86_F3, 1 << X86_F3},
    {"f2.", X86_F2, 1 << X86_F2},
};

static const char *const maps[] = {
    [1] = "0f.",   [2] = "0f38.", [3] = "0f3a.", [4] = "map4.", [5] = "map5.",
    [6] = "map6.", [7] = "map7.", [8] = "map8.", [9] = "map9.", [10] = "map10.",
};

static bool take(const char **text, const char *word) {
  if (!word || !starts_with(*text, word))
    return false;
  *text += strlen(word);
  return true;
}

static uint8_t take_hex(const char **text, unsigned digits) {
  unsigned value = 0;
  for (; digits > 0; digits--, ++*text) {
    if (digit_value(**text) >= 16)
      table_fail("expected a hex digit at \"%s\"", *text);
    value = value * 16 + digit_value(**text);
  }
  return (uint8_t)value;
}

static void parse_schemes(const char **text, struct row *row) {
  static const char *const letters[] = {"L", "V", "E", "X", "A"};
  const char *start = *text;
  for (size_t scheme = 0; scheme < COUNT_OF(letters); scheme++) {
    row->schemes[scheme].present = take(text, letters[scheme]);
    row->schemes[scheme].w = ANY_W;
    if (row->schemes[scheme].present && (**text == '0' || **text == '1'))
      row->schemes[scheme].w = take_hex(text, 1);
  }
  if (*text == start)
    row->schemes[X86_LEGACY].present = true;
  else if (!take(text, "."))
    table_fail("expected the schemes in the order L, V, E, X, A");
}

static void parse_encoding(const char *text, struct row *row) {
  parse_schemes(&text, row);
  row->prefixes = ALL_PREFIXES;
  for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
    if (take(&text, prefixes[i].name)) {
      row->shared.prefix = prefixes[i].prefix;
      row->prefixes = prefixes[i].decoded_under;
    }
  }
  for (size_t map = 0; map < COUNT_OF(maps); map++)
    if (take(&text, maps[map]))
      row->shared.map = (uint8_t)map;
  row->shared.opcode = take_hex(&text, 2);

  row->fixes_reg = take(&text, "/");
  row->fixes_modrm = take(&text, ":");
  if (row->fixes_reg || row->fixes_modrm) {
    row->shared.modrm = row->fixes_reg ? take_hex(&text, 1) << 3 : take_hex(&text, 2);
    row->shared.layout |= X86_HAS_MODRM;
  }
  if (take(&text, "=")) {
    row->shared.trailer = take_hex(&text, 2);
    row->shared.layout |= X86_HAS_TRAILER;
  }
  if (*text)
    table_fail("unexpected \"%s\" in the encoding", text);
}

static void apply_named_flag(const char *name, struct row *row) {
  for (size_t i = 0; i < COUNT_OF(flags); i++) {
    if (same_text(name, flags[i].name)) {
      row->options |= flags[i].options;
      row->decoding |= flags[i].decoding;
      row->shared.layout |= flags[i].layout;
      row->shared.prefix_rules |= flags[i].prefix_rules;
      row->shared.vector |= flags[i].vector;
      row->shared.text |= flags[i].text;
      row->shared.quirks |= flags[i].quirks;
      return;
    }
  }
  table_fail("unknown flag \"%s\"", name);
}

static void parse_flag(const char *text, struct row *row) {
  if (take(&text, "suffix=")) {
    row->suffixes = text;
  } else if (take(&text, "broadcast=")) {
    row->shared.broadcast_size = take_hex(&text, 1);
  } else if (take(&text, "element=")) {
    row->element_size = take_hex(&text, 1);
  } else if (take(&text, "condition=")) {
    row->shared.condition = take_hex(&text, 1);
    row->shared.vector |= X86_CONDITIONAL;
  } else {
    apply_named_flag(text, row);
  }
}

void row_parse(const struct table_row *fields, struct row *row) {
  if (fields->field_count < FIRST_FLAG_FIELD)
    table_fail("a row needs a name, operands, an encoding, sizes and features");
  const char *operands = fields->fields[OPERANDS_FIELD];
  *row = (struct row){
      .name = fields->fields[NAME_FIELD],
      .operands = same_text(operands, "-") ? "" : operands,
      .sizes = fields->fields[SIZES_FIELD],
      .features = fields->fields[FEATURES_FIELD],
      .suffixes = "",
  };
  parse_encoding(fields->fields[ENCODING_FIELD], row);
  for (size_t i = FIRST_FLAG_FIELD; i < fields->field_count; i++)
    parse_flag(fields->fields[i], row);
  if (row->decoding & ROW_REGISTER_MOD) {
    row->shared.layout |= X86_HAS_MODRM;
    row->shared.modrm |= 0xc0;
  }
}
