/* Printing one answer, as text or as JSON. */
#include "binutils/addr2line/addr2line.h"

#include "binutils/demangling/options.h"

static void write_function(struct writer *out, const struct source_position *frame) {
  const char *name = frame->function && frame->function[0] ? frame->function : "??";
  write_demangled(out, string_of(name), &demangle_options);
}

void write_place(struct writer *out, const struct source_position *frame,
                 const struct answer_style *style) {
  write_function(out, frame);
  if (!frame->file || !frame->line)
    return;
  write_text(out, " at ");
  write_text(out, style->base_names ? path_base_name(frame->file) : frame->file);
  write_char(out, ':');
  write_decimal(out, frame->line);
}

static void write_frame(struct writer *out, const struct source_position *frame,
                        const struct answer_style *style) {
  if (style->functions) {
    write_function(out, frame);
    write_text(out, style->pretty ? " at " : "\n");
  }
  const char *file = frame->file ? frame->file : "??";
  write_text(out, style->base_names ? path_base_name(file) : file);
  if (!frame->line) {
    write_text(out, ":?\n");
    return;
  }
  write_char(out, ':');
  write_decimal(out, frame->line);
  if (frame->discriminator) {
    write_text(out, " (discriminator ");
    write_decimal(out, frame->discriminator);
    write_char(out, ')');
  }
  write_char(out, '\n');
}

static void write_json_frame(struct json *json, const struct source_position *frame,
                             const struct answer_style *style, struct writer *scratch) {
  json_begin_object(json, NULL);
  writer_clear(scratch);
  if (frame->function)
    write_demangled(scratch, string_of(frame->function), &demangle_options);
  json_text(json, "function", frame->function ? writer_c_string(scratch) : NULL);
  json_text(json, "source",
            frame->file && style->base_names ? path_base_name(frame->file) : frame->file);
  json_number(json, "line", frame->line);
  json_number(json, "discriminator", frame->discriminator);
  json_end_object(json);
}

void json_frames(struct json *json, const struct answer *answer, const struct answer_style *style) {
  struct writer scratch = {0};
  json_begin_array(json, "frames");
  for (size_t i = 0; i < answer->frame_count; i++)
    write_json_frame(json, &answer->frames[i], style, &scratch);
  json_end_array(json);
  writer_release(&scratch);
}

static void write_json_answer(struct writer *out, const struct subject *subject, uint64_t address,
                              const struct answer *answer, const struct answer_style *style) {
  struct json json = {.out = out};
  json_begin_object(&json, NULL);
  json_text(&json, "file", subject->path);
  json_hex(&json, "address", address);
  json_frames(&json, answer, style);
  json_end_line(&json);
}

void write_answer(struct writer *out, const struct subject *subject, uint64_t address,
                  const struct answer *answer, const struct answer_style *style) {
  if (style->json) {
    write_json_answer(out, subject, address, answer, style);
    return;
  }
  if (style->addresses) {
    write_text(out, "0x");
    write_hex_zeros(out, address, subject->object.address_bits / 4);
    write_text(out, style->pretty ? ": " : "\n");
  }
  if (!answer->frame_count && style->functions)
    write_text(out, style->pretty ? "?? " : "??\n");
  if (!answer->frame_count)
    write_text(out, "??:0\n");
  for (size_t i = 0; i < answer->frame_count; i++) {
    if (i && style->pretty)
      write_text(out, " (inlined by) ");
    write_frame(out, &answer->frames[i], style);
  }
}
