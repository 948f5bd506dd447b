/* Veneers: a few instructions that carry a branch where it cannot go by itself, or that take an
   instruction away from a place where it meets an erratum. They are gathered in islands between the
   input sections. A target says which are needed and writes their code; this places and finds them.
   Islands only ever grow, so the layout settles. */
#ifndef BINLITE_LD_LAYOUT_VENEERS_H
#define BINLITE_LD_LAYOUT_VENEERS_H

#include "ld/link.h"

struct veneer;

struct veneer_form {
  void (*write)(struct link *link, const struct veneer *veneer, uint8_t *code);
  uint8_t size;
  /* It serves one place. Any other serves every site with the same symbol and addend. */
  bool is_detour;
  /* It avoids an erratum that depends on offsets in a page, so its island must not change those of
     the code that follows. */
  bool keeps_page_offsets;
};

struct veneer_need {
  struct site site;
  const struct veneer_form *form;
  uint32_t reach; /* How far the site can branch, in either direction. */
};

struct veneer_need_list VECTOR(struct veneer_need);

struct veneer {
  struct veneer_need need; /* Of the first site that asked for it. */
  const struct island *island;
  struct input_section *section; /* The island's. */
  uint64_t offset;
  const struct veneer *landing;     /* For the target: another veneer that this one branches to. */
  const struct veneer *next_alike;  /* For the same need, in another island. */
  const struct veneer *next_detour; /* From the same input section. */
};

struct veneer_scheme {
  unsigned alignment; /* Of each veneer. */
  /* An island starts with this many bytes, which its section's writer fills. May be 0 and null. */
  unsigned header_size;
  section_writer *write_header;
  /* Lists what INPUT needs as the layout stands, met already or not. Any thread may call it. */
  void (*search)(struct link *link, const struct input *input, struct veneer_need_list *needs);
  /* Called for each new veneer, to give it labels. */
  void (*introduce)(struct link *link, struct veneer *veneer);
};

/* For a target's `adjust_layout`. Returns whether it has added any. */
bool add_veneers(struct link *link, const struct veneer_scheme *scheme);

/* The veneer that meets NEED, or null. */
const struct veneer *find_veneer(const struct veneer_need *need);

/* The same, but one is added if possible. Null if the site's section leaves no room in reach. */
const struct veneer *obtain_veneer(struct link *link, const struct veneer_scheme *scheme,
                                   const struct veneer_need *need);

/* The first of the detours from SECTION, or null. */
const struct veneer *first_detour(const struct input_section *section);

uint64_t veneer_address(const struct veneer *veneer);

static inline uint64_t site_address(const struct site *site) {
  return section_address(site->section) + site->offset;
}

static inline bool is_placed_code(const struct input_section *section) {
  return section && section->output && section->form == FORM_PLAIN && section->data &&
         (section->flags & (SHF_ALLOC | SHF_EXECINSTR)) == (SHF_ALLOC | SHF_EXECINSTR);
}

#endif
