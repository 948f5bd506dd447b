/* The contents of static variables, as directives. */
#include "cc/generate/internal.h"

void write_data_address(struct generator *generator, const struct data_address *address) {
  struct writer *out = generator->out;
  if (address->symbol)
    write_symbol(generator, address->symbol);
  else if (address->label)
    write_format(out, ".L%u", address->label);
  if (address->subtracted_label)
    write_format(out, "-.L%u", address->subtracted_label);
  bool has_base = address->symbol || address->label;
  if (has_base && address->addend > 0)
    write_char(out, '+');
  if (!has_base || address->addend)
    write_signed(out, address->addend);
}

static const char *const directives[] = {"\t.byte ", "\t.short ", "\t.long ", "\t.quad "};

/* Writes from offset FROM up to END. Past the bytes that DATA holds, all is zero. */
static void write_range(struct writer *out, const struct static_data *data, uint64_t from,
                        uint64_t end) {
  uint64_t known = min_u64(end, data->bytes.size);
  while (from < end) {
    uint64_t next = from;
    while (next < known && !data->bytes.data[next])
      next++;
    if (next >= known || next - from >= 8) {
      next = next >= known ? end : from + align_down(next - from, 8);
      write_text(out, "\t.zero ");
      write_decimal(out, next - from);
    } else {
      unsigned exponent = bit_width(min_u64(known - from, 8)) - 1;
      write_text(out, directives[exponent]);
      write_text(out, "0x");
      write_hex(out, load_uint(data->bytes.data + from, 1U << exponent, false));
      next = from + (1U << exponent);
    }
    write_char(out, '\n');
    from = next;
  }
}

void write_static_data(struct generator *generator, const struct static_data *data) {
  uint64_t done = 0;
  for (size_t i = 0; i < data->address_count; i++) {
    const struct data_address *address = &data->addresses[i];
    write_range(generator->out, data, done, address->offset);
    write_text(generator->out, directives[lowest_set_bit(address->size)]);
    write_data_address(generator, address);
    write_char(generator->out, '\n');
    done = address->offset + address->size;
  }
  write_range(generator->out, data, done, data->size);
}
