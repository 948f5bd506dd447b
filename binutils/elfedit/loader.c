/* patchelf's edits: the interpreter, the stack, and the entries of the dynamic section. */
#include "binutils/elfedit/linked_file.h"

#include "bfdlite/elf/lookup.h"
#include "bfdlite/target/foreign.h"

static bool sets_run_path(const struct loader_request *request) {
  return request->run_path || request->added_run_paths.count;
}

static bool has_dynamic_edits(const struct loader_request *request) {
  return request->soname || sets_run_path(request) || request->removes_run_path ||
         request->shrinks_run_path || request->added_libraries.count ||
         request->removed_libraries.count || request->replacements.count ||
         request->unversioned_symbols.count || request->skips_default_folders ||
         request->adds_debug_tag;
}

bool has_loader_edits(const struct loader_request *request) {
  return has_dynamic_edits(request) || request->interpreter || request->stack != STACK_AS_IT_IS;
}

/* A null TEXT matches any entry with TAG. */
static bool entry_is(const struct dynamic_entry *entry, uint64_t tag, const char *text) {
  return entry->tag == tag && (!text || same_text(entry->string.text, text));
}

/* The last such entry, which is the one that the loader uses. */
static struct dynamic_entry *find_named_entry(struct linked_file *file, uint64_t tag,
                                              const char *text) {
  for (size_t i = file->entries.count; i-- > 0;)
    if (entry_is(&file->entries.items[i], tag, text))
      return &file->entries.items[i];
  return NULL;
}

struct dynamic_entry *find_entry(struct linked_file *file, uint64_t tag) {
  return find_named_entry(file, tag, NULL);
}

void remove_entries(struct linked_file *file, uint64_t tag, const char *text) {
  size_t kept = 0;
  for (size_t i = 0; i < file->entries.count; i++)
    if (!entry_is(&file->entries.items[i], tag, text))
      file->entries.items[kept++] = file->entries.items[i];
  file->tables_changed |= kept != file->entries.count;
  file->entries.count = kept;
}

static struct dynamic_entry *insert_entry(struct linked_file *file, size_t index, uint64_t tag) {
  VECTOR_RESERVE(&file->entries, 1);
  struct dynamic_entry *entry = &file->entries.items[index];
  memmove(entry + 1, entry, (file->entries.count++ - index) * sizeof *entry);
  *entry = (struct dynamic_entry){.tag = tag};
  file->tables_changed = true;
  return entry;
}

/* A new entry goes after the needed libraries, where linkers put the other names. */
static struct dynamic_entry *find_or_add_entry(struct linked_file *file, uint64_t tag) {
  struct dynamic_entry *entry = find_entry(file, tag);
  if (entry)
    return entry;
  const struct dynamic_entry *last = find_entry(file, DT_NEEDED);
  return insert_entry(file, last ? (size_t)(last - file->entries.items) + 1 : 0, tag);
}

static void set_text(struct linked_file *file, struct dynamic_entry *entry, const char *text) {
  if (entry->string.text && same_text(entry->string.text, text))
    return;
  entry->string = new_string(text);
  file->tables_changed = true;
}

/* DT_RUNPATH hides DT_RPATH, so a file is left with just one of them. */
static void set_run_path(struct linked_file *file, uint64_t tag, const char *run_path) {
  uint64_t other_tag = tag == DT_RPATH ? DT_RUNPATH : DT_RPATH;
  struct dynamic_entry *other = find_entry(file, other_tag);
  if (other && !find_entry(file, tag)) {
    other->tag = tag;
    file->tables_changed = true;
  }
  remove_entries(file, other_tag, NULL);
  set_text(file, find_or_add_entry(file, tag), run_path);
}

static void edit_run_path(struct linked_file *file, const struct loader_request *request) {
  if (request->removes_run_path) {
    remove_entries(file, DT_RUNPATH, NULL);
    remove_entries(file, DT_RPATH, NULL);
  }
  const struct dynamic_entry *old = find_entry(file, DT_RUNPATH);
  old = old ? old : find_entry(file, DT_RPATH);
  if (!sets_run_path(request) && !(old && request->shrinks_run_path))
    return;
  const char *run_path = request->run_path ? request->run_path : old ? old->string.text : "";
  for (size_t i = 0; i < request->added_run_paths.count; i++)
    run_path = extend_run_path(&file->edit->arena, run_path, request->added_run_paths.items[i]);
  if (request->shrinks_run_path)
    run_path = shrink_run_path(file, run_path, request->allowed_prefixes);
  set_run_path(file, request->uses_rpath_tag ? DT_RPATH : DT_RUNPATH, run_path);
}

static void replace_library(struct linked_file *file, const char *name, const char *new_name) {
  for (size_t i = 0; i < file->entries.count; i++)
    if (entry_is(&file->entries.items[i], DT_NEEDED, name))
      set_text(file, &file->entries.items[i], new_name);
  rename_versioned_library(file, name, new_name);
}

/* New libraries go first, so that their symbols win. */
static void edit_libraries(struct linked_file *file, const struct loader_request *request) {
  for (size_t i = 0; i < request->removed_libraries.count; i++)
    remove_entries(file, DT_NEEDED, request->removed_libraries.items[i]);
  for (size_t i = 0; i < request->replacements.count; i++)
    replace_library(file, request->replaced_libraries.items[i], request->replacements.items[i]);
  for (size_t i = 0, added = 0; i < request->added_libraries.count; i++)
    if (!find_named_entry(file, DT_NEEDED, request->added_libraries.items[i]))
      set_text(file, insert_entry(file, added++, DT_NEEDED), request->added_libraries.items[i]);
  for (size_t i = 0; i < request->removed_libraries.count; i++)
    if (!find_named_entry(file, DT_NEEDED, request->removed_libraries.items[i]))
      drop_library_versions(file, request->removed_libraries.items[i]);
}

static bool has_interpreter(const struct linked_file *file) {
  struct elf_segment segment;
  return elf_find_segment(&file->elf, PT_INTERP, &segment) && segment.file_size;
}

/* The start code of a static PIE reads its own dynamic section, and dies of such entries. */
static bool check_loader_is_used(const struct linked_file *file,
                                 const struct loader_request *request) {
  bool is_static_pie =
      elf_dynamic_value(&file->dynamic, DT_FLAGS_1) & DF_1_PIE && !has_interpreter(file);
  if (is_static_pie && (sets_run_path(request) || request->added_libraries.count))
    return FAIL(&file->edit->error, "the program is statically linked, so it loads no library");
  return true;
}

static bool read_entries(struct linked_file *file) {
  struct error *error = &file->edit->error;
  struct elf_dynamic *dynamic = &file->dynamic;
  if (!dynamic->count)
    return FAIL(error, NO_DYNAMIC_SECTION);
  if (!elf_open_dynamic_symbols(&file->elf, dynamic, &file->symbols, error))
    return false;
  for (size_t i = 0; i < dynamic->count; i++) {
    struct elf_dynamic_entry stored = elf_dynamic_at(dynamic, i);
    struct dynamic_entry entry = {stored.tag, stored.value, {NULL, stored.value}};
    if (entry.tag == DT_NULL)
      return read_needed_versions(file);
    if (elf_dynamic_tag_is_string(entry.tag) &&
        !(entry.string.text = span_string(dynamic->strings, entry.value)))
      return FAIL(error, "dynamic entry %zu names a string that is out of bounds", i);
    if (entry.tag == foreign_machine_for(file->elf.header.machine)->self_relative_tag)
      return FAIL(error, "the dynamic section has an entry that depends on its own address");
    VECTOR_PUSH(&file->entries, entry);
  }
  return FAIL(error, "the dynamic section has no end");
}

static bool edit_dynamic_section(struct linked_file *file, const struct loader_request *request) {
  if (!check_loader_is_used(file, request))
    return false;
  if (request->soname)
    set_text(file, find_or_add_entry(file, DT_SONAME), request->soname);
  edit_libraries(file, request);
  edit_run_path(file, request);
  drop_symbol_versions(file, request->unversioned_symbols);
  if (request->adds_debug_tag)
    find_or_add_entry(file, DT_DEBUG);
  if (request->skips_default_folders) {
    struct dynamic_entry *flags = find_or_add_entry(file, DT_FLAGS_1);
    file->tables_changed |= !(flags->value & DF_1_NODEFLIB);
    flags->value |= DF_1_NODEFLIB;
  }
  if (file->tables_changed) {
    place_strings(file);
    write_needed_versions(file);
  }
  return true;
}

static bool set_interpreter(struct linked_file *file, const char *interpreter) {
  if (!has_interpreter(file))
    return FAIL(&file->edit->error, NO_INTERPRETER);
  const char *old = elf_interpreter(&file->elf);
  file->interpreter = old && same_text(old, interpreter) ? NULL : interpreter;
  return true;
}

/* Returns whether a segment changed. */
static bool set_stack(struct linked_file *file, enum stack_request request) {
  uint32_t executable = request == STACK_EXECUTABLE ? PF_X : 0;
  bool is_found = false;
  bool is_changed = false;
  for (size_t i = 0; i < file->segments.count; i++) {
    struct elf_segment *segment = &file->segments.items[i];
    if (segment->type != PT_GNU_STACK)
      continue;
    is_found = true;
    is_changed |= (segment->flags & PF_X) != executable;
    segment->flags = (segment->flags & ~(uint32_t)PF_X) | executable;
  }
  if (!is_found)
    VECTOR_PUSH(&file->segments,
                (struct elf_segment){.type = PT_GNU_STACK, .flags = PF_R | PF_W | executable});
  return is_changed || !is_found;
}

static bool open_linked_file(struct linked_file *file) {
  struct edit *edit = file->edit;
  if (!elf_open(&file->elf, edit->copy.bytes, &edit->error))
    return false;
  if (file->elf.header.type != ET_EXEC && file->elf.header.type != ET_DYN)
    return FAIL(&edit->error, "not a program or a shared library");
  for (uint32_t i = 0; i < file->elf.segment_count; i++)
    VECTOR_PUSH(&file->segments, elf_segment_at(&file->elf, i));
  return elf_open_dynamic(&file->elf, &file->dynamic, &edit->error);
}

static bool edit_linked_file(struct linked_file *file, const struct loader_request *request) {
  if (!open_linked_file(file) ||
      ((file->dynamic.count || has_dynamic_edits(request)) && !read_entries(file)) ||
      !edit_dynamic_section(file, request) ||
      (request->interpreter && !set_interpreter(file, request->interpreter)))
    return false;
  bool stack_changed = request->stack != STACK_AS_IT_IS && set_stack(file, request->stack);
  if (!stack_changed && !file->tables_changed && !file->interpreter)
    return true;
  file->edit->is_changed = true;
  return lay_out(file, request->page_size);
}

bool edit_loader_tables(struct edit *edit, const struct loader_request *request) {
  struct linked_file file = {.edit = edit};
  bool succeeded = edit_linked_file(&file, request);
  VECTOR_RELEASE(&file.segments);
  VECTOR_RELEASE(&file.entries);
  VECTOR_RELEASE(&file.versions);
  buffer_release(&file.strings);
  return succeeded;
}
