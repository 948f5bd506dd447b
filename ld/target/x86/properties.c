/* The program properties of x86, and the -z keywords that set or check them. */
#include "ld/elf/synthetic.h"
#include "ld/symbols/symbols.h"
#include "ld/target/x86/x86.h"

#define FEATURES GNU_PROPERTY_X86_FEATURE_1_AND
#define FIRST_OR_PROPERTY 0xc0008000U
#define NEEDED_LEVELS 0xc0008002U
#define FIRST_OR_IF_ALL_PROPERTY 0xc0010000U
#define USED_LEVELS 0xc0010002U
#define LAST_PROPERTY 0xc0017fffU

enum feature {
  FEATURE_IBT = 1,
  FEATURE_SHADOW_STACK = 2,
  FEATURE_LAM_48 = 4,
  FEATURE_LAM_57 = 8,
};

static struct {
  uint32_t features, levels;
  uint32_t warned, required; /* The features whose absence from an input is reported. */
  int reported_levels;       /* A set of enum level_report. */
  bool wants_tracking_plt;
} given;

enum level_report { REPORT_NEEDED = 1, REPORT_USED = 2 };

struct x86_settings x86_settings = {.call_padding = 0x67};

static void handle_feature(const struct option_row *row, const char *argument) {
  (void)argument;
  given.features |= (uint32_t)row->code;
}

static void handle_level(const struct option_row *row, const char *argument) {
  (void)argument;
  given.levels |= 1U << row->code;
}

static void handle_report(const struct option_row *row, const char *word) {
  static const struct option_keyword words[] = {
      {"none", REACT_IGNORE}, {"warning", REACT_WARN}, {"error", REACT_ERROR}, {0}};
  int reaction = option_keyword(row, word, words);
  uint32_t features = (uint32_t)row->code;
  given.warned = (given.warned & ~features) | (reaction == REACT_WARN ? features : 0);
  given.required = (given.required & ~features) | (reaction == REACT_ERROR ? features : 0);
}

static void handle_level_report(const struct option_row *row, const char *word) {
  static const struct option_keyword words[] = {{"none", 0},
                                                {"all", REPORT_NEEDED | REPORT_USED},
                                                {"needed", REPORT_NEEDED},
                                                {"used", REPORT_USED},
                                                {0}};
  given.reported_levels = option_keyword(row, word, words);
}

static void handle_call_padding(const struct option_row *row, const char *how) {
  uint64_t byte = same_text(how, "suffix-nop") ? 0x90 : 0x67;
  bool is_named = same_text(how, "suffix-nop") || same_text(how, "prefix-addr");
  x86_settings.pads_after_call = starts_with(how, "suffix-");
  if (!x86_settings.pads_after_call && !starts_with(how, "prefix-"))
    usage_error("-z %s takes prefix-addr, suffix-nop, prefix-BYTE or suffix-BYTE", row->names);
  if (!is_named && (!parse_number(how + strlen("prefix-"), 0, &byte) || byte > UINT8_MAX))
    usage_error("invalid byte in -z %s=%s", row->names, how);
  x86_settings.call_padding = (uint8_t)byte;
}

const struct option_row x86_options[] = {
    {NULL, "gnu2-tls-tag", NULL, "Need a glibc whose TLS descriptors keep every register",
     .choice = &x86_settings.tags_descriptors, .code = CHOICE_YES, .heading = "x86"},
    {NULL, "no-gnu2-tls-tag", NULL, "Do not", .choice = &x86_settings.tags_descriptors,
     .code = CHOICE_NO},
    {NULL, "gnu-tls-tag", NULL, "i386: need a glibc whose ___tls_get_addr keeps them",
     .choice = &x86_settings.tags_tls_calls, .code = CHOICE_YES},
    {NULL, "no-gnu-tls-tag", NULL, "i386: do not", .choice = &x86_settings.tags_tls_calls,
     .code = CHOICE_NO},
    {0},
};

#define SETS(features) .handle = handle_feature, .code = (features)
#define REPORTS(features) .handle = handle_report, .code = (features)

const struct option_row x86_keywords[] = {
    {NULL, "ibt", NULL, "x86: claim indirect branch tracking", SETS(FEATURE_IBT)},
    {NULL, "ibtplt", NULL, "x86: make a PLT that suits it", .set = &given.wants_tracking_plt},
    {NULL, "shstk", NULL, "x86: claim the shadow stack", SETS(FEATURE_SHADOW_STACK)},
    {NULL, "cet-report", "HOW", "x86: for inputs without those two: none, warning or error",
     REPORTS(FEATURE_IBT | FEATURE_SHADOW_STACK)},
    {NULL, "lam-u48", NULL, "x86: claim 48-bit address masking",
     SETS(FEATURE_LAM_48 | FEATURE_LAM_57)},
    {NULL, "lam-u57", NULL, "x86: claim 57-bit address masking", SETS(FEATURE_LAM_57)},
    {NULL, "lam-u48-report", "HOW", "x86: for inputs without the first", REPORTS(FEATURE_LAM_48)},
    {NULL, "lam-u57-report", "HOW", "x86: without the second", REPORTS(FEATURE_LAM_57)},
    {NULL, "lam-report", "HOW", "x86: without either", REPORTS(FEATURE_LAM_48 | FEATURE_LAM_57)},
    {NULL, "x86-64-baseline", NULL, "x86: need the baseline", .handle = handle_level, .code = 0},
    {NULL, "x86-64-v2", NULL, "x86: need level 2", .handle = handle_level, .code = 1},
    {NULL, "x86-64-v3", NULL, "x86: need level 3", .handle = handle_level, .code = 2},
    {NULL, "x86-64-v4", NULL, "x86: need level 4", .handle = handle_level, .code = 3},
    {NULL, "isa-level-report", "WHICH", "x86: list each input's levels: none, all, needed or used",
     .handle = handle_level_report},
    {NULL, "call-nop", "HOW",
     "x86: pad a call that no longer uses the GOT: prefix-BYTE or suffix-BYTE",
     .handle = handle_call_padding},
    {NULL, "mark-plt", NULL, "x86-64: let the loader rewrite the PLT",
     .set = &x86_settings.marks_plt},
    {NULL, "nomark-plt", NULL, "x86-64: do not", .clear = &x86_settings.marks_plt},
    {0},
};

enum property_merge x86_property_merge(uint32_t type) {
  if (type < FEATURES || type > LAST_PROPERTY)
    return PROPERTY_DROP;
  return type < FIRST_OR_PROPERTY          ? PROPERTY_AND
         : type < FIRST_OR_IF_ALL_PROPERTY ? PROPERTY_OR
                                           : PROPERTY_OR_IF_ALL;
}

static void report_missing(struct link *link, const struct input *input) {
  static const char *const names[] = {"IBT", "SHSTK", "LAM_U48", "LAM_U57"};
  uint32_t missing = (given.warned | given.required) & ~input_property(link, input, FEATURES);
  uint32_t both = FEATURE_IBT | FEATURE_SHADOW_STACK;
  if ((missing & both) == both) {
    react(link, given.required & both ? REACT_ERROR : REACT_WARN,
          "%s: missing IBT and SHSTK properties", input_name(link, input));
    missing &= ~both;
  }
  for (unsigned bit = 0; bit < COUNT_OF(names); bit++)
    if (missing >> bit & 1)
      react(link, given.required >> bit & 1 ? REACT_ERROR : REACT_WARN, "%s: missing %s property",
            input_name(link, input), names[bit]);
}

static void report_levels(struct link *link, const struct input *input, uint32_t type) {
  static const char *const names[] = {"baseline", "v2", "v3", "v4"};
  uint32_t levels = input_property(link, input, type);
  struct writer list = {0};
  for (unsigned bit = 0; bit < COUNT_OF(names); bit++)
    if (levels >> bit & 1)
      write_format(&list, "%sx86-64-%s", levels & low_bits(bit) ? ", " : "", names[bit]);
  if (levels)
    report_note("%s: x86 ISA %s: %s", input_name(link, input),
                type == NEEDED_LEVELS ? "needed" : "used", writer_c_string(&list));
  writer_release(&list);
}

void x86_prepare(struct link *link) {
  for (size_t i = 0; i < link->objects.count; i++) {
    const struct input *input = link->objects.items[i];
    if ((given.warned || given.required) && input->kind == INPUT_OBJECT)
      report_missing(link, input);
    if (given.reported_levels & REPORT_NEEDED)
      report_levels(link, input, NEEDED_LEVELS);
    if (given.reported_levels & REPORT_USED)
      report_levels(link, input, USED_LEVELS);
  }
  add_property(link, FEATURES, given.features);
  add_property(link, NEEDED_LEVELS, given.levels);
}

static bool has_tls_descriptors(const struct link *link) {
  for (size_t i = 0; i < link->tables.slots.count; i++)
    if (symbol_needs(link->tables.slots.items[i].symbol) & NEEDS_TLSDESC)
      return true;
  return false;
}

void x86_need_versions(struct link *link) {
  const struct x86_settings *chosen = &x86_settings;
  if (chosen->tags_descriptors != CHOICE_NO && has_tls_descriptors(link))
    need_glibc_version(link, "GLIBC_ABI_GNU2_TLS", chosen->tags_descriptors == CHOICE_YES);
  const struct symbol *getter = find_symbol(link, string_of("___tls_get_addr"));
  if (chosen->tags_tls_calls != CHOICE_NO && getter && symbol_needs(getter))
    need_glibc_version(link, "GLIBC_ABI_GNU_TLS", chosen->tags_tls_calls == CHOICE_YES);
  /* Before 2.36, glibc adds the addend that marks an entry to the function's address. */
  if (chosen->marks_plt && link->target->jump_slot_addend && link->tables.plt_symbols.count &&
      !need_glibc_version(link, "GLIBC_ABI_DT_X86_64_PLT", false))
    need_glibc_version(link, "GLIBC_2.36", true);
}

bool x86_marks_branch_targets(const struct link *link) {
  return given.wants_tracking_plt || output_property(link, FEATURES) & FEATURE_IBT;
}
