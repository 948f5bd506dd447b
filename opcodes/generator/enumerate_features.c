/* Turns a machine's table of features into the header that numbers them. See features.h. */
#include "opcodes/generator/features.h"
#include "opcodes/generator/table.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

/* Prints NAME as a part of a constant's name: "armv8.1-a" as ARMV8_1_A. */
static void print_in_capitals(const char *name) {
  for (; *name; name++)
    putchar(isalnum((unsigned char)*name) ? toupper((unsigned char)*name) : '_');
}

static void print_constant(const char *machine, const char *name) {
  printf("  ");
  print_in_capitals(machine);
  printf("_FEATURE_");
  print_in_capitals(name);
  printf(",\n");
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fprintf(stderr, "usage: %s MACHINE TABLE >OUTPUT.h\n", argv[0]);
    return EXIT_FAILURE;
  }
  const char *machine = argv[1];
  features_read(argv[2], NULL);

  printf("/* Generated from opcodes/%s/features.tbl. Do not edit. */\n", machine);
  printf("#pragma once\n\n#include \"opcodes/feature_set.h\"\n\nenum %s_feature {\n", machine);
  for (unsigned feature = 0; feature < features_count(); feature++)
    print_constant(machine, features_name(feature));
  print_constant(machine, "count");
  printf("};\n\nextern const struct feature %s_features[];\n", machine);
  printf("extern const struct feature_requirement %s_requirements[];\n", machine);
  table_finish_output();
  return EXIT_SUCCESS;
}
