/* The x86-64 function table in .pdata, and the unwind codes that it points to. */
#include "binutils/objdump/coff/parts.h"
#include "support/bits.h"
#include "support/name_map.h"
#include "support/sort.h"

enum { FUNCTION_SIZE = 12, BYTES_PER_LINE = 16 };
enum { HAS_EXCEPTION_HANDLER = 1, HAS_UNWIND_HANDLER = 2, IS_CHAINED = 4 };

enum operation {
  PUSH,
  ALLOCATE_LARGE,
  ALLOCATE_SMALL,
  SET_FRAME,
  SAVE,
  SAVE_FAR,
  EPILOGUE,
  SAVE_XMM = 8,
  SAVE_XMM_FAR,
  INTERRUPT,
};

static const char *const registers[] = {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi",
                                        "r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15"};

struct function {
  uint32_t start, end, unwind;
};

struct unwinding {
  struct writer *out;
  unsigned frame_register, frame_offset;
  bool has_set_frame; /* Codes run backwards, so a save after this one came before the frame. */
};

static struct function read_function(struct cursor *cursor) {
  struct function function;
  function.start = cursor_u32(cursor);
  function.end = cursor_u32(cursor);
  function.unwind = cursor_u32(cursor);
  return function;
}

static void write_save(struct unwinding *state, struct cursor *codes, enum operation operation,
                       unsigned number) {
  bool is_xmm = operation >= SAVE_XMM, is_far = operation == SAVE_FAR || operation == SAVE_XMM_FAR;
  uint32_t offset = is_far ? cursor_u32(codes) : cursor_u16(codes) * (is_xmm ? 16U : 8U);
  if (is_xmm)
    write_format(state->out, "save xmm%u", number);
  else
    write_format(state->out, "save %s", registers[number]);
  write_format(state->out, " at rsp + 0x%x%s", offset,
               state->has_set_frame ? " [Unexpected!]" : "");
}

static void write_code(struct unwinding *state, struct cursor *codes) {
  struct writer *out = state->out;
  write_format(out, "\t  pc+0x%02x: ", cursor_u8(codes));
  uint8_t byte = cursor_u8(codes);
  unsigned operation = byte & 15, info = byte >> 4;
  switch (operation) {
  case PUSH:
    write_format(out, "push %s", registers[info]);
    break;
  case ALLOCATE_LARGE:
    write_format(out, "alloc large area: rsp = rsp - 0x%x",
                 info ? cursor_u32(codes) : cursor_u16(codes) * 8U);
    break;
  case ALLOCATE_SMALL:
    write_format(out, "alloc small area: rsp = rsp - 0x%x", (info + 1) * 8);
    break;
  case SET_FRAME:
    write_format(out, "FPReg: %s = rsp + 0x%x (info = 0x%x)", registers[state->frame_register],
                 state->frame_offset * 16, info);
    state->has_set_frame = true;
    break;
  case SAVE:
  case SAVE_FAR:
  case SAVE_XMM:
  case SAVE_XMM_FAR:
    write_save(state, codes, operation, info);
    break;
  case INTERRUPT:
    write_format(out, "interrupt entry (SS, old RSP, EFLAGS, CS, RIP%s)", info ? ",ErrorCode" : "");
    break;
  default:
    write_format(out, "Unknown: %x", operation);
  }
  write_char(out, '\n');
}

static bool is_at_epilogue(const struct cursor *codes) {
  return codes->end - codes->pos >= 2 && (codes->pos[1] & 15) == EPILOGUE;
}

/* Version 2 starts with the length of the epilogues, and their distances from the end. */
static void write_epilogues(struct writer *out, struct cursor *codes, uint32_t function_size) {
  unsigned length = cursor_u8(codes);
  write_format(out, "\tv2 epilog (length: %02x) at pc+:", length);
  if (cursor_u8(codes) >> 4)
    write_format(out, " 0x%x", function_size - length);
  while (is_at_epilogue(codes)) {
    uint16_t code = cursor_u16(codes);
    unsigned distance = (code & 0xff) | (code >> 12) << 8;
    if (distance)
      write_format(out, " 0x%x", function_size - distance);
    else
      write_text(out, " [pad]");
  }
  write_char(out, '\n');
}

static void write_user_data(struct writer *out, const uint8_t *start, const uint8_t *end) {
  if (start < end)
    write_text(out, "\tUser data:");
  for (size_t i = 0; start + i < end; i++) {
    if (i % BYTES_PER_LINE == 0)
      write_format(out, "\n\t  %03zx:", i);
    write_char(out, ' ');
    write_hex_zeros(out, start[i], 2);
  }
  if (start < end)
    write_char(out, '\n');
}

static void write_ending(const struct view *view, struct cursor *cursor, unsigned flags) {
  if (flags == IS_CHAINED) {
    struct function parent = read_function(cursor);
    write_format(view->out, "\tChain: start: %016x, end: %016x\n\t unwind data: %016x.\n",
                 parent.start, parent.end, parent.unwind);
  } else if (flags) {
    write_format(view->out, "\tHandler: %016" PRIx64 ".\n",
                 view->object->coff->header.image_base + cursor_u32(cursor));
  }
}

/* BYTES run to the end of the section, and the record's own data is the first SIZE of them. */
static void write_unwinding(const struct view *view, const struct function *function,
                            struct span bytes, uint64_t size) {
  static const char *const flag_names[] = {"none", "UNW_FLAG_EHANDLER", "UNW_FLAG_UHANDLER",
                                           "UNW_FLAG_EHANDLER | UNW_FLAG_UHANDLER",
                                           "UNW_FLAG_CHAININFO"};
  struct cursor cursor = cursor_over(bytes, false);
  unsigned first = cursor_u8(&cursor), prologue_size = cursor_u8(&cursor);
  unsigned count = cursor_u8(&cursor), frame = cursor_u8(&cursor);
  unsigned version = first & 7, flags = first >> 3;
  const uint8_t *code_bytes = cursor_take(&cursor, 2 * align_up(count, 2));
  if (!code_bytes || version < 1 || version > 2 || flags >= COUNT_OF(flag_names)) {
    write_text(view->out, "warning: corrupt unwind data\n");
    return;
  }
  struct unwinding state = {view->out, frame & 15, .frame_offset = frame >> 4};
  write_format(view->out, "\tVersion: %u, Flags: %s\n", version, flag_names[flags]);
  write_format(view->out,
               "\tNbr codes: %u, Prologue size: 0x%02x, Frame offset: 0x%x, Frame reg: %s\n", count,
               prologue_size, state.frame_offset,
               state.frame_register ? registers[state.frame_register] : "none");
  struct cursor codes = cursor_over((struct span){code_bytes, 2 * (size_t)count}, false);
  if (version == 2 && is_at_epilogue(&codes))
    write_epilogues(view->out, &codes, function->end - function->start);
  while (!codes.failed && codes.pos < codes.end)
    write_code(&state, &codes);
  write_ending(view, &cursor, flags);
  if (!cursor.failed)
    write_user_data(view->out, cursor.pos, bytes.data + min_u64(size, bytes.size));
}

/* A record's size is not stored: it ends where the next one starts. */
static uint64_t *record_sizes(const struct view *view, const struct function *functions,
                              size_t count, uint64_t section_end) {
  struct sort_key *keys = ARENA_ARRAY(view->object->arena, struct sort_key, count);
  uint64_t *sizes = ARENA_ARRAY(view->object->arena, uint64_t, count);
  for (size_t i = 0; i < count; i++)
    keys[i] = (struct sort_key){functions[i].unwind, i};
  sort_keys(keys, count);
  uint64_t next = section_end;
  for (size_t i = count; i-- > 0;) {
    if (i + 1 < count && keys[i + 1].key != keys[i].key)
      next = keys[i + 1].key;
    sizes[keys[i].item] = next - keys[i].key;
  }
  return sizes;
}

static void write_records(const struct view *view, const struct function *functions, size_t count,
                          struct image_place records) {
  uint64_t base = view->object->coff->header.image_base;
  uint64_t start = records.section->address - base;
  const uint64_t *sizes = record_sizes(view, functions, count, start + records.bytes.size);
  write_text(view->out, "\nDump of ");
  write_name(view->out, &options.names, records.section->name);
  write_char(view->out, '\n');
  for (size_t i = 0; i < count; i++) {
    const struct function *function = &functions[i];
    write_format(view->out, " %016" PRIx64, base + function->unwind);
    if (i && function->unwind == function[-1].unwind) {
      write_format(view->out, " also used for function at %016" PRIx64 "\n",
                   base + function->start);
      continue;
    }
    write_format(view->out, " (rva: %08x): %016" PRIx64 " - %016" PRIx64 "\n", function->unwind,
                 base + function->start, base + function->end);
    if (function->unwind - start < records.bytes.size)
      write_unwinding(view, function, span_from(records.bytes, function->unwind - start), sizes[i]);
  }
}

/* ".pdata$f" has its records in ".xdata$f". Microsoft's linker puts them in another section. */
static struct image_place find_records(const struct view *view, const struct name_map *xdata,
                                       const struct object_section *table,
                                       const struct function *first) {
  const struct name_entry *entry = name_map_find(xdata, string_of(table->name + strlen(".pdata")));
  struct image_place place = section_place(view, entry ? entry->pointer : NULL);
  if (place.section || !view->object->coff->is_image)
    return place;
  place = place_at(view, first->unwind);
  return place.section
             ? place_at(view, place.section->address - view->object->coff->header.image_base)
             : place;
}

static void show_function_table(const struct view *view, const struct name_map *xdata,
                                const struct object_section *section) {
  struct span bytes;
  if (!object_section_bytes(view->object, section, &bytes, NULL) || !bytes.size)
    return;
  uint64_t base = view->object->coff->header.image_base;
  write_text(view->out, "\nThe Function Table (interpreted ");
  write_name(view->out, &options.names, section->name);
  write_text(view->out, " section contents)\nvma:\t\t\tBeginAddress\t EndAddress\t  UnwindData\n");
  struct function *functions =
      ARENA_ARRAY(view->object->arena, struct function, bytes.size / FUNCTION_SIZE);
  size_t count = 0;
  for (struct cursor cursor = cursor_over(bytes, false);; count++) {
    struct function function = read_function(&cursor);
    if (cursor.failed || !(function.start | function.end | function.unwind))
      break;
    functions[count] = function;
    write_format(view->out, " %016" PRIx64 ":\t%016" PRIx64 " %016" PRIx64 " %016" PRIx64 "\n",
                 section->address + count * FUNCTION_SIZE, base + function.start,
                 base + function.end, base + function.unwind);
  }
  struct image_place records =
      count ? find_records(view, xdata, section, functions) : (struct image_place){0};
  if (records.section)
    write_records(view, functions, count, records);
}

/* The first ".xdata" section for each suffix. A C++ object has one for every inline function. */
static struct name_map index_xdata(const struct object *object) {
  struct name_map xdata = {0};
  for (uint32_t i = object->section_count; i-- > 0;) {
    struct object_section *section = &object->sections[i];
    if (starts_with(section->name, ".xdata"))
      name_map_insert(&xdata, string_of(section->name + strlen(".xdata")))->pointer = section;
  }
  return xdata;
}

void show_unwind_tables(const struct view *view) {
  const struct object *object = view->object;
  if (object->target->coff.machine != COFF_MACHINE_AMD64)
    return;
  struct name_map xdata = index_xdata(object);
  const struct object_section *only = object_find_section(object, ".pdata");
  for (uint32_t i = 0; i < object->section_count; i++)
    if (only ? only == &object->sections[i] : starts_with(object->sections[i].name, ".pdata"))
      show_function_table(view, &xdata, &object->sections[i]);
  name_map_release(&xdata);
}
