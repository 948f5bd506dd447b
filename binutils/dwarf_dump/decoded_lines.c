/* A line program as the rows that it makes. */
#include "binutils/dwarf_dump/lines.h"

enum {
  LONGEST_NAME = 35,
  NAME_WIDTH = 31,
  LINE_WIDTH = 13,
  ADDRESS_WIDTH = 20,
  VIEW_WIDTH = 8,
  ROW_ROOM = 256
};

struct listed_file {
  struct string name;
  const char *folder; /* Null for the unit's own, before DWARF 5. */
};

struct listed_files VECTOR(struct listed_file);

static const char *path_of(const struct line_printer *printer, struct dwarf_line_file file) {
  const char *path = dwarf_string(&printer->strings, file.path);
  return path ? path : "<unknown>";
}

static uint64_t first_number(const struct line_printer *printer) {
  return printer->program.encoding.version < 5;
}

static struct listed_files list_files(const struct line_printer *printer) {
  struct dwarf_line_program program = printer->program;
  struct string_list folders = {0};
  struct listed_files files = {0};
  if (first_number(printer))
    VECTOR_PUSH(&folders, NULL);
  for (uint64_t i = 0; i < program.folders.count; i++)
    VECTOR_PUSH(&folders, path_of(printer, dwarf_next_line_file(&program, &program.folders)));
  struct dwarf_line_files stored = dwarf_line_files(&program);
  for (size_t i = 0; i < stored.count; i++) {
    struct dwarf_line_file file = stored.items[i];
    const char *folder = file.folder < folders.count ? folders.items[file.folder] : "<unknown>";
    VECTOR_PUSH(&files, (struct listed_file){string_of(path_of(printer, file)), folder});
  }
  VECTOR_RELEASE(&stored);
  VECTOR_RELEASE(&folders);
  return files;
}

static void write_path(struct writer *out, const struct listed_file *file) {
  write_file_text(out, file->folder ? file->folder : ".");
  write_char(out, '/');
  write_file_text(out, file->name.data);
}

static void write_title(const struct line_printer *printer, const struct listed_files *files) {
  struct writer *out = printer->out;
  if (!files->count) {
    write_text(out, "CU: No directory table\nCU: Empty file name table\n");
    return;
  }
  if (printer->section->is_wide || !printer->program.folders.count)
    write_text(out, "CU: ");
  if (printer->section->is_wide && printer->program.folders.count)
    write_path(out, &files->items[0]);
  else
    write_file_text(out, files->items[0].name.data);
  write_text(out, ":\n");
  write_left(out, "File name", printer->section->is_wide ? LONGEST_NAME : NAME_WIDTH);
  write_text(out, "  Line number    Starting address    View    Stmt\n");
}

static const struct listed_file *current_file(const struct line_printer *printer,
                                              const struct listed_files *files) {
  uint64_t index = printer->state.file - first_number(printer);
  return index < files->count ? &files->items[index] : NULL;
}

static void write_file_change(const struct line_printer *printer, const struct listed_file *file) {
  if (!file) {
    WRITE_NUMBERS(printer->out, "\n <over large file table index %u>", printer->state.file);
    return;
  }
  write_char(printer->out, '\n');
  write_path(printer->out, file);
  write_text(printer->out, file->folder ? ":\n" : ":[++]\n");
}

/* A narrow listing keeps the end of a long name. */
static void write_name_column(const struct line_printer *printer, const struct listed_file *file) {
  struct string name = file ? file->name : string_of("<corrupt>");
  if (name.length > LONGEST_NAME && !printer->section->is_wide)
    name = (struct string){name.data + name.length - LONGEST_NAME, LONGEST_NAME};
  write_file_string(printer->out, name);
  if (name.length < NAME_WIDTH) {
    char *to = memset(writer_reserve(printer->out, NAME_WIDTH), ' ', NAME_WIDTH);
    writer_commit(printer->out, to + NAME_WIDTH - name.length);
  }
}

static void write_row(const struct line_printer *printer, bool ends_sequence) {
  uint64_t address = printer->state.address;
  char *to = writer_reserve(printer->out, ROW_ROOM);
  to = ends_sequence ? format_text(format_repeated(to, ' ', LINE_WIDTH - 1), "-")
                     : format_padded(to, printer->state.line, 10, LINE_WIDTH, ' ');
  memset(to, ' ', ADDRESS_WIDTH);
  to = format_c_hex(to + ADDRESS_WIDTH - hex_digit_count(address) - (address ? 2 : 0), address);
  if (ends_sequence) {
    writer_commit(printer->out, format_text(to, "\n\n"));
    return;
  }
  to = printer->view ? format_padded(to, printer->view, 10, VIEW_WIDTH, ' ')
                     : format_repeated(to, ' ', VIEW_WIDTH);
  writer_commit(printer->out,
                printer->is_statement ? format_text(to, "       x\n") : format_text(to, "\n"));
}

void write_decoded_lines(struct line_printer *printer) {
  struct listed_files files = list_files(printer);
  write_title(printer, &files);
  struct dwarf_line_step step = {0};
  while (!cursor_at_end(&printer->code)) {
    run_line_step(printer, &step);
    if (step.makes_row) {
      write_name_column(printer, current_file(printer, &files));
      write_row(printer, step.ends_sequence);
    } else if (step.opcode == DW_LNS_set_file) {
      write_file_change(printer, current_file(printer, &files));
    }
    finish_line_step(printer, &step);
  }
  write_char(printer->out, '\n');
  VECTOR_RELEASE(&files);
}
