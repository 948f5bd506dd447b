/* The entries of functions, blocks and variables, and the unit that holds them. */
#include "cc/debug/entry.h"
#include "support/program.h"

enum { DWARF_VERSION = 5 };

static void put_static_location(struct writer *out, const struct symbol *variable) {
  const char *name = variable->link_name.data;
  if (variable->is_thread_local)
    write_format(out, "\t.byte %u,%u\n\t.quad %s@dtpoff\n\t.byte %u\n", POINTER_SIZE + 2,
                 DW_OP_const8u, name, DW_OP_form_tls_address);
  else
    write_format(out, "\t.byte %u,%u\n\t.quad %s\n", POINTER_SIZE + 1, DW_OP_addr, name);
}

static void put_automatic_location(struct writer *out, const struct symbol *variable) {
  struct buffer location = {0};
  if (variable->home_register) {
    buffer_append_byte(&location, DW_OP_reg0 + dwarf_register(variable->home_register));
  } else {
    buffer_append_byte(&location, DW_OP_fbreg);
    buffer_append_sleb(&location, variable->frame_offset - FIRST_STACK_ARGUMENT);
  }
  if (variable->is_indirect)
    buffer_append_byte(&location, DW_OP_deref);
  put_expression(out, &location);
}

void describe_static(struct generator *generator, struct symbol *variable) {
  struct writer *out = &generator->debug.entries;
  if (!generator->unit->settings.debug_information)
    return;
  begin_entry(out, variable->storage == STORAGE_EXTERNAL ? ENTRY_EXTERNAL_VARIABLE : ENTRY_VARIABLE,
              variable->name->text.data, refer_to_type(generator, variable->type));
  put_source_place(generator, out, variable->location);
  put_static_location(out, variable);
}

static void describe_automatic(struct generator *generator, const struct symbol *variable) {
  struct writer *out = &generator->debug.entries;
  begin_entry(out, variable->is_parameter ? ENTRY_PARAMETER : ENTRY_VARIABLE,
              variable->name->text.data, refer_to_local_type(generator, variable->type));
  put_source_place(generator, out, variable->location);
  put_automatic_location(out, variable);
}

static void put_code_range(struct writer *out, const struct block *block) {
  write_format(out, "\t.quad .L%u\n\t.long .L%u-.L%u\n", block->start_label, block->end_label,
               block->start_label);
}

/* A block has labels if it has variables and its code was generated. */
static void describe_contents(struct generator *generator, const struct block *block) {
  struct writer *out = &generator->debug.entries;
  for (struct symbol *at = block->first_variable; at; at = at->next_in_block) {
    if (at->name && at->storage == STORAGE_AUTOMATIC)
      describe_automatic(generator, at);
    else if (at->name)
      describe_static(generator, at);
  }
  for (const struct block *child = block->first_child; child; child = child->next) {
    if (child->start_label && child->end_label) {
      begin_entry(out, ENTRY_BLOCK, NULL, 0);
      put_code_range(out, child);
      describe_contents(generator, child);
      end_children(out);
    } else if (!child->first_variable) {
      describe_contents(generator, child);
    }
  }
}

void describe_function(struct generator *generator) {
  const struct symbol *symbol = generator->function->symbol;
  const struct block *block = generator->function->block;
  struct writer *out = &generator->debug.entries;
  if (!generator->unit->settings.debug_information)
    return;
  begin_entry(out, ENTRY_FUNCTION, symbol->name->text.data,
              refer_to_type(generator, symbol->type->base));
  put_source_place(generator, out, symbol->location);
  put_number(out, symbol->storage == STORAGE_EXTERNAL);
  put_number(out, symbol->type->has_prototype);
  put_code_range(out, block);
  write_format(out, "\t.byte 1,%u\n", DW_OP_call_frame_cfa);
  describe_contents(generator, block);
  if (symbol->type->is_variadic)
    begin_entry(out, ENTRY_MORE_PARAMETERS, NULL, 0);
  end_children(out);
  write_format(&generator->debug.ranges, "\t.byte %u\n\t.quad .L%u,.L%u\n", DW_RLE_start_end,
               block->start_label, block->end_label);
}

static void write_unit(struct generator *generator) {
  struct unit *unit = generator->unit;
  struct writer *out = generator->out;
  write_format(out, ".Lunit:\n\t.long .Lunit_end-.-4\n\t.short %u\n\t.byte %u,%u\n", DWARF_VERSION,
               DW_UT_compile, POINTER_SIZE);
  write_text(out, "\t.long .Labbreviations\n");
  begin_entry(out, ENTRY_UNIT,
              remap_path(unit, &unit->settings.prefix_maps, main_source_path(unit)), 0);
  put_string(out, arena_printf(&unit->arena, "binlite cc %s", binlite_version()));
  put_string(out, compilation_folder(unit));
  put_number(out, DW_LANG_C11);
  write_text(out, "\t.quad 0\n\t.long .Lranges,.Llines\n");
  write_string(out, writer_text(&generator->debug.entries));
  write_string(out, writer_text(&generator->debug.types));
  end_children(out);
  write_text(out, ".Lunit_end:\n");
}

void finish_debug_information(struct generator *generator) {
  struct writer *out = generator->out;
  if (!writer_text(&generator->debug.entries).length)
    return;
  write_pending_types(generator);
  enter_section(generator, ".debug_info,\"\",@progbits");
  write_unit(generator);
  enter_section(generator, ".debug_abbrev,\"\",@progbits");
  write_text(out, ".Labbreviations:\n");
  write_abbreviations(out);
  enter_section(generator, ".debug_rnglists,\"\",@progbits");
  write_format(out, "\t.long .Lranges_end-.-4\n\t.short %u\n\t.byte %u,0\n\t.long 0\n.Lranges:\n",
               DWARF_VERSION, POINTER_SIZE);
  write_string(out, writer_text(&generator->debug.ranges));
  write_format(out, "\t.byte %u\n.Lranges_end:\n", DW_RLE_end_of_list);
  enter_section(generator, ".debug_line,\"\",@progbits");
  write_text(out, ".Llines:\n");
}
