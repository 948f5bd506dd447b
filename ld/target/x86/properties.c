/* The program properties of x86, and the -z keywords that set or check them. */
#include "ld/tables/tables.h"
#include "ld/target/x86/x86.h"

#define FEATURES GNU_PROPERTY_X86_FEATURE_1_AND
#define FIRST_OR_PROPERTY 0xc0008000U
#define NEEDED_LEVELS 0xc0008002U
#define FIRST_OR_IF_ALL_PROPERTY 0xc0010000U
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
  bool marks_plt;
} given;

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

#define SETS(features) .handle = handle_feature, .code = (features)
#define REPORTS(features) .handle = handle_report, .code = (features)

const struct option_row x86_keywords[] = {
    {NULL, "ibt", NULL, "x86: claim indirect branch tracking", SETS(FEATURE_IBT)},
    {NULL, "ibtplt", NULL, "x86: make a PLT that suits it", .set = &given.marks_plt},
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

void x86_prepare(struct link *link) {
  for (size_t i = 0; (given.warned || given.required) && i < link->objects.count; i++)
    if (link->objects.items[i]->kind == INPUT_OBJECT)
      report_missing(link, link->objects.items[i]);
  add_property(link, FEATURES, given.features);
  add_property(link, NEEDED_LEVELS, given.levels);
}

bool x86_marks_branch_targets(const struct link *link) {
  return given.marks_plt || output_property(link, FEATURES) & FEATURE_IBT;
}
