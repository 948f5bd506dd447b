/* --section-groups. */
#include "binutils/readelf/text.h"

static const uint32_t GROUP_OS_FLAGS = 0x0ff00000;
static const uint32_t GROUP_PROCESSOR_FLAGS = 0xf0000000;

static void write_group_flags(struct writer *out, uint32_t flags) {
  if (flags == GRP_COMDAT)
    write_text(out, "COMDAT ");
  else if (flags)
    write_format(out, "[0x%" PRIx32 ": %s%s%s]", flags,
                 flags & GROUP_OS_FLAGS ? "<OS specific>" : "",
                 flags & GROUP_PROCESSOR_FLAGS ? "<PROC specific>" : "",
                 flags & ~(GRP_COMDAT | GROUP_OS_FLAGS | GROUP_PROCESSOR_FLAGS) ? "<unknown>" : "");
}

static void start_group(const struct view *view, uint32_t index, const struct elf_group *group,
                        const char *signature) {
  struct elf_section section = elf_section_at(&view->elf, index);
  if (view->json) {
    json_begin_object(view->json, NULL);
    json_number(view->json, "index", index);
    json_text(view->json, "name", section_name(view, &section));
    json_text(view->json, "signature", signature);
    json_boolean(view->json, "comdat", group->flags & GRP_COMDAT);
    return;
  }
  struct writer *out = view->out;
  write_char(out, '\n');
  write_group_flags(out, group->flags);
  write_text(out, "group section [");
  write_padded(out, index, 10, 5, ' ');
  write_text(out, "] `");
  write_visible_name(out, section_name(view, &section));
  write_text(out, "' [");
  write_visible_name(out, signature ? signature : "<corrupt>");
  write_text(out, "] contains ");
  write_decimal(out, group->member_count);
  write_text(out, " sections:\n   [Index]    Name\n");
}

static void show_member(const struct view *view, uint32_t index) {
  struct elf_section section = elf_section_at(&view->elf, index);
  if (index >= view->elf.section_count) {
    complain(view, "a group has section %" PRIu32 ", which does not exist", index);
  } else if (view->json) {
    json_begin_object(view->json, NULL);
    json_number(view->json, "index", index);
    json_text(view->json, "name", section_name(view, &section));
    json_end_object(view->json);
  } else {
    write_text(view->out, "   [");
    write_padded(view->out, index, 10, 5, ' ');
    write_text(view->out, "]   ");
    write_section_name(view->out, view, &section);
    write_char(view->out, '\n');
  }
}

void show_groups(const struct view *view) {
  const struct elf_file *elf = &view->elf;
  struct elf_symbol_table symbols = {0};
  uint32_t symbols_index = 0;
  if (!elf_find_section_of_type(elf, SHT_GROUP))
    write_absence(view, "There are no section groups");
  begin_list(view, "groups");
  for (uint32_t index = 1; index < elf->section_count; index++) {
    if (elf_section_type_at(elf, index) != SHT_GROUP)
      continue;
    struct elf_section section = elf_section_at(elf, index);
    struct elf_group group;
    struct error error;
    bool has_symbols =
        section.link == symbols_index || elf_open_symbols(elf, section.link, &symbols, &error);
    symbols_index = section.link;
    if (!has_symbols || !elf_open_group(elf, &section, &group, &error)) {
      complain(view, "%s", error.message);
      continue;
    }
    start_group(view, index, &group, elf_group_signature(elf, &symbols, &section));
    begin_list(view, "sections");
    for (uint32_t member = 0; member < group.member_count; member++)
      show_member(view, elf_group_member(&group, member));
    end_list(view);
    end_item(view);
  }
  end_list(view);
}
