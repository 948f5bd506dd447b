/* From addresses to rows of a line program, and from file numbers to paths. */
#include "bfdlite/dwarf/line_index.h"

#include "support/format.h"

enum { ROWS_PER_CHECKPOINT = 8 };

static const char *join_path(const char *folder, const char *path, struct arena *arena) {
  if (!folder || !path || path[0] == '/')
    return path;
  char *joined = arena_allocate(arena, strlen(folder) + strlen(path) + sizeof "/");
  format_text(format_text(format_text(joined, folder), "/"), path);
  return joined;
}

struct string_list dwarf_file_paths(const struct dwarf_unit *unit,
                                    struct dwarf_line_program program, struct arena *arena) {
  struct string_list folders = {0};
  struct string_list paths = {0};
  /* Before DWARF 5 both tables count from 1. */
  if (program.encoding.version < 5) {
    VECTOR_PUSH(&folders, NULL);
    VECTOR_PUSH(&paths, NULL);
  }
  for (uint64_t i = 0; i < program.folders.count; i++)
    VECTOR_PUSH(&folders,
                dwarf_string(unit, dwarf_next_line_file(&program, &program.folders).path));
  const char *top = dwarf_string(unit, unit->folder);
  struct dwarf_line_files files = dwarf_line_files(&program);
  for (size_t i = 0; i < files.count; i++) {
    struct dwarf_line_file file = files.items[i];
    const char *folder = file.folder < folders.count ? folders.items[file.folder] : NULL;
    const char *path = join_path(folder, dwarf_string(unit, file.path), arena);
    /* In DWARF 5, folder 0 is the unit's own. The others are relative to it. */
    bool is_in_top = !file.folder && folder && top && same_text(folder, top);
    VECTOR_PUSH(&paths, is_in_top ? path : join_path(top, path, arena));
  }
  VECTOR_RELEASE(&files);
  VECTOR_RELEASE(&folders);
  return paths;
}

/* Runs up to the next row. Returns false at the end of the program. */
static ALWAYS_INLINE bool next_row(const struct dwarf_line_program *program, struct cursor *code,
                                   struct dwarf_line_state *state, struct dwarf_line_step *step) {
  state->discriminator = 0;
  while (!cursor_at_end(code)) {
    dwarf_run_line_instruction(program, code, state, step);
    if (step->makes_row)
      return true;
  }
  return false;
}

static size_t sequence_start(const struct line_index *index, size_t sequence) {
  return sequence ? index->sequence_ends.items[sequence - 1] : 0;
}

static void end_sequence(struct line_index *index, uint64_t high) {
  size_t sequence = index->sequence_ends.count;
  size_t start = sequence_start(index, sequence);
  if (start == index->checkpoints.count)
    return;
  uint64_t low = index->checkpoints.items[start].row.address;
  if (low >= index->code_start)
    range_index_add(&index->sequences, low, high, sequence);
  VECTOR_PUSH(&index->sequence_ends, index->checkpoints.count);
}

void line_index_build(struct line_index *index, const struct dwarf_line_program *program,
                      uint64_t code_start) {
  index->code_start = code_start;
  struct cursor code = program->code;
  struct dwarf_line_state state = dwarf_initial_line_state();
  struct dwarf_line_step step;
  uint64_t last_address = 0;
  size_t row_count = 0;
  while (next_row(program, &code, &state, &step)) {
    if (UNLIKELY(step.ends_sequence || state.address < last_address)) {
      /* A step backwards is against the rules, and is taken to start another sequence. */
      end_sequence(index, step.ends_sequence ? state.address : last_address + 1);
      row_count = 0;
    }
    if (step.ends_sequence)
      state = dwarf_initial_line_state();
    else if (row_count++ % ROWS_PER_CHECKPOINT == 0)
      VECTOR_PUSH(&index->checkpoints, (struct line_checkpoint){state, code.pos});
    last_address = state.address;
  }
  end_sequence(index, last_address);
  range_index_finish(&index->sequences);
}

void line_index_release(struct line_index *index) {
  VECTOR_RELEASE(&index->sequences);
  VECTOR_RELEASE(&index->sequence_ends);
  VECTOR_RELEASE(&index->checkpoints);
}

static const struct line_checkpoint *find_checkpoint(const struct line_index *index,
                                                     size_t sequence, uint64_t address) {
  size_t low = sequence_start(index, sequence);
  for (size_t count = index->sequence_ends.items[sequence] - low; count > 1; count -= count / 2)
    low += index->checkpoints.items[low + count / 2].row.address <= address ? count / 2 : 0;
  return &index->checkpoints.items[low];
}

bool line_index_find(const struct line_index *index, const struct dwarf_line_program *program,
                     uint64_t address, struct dwarf_line_state *row) {
  /* Where code starts at address 0, the rows of discarded code may cover live code. The sequence
     that starts last is then the live one. */
  const struct indexed_range *sequence = range_index_first(&index->sequences, address);
  if (!sequence)
    return false;
  const struct line_checkpoint *checkpoint = find_checkpoint(index, sequence->item, address);
  struct cursor code = program->code;
  code.pos = checkpoint->next;
  struct dwarf_line_state state = checkpoint->row;
  struct dwarf_line_step step;
  do
    *row = state;
  while (next_row(program, &code, &state, &step) && !step.ends_sequence &&
         state.address >= row->address && state.address <= address);
  return true;
}
