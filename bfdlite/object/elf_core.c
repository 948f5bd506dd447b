/* A Linux core file in the neutral view. Each segment is a section, and so is each note that
   holds the state of a thread, under the name that debuggers know it by. */
#include "bfdlite/elf/core.h"
#include "bfdlite/object/elf_view.h"
#include "support/vector.h"

enum { THREAD_NOTE_ALIGNMENT_POWER = 2 };

static const struct named_value segment_names[] = {
    {PT_NULL, "null"},         {PT_LOAD, "load"},
    {PT_DYNAMIC, "dynamic"},   {PT_INTERP, "interp"},
    {PT_NOTE, "note"},         {PT_SHLIB, "shlib"},
    {PT_PHDR, "phdr"},         {PT_GNU_EH_FRAME, "eh_frame_hdr"},
    {PT_GNU_STACK, "stack"},   {PT_GNU_RELRO, "relro"},
    {PT_GNU_SFRAME, "sframe"}, {0},
};

#define NOTE_GDB_TARGET_DESCRIPTION 0xff000000U

static const struct named_value thread_notes[] = {
    {NT_PRSTATUS, ".reg"},
    {NT_FPREGSET, ".reg2"},
    {NT_PRXFPREG, ".reg-xfp"},
    {NT_386_TLS, ".reg-i386-tls"},
    {NT_X86_XSTATE, ".reg-xstate"},
    {0x204, ".reg-ssp"},
    {0x205, ".reg-xsave-layout"},
    {NT_ARM_VFP, ".reg-arm-vfp"},
    {NT_ARM_TLS, ".reg-aarch-tls"},
    {NT_ARM_HW_BREAK, ".reg-aarch-hw-break"},
    {NT_ARM_HW_WATCH, ".reg-aarch-hw-watch"},
    {NT_ARM_SVE, ".reg-aarch-sve"},
    {0x406, ".reg-aarch-pauth"},
    {0x409, ".reg-aarch-mte"},
    {0x40b, ".reg-aarch-ssve"},
    {0x40c, ".reg-aarch-za"},
    {0x40d, ".reg-aarch-zt"},
    {0x40e, ".reg-aarch-fpmr"},
    {0x410, ".reg-aarch-gcs"},
    {0x900, ".reg-riscv-csr"},
    {NT_SIGINFO, ".note.linuxcore.siginfo"},
    {NT_FILE, ".note.linuxcore.file"},
    {NOTE_GDB_TARGET_DESCRIPTION, ".gdb-tdesc"},
    {0},
};

struct core_reader {
  struct object *object;
  struct VECTOR(struct object_section) sections;
  uint32_t thread;                        /* Whose notes are being read. */
  bool has_alias[COUNT_OF(thread_notes)]; /* The first thread's notes also go by a plain name. */
};

static void add_section(struct core_reader *reader, struct object_section section) {
  section.index = (uint32_t)reader->sections.count;
  VECTOR_PUSH(&reader->sections, section);
}

static void add_note_section(struct core_reader *reader, const char *name, struct span bytes,
                             uint8_t alignment_power) {
  add_section(reader, (struct object_section){
                          .name = name,
                          .flags = OBJECT_SECTION_CONTENTS,
                          .alignment_power = alignment_power,
                          .file_offset = (uint64_t)(bytes.data - reader->object->bytes.data),
                          .size = bytes.size,
                      });
}

static void add_thread_note(struct core_reader *reader, uint32_t type, struct span bytes) {
  for (size_t i = 0; thread_notes[i].name; i++) {
    if (thread_notes[i].value != type)
      continue;
    const char *name = thread_notes[i].name;
    add_note_section(reader, arena_printf(reader->object->arena, "%s/%u", name, reader->thread),
                     bytes, THREAD_NOTE_ALIGNMENT_POWER);
    if (!reader->has_alias[i])
      add_note_section(reader, name, bytes, THREAD_NOTE_ALIGNMENT_POWER);
    reader->has_alias[i] = true;
  }
}

static void read_thread_status(struct core_reader *reader, struct span note) {
  struct elf_thread_status status;
  if (!elf_read_thread_status(reader->object->elf->encoding, note, &status))
    return;
  reader->thread = status.id;
  add_thread_note(reader, NT_PRSTATUS, status.registers);
}

static void read_command_line(struct object *object, struct span note) {
  struct string command = elf_core_command(note);
  if (command.data)
    object->core_command = arena_copy_string(object->arena, command);
}

static void read_notes(struct core_reader *reader, const struct elf_segment *segment) {
  struct object *object = reader->object;
  struct span bytes;
  if (!elf_segment_bytes(object->elf, segment, &bytes, NULL))
    return;
  struct cursor notes = cursor_over(bytes, object->big_endian);
  uint8_t word_power = elf_view_alignment_power(elf_word_size(object->elf->encoding));
  for (struct elf_note note; elf_next_note(&notes, segment->alignment, &note);) {
    if (note.type == NT_PRSTATUS)
      read_thread_status(reader, note.description);
    else if (note.type == NT_PRPSINFO)
      read_command_line(object, note.description);
    else if (note.type == NT_AUXV)
      add_note_section(reader, ".auxv", note.description, word_power);
    else
      add_thread_note(reader, note.type, note.description);
  }
}

/* The part of a segment that the file holds, or the part after it that was not dumped. */
static void add_segment_part(struct core_reader *reader, uint32_t index,
                             const struct elf_segment *segment, bool is_stored) {
  const char *kind = name_of_value(segment_names, segment->type);
  bool is_split = segment->file_size && segment->memory_size > segment->file_size;
  const char *suffix = !is_split ? "" : is_stored ? "a" : "b";
  uint64_t skipped = is_stored ? 0 : segment->file_size;
  uint32_t flags = is_stored ? OBJECT_SECTION_CONTENTS : 0;
  if (segment->type == PT_LOAD)
    flags |= OBJECT_SECTION_ALLOC | (is_stored ? OBJECT_SECTION_LOAD : 0) |
             (segment->flags & PF_X ? OBJECT_SECTION_CODE : 0);
  if (!(segment->flags & PF_W))
    flags |= OBJECT_SECTION_READ_ONLY;
  const char *name =
      arena_printf(reader->object->arena, "%s%u%s", kind ? kind : "proc", index, suffix);
  add_section(reader, (struct object_section){
                          .name = name,
                          .flags = flags,
                          .alignment_power = elf_view_alignment_power(segment->alignment),
                          .address = segment->address + skipped,
                          .load_address = segment->load_address + skipped,
                          .file_offset = segment->offset + skipped,
                          .size = is_stored ? segment->file_size : segment->memory_size - skipped,
                      });
}

void elf_view_read_core(struct object *object) {
  struct core_reader reader = {.object = object};
  uint64_t unread = object->bytes.size; /* Keeps overlapping segments from being read again. */
  for (uint32_t i = 0; i < object->elf->segment_count; i++) {
    struct elf_segment segment = elf_segment_at(object->elf, i);
    if (segment.file_size)
      add_segment_part(&reader, i, &segment, true);
    if (segment.memory_size > segment.file_size)
      add_segment_part(&reader, i, &segment, false);
    if (segment.type == PT_NOTE && segment.file_size <= unread) {
      unread -= segment.file_size;
      read_notes(&reader, &segment);
    }
  }
  object->section_count = (uint32_t)reader.sections.count;
  object->sections = arena_copy(object->arena, reader.sections.items,
                                reader.sections.count * sizeof *object->sections);
  VECTOR_RELEASE(&reader.sections);
}
