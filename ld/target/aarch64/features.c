/* The features that all of the code supports, such as BTI. An object states them in a program
   property, in build attributes, or in both, and the output's two agree. */
#include "bfdlite/target/attributes.h"
#include "ld/elf/synthetic.h"
#include "ld/input/attributes.h"
#include "ld/target/aarch64/aarch64.h"

static const struct attribute_vendor *feature_subsection(void) {
  return &aarch64_attributes.vendors[AARCH64_FEATURE_SUBSECTION];
}

static uint32_t features_of(struct link *link, const struct input *input) {
  uint32_t features = input_property(link, input, GNU_PROPERTY_AARCH64_FEATURE_1_AND);
  struct elf_attributes attributes = {0};
  read_input_attributes(link, input, feature_subsection(), &attributes);
  for (const struct attribute_tag *row = feature_subsection()->tags; row->name; row++)
    if (elf_attribute_value(&attributes, row->tag).number == 1)
      features |= UINT32_C(1) << row->tag;
  VECTOR_RELEASE(&attributes);
  return features;
}

static const struct {
  uint32_t bit;
  const char *name, *forcing_keyword;
} chosen_features[CHOSEN_FEATURE_COUNT] = {
    [FEATURE_BTI] = {1 << 0, "BTI", "force-bti"},
    [FEATURE_GCS] = {1 << 2, "GCS", "gcs=always"},
};

static uint32_t features_claimed(unsigned claim) {
  uint32_t features = 0;
  for (size_t i = 0; i < CHOSEN_FEATURE_COUNT; i++)
    if (aarch64_settings.features[i].claim == claim)
      features |= chosen_features[i].bit;
  return features;
}

#define LACK_MESSAGE "%s: -z %s is given, but this file lacks the %s property"

static void report_lack(struct link *link, const struct input *input, uint32_t lacking) {
  for (size_t i = 0; i < CHOSEN_FEATURE_COUNT; i++) {
    const char *name = chosen_features[i].name, *keyword = chosen_features[i].forcing_keyword;
    if (!(lacking & chosen_features[i].bit))
      continue;
    if (aarch64_settings.features[i].report == LACK_IS_ERROR)
      report_error(LACK_MESSAGE, input_name(link, input), keyword, name);
    else if (aarch64_settings.features[i].report == LACK_IS_WARNING)
      link_warning(link, LACK_MESSAGE, input_name(link, input), keyword, name);
  }
}

static uint32_t common_features(struct link *link) {
  uint32_t forced = features_claimed(FEATURE_FORCED);
  uint32_t common = ~features_claimed(FEATURE_OFF);
  bool has_objects = false;
  for (size_t i = 0; i < link->objects.count && common; i++) {
    const struct input *input = link->objects.items[i];
    if (input->kind != INPUT_OBJECT || input->is_symbols_only)
      continue;
    uint32_t features = features_of(link, input);
    report_lack(link, input, forced & ~features);
    common &= features | forced;
    has_objects = true;
  }
  return has_objects ? common : forced;
}

/* The loader turns the guarded control stack off, or stops, if a library lacks it. */
static void report_libraries_without_gcs(struct link *link) {
  enum reaction reaction = (enum reaction)aarch64_settings.library_gcs_reaction;
  const struct feature_choice *choice = &aarch64_settings.features[FEATURE_GCS];
  if (choice->claim != FEATURE_FORCED || (!reaction && choice->report == LACK_IS_IGNORED))
    return;
  for (size_t i = 0; i < link->libraries.count; i++) {
    struct input *input = link->libraries.items[i];
    struct elf_section note =
        elf_section_at(&input->elf, elf_find_section(&input->elf, ".note.gnu.property"));
    elf_section_bytes(&input->elf, &note, &input->properties, NULL);
    if (!(input_property(link, input, GNU_PROPERTY_AARCH64_FEATURE_1_AND) &
          chosen_features[FEATURE_GCS].bit))
      react(link, reaction, LACK_MESSAGE, input_name(link, input), "gcs=always", "GCS");
  }
}

void aarch64_merge_features(struct link *link) {
  static struct link_attributes merged;
  uint32_t features = common_features(link);
  report_libraries_without_gcs(link);
  for (size_t i = 0; i < link->properties.count; i++)
    if (link->properties.items[i].type == GNU_PROPERTY_AARCH64_FEATURE_1_AND)
      link->properties.items[i].value &= features;
  add_property(link, GNU_PROPERTY_AARCH64_FEATURE_1_AND, features);
  merge_attributes(link, NULL, &merged);
  struct elf_attributes *stated = &merged.of_vendor[AARCH64_FEATURE_SUBSECTION];
  for (const struct attribute_tag *row = feature_subsection()->tags; stated->count && row->name;
       row++)
    elf_attribute_for(stated, row->tag)->number = features >> row->tag & 1;
  add_attribute_section(link, &merged);
}
