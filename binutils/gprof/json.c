/* The profile in JSON: one list, which has the columns of both the flat profile and the graph. */
#include "support/json.h"
#include "binutils/gprof/reports.h"

static void write_times(struct json *json, const struct profile *profile, double self_time,
                        double child_time) {
  double microseconds_per_sample = 1e6 / profile->samples_per_unit;
  json_number(json, "self_microseconds", (uint64_t)(self_time * microseconds_per_sample + 0.5));
  json_number(json, "child_microseconds", (uint64_t)(child_time * microseconds_per_sample + 0.5));
}

static void write_arcs(struct json *json, const struct profile *profile, const char *key,
                       struct arc_list arcs, const struct function *own) {
  json_begin_array(json, key);
  for (size_t i = 0; i < arcs.count; i++) {
    const struct arc *arc = arcs.items[i];
    const struct function *other = arc->caller == own ? arc->callee : arc->caller;
    json_begin_object(json, NULL);
    json_number(json, "index", other->index);
    json_text(json, "name", other->name);
    json_number(json, "calls", arc->count);
    write_times(json, profile, arc->self_time, arc->child_time);
    json_end_object(json);
  }
  json_end_array(json);
}

static void write_function(struct json *json, const struct profile *profile,
                           const struct function *function) {
  json_begin_object(json, NULL);
  json_number(json, "index", function->index);
  json_text(json, "name", function->name);
  if (function->symbol)
    json_hex(json, "address", function->address);
  if (function->file)
    json_text(json, "source", function->file);
  if (function->cycle || function->cycle_number)
    json_number(json, "cycle", (function->cycle ? function->cycle : function)->cycle_number);
  json_number(json, "calls", function->calls);
  json_number(json, "recursive_calls", function->recursive_calls);
  write_times(json, profile, function->self_time, function->child_time);
  if (function->symbol) {
    write_arcs(json, profile, "callers", function->callers, function);
    write_arcs(json, profile, "callees", function->callees, function);
  }
  json_end_object(json);
}

void write_json_profile(struct writer *out, const char *file, struct profile *profile,
                        const struct report_style *style) {
  struct json json = {.out = out};
  json_begin_object(&json, NULL);
  json_text(&json, "file", file);
  json_number(&json, "samples_per_second", (uint64_t)profile->samples_per_unit);
  struct function_list entries = graph_order(profile, style);
  json_begin_array(&json, "functions");
  for (size_t i = 0; i < entries.count; i++)
    if (entries.items[i]->symbol)
      write_function(&json, profile, entries.items[i]);
  json_end_array(&json);
  json_begin_array(&json, "cycles");
  for (size_t i = 0; i < profile->cycles.count; i++)
    write_function(&json, profile, profile->cycles.items[i]);
  json_end_array(&json);
  json_end_line(&json);
  VECTOR_RELEASE(&entries);
}
