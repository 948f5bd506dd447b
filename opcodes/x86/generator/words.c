#include "opcodes/x86/generator/words.h"

#include "opcodes/generator/names.h"
#include "opcodes/x86/generator/forms.h"
#include "opcodes/x86/generator/operand.h"
#include "opcodes/x86/prefix.h"
#include "opcodes/x86/tables.h"

#include <ctype.h>
#include <stdio.h>

enum { MAX_CHOICES = 128, MAX_WORDS = X86_WORD_SLOTS * 3 / 4 };

struct choice_list {
  uint16_t items[MAX_CHOICES];
  size_t count;
};

struct word {
  struct x86_meaning meaning;
  struct choice_list lists[2]; /* By syntax. */
};

static const struct {
  const char *name;
  uint8_t prefix;
} prefix_synonyms[] = {
    {"repe", X86_PREFIX_REPZ},    {"repne", X86_PREFIX_REPNZ},   {"word", X86_PREFIX_DATA16},
    {"dword", X86_PREFIX_DATA32}, {"aword", X86_PREFIX_ADDR16},  {"adword", X86_PREFIX_ADDR32},
    {"ht", X86_PREFIX_TAKEN},     {"hnt", X86_PREFIX_NOT_TAKEN}, {"{vex2}", X86_PREFIX_VEX},
    {"wait", X86_PREFIX_WAIT},
};

static struct name_slot slots[X86_WORD_SLOTS];
static struct word words[MAX_WORDS];
static size_t word_count = 1;

static struct word *word_named(const char *name) {
  char lowered[POOLED_NAME_ROOM] = "";
  for (size_t i = 0; name[i]; i++)
    lowered[i] = (char)tolower((unsigned char)name[i]);
  struct name_slot *slot = names_claim_slot(slots, COUNT_OF(slots), string_of(lowered));
  if (!slot->value) {
    table_check_room(word_count + 1, MAX_WORDS, "words");
    slot->value = word_count++;
    words[slot->value].meaning.name = slot->name;
  }
  return &words[slot->value];
}

static void add_prefixes(void) {
  for (unsigned prefix = 1; prefix < X86_PREFIX_COUNT; prefix++)
    if (prefix != X86_PREFIX_WAIT) /* As a prefix it is spelled "wait". */
      word_named(x86_prefixes[prefix].name)->meaning.prefix = prefix;
  for (size_t i = 0; i < COUNT_OF(prefix_synonyms); i++)
    word_named(prefix_synonyms[i].name)->meaning.prefix = prefix_synonyms[i].prefix;

  /* The older names for REX's bits, as in "rex64xz". */
  for (unsigned bits = 1; bits < 16; bits++) {
    char name[POOLED_NAME_ROOM];
    snprintf(name, sizeof name, "rex%s%s%s%s", bits & X86_REX_W ? "64" : "",
             bits & X86_REX_R ? "x" : "", bits & X86_REX_X ? "y" : "", bits & X86_REX_B ? "z" : "");
    word_named(name)->meaning.prefix = X86_PREFIX_REX + bits;
  }
}

static void add_choice(uint16_t stem, char suffix, enum x86_syntax syntax, unsigned choice) {
  char name[POOLED_NAME_ROOM];
  snprintf(name, sizeof name, "%.*s%c", STRING_ARGUMENTS(names_text(stem)), suffix);
  struct choice_list *list = &word_named(name)->lists[syntax];
  if (list->count && (list->items[list->count - 1] & X86_CHOICE_FORM) == (choice & X86_CHOICE_FORM))
    return;
  table_check_room(list->count + 1, MAX_CHOICES, "forms for one word");
  list->items[list->count++] = (uint16_t)choice;
}

/* Whether STEM and a "d" is an integer instruction of its own, as shld is. */
static bool is_name_with_d(uint16_t stem) {
  struct string wanted = names_text(stem);
  for (const struct draft *draft = drafts; draft < drafts + draft_count; draft++) {
    struct string name = names_text(draft->form.names[X86_INTEL]);
    if (draft->size == 'w' && name.length == wanted.length + 1 && name.data[wanted.length] == 'd' &&
        memcmp(name.data, wanted.data, wanted.length) == 0)
      return true;
  }
  return false;
}

static void add_spelling(const struct draft *draft, enum x86_syntax syntax,
                         enum x86_syntax spelling) {
  const struct x86_form *form = &draft->form;
  unsigned index = (unsigned)(draft - drafts);
  uint16_t stem = form->names[spelling];
  char suffix = form->suffixes[X86_ATT];
  bool is_unsized =
      form->text & (X86_SIZE_UNSEEN | X86_SIZE_IN_RM) && (draft->has_other_sizes || suffix);
  add_choice(stem, '\0', syntax, index | (is_unsized ? X86_CHOICE_UNSIZED : 0));
  if (!suffix || (stem != form->names[X86_ATT] && form->text & X86_SUFFIX_ALWAYS))
    return;
  add_choice(stem, suffix, syntax, index);
  if (syntax == X86_INTEL && form->suffixes[X86_INTEL])
    add_choice(stem, form->suffixes[X86_INTEL], syntax, index);
  else if (syntax == X86_INTEL && suffix == 'l' && !is_name_with_d(stem))
    add_choice(stem, 'd', syntax, index);
}

/* Either syntax takes the other's names too, except that AT&T's "call *" and "jmp *" are near. */
static void add_spellings(const struct draft *draft, enum x86_syntax syntax) {
  enum { FAR_POINTER = X86_FAR | X86_INDIRECT };
  add_spelling(draft, syntax, X86_ATT);
  if (syntax == X86_INTEL || (draft->form.layout & FAR_POINTER) != FAR_POINTER)
    add_spelling(draft, syntax, X86_INTEL);
}

static bool differ_only_in_memory_size(const struct x86_form *a, const struct x86_form *b) {
  if (a->operand_count != b->operand_count)
    return false;
  bool differ = false;
  for (unsigned i = 0; i < a->operand_count; i++) {
    const struct x86_operand_type *left = operand_type_at(a->operands[i]);
    const struct x86_operand_type *right = operand_type_at(b->operands[i]);
    if (!(left->accepts & right->accepts) || left->place == X86_IN_RELATIVE)
      return false;
    differ |= left->accepts & right->accepts & X86_ACCEPTS_MEMORY && left->size != right->size;
  }
  return differ;
}

static void mark_ambiguous(struct choice_list *list) {
  for (size_t i = 0; i < list->count; i++)
    for (size_t other = 0; other < list->count; other++)
      if (!(drafts[list->items[other] & X86_CHOICE_FORM].row.options & ROW_ALIAS) &&
          differ_only_in_memory_size(&drafts[list->items[i] & X86_CHOICE_FORM].form,
                                     &drafts[list->items[other] & X86_CHOICE_FORM].form))
        list->items[i] |= X86_CHOICE_AMBIGUOUS;
}

static void print_choices(void) {
  size_t printed = 1;
  printf("const uint16_t x86_choices[] = {\n  0,\n");
  for (struct word *word = words; word < words + word_count; word++) {
    for (unsigned syntax = X86_ATT; syntax <= X86_INTEL; syntax++) {
      struct choice_list *list = &word->lists[syntax];
      mark_ambiguous(list);
      if (syntax == X86_INTEL && memcmp(list, &word->lists[X86_ATT], sizeof *list) == 0) {
        word->meaning.choices[X86_INTEL] = word->meaning.choices[X86_ATT];
      } else if (list->count) {
        word->meaning.choices[syntax] = (uint16_t)printed;
        printed += list->count + 1;
        for (size_t i = 0; i < list->count; i++)
          printf("%s%u,", i ? "" : "  ", list->items[i]);
        printf("0,\n");
      }
    }
  }
  table_check_room(printed, UINT16_MAX, "choices");
  printf("};\n\n");
}

void words_print(void) {
  add_prefixes();
  for (const struct draft *draft = drafts + X86_FIRST_REAL_FORM; draft < drafts + draft_count;
       draft++)
    for (unsigned syntax = X86_ATT; syntax <= X86_INTEL; syntax++)
      if (!(draft->form.text & X86_DECODE_ONLY))
        add_spellings(draft, syntax);

  print_choices();
  printf("const struct x86_meaning x86_meanings[] = {\n");
  for (const struct word *word = words; word < words + word_count; word++)
    printf("  {%u,{%u,%u},%u},\n", word->meaning.name, word->meaning.choices[X86_ATT],
           word->meaning.choices[X86_INTEL], word->meaning.prefix);
  printf("};\n\n");
  names_print_index("x86_word_index", slots, COUNT_OF(slots));
}
