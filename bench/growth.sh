# How cost grows with the work: each job at a usual size and at ten times that.
# A ratio near 10 is linear, and one near 100 is quadratic.
# shellcheck shell=bash disable=SC2154,SC2034 # Variables are shared with the other files here.

# repeat COUNT TEXT prints TEXT for each number below COUNT, with @ standing for the number.
repeat() { seq 0 $(($1 - 1)) | sed "s|.*|${2//@/\&}|"; }

assemble() { "$bin/as" in.s -o in.o; }

# Each of these makes in.* in the current folder, with COUNT of what it is named for.
make_symbols() { repeat "$1" '.globl f@; f@: ret' >in.s && assemble; }
make_relocations() { repeat "$1" '.weak f@; call f@' >in.s && assemble; }
make_jumps() { repeat "$1" "jz .L$(($1 / 2)); .L@: nop" >in.s && assemble; }
make_sections() { repeat "$1" '.section .text.f@,"ax"; .globl f@; f@: ret' >in.s && assemble; }
make_macro_calls() { { printf '.macro m a\n.long \\a\n.endm\n' && repeat "$1" 'm @'; } >in.s; }
make_reassignments() { printf 'p = base\n.rept %d\n.quad p\np = p + 4096\n.endr\n' "$1" >in.s; }
make_chained_sizes() { printf 'p = 0\n.rept %d\n1: jmp 1b\np = p + (. - 1b)\n.uleb128 p\n.endr\n' "$1" >in.s; }
make_chained_sections() { { echo 'p = 0' && repeat "$1" '.text; 1: jmp 1b; p = p + (. - 1b); .section s@; .uleb128 p'; } >in.s; }
make_subsections() { repeat "$1" '.subsection @; nop' | tac >in.s; }
make_includes() { echo nop >in.inc && repeat "$1" '.include "in.inc"' >in.s; }
make_functions() { repeat "$1" 'int f@(int x) { return x + @; }' >in.c; }

make_fields() { { echo 'struct {' && repeat "$1" 'int m@;' && echo '} s = {' && repeat "$1" '.m@ = 1,' && echo '};'; } >in.c; }
make_weak_references() { repeat "$1" 'static int w@() __attribute__((weakref("t@"))); void *p@ = w@;' >in.c; }
make_saved_macros() { { repeat "$1" '#pragma push_macro("m@")' && repeat "$1" '#pragma pop_macro("m@")'; } >in.c; }
make_variable_arrays() { { echo 'void f(int n) { {' && repeat "$1" 'int a@[n]; if (n) goto out;' && echo '} out:; }'; } >in.c; }

make_union_arguments() {
  { echo 'union u {' && repeat "$1" 'int m@;' && echo '} u; void g(union u); void f(void) {' &&
    repeat "$1" 'g(u);' && echo '}'; } >in.c
}

make_addressed_sections() {
  repeat "$1" '.section s@,"ax"; f@: ret' >in.s && assemble
  "$bin/ld" -e 0 in.o -o in.program
  "$bin/nm" in.program | awk '$2 == "t" { print "0x" $1 }' >in.addresses
}

make_macro_headers() {
  local i
  for ((i = 0; i < $1; i++)); do echo "#define M$i" >"h$i.h"; done
  repeat "$1" '#include "h@.h"' | gcc -g3 -gdwarf-4 -xc -c - -o in.o
}

# Copies of one library, which has no name of its own.
make_libraries() {
  local i
  : >in.s && assemble && "$bin/ld" -shared in.o -o in.library
  for ((i = 0; i < $1; i++)); do cp in.library "lib$i.so"; done
  repeat "$1" '-l@' >in.list
  "$bin/ld" -shared -rpath "$PWD" -L. @in.list -o in.so
}

make_debug_functions() {
  make_functions "$1"
  "$bin/cc" -g -shared in.c -o in.so
  "$bin/nm" in.so | awk '$2 == "T" { print "0x" $1 }' >in.addresses
}

make_script_patterns() {
  make_sections "$1"
  { echo 'SECTIONS { .text : {' && repeat "$1" '*(.text.f@)' && echo '} }'; } >in.ld
}

make_files() {
  local i
  for ((i = 0; i < $1; i++)); do
    echo ".globl f$i; f$i: call f$(((i + 1) % $1))" | "$bin/as" -o "in.$i.o"
    echo "in.$i.o"
  done >in.list
}

make_file_rules() {
  make_files "$1"
  { echo 'SECTIONS { .text : {' && repeat "$1" '*in.@.o(.text) in.@.o(.data)' && echo '} }'; } >in.ld
}

make_excluded_files() {
  make_files "$1"
  { echo 'SECTIONS { .first : { *(EXCLUDE_FILE(' && repeat "$1" '*in.@.o' && echo ') .text) } }'; } >in.ld
}

make_output_sections() {
  make_sections "$1"
  { echo 'SECTIONS {' && repeat "$1" '.o@ : ONLY_IF_RO { *(.text.f@) } . = ALIGN(2); e@ = .;' && echo '}'; } >in.ld
}

make_overlays() {
  repeat "$1" '.section .text.f@,"ax"; .globl f@; f@: .long f@' >in.s && assemble
  { echo 'SECTIONS { OVERLAY : NOCROSSREFS {' && repeat "$1" '.o@ { *(.text.f@) }' && echo '} }'; } >in.ld
}

make_script_symbols() {
  make_symbols "$1"
  { echo 'SECTIONS { .text : { *(.text)' && repeat "$1" 's@ = f@; FILL(@) . += 1;' && echo '} }'; } >in.ld
}

make_orphans() { repeat "$1" '.section s@,"aMS",%progbits,1; .globl f@; f@: .asciz "@"' >in.s && assemble; }

make_alike_functions() {
  seq "$1" | awk '{ print ".section .text.f" $1 ",\"ax\"; .weak f" $1 + 1 "; f" $1 ": call f" $1 + 1 }' >in.s
  assemble
}

make_members() { make_files "$1" && "$bin/ar" rcs in.a @in.list; }

# Each member needs the one before it, so that a pass over the index finds only one.
make_backward_members() {
  make_files "$1"
  tac in.list >in.reversed && "$bin/ar" rcs in.a @in.reversed
}

make_version_wildcards() {
  make_symbols "$1"
  { echo 'V { global:' && repeat "$1" 'f@_*; *g@;' && echo 'local: *; };'; } >in.map
}

make_versions() {
  repeat "$1" '.globl g@; g@: ret; .symver g@, f@\x40V\n.symver r@, f@\x40V; call r@' >in.s && assemble
  echo 'V { f*; };' >in.map
}

make_provides() {
  echo '.globl f0; f0: call p0' >in.s && assemble
  { seq "$1" -1 1 | awk '{ print "PROVIDE(p" $1 - 1 " = p" $1 " & 0);" }' && echo "p$1 = 0;"; } >in.ld
}

# One file in each of many folders, all with the same name.
make_namesakes() {
  echo ret >in.s && assemble
  repeat "$1" 'in.@' | xargs mkdir
  repeat "$1" 'in.@/same.o' | tee in.list | xargs -n 500 sh -c 'tee "$@" <in.o >/dev/null' tee
  "$bin/ar" qcT in.a @in.list
}

make_mri_lines() {
  make_members "$1"
  { echo 'create out' && repeat "$1" 'addlib in.a (in.@.o)\nreplace in.@.o' && echo save; } >in.mri
}

# in.options has COUNT of an option for an object with as many sections and symbols.
make_options() { make_sections "$1" && repeat "$1" "$2" >in.options; }
make_symbol_patterns() { make_options "$1" '-L *f@_*'; }
make_section_rules() { make_options "$1" '--set-section-alignment *.f@=8'; }
make_added_sections() { make_options "$1" '--add-section .new@=/dev/null'; }
make_updated_sections() { make_options "$1" '--update-section .text.f@=/dev/null'; }
make_placed_symbols() { make_options "$1" '--add-symbol g@=.text.f@:0,global,before=f@'; }

# Firmware with a segment for each section.
make_segments() {
  make_sections "$1"
  { echo 'SECTIONS {' && repeat "$1" '.f@ 0x@0000 : { *(.text.f@) }' && echo '}'; } >in.ld
  "$bin/ld" -n -T in.ld -e f0 in.o -o in.elf
}

make_dumped_sections() {
  repeat "$1" '.section .data.d@,"aw"; .quad f@' >in.s && assemble
  repeat "$1" '-R .data.d@ -j .data.d@' >in.options
}
make_chosen_sections() { make_options "$1" '-j .text.f@'; }
make_chosen_symbols() { make_options "$1" '--disassemble=f@'; }
# shellcheck disable=SC2016 # The dollar sign is part of the name that annobin gives a note.
make_note_sections() { repeat "$1" '.section .note.n@,"a",%note; .long 8, 16, 0x100; .asciz "GA$v3a1"; f@: .quad f@, f@' >in.s && assemble; }

# One function, with jumps of two lengths in turn.
make_arrows() { { echo f: && repeat "$1" 'jz 1f; 1: jz 1f; nop; 1: nop'; } >in.s && assemble; }

# A section for each pointer, and a packed relocation in each.
make_packed_relocations() {
  repeat "$1" '.section .d@,"aw"; .balign 8; d@: .quad d@' >in.s && assemble
  "$bin/ld" -shared -z pack-relative-relocs in.o -o in.so
}

print_growth_heading() {
  printf '\n### Ten times the work\n\n'
  echo '| Job | Count | Time | Time for ten times as many | Ratio |'
  echo '|---|--:|--:|--:|--:|'
}

# grow WHAT COUNT TOOL ARGUMENT... prints a row.
grow() {
  local what=$1 count=$2 tool=$3 commands=("$bin/$3") times=() size
  shift 3
  local name="$tool, ${what//_/ }"
  is_wanted "$name" || return 0
  for size in "$count" $((count * 10)); do
    if [[ ! -d $what-$size ]]; then (mkdir "$what-$size" && cd "$what-$size" && "make_$what" "$size"); fi
    times+=("$(cd "$what-$size" && peak_memory "${commands[0]}" "$@" >/dev/null &&
      time_in_turn "$@" && echo "${medians[0]}")")
  done
  awk -v name="$name" -v count="$count" -v small="${times[0]}" -v large="${times[1]}" 'BEGIN {
    printf "| %s | %d | %.1f ms | %.1f ms | %.1f |\n", name, count, small / 1000, large / 1000, large / small }'
}

growing_jobs() {
  local what
  for what in symbols relocations sections; do
    grow $what 20000 as in.s -o out
    grow $what 20000 ld -shared in.o -o out
    grow $what 20000 nm in.o
    grow $what 20000 readelf -aW in.o
    grow $what 20000 objdump -dr in.o
    grow $what 20000 objcopy --prefix-symbols=p in.o out
  done
  for what in jumps macro_calls reassignments chained_sizes chained_sections subsections includes; do
    grow $what 20000 as in.s -o out
  done
  grow dumped_sections 2000 readelf @in.options in.o
  grow note_sections 2000 readelf -n in.o
  grow packed_relocations 2000 readelf -r in.so
  grow segments 2000 readelf -l in.elf
  grow segments 2000 objdump -h in.elf
  grow chosen_sections 2000 objdump -d @in.options in.o
  grow chosen_symbols 2000 objdump @in.options in.o
  grow arrows 10000 objdump -d --visualize-jumps in.o
  grow sections 20000 size --by=symbol in.o
  grow functions 5000 cc -c in.c -o out
  for what in fields weak_references saved_macros variable_arrays union_arguments; do
    grow $what 3000 cc -S in.c -o out
  done
  grow macro_headers 1000 readelf -wm in.o
  grow libraries 500 ldd in.so
  stdin=in.addresses grow addressed_sections 3000 addr2line -f -e in.program
  stdin=in.addresses grow debug_functions 5000 addr2line -f -e in.so
  grow debug_functions 5000 size --by=source in.so
  grow script_patterns 2000 ld -T in.ld -e f0 in.o -o out
  for what in file_rules excluded_files; do
    grow $what 1000 ld -T in.ld -e f0 @in.list -o out
  done
  for what in output_sections overlays script_symbols; do
    grow $what 2000 ld -T in.ld -e f0 in.o -o out
  done
  grow orphans 2000 ld -e f0 in.o -o out
  grow alike_functions 5000 ld --icf=all -e 0 in.o -o out
  grow files 1000 ld -e f0 @in.list -o out
  grow files 1000 ar rcs out @in.list
  grow members 1000 ld -e f0 -u f0 in.a -o out
  grow backward_members 1000 ld -e f0 in.a -o out
  grow version_wildcards 5000 ld -shared --version-script in.map in.o -o out
  grow versions 5000 ld -shared --version-script in.map in.o -o out
  grow provides 2000 ld -e f0 in.o in.ld -o out
  grow members 1000 nm in.a
  grow members 1000 strip -g in.a -o out
  edited=in.a grow namesakes 1000 ar rT out @in.list
  stdin=in.mri grow mri_lines 1000 ar -M
  for what in symbol_patterns section_rules added_sections updated_sections placed_symbols; do
    grow $what 2000 objcopy -w @in.options in.o out
  done
  grow segments 2000 objcopy --change-section-lma '.f1*+1' in.elf out
}
