/* A breakdown as JSON, alone or as the data of a page. */
#include "binutils/size/breakdown/report.h"

#define DATA_MARK "@DATA@"

static const char *const page_lines[] = {
#include "binutils/size/breakdown/treemap.inc"
};

static void json_node_fields(struct json *json, struct tree *tree, const struct node *node) {
  json_number(json, "file_size", node->costs[SIDE_NEW].file);
  json_number(json, "memory_size", node->costs[SIDE_NEW].memory);
  if (options.diff) {
    json_number(json, "old_file_size", node->costs[SIDE_OLD].file);
    json_number(json, "old_memory_size", node->costs[SIDE_OLD].memory);
  }
  if (!node->children.count)
    return;
  struct rows rows = rows_of(tree, node);
  json_begin_array(json, "parts");
  for (size_t i = 0; i < rows.count; i++) {
    json_begin_object(json, NULL);
    json_string(json, "name", rows.items[i]->name);
    json_node_fields(json, tree, rows.items[i]);
    json_end_object(json);
  }
  json_end_array(json);
}

void write_json_report(struct writer *out, struct report *report) {
  struct json json = {.out = out};
  json_begin_object(&json, NULL);
  json_text(&json, "file", report->file);
  if (report->old_file)
    json_text(&json, "old_file", report->old_file);
  json_begin_array(&json, "by");
  for (size_t i = 0; i < options.level_count; i++)
    json_text(&json, NULL, level_names[options.levels[i]].word);
  json_end_array(&json);
  json_text(&json, "measure", options.by_memory ? "memory_size" : "file_size");
  json_node_fields(&json, &report->tree, &report->tree.root);
  json_end_line(&json);
}

/* With no '<' left in it, no name can end the element that holds the data. */
static void write_data(struct writer *out, struct report *report) {
  struct writer data = {0};
  write_json_report(&data, report);
  struct string rest = writer_text(&data);
  for (struct string part; string_next_field(&rest, '<', &part);) {
    write_string(out, part);
    write_text(out, rest.length ? "\\u003c" : "");
  }
  writer_release(&data);
}

void write_treemap(struct writer *out, struct report *report) {
  for (size_t i = 0; i < COUNT_OF(page_lines); i++) {
    if (same_text(page_lines[i], DATA_MARK)) {
      write_data(out, report);
    } else {
      write_text(out, page_lines[i]);
      write_char(out, '\n');
    }
  }
}
