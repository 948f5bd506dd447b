/* Listing a process's modules. Linux and gdb note the mapped files in the core. qemu does not, and
   there the loader's list of libraries serves. */
#include "binutils/addr2line/core/process.h"

#include "bfdlite/elf/dynamic.h"
#include "support/bits.h"

#define DELETED_SUFFIX " (deleted)"

enum { PAGE_SIZE_LEAST = 4096, MODULE_LIMIT = 1 << 14 };

/* The words of the loader's `struct r_debug` and `struct link_map`. */
enum { DEBUG_FIRST_MAP = 1, MAP_BIAS = 0, MAP_NAME = 1, MAP_DYNAMIC = 2, MAP_NEXT = 3 };

/* A core has the first page of each mapped ELF file, with its segment table and its build id. */
static bool read_dumped_header(const struct process *process, uint64_t address,
                               struct elf_file *header) {
  return elf_read_header(header, dumped_bytes_at(process, address), NULL) &&
         elf_locate_segments(header, NULL) && header->segment_count;
}

/* The addresses that a file's segments cover, before it is loaded. */
static void find_address_range(const struct elf_file *file, uint64_t *start, uint64_t *end) {
  *start = *end = 0;
  for (uint32_t i = file->segment_count; i-- > 0;) {
    struct elf_segment segment = elf_segment_at(file, i);
    if (segment.type != PT_LOAD)
      continue;
    *start = align_down(segment.address - segment.offset, PAGE_SIZE_LEAST);
    *end = max_u64(*end, segment.address + segment.memory_size);
  }
}

static bool have_same_segments(const struct elf_file *a, const struct elf_file *b) {
  return a->segment_count == b->segment_count && a->encoding.is_64 == b->encoding.is_64 &&
         memcmp(a->bytes.data + a->header.segments_offset,
                b->bytes.data + b->header.segments_offset,
                a->segment_count * elf_segment_entry_size(a->encoding)) == 0;
}

static void reject_file(struct module *module) {
  module->found.state = FILE_DIFFERS;
  module->found.file = NULL;
}

/* HEADER is the module's first page, or null. Without a build id, its segments can still show that
   the file is another. Returns what best describes the module, or null. */
static const struct elf_file *find_file(const struct process *process, struct module *module,
                                        const char *path, const struct elf_file *header) {
  module->build_id = header ? elf_build_id(header) : (struct span){0};
  find_module_file(&module->found, path, module->build_id);
  const struct elf_file *file = module->found.file ? module->found.file->object.elf : NULL;
  if (file && (machine_of(file) != process->machine ||
               (header && !module->build_id.size && !have_same_segments(header, file))))
    reject_file(module);
  return header ? header : module->found.file ? file : NULL;
}

static struct module *new_module(struct process *process, const char *path) {
  struct module *module = ARENA_NEW(&process->arena, struct module);
  module->path = path;
  return module;
}

static void set_bias(struct module *module, const struct elf_file *layout, uint64_t bias) {
  find_address_range(layout, &module->start, &module->end);
  module->bias = bias;
  module->start += bias;
  module->end += bias;
}

static void set_start(struct module *module, const struct elf_file *layout, uint64_t start) {
  set_bias(module, layout, 0);
  set_bias(module, layout, start - module->start);
}

static const char *without_deleted_suffix(struct process *process, const char *path) {
  if (!ends_with(path, DELETED_SUFFIX))
    return path;
  return arena_copy_string(&process->arena,
                           (struct string){path, strlen(path) - strlen(DELETED_SUFFIX)});
}

/* Whether the core shows that the file mapped at ADDRESS is no module of this machine. The ELF
   header alone decides, since patchelf and elfedit may move a module's segment table off its first
   page. */
static bool starts_with_data(const struct process *process, uint64_t address) {
  struct span bytes = dumped_bytes_at(process, address);
  struct elf_file header;
  return bytes.size &&
         !(elf_read_header(&header, bytes, NULL) && machine_of(&header) == process->machine);
}

/* FIRST maps the start of a file, and the file's mappings reach to END. Returns null for data. */
static struct module *open_mapped_module(struct process *process,
                                         const struct module_search *search,
                                         const struct elf_mapped_file *first, uint64_t end) {
  if (starts_with_data(process, first->start))
    return NULL;
  struct elf_file header;
  bool has_header = read_dumped_header(process, first->start, &header);
  struct module *module = new_module(process, without_deleted_suffix(process, first->path));
  bool is_program = auxiliary_value(process, AT_ENTRY) - first->start < end - first->start;
  const char *path = is_program && search->program
                         ? search->program
                         : path_in_sysroot(search, module->path, &process->arena);
  const struct elf_file *layout = find_file(process, module, path, has_header ? &header : NULL);
  if (!layout)
    return NULL;
  set_start(module, layout, first->start);
  module->end = min_u64(module->end, end);
  return module;
}

/* A small file's segments may each map its first page, so that does not always start a module. */
static void add_mapped_modules(struct process *process, const struct module_search *search) {
  struct VECTOR(struct elf_mapped_file) mappings = {0};
  struct elf_mapped_files files =
      elf_read_mapped_files(process->core.encoding, process->mapped_files);
  for (struct elf_mapped_file mapping; elf_next_mapped_file(&files, &mapping);)
    VECTOR_PUSH(&mappings, mapping);
  uint64_t covered = 0;
  for (size_t i = 0, run_end = 0; i < mappings.count && process->modules.count < MODULE_LIMIT;
       i++) {
    const struct elf_mapped_file *mapping = &mappings.items[i];
    if (i == run_end)
      while (run_end < mappings.count && same_text(mappings.items[run_end].path, mapping->path))
        run_end++;
    if (mapping->first_page || mapping->start < covered)
      continue;
    struct module *module =
        open_mapped_module(process, search, mapping, mappings.items[run_end - 1].end);
    if (module) {
      VECTOR_PUSH(&process->modules, module);
      covered = module->end;
    }
  }
  VECTOR_RELEASE(&mappings);
}

static uint64_t word_of(const struct process *process, uint64_t address, unsigned index) {
  uint64_t value;
  read_word(process, address + index * WORD_SIZE, &value);
  return value;
}

/* The loader points the program's DT_DEBUG at its list. */
static uint64_t first_link_map(const struct process *process, const struct module *program) {
  struct elf_segment dynamic;
  if (!program->found.file ||
      !elf_find_segment(program->found.file->object.elf, PT_DYNAMIC, &dynamic))
    return 0;
  uint64_t tag;
  for (uint64_t entry = program->bias + dynamic.address;
       read_word(process, entry, &tag) && tag != DT_NULL; entry += sizeof(Elf64_Dyn))
    if (tag == DT_DEBUG)
      return word_of(process, word_of(process, entry, 1), DEBUG_FIRST_MAP);
  return 0;
}

/* The loader's own name lies in the program's constants, which the core may lack. */
static const char *link_map_name(const struct process *process, const struct module *program,
                                 uint64_t map) {
  uint64_t address = word_of(process, map, MAP_NAME);
  const char *name = span_string(dumped_bytes_at(process, address), 0);
  return name ? name : span_string(module_bytes_at(&program->found, address - program->bias), 0);
}

static void add_library(struct process *process, const struct module_search *search,
                        const char *name, uint64_t map) {
  struct module *module = new_module(process, name);
  uint64_t bias = word_of(process, map, MAP_BIAS);
  uint64_t dynamic_address = word_of(process, map, MAP_DYNAMIC);
  struct elf_file header;
  const struct elf_file *layout =
      find_file(process, module, path_in_sysroot(search, name, &process->arena),
                read_dumped_header(process, bias, &header) ? &header : NULL);
  struct elf_segment dynamic;
  if (layout && elf_find_segment(layout, PT_DYNAMIC, &dynamic) &&
      bias + dynamic.address == dynamic_address) {
    set_bias(module, layout, bias);
  } else {
    if (layout)
      reject_file(module);
    module->start = module->bias = bias;
    module->end = dynamic_address;
  }
  VECTOR_PUSH(&process->modules, module);
}

/* The program's segment table follows its header, and so lies in its first page. */
static struct module *add_program(struct process *process, const struct module_search *search) {
  struct string command = process->command;
  struct string name = {"", 0};
  string_next_field(&command, ' ', &name);
  struct module *program = new_module(process, arena_copy_string(&process->arena, name));
  uint64_t start = align_down(auxiliary_value(process, AT_PHDR), PAGE_SIZE_LEAST);
  struct elf_file header;
  const struct elf_file *layout = find_file(
      process, program,
      search->program ? search->program : path_in_sysroot(search, program->path, &process->arena),
      read_dumped_header(process, start, &header) ? &header : NULL);
  program->start = program->end = start;
  if (layout)
    set_start(program, layout, start);
  if (layout && program->bias + layout->header.entry != auxiliary_value(process, AT_ENTRY))
    reject_file(program);
  VECTOR_PUSH(&process->modules, program);
  return program;
}

static void add_linked_modules(struct process *process, const struct module_search *search) {
  const struct module *program = add_program(process, search);
  uint64_t vdso = auxiliary_value(process, AT_SYSINFO_EHDR);
  uint64_t map = first_link_map(process, program);
  for (size_t count = 0; map && count < MODULE_LIMIT; count++) {
    const char *name = link_map_name(process, program, map);
    if (count && name && name[0] && word_of(process, map, MAP_BIAS) != vdso)
      add_library(process, search, name, map);
    map = word_of(process, map, MAP_NEXT);
  }
}

/* The kernel's own library is in no file, and the core has all of it. */
static void add_vdso(struct process *process) {
  uint64_t start = auxiliary_value(process, AT_SYSINFO_EHDR);
  struct module *module = new_module(process, "[vdso]");
  use_module_file(&module->found, dwarf_file_open(dumped_bytes_at(process, start), module->path));
  if (!module->found.file)
    return;
  const struct elf_file *image = module->found.file->object.elf;
  module->found.state = FILE_MATCHES;
  module->build_id = elf_build_id(image);
  set_start(module, image, start);
  VECTOR_PUSH(&process->modules, module);
}

void find_modules(struct process *process, const struct module_search *search) {
  if (process->mapped_files.size)
    add_mapped_modules(process, search);
  else
    add_linked_modules(process, search);
  add_vdso(process);
  for (size_t i = 0; i < process->modules.count; i++) {
    const struct module *module = process->modules.items[i];
    if (module->start < module->end)
      range_index_add(&process->module_ranges, module->start, module->end, i);
  }
  range_index_finish(&process->module_ranges);
}
