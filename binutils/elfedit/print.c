/* The --print options, as patchelf's lines or as JSON. */
#include "binutils/elfedit/elfedit.h"

#include "bfdlite/elf/dynamic.h"
#include "support/diagnostics.h"
#include "support/json.h"
#include "support/program.h"

struct printer {
  struct writer *out;
  struct json *json; /* Null for text. */
  struct elf_file file;
  struct elf_dynamic dynamic;
};

/* A null TEXT has no line. */
static void print_text(const struct printer *printer, const char *key, const char *text) {
  if (printer->json) {
    json_text(printer->json, key, text);
  } else if (text) {
    write_text(printer->out, text);
    write_char(printer->out, '\n');
  }
}

static void print_os_abi(const struct printer *printer) {
  uint8_t number = printer->file.header.ident[EI_OSABI];
  const struct option_keyword *name = os_abi_names;
  while (name->word && name->value != number)
    name++;
  if (printer->json)
    json_text(printer->json, "os_abi", name->word);
  else if (name->word)
    write_format(printer->out, "%s\n", name->word);
  else
    write_format(printer->out, "0x%02X\n", number);
}

static void print_run_path(const struct printer *printer) {
  const char *run_path = elf_run_path(&printer->dynamic);
  struct string rest = string_of(run_path ? run_path : "");
  if (!printer->json) {
    print_text(printer, NULL, rest.data);
    return;
  }
  json_begin_array(printer->json, "run_path");
  for (struct string folder; string_next_field(&rest, ':', &folder);)
    json_string(printer->json, NULL, folder);
  json_end_array(printer->json);
}

static void print_stack(const struct printer *printer) {
  struct elf_segment stack;
  bool is_stated = elf_find_segment(&printer->file, PT_GNU_STACK, &stack);
  if (!printer->json)
    write_format(printer->out, "execstack: %c\n",
                 !is_stated           ? '?'
                 : stack.flags & PF_X ? 'X'
                                      : '-');
  else if (is_stated)
    json_boolean(printer->json, "executable_stack", stack.flags & PF_X);
  else
    json_text(printer->json, "executable_stack", NULL);
}

static void print_libraries(const struct printer *printer) {
  if (printer->json)
    json_begin_array(printer->json, "needs");
  for (size_t i = 0; i < printer->dynamic.count; i++) {
    struct elf_dynamic_entry entry = elf_dynamic_at(&printer->dynamic, i);
    if (entry.tag == DT_NEEDED)
      print_text(printer, NULL, span_string(printer->dynamic.strings, entry.value));
  }
  if (printer->json)
    json_end_array(printer->json);
}

/* Scripts tell a dynamically linked program from other files by whether these options fail. */
static bool open_printer(struct printer *printer, const struct print_request *request,
                         struct span bytes, struct error *error) {
  if (!elf_open(&printer->file, bytes, error) ||
      !elf_open_dynamic(&printer->file, &printer->dynamic, error))
    return false;
  if (request->interpreter && !elf_interpreter(&printer->file))
    return FAIL(error, NO_INTERPRETER);
  if ((request->soname || request->run_path || request->libraries) && !printer->dynamic.count)
    return FAIL(error, NO_DYNAMIC_SECTION);
  return true;
}

static void print_parts(const struct printer *printer, const struct print_request *request) {
  if (request->interpreter)
    print_text(printer, "interpreter", elf_interpreter(&printer->file));
  if (request->os_abi)
    print_os_abi(printer);
  if (request->soname)
    print_text(printer, "soname", elf_dynamic_string(&printer->dynamic, DT_SONAME));
  if (request->run_path)
    print_run_path(printer);
  if (request->stack)
    print_stack(printer);
  if (request->libraries)
    print_libraries(printer);
}

bool print_file(const struct print_request *request, const char *path) {
  struct json json = {.out = standard_output()};
  struct printer printer = {.out = json.out, .json = request->json ? &json : NULL};
  struct input_file input;
  struct error error;
  bool is_open =
      input_open(&input, path, &error) && open_printer(&printer, request, input.bytes, &error);
  if (!is_open) {
    report_error("%s: %s", path, error.message);
  } else if (request->json) {
    json_begin_object(&json, NULL);
    json_text(&json, "file", path);
    print_parts(&printer, request);
    json_end_line(&json);
  } else {
    print_parts(&printer, request);
  }
  input_close(&input);
  return is_open;
}
