/* The features that all of the code supports, such as BTI. An object states them in a program
   property, in build attributes, or in both, and the output's two agree. */
#include "bfdlite/target/attributes.h"
#include "ld/input/attributes.h"
#include "ld/tables/tables.h"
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

static uint32_t common_features(struct link *link) {
  uint32_t forced = aarch64_settings.forces_bti ? GNU_PROPERTY_AARCH64_FEATURE_1_BTI : 0;
  uint32_t common = UINT32_MAX;
  bool has_objects = false;
  for (size_t i = 0; i < link->objects.count && common; i++) {
    const struct input *input = link->objects.items[i];
    if (input->kind != INPUT_OBJECT || input->is_symbols_only)
      continue;
    uint32_t features = features_of(link, input);
    if (forced & ~features)
      link_warning(link, "%s: -z force-bti is given, but this file lacks the BTI property",
                   input_name(link, input));
    common &= features | forced;
    has_objects = true;
  }
  return has_objects ? common : forced;
}

void aarch64_merge_features(struct link *link) {
  static struct link_attributes merged;
  uint32_t features = common_features(link);
  add_property(link, GNU_PROPERTY_AARCH64_FEATURE_1_AND, features);
  merge_attributes(link, NULL, &merged);
  struct elf_attributes *stated = &merged.of_vendor[AARCH64_FEATURE_SUBSECTION];
  for (const struct attribute_tag *row = feature_subsection()->tags; stated->count && row->name;
       row++)
    elf_attribute_for(stated, row->tag)->number = features >> row->tag & 1;
  add_attribute_section(link, &merged);
}
