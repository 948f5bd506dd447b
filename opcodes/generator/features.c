#include "opcodes/generator/features.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_REQUIREMENTS = 1024 };

static struct feature features[MAX_FEATURES];
static size_t feature_count;
static feature_property_reader *add_machine_property;

static struct feature_requirement requirements[MAX_REQUIREMENTS];
static size_t requirement_count = 1;

size_t features_count(void) { return feature_count; }

const char *features_name(unsigned feature) { return features[feature].name; }

unsigned features_number(struct string name) {
  unsigned number;
  if (!feature_find(features, feature_count, name, &number))
    table_fail("there is no feature %.*s", STRING_ARGUMENTS(name));
  return number;
}

static void add_name(const struct table_row *row) {
  struct string name = string_of(row->fields[0]);
  unsigned number;
  if (feature_find(features, feature_count, name, &number))
    table_fail("%s is defined twice", row->fields[0]);
  table_check_room(feature_count + 1, MAX_FEATURES, "features");
  table_check_room(name.length, FEATURE_NAME_ROOM - 1, "characters in a feature's name");
  memcpy(features[feature_count].name, name.data, name.length);
  feature_set_add(&features[feature_count].closure, (unsigned)feature_count);
  feature_count++;
}

static void add_implications(const struct table_row *row) {
  unsigned number = features_number(string_of(row->fields[0]));
  for (size_t i = 1; i < row->field_count; i++) {
    const char *field = row->fields[i], *equals = strchr(field, '=');
    if (!equals)
      feature_set_add(&features[number].closure, features_number(string_of(field)));
    else if (add_machine_property)
      add_machine_property(number, string_between(field, equals), equals + 1);
  }
}

/* Warshall's algorithm. */
static void close_implications(void) {
  for (unsigned step = 0; step < feature_count; step++)
    for (unsigned i = 0; i < feature_count; i++)
      if (feature_set_has(&features[i].closure, step))
        feature_set_enable(&features[i].closure, features, step);
}

void features_read(const char *path, feature_property_reader *add_property) {
  add_machine_property = add_property;
  table_read(path, add_name);
  table_read(path, add_implications);
  close_implications();
}

void features_read_with_tables(int argc, char **argv, feature_property_reader *add_property,
                               void (*add_row)(const struct table_row *row)) {
  if (argc < 3) {
    fprintf(stderr, "usage: %s FEATURES TABLE... >OUTPUT.c\n", argv[0]);
    exit(EXIT_FAILURE);
  }
  features_read(argv[1], add_property);
  for (int i = 2; i < argc; i++)
    table_read(argv[i], add_row);
}

static void add_term(struct feature_requirement *requirement, unsigned feature) {
  table_check_room(requirement->term_count + 1U, MAX_REQUIREMENT_TERMS, "terms in a requirement");
  requirement->terms[requirement->term_count++] = (uint16_t)feature;
}

/* "a&b|c" is the same as "a|c" and "b|c". So this adds a clause for each way to extend CLAUSE with
   one feature from each of the ALTERNATIVES. */
static void add_clauses(struct feature_requirement *requirement,
                        const struct feature_requirement *clause, struct string alternatives) {
  struct string alternative;
  if (!string_next_field(&alternatives, '|', &alternative)) {
    for (unsigned i = 0; i < clause->term_count; i++)
      add_term(requirement,
               clause->terms[i] | (i + 1 == clause->term_count ? FEATURE_ENDS_CLAUSE : 0));
    return;
  }
  for (struct string name; string_next_field(&alternative, '&', &name);) {
    struct feature_requirement longer = *clause;
    add_term(&longer, features_number(name));
    add_clauses(requirement, &longer, alternatives);
  }
}

void features_require(struct feature_requirement *requirement, struct string text) {
  add_clauses(requirement, &(struct feature_requirement){0}, text);
}

uint16_t features_intern(const struct feature_requirement *requirement) {
  for (size_t i = 0; i < requirement_count; i++)
    if (memcmp(&requirements[i], requirement, sizeof *requirement) == 0)
      return (uint16_t)i;
  table_check_room(requirement_count + 1, MAX_REQUIREMENTS, "different requirements");
  requirements[requirement_count] = *requirement;
  return (uint16_t)requirement_count++;
}

void features_print(const char *machine) {
  printf("const struct feature %s_features[] = {\n", machine);
  for (size_t i = 0; i < feature_count; i++) {
    printf("  {\"%s\", {{", features[i].name);
    for (size_t word = 0; word < FEATURE_SET_WORDS; word++)
      printf("%#" PRIx64 ",", features[i].closure.words[word]);
    printf("}}},\n");
  }
  printf("};\n\nconst struct feature_requirement %s_requirements[] = {\n", machine);
  for (size_t i = 0; i < requirement_count; i++) {
    printf("  {%u, {%#x", requirements[i].term_count, requirements[i].terms[0]);
    for (size_t term = 1; term < requirements[i].term_count; term++)
      printf(",%#x", requirements[i].terms[term]);
    printf("}},\n");
  }
  printf("};\n\n");
}
