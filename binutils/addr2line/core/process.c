/* Reading a core file's notes and memory. */
#include "binutils/addr2line/core/process.h"

#include "support/bits.h"
#include "support/diagnostics.h"

/* Linux's numbers for SIGILL, SIGTRAP, SIGBUS, SIGFPE and SIGSEGV. */
enum { FAULT_SIGNALS = 1 << 4 | 1 << 5 | 1 << 7 | 1 << 8 | 1 << 11 };

/* Linux's SI_KERNEL: an si_code that gives no address. Nor does one of zero or less, which says
   that a process sent the signal. */
enum { SENT_BY_KERNEL = 0x80 };

static void read_signal(struct process *process, struct span note) {
  struct cursor siginfo = cursor_over(note, false);
  uint32_t signal = cursor_u32(&siginfo);
  cursor_u32(&siginfo); /* si_errno. */
  int32_t code = (int32_t)cursor_u64(&siginfo);
  process->fault_address = cursor_u64(&siginfo);
  process->has_fault_address = !siginfo.failed && signal == process->signal && signal < 32 &&
                               FAULT_SIGNALS >> signal & 1 && code > 0 && code != SENT_BY_KERNEL;
}

static void add_thread(struct process *process, struct span note) {
  struct thread thread = {0};
  if (!elf_read_thread_status(process->core.encoding, note, &thread.status))
    return;
  if (!process->threads.count)
    process->signal = thread.status.signal;
  VECTOR_PUSH(&process->threads, thread);
}

static void read_note(struct process *process, const struct elf_note *note) {
  struct span bytes = note->description;
  if (string_is(note->owner, "LINUX") && note->type == process->machine->signature_note &&
      span_holds(bytes, WORD_SIZE, WORD_SIZE))
    process->signature_bits |= load_le64(bytes.data + WORD_SIZE);
  if (!string_is(note->owner, "CORE"))
    return;
  if (note->type == NT_PRSTATUS)
    add_thread(process, bytes);
  else if (note->type == NT_SIGINFO && process->threads.count <= 1)
    read_signal(process, bytes);
  else if (note->type == NT_PRPSINFO && elf_core_command(bytes).data)
    process->command = elf_core_command(bytes);
  else if (note->type == NT_AUXV)
    process->auxiliary_vector = bytes;
  else if (note->type == NT_FILE)
    process->mapped_files = bytes;
}

/* A limit on the size of cores cuts them short, and what is left is still worth reading. */
static struct span stored_bytes(const struct process *process, const struct elf_segment *segment) {
  struct span bytes = span_from(process->core.bytes, segment->offset);
  bytes.size = min_u64(bytes.size, segment->file_size);
  return bytes;
}

static void read_segments(struct process *process) {
  bool is_whole = true;
  uint64_t unread = process->core.bytes.size; /* Keeps overlapping notes from being read again. */
  for (uint32_t i = 0; i < process->core.segment_count; i++) {
    struct elf_segment segment = elf_segment_at(&process->core, i);
    struct span bytes = stored_bytes(process, &segment);
    is_whole &= bytes.size == segment.file_size;
    if (segment.type == PT_LOAD && bytes.size)
      range_index_add(&process->dumped, segment.address, segment.address + bytes.size, i);
    if (segment.type != PT_NOTE || bytes.size > unread)
      continue;
    unread -= bytes.size;
    struct cursor notes = cursor_over(bytes, false);
    for (struct elf_note note; elf_next_note(&notes, segment.alignment, &note);)
      read_note(process, &note);
  }
  range_index_finish(&process->dumped);
  if (!is_whole)
    report_error("%s: file truncated: some of the process's memory is missing", process->path);
}

/* A core has sections only to count very many segments, or where a debugger wrote it. */
bool open_process(struct process *process, struct span core, struct error *error) {
  if (!elf_read_header(&process->core, core, error))
    return false;
  if (process->core.header.type != ET_CORE)
    return FAIL(error, "not a core file");
  process->machine = machine_of(&process->core);
  if (!process->machine)
    return FAIL(error, "only cores of x86-64 and of little-endian AArch64 can be read");
  elf_locate_sections(&process->core, NULL);
  if (!elf_locate_segments(&process->core, error))
    return false;
  process->signature_bits = process->machine->signature_bits;
  process->command = string_of("");
  process->auxiliary_vector = process->mapped_files = span_from(core, core.size);
  read_segments(process);
  return process->threads.count || FAIL(error, "the core has no threads");
}

uint64_t auxiliary_value(const struct process *process, uint64_t type) {
  for (struct cursor entries = cursor_over(process->auxiliary_vector, false);
       !cursor_at_end(&entries);) {
    uint64_t entry_type = cursor_u64(&entries);
    uint64_t value = cursor_u64(&entries);
    if (entry_type == type)
      return value;
  }
  return 0;
}

struct span dumped_bytes_at(const struct process *process, uint64_t address) {
  const struct indexed_range *range = range_index_first(&process->dumped, address);
  if (!range)
    return (struct span){process->core.bytes.data, 0};
  struct elf_segment segment = elf_segment_at(&process->core, range->item);
  return span_from(stored_bytes(process, &segment), address - range->low);
}

struct module *module_at(const struct process *process, uint64_t address) {
  const struct indexed_range *range = range_index_first(&process->module_ranges, address);
  return range ? process->modules.items[range->item] : NULL;
}

struct span bytes_at(const struct process *process, uint64_t address) {
  struct span bytes = dumped_bytes_at(process, address);
  const struct module *module = bytes.size ? NULL : module_at(process, address);
  return module ? module_bytes_at(&module->found, address - module->bias) : bytes;
}

bool read_word(const struct process *process, uint64_t address, uint64_t *value) {
  struct span bytes = dumped_bytes_at(process, address);
  *value = bytes.size >= WORD_SIZE ? load_le64(bytes.data) : 0;
  return bytes.size >= WORD_SIZE;
}
