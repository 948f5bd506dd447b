/* Writing the file. Each thread renders a stretch into a buffer of its own, digests it for the
   build ID and writes it out, so the output is never in memory as a whole. */
#include "ld/input/inputs.h"
#include "ld/layout/layout.h"
#include "ld/output/output.h"
#include "ld/output/render.h"
#include "ld/report/messages.h"
#include "support/compress/crc32.h"
#include "support/digest/digest.h"
#include "support/memory.h"
#include "support/output_file.h"
#include "support/sort.h"

/* A backlog needs more buffers, which pay off only in a file of many stretches. */
enum { LONGEST_BACKLOG = 3, FEWEST_FOR_BACKLOG = 32 };

/* Parts that lie close together in the file, and go out in one write. */
struct stretch {
  size_t first_part, end_part;
  uint64_t start, end;
};

struct digest_slot {
  uint8_t offset[sizeof(uint64_t)], digest[SHA1_SIZE];
};

/* The stretches that one thread has rendered and not yet written. */
struct backlog {
  struct {
    const struct stretch *stretch;
    struct buffer bytes;
  } items[LONGEST_BACKLOG];
  size_t count;
};

struct writing {
  struct link *link;
  const char *path;
  struct output_file file;
  uint64_t size, build_id_offset;
  bool needs_crc;
  _Atomic uint32_t crc; /* Of the file as it stands. */
  struct part_list parts;
  struct VECTOR(struct stretch) stretches;
  digest_function *digest; /* Null if no build ID has to be computed. */
  struct digest_slot *digests;
  struct backlog backlogs[PARALLEL_MAX_THREADS];
  atomic_size_t next_turn;
  atomic_uint writer_count; /* The threads that are writing to the file, or waiting to. */
};

static void check(const struct writing *writing, bool succeeded, const struct error *error) {
  if (!succeeded)
    fatal("cannot write output file %s: %s", writing->path, error->message);
}

static uint64_t offset_of(const struct part *part) {
  return part->output->file_offset + part->start;
}

static int compare_offsets(const void *a, const void *b, void *context) {
  (void)context;
  return compare_u64(offset_of(a), offset_of(b));
}

void add_file_part(struct link *link, section_writer *write, uint64_t offset, uint64_t size) {
  struct output_section *header = new_table(link, "", SHT_PROGBITS, 0);
  header->file_offset = offset;
  append_member(header, new_generated_section(link, write, NULL, size));
  VECTOR_PUSH(&link->file.loose_parts, header);
}

static void plan_stretches(struct writing *writing) {
  struct link *link = writing->link;
  struct part_list *parts = &writing->parts;
  for (size_t i = 0; i < link->file.loose_parts.count; i++)
    cut_into_parts(link->file.loose_parts.items[i], parts);
  for (size_t i = 0; i < link->outputs.count; i++)
    cut_into_parts(link->outputs.items[i], parts);
  sort_stable(parts->items, parts->count, sizeof *parts->items, compare_offsets, NULL);
  for (size_t i = 0; i < parts->count; i++) {
    uint64_t start = offset_of(&parts->items[i]);
    uint64_t end = start + (parts->items[i].end - parts->items[i].start);
    struct stretch *last = i ? &VECTOR_LAST(&writing->stretches) : NULL;
    /* Sections overlap only where the user has allowed that, and then the later one wins. */
    if (last && (end - last->start <= PART_SIZE || start < last->end))
      *last = (struct stretch){last->first_part, i + 1, last->start, max_u64(end, last->end)};
    else
      VECTOR_PUSH(&writing->stretches, (struct stretch){i, i + 1, start, end});
  }
}

static void write_at(struct writing *writing, uint64_t offset, struct span bytes) {
  struct link *link = writing->link;
  if (link->format->observe_output)
    link->format->observe_output(link, offset, bytes);
  if (writing->needs_crc)
    atomic_fetch_xor(&writing->crc, crc32_change(bytes, writing->size - offset - bytes.size));
  struct error error;
  check(writing, output_write_at(&writing->file, offset, bytes, &error), &error);
}

static void render_stretch(struct writing *writing, size_t index, struct buffer *buffer) {
  const struct stretch *stretch = &writing->stretches.items[index];
  size_t size = stretch->end - stretch->start;
  uint8_t *out = buffer_reserve(buffer, max_u64(size, PART_SIZE));
  uint64_t done = 0;
  for (size_t i = stretch->first_part; i < stretch->end_part; i++) {
    const struct part *part = &writing->parts.items[i];
    uint64_t start = offset_of(part) - stretch->start;
    if (start > done)
      memset(out + done, 0, start - done);
    render_part(writing->link, part, out + start);
    done = max_u64(done, start + (part->end - part->start));
  }
  if (writing->digest) {
    store_le64(writing->digests[index].offset, stretch->start);
    writing->digest((struct span){out, size}, writing->digests[index].digest);
  }
}

static void write_backlog(struct writing *writing, struct backlog *backlog) {
  writing->writer_count++;
  for (size_t i = 0; i < backlog->count; i++) {
    const struct stretch *stretch = backlog->items[i].stretch;
    write_at(writing, stretch->start,
             (struct span){backlog->items[i].bytes.data, stretch->end - stretch->start});
  }
  writing->writer_count--;
  backlog->count = 0;
}

/* A file takes one writer at a time, so a thread that finds it busy renders another stretch first.
   Going through the file's two halves by turns mixes stretches that are mostly writing, as
   read-only data is, with those that are mostly relocating. */
static void write_share(void *context, size_t thread) {
  struct writing *writing = context;
  struct backlog *backlog = &writing->backlogs[thread];
  size_t count = writing->stretches.count;
  size_t longest = count < FEWEST_FOR_BACKLOG ? 1 : LONGEST_BACKLOG;
  for (size_t turn; (turn = atomic_fetch_add(&writing->next_turn, 1)) < count;) {
    size_t index = turn / 2 + turn % 2 * ((count + 1) / 2);
    const struct stretch *stretch = &writing->stretches.items[index];
    if (stretch->end - stretch->start > PART_SIZE)
      write_backlog(writing, backlog); /* So that only the first buffer ever grows. */
    backlog->items[backlog->count].stretch = stretch;
    render_stretch(writing, index, &backlog->items[backlog->count++].bytes);
    if (!writing->writer_count || backlog->count == longest)
      write_backlog(writing, backlog);
  }
  write_backlog(writing, backlog);
}

static digest_function *choose_digest(const struct link *link) {
  static digest_function *const by_style[BUILD_ID_GIVEN + 1] = {[BUILD_ID_FAST] = fingerprint,
                                                                [BUILD_ID_SHORT] = fingerprint,
                                                                [BUILD_ID_SHA1] = sha1,
                                                                [BUILD_ID_MD5] = sha1};
  const struct input_section *note = link->synthetic.build_id;
  return section_is_used(note) && note->output->type != SHT_NOBITS
             ? by_style[link->settings->build_id]
             : NULL;
}

static struct span digests_of(const struct writing *writing, size_t count) {
  return (struct span){(const uint8_t *)writing->digests, count * sizeof *writing->digests};
}

static size_t stored_build_id_size(const struct link *link) {
  return min_u64(build_id_size(link), link->synthetic.build_id->size);
}

/* The ID is the digest of the stretches' digests. DEBUG, which may be null, is the debug file. It
   counts as one more stretch, and gets the same ID. */
static void write_build_id(struct writing *writing, struct writing *debug) {
  size_t count = writing->stretches.count;
  if (debug)
    writing->digest(digests_of(debug, debug->stretches.count), writing->digests[count++].digest);
  uint8_t id[SHA1_SIZE];
  writing->digest(digests_of(writing, count), id);
  struct span stored = {id, stored_build_id_size(writing->link)};
  write_at(writing, writing->build_id_offset, stored);
  if (debug && debug->build_id_offset)
    write_at(debug, debug->build_id_offset, stored);
}

/* Zero if the note has no contents in the file that the link now plans. */
static uint64_t find_build_id(const struct link *link) {
  const struct input_section *note = link->synthetic.build_id;
  const struct output_section *output =
      link->debug_file.path ? link->outputs.items[note->output->index - 1] : note->output;
  return output->type == SHT_NOBITS
             ? 0
             : output->file_offset + note->offset + note->size - stored_build_id_size(link);
}

static void write_stretches(struct writing *writing) {
  struct link *link = writing->link;
  struct error error;
  plan_stretches(writing);
  writing->size = link->file.size;
  writing->digest = choose_digest(link);
  writing->build_id_offset = writing->digest ? find_build_id(link) : 0;
  writing->digests =
      ARENA_ARRAY(link_arena(link), struct digest_slot, writing->stretches.count + 1);
  check(writing, output_set_size(&writing->file, writing->size, &error), &error);
  parallel_for(min_u64(writing->stretches.count, parallel_thread_count()), write_share, writing);
}

static void write_contents(struct writing *writing, struct writing *debug) {
  struct link *link = writing->link;
  struct error error;
  write_stretches(writing);
  if (writing->digest)
    write_build_id(writing, debug);
  if (debug) {
    const struct output_section *debug_link = link->debug_file.link_section;
    uint8_t crc[sizeof(uint32_t)];
    store_u32(link, crc, debug->crc);
    write_at(writing, debug_link->file_offset + debug_link->size - sizeof crc,
             (struct span){crc, sizeof crc});
  }
  if (link->format->finish_output)
    check(writing, link->format->finish_output(link, &writing->file, &error), &error);
}

static void write_raw(struct writing *writing) {
  struct link *link = writing->link;
  struct raw_memory memory = {.entry = link->addresses.entry};
  memory.blocks = ARENA_ARRAY(link_arena(link), struct raw_block, link->outputs.count);
  for (size_t i = 0; i < link->outputs.count; i++) {
    const struct output_section *output = link->outputs.items[i];
    if (is_loaded(output) && output->type != SHT_NOBITS && output->size)
      memory.blocks[memory.count++] = (struct raw_block){
          output->name, output->load_address, {render_output(link, output), output->size}, 0};
  }
  struct raw_style style = {.title = link->output_path};
  struct piece_list pieces = {0};
  struct error error;
  check(writing,
        raw_write(link->raw_format, &memory, &style, link_arena(link), &pieces, &error) &&
            output_write(&writing->file, pieces.items, pieces.count, &error),
        &error);
  VECTOR_RELEASE(&pieces);
}

static struct writing *start_writing(struct link *link, const char *path, enum output_kind kind) {
  struct writing *writing = ARENA_NEW(link_arena(link), struct writing);
  struct error error;
  writing->link = link;
  writing->path = path;
  if (!output_open(&writing->file, path, kind, &error))
    fatal("cannot open output file %s: %s", path, error.message);
  return writing;
}

void swap_with_debug_file(struct link *link) {
  struct debug_file other = link->debug_file;
  link->debug_file.outputs = link->outputs;
  link->debug_file.segments = link->segments;
  link->debug_file.file = link->file;
  link->outputs = other.outputs;
  link->segments = other.segments;
  link->file = other.file;
}

static struct writing *write_debug_file(struct link *link) {
  check_debug_file_name(link);
  struct writing *debug = start_writing(link, link->debug_file.path, OUTPUT_DATA);
  swap_with_debug_file(link);
  debug->needs_crc = true;
  debug->crc = crc32_of_zeros(link->file.size);
  write_stretches(debug);
  swap_with_debug_file(link);
  return debug;
}

/* Both files are whole before either takes its name. */
static void write_file(struct link *link, const char *path) {
  struct writing *writing =
      start_writing(link, path, is_relocatable(link) ? OUTPUT_DATA : OUTPUT_EXECUTABLE);
  struct writing *debug = link->debug_file.path ? write_debug_file(link) : NULL;
  if (link->raw_format)
    write_raw(writing);
  else
    write_contents(writing, debug);
  exit_if_errors(link);
  struct error error;
  if (debug) {
    check(writing, output_finish(&writing->file, &error), &error);
    check(debug, output_commit(&debug->file, &error), &error);
  }
  check(writing, output_commit(&writing->file, &error), &error);
}

void write_output(struct link *link) {
  const char *path = link->output_path;
  write_file(link, path);
  if (link->settings->forces_exe_suffix && !is_relocatable(link) && !ends_with(path, ".exe") &&
      !ends_with(path, ".dll"))
    write_file(link, arena_printf(link_arena(link), "%s.exe", path));
}
