/* The sections that say something about the output as a whole: its build ID, its package, its
   linker and its stack. */
#include "ld/elf/parts.h"
#include "ld/input/inputs.h"
#include "ld/output/output.h"
#include "ld/report/messages.h"
#include "support/program.h"

#define NOTE_PACKAGING_METADATA 0xcafe1a7eU

enum { NOTE_ALIGNMENT = 4 };

void add_note(struct link *link, struct input_section *section, const char *owner, uint32_t type,
              struct span description) {
  struct buffer note = {0};
  buffer_append_uint(&note, strlen(owner) + 1, sizeof(uint32_t), link->encoding.big_endian);
  buffer_append_uint(&note, description.size, sizeof(uint32_t), link->encoding.big_endian);
  buffer_append_uint(&note, type, sizeof(uint32_t), link->encoding.big_endian);
  buffer_append_string(&note, owner);
  buffer_align(&note, NOTE_ALIGNMENT);
  buffer_append(&note, description.data, description.size);
  buffer_align(&note, NOTE_ALIGNMENT);
  set_contents(section,
               (struct span){arena_copy(link_arena(link), note.data, note.size), note.size});
  buffer_release(&note);
}

static struct input_section *add_note_section(struct link *link, const char *name) {
  return add_synthetic_section(link, name, SHT_NOTE, SHF_ALLOC, NOTE_ALIGNMENT, NULL);
}

static void add_build_id(struct link *link) {
  struct buffer id = initial_build_id(link);
  link->synthetic.build_id = add_note_section(link, ".note.gnu.build-id");
  add_note(link, link->synthetic.build_id, "GNU", NT_GNU_BUILD_ID, buffer_span(&id));
  buffer_release(&id);
}

static void add_package_note(struct link *link, const char *json) {
  struct buffer text = {0};
  buffer_append_string(&text, json);
  buffer_align(&text, NOTE_ALIGNMENT);
  add_note(link, add_note_section(link, ".note.package"), "FDO", NOTE_PACKAGING_METADATA,
           buffer_span(&text));
  buffer_release(&text);
}

static void add_signature(struct link *link) {
  const char *text = arena_printf(link_arena(link), "Linker: binlite %s", binlite_version());
  struct input_section *section = link->synthetic.signature =
      add_synthetic_section(link, ".comment", SHT_PROGBITS, SHF_MERGE | SHF_STRINGS, 1, NULL);
  section->entry_size = 1;
  set_contents(section, (struct span){(const uint8_t *)text, strlen(text) + 1});
}

void add_notes(struct link *link) {
  if (link->settings->build_id != BUILD_ID_NONE)
    add_build_id(link);
  if (link->settings->package_metadata)
    add_package_note(link, link->settings->package_metadata);
  if (!is_relocatable(link))
    add_signature(link);
  else if (link->has_stack_segment)
    add_section(link, link->internal, ".note.GNU-stack", SHT_PROGBITS,
                link->has_executable_stack ? SHF_EXECINSTR : 0, 1);
}

static bool has_any_section(const struct input *input) {
  for (uint32_t i = 1; i < input->section_count; i++)
    if (input->sections[i])
      return true;
  return input->has_stack_note;
}

static enum reaction stack_reaction(const struct settings *settings) {
  return settings->warns_of_stack == CHOICE_NO ? REACT_IGNORE
         : settings->fails_on_stack            ? REACT_ERROR
                                               : REACT_WARN;
}

static void explain_executable_stack(struct link *link, const struct input *cause) {
  enum reaction reaction = stack_reaction(link->settings);
  if (cause->has_stack_note)
    react(link, reaction,
          "%s: requires executable stack (because the .note.GNU-stack section is executable)",
          input_name(link, cause));
  else
    react(link, reaction, "%s: missing .note.GNU-stack section implies executable stack",
          input_name(link, cause));
}

/* If no object has a note, the output says nothing either, and the system's default applies. */
void choose_stack(struct link *link) {
  const struct settings *settings = link->settings;
  if (settings->executable_stack != CHOICE_DEFAULT) {
    link->has_stack_segment = true;
    link->has_executable_stack = settings->executable_stack == CHOICE_YES;
    if (link->has_executable_stack && settings->warns_of_stack == CHOICE_YES)
      react(link, stack_reaction(settings), "enabling an executable stack because of -z execstack");
    return;
  }
  const struct input *cause = NULL;
  link->has_stack_segment = settings->stack_size;
  for (size_t i = 0; i < link->objects.count; i++) {
    const struct input *input = link->objects.items[i];
    link->has_stack_segment |= input->has_stack_note;
    if (input->wants_executable_stack ||
        (!cause && !input->has_stack_note && input->kind == INPUT_OBJECT &&
         link->target->stack_is_executable && has_any_section(input)))
      cause = input;
  }
  link->has_executable_stack = cause && link->has_stack_segment;
  if (link->has_executable_stack)
    explain_executable_stack(link, cause);
}
