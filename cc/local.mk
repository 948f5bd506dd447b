noinst_PROGRAMS += bin/cc
bin_cc_SOURCES = \
  cc/debug/entry.c \
  cc/debug/entry.h \
  cc/debug/lines.c \
  cc/debug/scopes.c \
  cc/debug/types.c \
  cc/driver/compiler_options.c \
  cc/driver/language.c \
  cc/driver/link.c \
  cc/driver/main.c \
  cc/driver/options.c \
  cc/driver/options.h \
  cc/driver/preprocessor_options.c \
  cc/driver/process.c \
  cc/driver/process.h \
  cc/driver/request.h \
  cc/driver/stages.h \
  cc/driver/toolchain.c \
  cc/driver/toolchain.h \
  cc/driver/translate.c \
  cc/generate/abi.c \
  cc/generate/asm.c \
  cc/generate/assignment.c \
  cc/generate/branch.c \
  cc/generate/call.c \
  cc/generate/data.c \
  cc/generate/emit.c \
  cc/generate/expression.c \
  cc/generate/frame.c \
  cc/generate/function.c \
  cc/generate/generator.h \
  cc/generate/integer.c \
  cc/generate/internal.h \
  cc/generate/move.c \
  cc/generate/place.c \
  cc/generate/real.c \
  cc/generate/step.c \
  cc/generate/switch.c \
  cc/generate/symbol.c \
  cc/generate/varargs.c \
  cc/generate/wide.c \
  cc/parse/asm.c \
  cc/parse/attribute.c \
  cc/parse/builtin.c \
  cc/parse/declaration.c \
  cc/parse/declarator.c \
  cc/parse/enumeration.c \
  cc/parse/expression.c \
  cc/parse/function.c \
  cc/parse/initializer.c \
  cc/parse/internal.h \
  cc/parse/jump.c \
  cc/parse/linkage.c \
  cc/parse/parameter.c \
  cc/parse/parser.h \
  cc/parse/pragma.c \
  cc/parse/primary.c \
  cc/parse/record.c \
  cc/parse/scope.c \
  cc/parse/specifier.c \
  cc/parse/statement.c \
  cc/parse/switch.c \
  cc/parse/tokens.c \
  cc/preprocess/condition.c \
  cc/preprocess/dependencies.c \
  cc/preprocess/directive.c \
  cc/preprocess/expand.c \
  cc/preprocess/include.c \
  cc/preprocess/internal.h \
  cc/preprocess/lexer.c \
  cc/preprocess/lexer.h \
  cc/preprocess/literal.c \
  cc/preprocess/literal.h \
  cc/preprocess/macro.c \
  cc/preprocess/pragma.c \
  cc/preprocess/predefined.c \
  cc/preprocess/preprocessor.h \
  cc/preprocess/print.c \
  cc/preprocess/substitute.c \
  cc/preprocess/token.h \
  cc/semantics/atomic.c \
  cc/semantics/builder.h \
  cc/semantics/builtin.c \
  cc/semantics/builtin.h \
  cc/semantics/builtin_atomic.c \
  cc/semantics/builtin_floating.c \
  cc/semantics/call.c \
  cc/semantics/conversion.c \
  cc/semantics/fold.c \
  cc/semantics/initial_data.c \
  cc/semantics/node.c \
  cc/semantics/operator.c \
  cc/semantics/place.c \
  cc/semantics/wide_constant.c \
  cc/source/message.c \
  cc/source/message.h \
  cc/source/settings.h \
  cc/source/unit.c \
  cc/source/unit.h \
  cc/tree/layout.c \
  cc/tree/node.h \
  cc/tree/program.h \
  cc/tree/real.c \
  cc/tree/real.h \
  cc/tree/type.c \
  cc/tree/type.h \
  cc/tree/type_name.c

dist_ccheaders_DATA = \
  cc/include/float.h \
  cc/include/iso646.h \
  cc/include/limits.h \
  cc/include/stdalign.h \
  cc/include/stdarg.h \
  cc/include/stdatomic.h \
  cc/include/stdbool.h \
  cc/include/stddef.h \
  cc/include/stdnoreturn.h

# cc finds its headers beside itself, in the build folder as in an installed tree.
ccheadersdir = $(tooldir)/cc-headers
all-local: $(dist_ccheaders_DATA:cc/include/%=bin/cc-headers/%) bin/cpp
bin/cc-headers/%.h: cc/include/%.h
	$(AM_V_at)$(MKDIR_P) $(@D) && cp -f $< $@
bin/cpp: | bin/cc
	$(AM_V_at)$(call link_all,bin,cpp=cc)
