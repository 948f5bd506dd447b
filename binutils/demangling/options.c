/* The demangling options that the programs share. */
#include "binutils/demangling/options.h"

struct demangle_options demangle_options;

/* GNU's styles for languages that binlite does not decode. */
static const char *const refused_styles[] = {"java", "gnat", "dlang"};

void choose_demangle_style(const struct option_row *row, const char *style) {
  (void)row;
  if (demangle_style_named(style ? style : "auto", &demangle_options.style))
    return;
  for (size_t i = 0; i < COUNT_OF(refused_styles); i++)
    if (same_text(style, refused_styles[i]))
      usage_error(
          "demangling style `%s' is not supported: only C++, Rust and Visual C++ are decoded",
          style);
  usage_error("unknown demangling style `%s'", style);
}

static void stop_demangling(const struct option_row *row, const char *argument) {
  (void)argument;
  choose_demangle_style(row, "none");
}

const struct option_row demangle_option_rows[] = {
    {"C", "demangle", "[STYLE]", "Decode mangled names; STYLE is auto, gnu-v3, rust, msvc or none",
     .handle = choose_demangle_style},
    {NULL, "no-demangle", NULL, "Leave names mangled (default)", .handle = stop_demangling},
    {NULL, "recurse-limit|recursion-limit", NULL,
     "Leave C++ names of over 1024 bytes mangled (default)",
     .clear = &demangle_options.no_recurse_limit},
    {NULL, "no-recurse-limit|no-recursion-limit", NULL, "Decode C++ names of any length",
     .set = &demangle_options.no_recurse_limit},
    {0},
};
