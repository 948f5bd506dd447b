/* The choice of a mangling scheme. */
#include "bfdlite/demangle/demangle.h"

#include "bfdlite/demangle/schemes.h"

static const char *const style_names[] = {[DEMANGLE_NONE] = "none",
                                          [DEMANGLE_AUTO] = "auto",
                                          [DEMANGLE_GNU_V3] = "gnu-v3",
                                          [DEMANGLE_RUST] = "rust",
                                          [DEMANGLE_MSVC] = "msvc"};

bool demangle_style_named(const char *name, enum demangle_style *style) {
  for (size_t i = 0; i < COUNT_OF(style_names); i++) {
    if (same_text(name, style_names[i])) {
      *style = (enum demangle_style)i;
      return true;
    }
  }
  return false;
}

static bool allows(const struct demangle_options *options, enum demangle_style style) {
  return options->style == style || options->style == DEMANGLE_AUTO;
}

bool demangle(struct writer *out, struct string name, const struct demangle_options *options) {
  if (options->style == DEMANGLE_MSVC)
    return demangle_msvc(out, name, options);
  /* Rust goes first, since its legacy names are also sound C++ names. */
  if (allows(options, DEMANGLE_RUST) &&
      (demangle_rust_legacy(out, name, options) || demangle_rust_v0(out, name, options)))
    return true;
  return allows(options, DEMANGLE_GNU_V3) && demangle_itanium(out, name, options);
}

/* The prefix may be written only once the name is known to decode. */
static bool demangle_after(struct writer *out, struct string prefix, struct string name,
                           const struct demangle_options *options) {
  if (!prefix.length)
    return demangle(out, name, options);
  struct writer whole = {0};
  write_string(&whole, prefix);
  bool decoded = demangle(&whole, name, options);
  if (decoded)
    write_string(out, writer_text(&whole));
  writer_release(&whole);
  return decoded;
}

/* The slot of a function from a DLL has that function's name after a prefix. */
static bool demangle_windows_symbol(struct writer *out, struct string name,
                                    struct demangle_options options) {
  struct string prefix = string_of(string_starts_with(name, "__imp_?") ? "__imp_" : "");
  options.style = DEMANGLE_MSVC;
  return demangle_after(
      out, prefix, string_between(name.data + prefix.length, name.data + name.length), &options);
}

bool demangle_symbol(struct writer *out, struct string name,
                     const struct demangle_options *options) {
  if (!name.length)
    return false;
  if (name.data[0] == '?' || string_starts_with(name, "__imp_?"))
    return allows(options, DEMANGLE_MSVC) && demangle_windows_symbol(out, name, *options);
  const char *start = name.data;
  const char *end = name.data + name.length;
  while (start < end && (*start == '.' || *start == '$'))
    start++;
  const char *version = memchr(start, '@', (size_t)(end - start));
  if (!version)
    version = end;
  if (!demangle_after(out, string_between(name.data, start), string_between(start, version),
                      options))
    return false;
  write_string(out, string_between(version, end));
  return true;
}
