/* What can be wrong with a layout that has settled. */
#include "ld/layout/state.h"
#include "ld/relocate/site.h"
#include "ld/report/reports.h"
#include "support/sort.h"

#include <inttypes.h>

void check_fit(const struct link *link, const struct output_section *output,
               struct region *region) {
  if (region->current - region->origin <= region->length || region->has_overflowed)
    return;
  region->has_overflowed = true;
  if (output->description.address && region == output->region)
    report_error("address 0x%" PRIx64 " of %s section `%s' is not within region `%s'",
                 region->current, link->output_path, output->name, region->name);
  else
    report_error("%s section `%s' will not fit in region `%s'", link->output_path, output->name,
                 region->name);
}

static void check_regions(struct link *link) {
  for (size_t i = 0; i < link->script.regions.count; i++) {
    const struct region *region = link->script.regions.items[i];
    uint64_t end = region->origin + region->length;
    if (!region->has_overflowed || region->current <= end)
      continue;
    report_error("region `%s' overflowed by %" PRIu64 " byte%s", region->name,
                 region->current - end, region->current - end == 1 ? "" : "s");
    report_largest_contents(link, region);
  }
}

/* The sections that take memory, sorted by their address as the output stores it. Reports any that
   runs past the last address. */
static struct key_list list_by_address(const struct link *link, bool by_load_address) {
  uint64_t last_address = low_bits(8 * link->word_size);
  struct key_list keys = {0};
  for (size_t i = 0; i < link->outputs.count; i++) {
    const struct output_section *output = link->outputs.items[i];
    if (!is_loaded(output) || !occupied_size(output) ||
        (by_load_address && !(output->traits & TRAIT_LOADED)))
      continue;
    uint64_t start = (by_load_address ? output->load_address : output->address) & last_address;
    if (output->size - 1 > last_address - start)
      report_error("section %s %s wraps around address space", output->name,
                   by_load_address ? "LMA" : "VMA");
    VECTOR_PUSH(&keys, (struct sort_key){start, i});
  }
  sort_keys(keys.items, keys.count);
  return keys;
}

/* Sections that start at the same address are overlays, and then only load addresses count. */
static void check_overlaps(const struct link *link, bool by_load_address) {
  struct key_list keys = list_by_address(link, by_load_address);
  bool has_overlays = false;
  for (size_t i = 1; i < keys.count && !by_load_address; i++)
    has_overlays |= keys.items[i].key == keys.items[i - 1].key;
  for (size_t i = 1; i < keys.count && !has_overlays; i++) {
    const struct output_section *before = link->outputs.items[keys.items[i - 1].item];
    const struct output_section *after = link->outputs.items[keys.items[i].item];
    uint64_t first = keys.items[i - 1].key;
    uint64_t second = keys.items[i].key;
    const char *kind = by_load_address ? "LMA" : "VMA";
    if (second - first < before->size)
      report_error("section %s %s [%016" PRIx64 ",%016" PRIx64 "] overlaps section %s %s "
                   "[%016" PRIx64 ",%016" PRIx64 "]",
                   after->name, kind, second, second + after->size - 1, before->name, kind, first,
                   first + before->size - 1);
  }
  VECTOR_RELEASE(&keys);
}

/* BANNED has the names of the output sections that SECTION may not refer to. */
static void check_references(struct link *link, const struct name_map *banned,
                             const struct input_section *section) {
  for (uint32_t i = 0; i < section->relocation_count; i++) {
    const struct symbol *symbol = symbol_of_relocation(link, section, i);
    const struct output_section *target = symbol->section ? symbol->section->output : NULL;
    if (target && target != section->output && name_map_find(banned, string_of(target->name)))
      report_error(
          "%s: prohibited cross reference from %s to `%s' in %s",
          describe_place(link, section->file, section->index, relocation_of(section, i).offset),
          section->output->name, shown_name(link, symbol), target->name);
  }
}

static void check_ban(struct link *link, const struct reference_ban *ban) {
  struct name_map banned = {0};
  for (size_t i = 0; i < ban->sections.count && !(i && ban->only_to_first); i++)
    name_map_insert(&banned, string_of(ban->sections.items[i]));
  for (size_t i = ban->only_to_first; i < ban->sections.count; i++) {
    const struct output_section *output = find_output_section(link, ban->sections.items[i]);
    for (size_t j = 0; output && j < output->members.count; j++)
      check_references(link, &banned, output->members.items[j]);
  }
  name_map_release(&banned);
}

static void check_segments(const struct link *link) {
  bool has_writable_code = false;
  for (size_t i = 0; i < link->segments.count; i++) {
    const struct segment *segment = &link->segments.items[i];
    if (segment->header.type != PT_LOAD)
      continue;
    has_writable_code |=
        segment->header.flags == (PF_R | PF_W | PF_X) && segment->header.memory_size;
    for (size_t j = 1; j < segment->sections.count; j++)
      if (segment->sections.items[j]->size &&
          offset_in_segment(segment, segment->sections.items[j]) > UINT64_MAX / 2)
        fatal("section `%s' can't be allocated in segment %zu, which starts after it",
              segment->sections.items[j]->name, i);
  }
  if (has_writable_code && !link->raw_format && !link->settings->accepts_writable_code)
    react(link, link->settings->fails_on_writable_code ? REACT_ERROR : REACT_WARN,
          "%s has a LOAD segment with RWX permissions", link->output_path);
}

void check_layout(struct link *link) {
  check_regions(link);
  int choice = link->settings->checks_sections;
  if (choice == CHOICE_DEFAULT ? !is_relocatable(link) : choice == CHOICE_YES) {
    unsigned known = error_count();
    check_overlaps(link, true);
    if (error_count() == known)
      check_overlaps(link, false);
  }
  for (size_t i = 0; i < link->script.bans.count; i++)
    check_ban(link, &link->script.bans.items[i]);
  check_segments(link);
}
