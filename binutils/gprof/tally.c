/* Charging the samples and the calls of a profile to functions. */
#include "binutils/gprof/profile.h"
#include "support/bits.h"
#include "support/memory.h"
#include "support/sort.h"

/* Bins are measured in units of two bytes, and their bounds are rounded down to whole units. So
   the shares of a bin need not add up to one, nor the flat profile to exactly 100%. */
enum { UNIT = 2 };

static double units_per_bin(const struct histogram *histogram) {
  uint64_t units = (histogram->high - histogram->low) / UNIT;
  return (double)units / histogram->bin_count;
}

static uint64_t bin_start(const struct histogram *histogram, uint64_t bin) {
  return histogram->low / UNIT + (uint64_t)(units_per_bin(histogram) * (double)bin);
}

static void tally_histogram(struct profile *profile, const struct histogram *histogram) {
  struct function *first = profile->functions;
  const struct function *end = profile->functions + profile->function_count;
  for (uint64_t bin = 0; bin < histogram->bin_count; bin++) {
    double samples = histogram->bins[bin];
    if (samples == 0)
      continue;
    uint64_t low = bin_start(histogram, bin), high = bin_start(histogram, bin + 1);
    profile->total_time += samples;
    while (first < end && first->end / UNIT <= low)
      first++;
    for (struct function *function = first; function < end && function->address / UNIT < high;
         function++) {
      uint64_t from = max_u64(low, function->address / UNIT);
      uint64_t to = max_u64(from, min_u64(high, function->end / UNIT));
      double share = (double)(to - from) * samples / units_per_bin(histogram);
      if (function->in_flat_profile)
        function->self_time += share;
      else
        profile->total_time -= share;
    }
  }
}

void tally_samples(struct profile *profile, const struct gmon *gmon) {
  profile->has_histogram = gmon->histograms.count > 0;
  profile->samples_per_unit = profile->has_histogram ? gmon->samples_per_unit : 1;
  struct string unit = string_in_field(gmon->dimension, GMON_DIMENSION_SIZE - 1);
  unit.length = printable_length(unit);
  profile->unit = unit.length ? arena_copy_string(&profile->arena, unit) : "seconds";
  profile->unit_letter = profile->unit[0];
  for (size_t i = 0; i < gmon->histograms.count; i++) {
    profile->bin_size = (uint64_t)units_per_bin(&gmon->histograms.items[i]) * UNIT;
    tally_histogram(profile, &gmon->histograms.items[i]);
  }
}

static bool is_omitted(const struct arc *arc, struct string_list omitted) {
  for (size_t i = 0; i < omitted.count; i++) {
    struct string callee = string_of(omitted.items[i]), caller;
    if (string_next_field(&callee, '/', &caller) && string_is(caller, arc->caller->symbol) &&
        string_is(callee, arc->callee->symbol))
      return true;
  }
  return false;
}

/* Of the records between the same two functions, the first gets the sum and the rest no caller. */
static void add_to_first_records(struct arc *arcs, size_t count, const struct profile *profile) {
  struct sort_key *keys = allocate(count, sizeof *keys);
  for (size_t i = 0; i < count; i++) {
    uint64_t caller = (uint64_t)(arcs[i].caller - profile->functions);
    uint64_t callee = (uint64_t)(arcs[i].callee - profile->functions);
    keys[i] = (struct sort_key){caller * profile->function_count + callee, i};
  }
  sort_keys(keys, count);
  for (size_t first = 0, i = 1; i < count; i++) {
    if (keys[i].key != keys[first].key) {
      first = i;
      continue;
    }
    arcs[keys[first].item].count += arcs[keys[i].item].count;
    arcs[keys[i].item].caller = NULL;
  }
  free(keys);
}

void tally_calls(struct profile *profile, const struct gmon *gmon, struct string_list omitted) {
  struct arc *arcs = ARENA_ARRAY(&profile->arena, struct arc, gmon->calls.count);
  size_t count = 0;
  for (size_t i = 0; i < gmon->calls.count; i++) {
    const struct call_record *record = &gmon->calls.items[i];
    struct arc arc = {.caller = function_at(profile, record->from),
                      .callee = function_at(profile, record->to),
                      .count = record->count};
    if (arc.caller && arc.callee && !is_omitted(&arc, omitted))
      arcs[count++] = arc;
  }
  add_to_first_records(arcs, count, profile);

  for (struct arc *arc = arcs; arc < arcs + count; arc++) {
    if (!arc->caller)
      continue;
    VECTOR_PUSH(&arc->caller->callees, arc);
    VECTOR_PUSH(&arc->callee->callers, arc);
    if (arc->caller == arc->callee)
      arc->callee->recursive_calls += arc->count;
    else
      arc->callee->calls += arc->count;
  }
}

void condense_calls(const struct profile *profile, struct gmon *gmon) {
  gmon->calls.count = 0;
  for (size_t i = 0; i < profile->function_count; i++) {
    const struct function *caller = &profile->functions[i];
    for (size_t j = 0; j < caller->callees.count; j++) {
      const struct arc *arc = caller->callees.items[j];
      VECTOR_PUSH(&gmon->calls,
                  (struct call_record){caller->address, arc->callee->address, arc->count});
    }
  }
}
