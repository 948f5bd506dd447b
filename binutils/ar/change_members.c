/* The operations that change the list of members: q, r, d and m. */
#include "binutils/ar/operations.h"

#include "support/diagnostics.h"
#include "support/program.h"

/* The member in which a library names those that it depends on. */
#define DEPENDENCIES_NAME "__.LIBDEP"

/* The member that the a, b or i modifier names, or null. */
static struct member *find_anchor(const struct library *library) {
  const char *name = library->settings->anchor;
  for (struct member *member = library_first(library); member && name;
       member = library_after(library, member))
    if (same_text(member->name, name))
      return member;
  return NULL;
}

/* The member before which the next one goes. Without an anchor, that is the end. */
static struct member *next_place(struct library *library, struct member *anchor) {
  if (!anchor)
    return &library->ends;
  return library->settings->placement == PLACE_AFTER ? anchor->next : anchor;
}

static bool is_archive(const struct member *member) {
  struct input_file file;
  struct span bytes;
  struct error error;
  if (!member_open(member, &file, &bytes, &error))
    report_error("%s: %s", member->path, error.message);
  bool found = archive_has_magic(bytes);
  input_close(&file);
  return found;
}

/* An archive that is added to a thin one stands for its members. It stays open for them. */
static void insert_members_of(struct library *library, const char *path, struct member *place,
                              char action) {
  struct library *inner = ARENA_NEW(&library->arena, struct library);
  if (!library_open(inner, path, library->settings))
    return;
  for (struct member *member = library_first(inner); member;
       member = library_after(inner, member)) {
    library_insert_before(library, place, library_copy_member(library, member));
    announce(library, action, member->name);
  }
}

static void insert(struct library *library, struct member *member, struct member *place,
                   char action) {
  if (library->is_thin && is_archive(member)) {
    insert_members_of(library, member->path, place, action);
    return;
  }
  library_insert_before(library, place, member);
  announce(library, action, member->path ? member->path : member->name);
}

/* Puts MEMBER in the place of OLD, which may be null, and returns the anchor from then on. */
static struct member *replace(struct library *library, struct member *old, struct member *member,
                              struct member *anchor) {
  bool stays = old && library->settings->placement == PLACE_BY_DEFAULT;
  insert(library, member, stays ? old : next_place(library, anchor), old ? 'r' : 'a');
  if (!old)
    return anchor;
  library_remove(library, old);
  return old == anchor ? find_anchor(library) : anchor;
}

static struct member *dependencies_member(struct library *library) {
  const char *text = library->settings->dependencies;
  struct member *member = ARENA_NEW(&library->arena, struct member);
  member->name = DEPENDENCIES_NAME;
  member->attributes = ARCHIVE_FIXED_ATTRIBUTES;
  member->bytes = (struct span){(const uint8_t *)text, strlen(text) + 1};
  return member;
}

static bool is_up_to_date(const struct ar_settings *settings, const struct member *old,
                          const struct member *member) {
  return old && settings->only_newer && settings->keeps_attributes &&
         member->attributes.time <= old->attributes.time;
}

static void add_members(struct library *library, struct string_list operands, bool replaces) {
  struct member *anchor = find_anchor(library);
  for (size_t i = 0; i < operands.count; i++) {
    struct member *old = replaces ? library_claim(library, operands.items[i]) : NULL;
    struct member *member = library_member_from_file(library, operands.items[i]);
    if (member && !is_up_to_date(library->settings, old, member))
      anchor = replace(library, old, member, anchor);
  }
  if (library->settings->dependencies && library->is_thin)
    report_error("%s: a thin archive cannot record dependencies", library->path);
  else if (library->settings->dependencies)
    replace(library, library_claim(library, DEPENDENCIES_NAME), dependencies_member(library),
            anchor);
}

void append_members(struct library *library, struct string_list operands) {
  add_members(library, operands, false);
}

void replace_members(struct library *library, struct string_list operands) {
  add_members(library, operands, true);
}

void delete_members(struct library *library, struct string_list operands) {
  for (size_t i = 0; i < operands.count; i++) {
    struct member *member = library_claim(library, operands.items[i]);
    if (member) {
      library_remove(library, member);
      announce(library, 'd', operands.items[i]);
    } else if (library->settings->is_verbose) {
      write_format(standard_output(), "No member named `%s'\n", operands.items[i]);
    }
  }
}

void move_members(struct library *library, struct string_list operands) {
  struct member *anchor = find_anchor(library);
  for (size_t i = 0; i < operands.count; i++) {
    struct member *member = library_claim(library, operands.items[i]);
    if (!member) {
      report_error("no entry %s in archive %s", operands.items[i], library->path);
      continue;
    }
    /* An anchor that is itself moved goes to the end, and the others then follow it there. */
    library_remove(library, member);
    struct member *moved = library_copy_member(library, member);
    library_insert_before(library, next_place(library, member == anchor ? NULL : anchor), moved);
    anchor = member == anchor ? moved : anchor;
    announce(library, 'm', operands.items[i]);
  }
}
