# Makes random linker scripts, and objects for them to lay out. Each statement and each attribute
# has a line to itself, so a script that shows a fault can be cut down by deleting lines.
namespace eval random_script {

# x86_64 or arm. GNU ld for Arm is 2.40, so its cases leave out what has changed since: some
# keywords, SUBALIGN, and the places of notes and of merged constants.
variable machine x86_64
proc is_arm {} { return [expr {$::random_script::machine eq "arm"}] }

# The input sections, with their flags and types.
variable inputs {
    .text {"ax"}  .text.b {"ax"}  .text.a {"ax"}  .fast {"ax"}  .vectors {"aw"}
    .rodata {"a"}  .rodata.z {"a"}  .rodata.k {"a"}  table {"a"}
    .data {"aw"}  .data.q {"aw"}  .shared {"aw"}  .ramcode {"awx"}
    .bss {"aw", @nobits}  .bss.m {"aw", @nobits}  .noinit {"aw", @nobits}
    .tdata {"awT"}  .tbss {"awT", @nobits}
    .note.id {"a", @note}  .note.wide {"a", @note}  .remark {""}
}

# The output sections in their usual order, with the patterns that each may have.
variable outputs {
    .vectors {.vectors}
    .text {.text .text.* .text* .fast .text.? .shared}
    .boot {.text.b .fast .ramcode}
    .rodata {.rodata .rodata.* .rodata* table .rodata.[a-m]}
    table {table}
    .header {}
    .tdata {.tdata}
    .tbss {.tbss}
    .data {.data .data* .data.* .shared .ramcode}
    .extra {.shared .data.q .missing .noinit .rodata.z}
    .bss {.bss .bss* .bss.* {.bss COMMON} .noinit}
    .empty {.missing}
    .stack {}
    .remark {.remark}
}

proc chance {percent} { return [expr {rand() * 100 < $percent}] }
proc below {limit} { return [expr {int(rand() * $limit)}] }
proc hex {number} { return [format %#x $number] }
proc alignment {} { return [pick {1 2 4 4 8 8 16 32 64 256}] }

# Chooses among BODIES, a list of weights and scripts, and runs the choice in the caller.
proc weighted {bodies} {
    set total 0
    foreach {weight body} $bodies { incr total $weight }
    set choice [below $total]
    foreach {weight body} $bodies {
        if {[incr choice -$weight] < 0} { return [uplevel 1 $body] }
    }
}

# ---- Objects ----

# The assembly text of the object NAME. Its labels join the list `labels`.
proc object {name} {
    variable has_threads
    variable inputs
    variable labels
    set lines [list ".section .note.GNU-stack, \"\"" ".text; .globl $name; $name: nop"]
    lappend labels $name
    foreach {section flags} $inputs {
        set odds [expr {[string match *note $flags] ? ([is_arm] ? 0 : 12) : 45}]
        if {$section in {.tdata .tbss}} { set odds [expr {$has_threads * ($name eq "a" ? 100 : 45)}] }
        if {![chance $odds]} { continue }
        set label $name[string map {. _} $section]
        set size [expr {$section in {.tdata .tbss} ? 12 : [pick {0 1 3 4 8 13 16 40 100}]}]
        set contents ".skip $size, [expr {[string match *nobits $flags] ? 0 : 1 + [below 255]}]"
        set boundary [pick {1 1 2 4 8 16 32}]
        if {[string match *note $flags]} {
            set contents ".long 4, 0, 1, 0x414141"
            set boundary [expr {$section eq ".note.id" ? 4 : 8}]
        }
        lappend lines ".section $section, $flags; .balign $boundary; .globl $label; $label: $contents"
        if {$size && $section ni {.tdata .tbss .remark .note.id .note.wide}} { lappend labels $label }
    }
    if {$name eq "a"} {
        lappend lines {.section .one, "ax"; .skip 20, 1} {.section .two, "ax"; .balign 8; .skip 9, 2}
    }
    if {[chance 30]} { lappend lines ".comm ${name}_common, [pick {1 6 24}], [pick {1 4 16}]" }
    if {[chance 50]} { lappend lines ".data; .weak wanted; .quad wanted" }
    if {[is_arm]} { return [arm_object $name $lines] }
    if {[chance 30]} {
        set pad ".balign [pick {1 1 8}]"
        lappend lines ".section .rodata.str, \"aMS\", @progbits, 1; $pad; .asciz \"$name\"; $pad;\
            .asciz \"[pick {text context xt {}}]\"; $pad; .globl ${name}_string; ${name}_string: .asciz \"ext\""
    }
    if {[chance 20]} {
        lappend lines ".section .rodata.cst, \"aM\", @progbits, 8; .balign 8; .quad [below 3], [below 3]"
    }
    return [join $lines \n]\n
}

# The same for a Cortex-M, with functions that have unwind entries and one call that may need a
# veneer. With more, their order in an island would differ.
proc arm_object {name lines} {
    set lines [linsert $lines 0 ".syntax unified; .cpu [pick {cortex-m0 cortex-m4}]; .thumb"]
    foreach {section suffix} {.text.b caller .fast callee} {
        set body [expr {$name eq "a" && $suffix eq "caller" ? "bl [pick {far far b_callee}]" : "nop"}]
        if {[chance 60]} { set body ".fnstart; [pick {.cantunwind {.pad #8} {.pad #16}}]; $body; .fnend" }
        lappend lines ".section $section, \"ax\"; .balign 2; .globl ${name}_$suffix; .thumb_func" \
            "${name}_$suffix: $body"
    }
    if {$name eq "b"} { lappend lines ".globl far; .type far, %function; far = 0x20000001" }
    lappend lines ".weak __aeabi_unwind_cpp_pr0"
    return [string map {@ % .quad .word} [join $lines \n]]\n
}

# ---- Expressions ----

proc number {} { return [pick {0 1 2 3 7 8 0x10 0x18 100 0x123 1K 010}] }

# A term whose value is known by this point of the script.
proc term {} {
    variable symbols
    variable placed
    variable regions
    return [weighted {
        4 {number}
        4 {string cat .}
        4 {expr {[llength $symbols] ? [pick $symbols] : [number]}}
        4 {expr {[llength $placed] ? "[pick {ADDR LOADADDR SIZEOF ALIGNOF}]([pick $placed])" : "."}}
        2 {expr {[llength $regions] ? "[pick {ORIGIN LENGTH}]([pick $regions])" : [number]}}
        1 {string cat "ALIGN([alignment])"}
        1 {string cat "DEFINED([pick [list a wanted absent {*}$symbols]])"}
    }]
}

# With IS_LATE, the value moves nothing, so it may depend on what is placed later.
proc expression {depth {is_late 0}} {
    variable labels
    variable collects_garbage
    # GNU ld lets the garbage collector drop a label that only the script uses.
    if {$is_late && !$collects_garbage && [chance 15]} { return [pick $labels] }
    if {$depth == 0 || [chance 25]} { return [term] }
    set a [expression [expr {$depth - 1}] $is_late]
    set b [expression [expr {$depth - 1}] $is_late]
    return [weighted {
        8 {string cat "($a [pick {+ + - -}] $b)"}
        3 {string cat "($a [pick {& | ^ * < <= > >= == != && ||}] $b)"}
        2 {string cat "($a [pick {/ % << >>}] [pick {1 2 3 8}])"}
        1 {string cat "[pick {- ~ !}]($a)"}
        2 {string cat "[pick {MAX MIN}]($a, $b)"}
        2 {string cat "ALIGN($a, [alignment])"}
        2 {string cat "ABSOLUTE($a)"}
        1 {string cat "LOG2CEIL($a)"}
        1 {string cat "($a ? $b : [term])"}
    }]
}

# ---- Statements ----

proc assignment {} {
    variable symbols
    variable count
    set name s[incr count]
    if {$count == 2} { return "[pick {PROVIDE PROVIDE_HIDDEN}](wanted = [pick [list . [number] [pick [list . {*}$symbols]]]]);" }
    if {[chance 25]} { return "$name = [expression 2 1];" }
    set value [expr {[chance 40] ? "." : [expression 2]}]
    set line [weighted {
        10 {string cat "$name = $value;"}
        1 {string cat "HIDDEN($name = $value);"}
        2 {string cat "PROVIDE($name = $value); ${name}_user = $name;"}
        1 {string cat "$name = $value; $name [pick {+= -= |= &= <<=}] [pick {1 4 0x30}];"}
    }]
    lappend symbols $name
    return $line
}

proc assertion {} { return "ASSERT([expression 1] [pick {!= != != >=}] [number], \"failed\");" }

proc fill {} { return [pick {0x90 0xaabb 0x11223344 0x0102030405 0x00ff 7 (0x12) 1+0x2200}] }

proc section_pattern {patterns sorting} {
    set pattern [pick $patterns]
    if {[llength $pattern] > 1} { return $pattern }
    if {[chance 8]} { set pattern "EXCLUDE_FILE([pick {a.o *b.o *.a *.a:c.o}]) $pattern" }
    # Two different orders in one rule have no one right result.
    variable sorts_all
    return [expr {$sorts_all || [chance 80] ? [format $sorting $pattern] : $pattern}]
}

proc rule {patterns} {
    set files [weighted {
        20 {string cat *}
        4 {pick {a.o b.o *b.o ?.o *.a: *.a:c.o :*.o *c.o}}
        1 {pick {SORT(*) REVERSE(*) {EXCLUDE_FILE(b.o) *}}}
        1 {string cat "INPUT_SECTION_FLAGS([pick {SHF_WRITE !SHF_WRITE {SHF_ALLOC & !SHF_EXECINSTR}}]) *"}
    }]
    set sorting [expr {[chance 75] ? "%s" : [pick {
        SORT(%s) SORT_BY_NAME(%s) SORT_BY_ALIGNMENT(%s) SORT_NONE(%s) REVERSE(%s)
        SORT_BY_ALIGNMENT(SORT_BY_NAME(%s)) SORT_BY_NAME(SORT_BY_ALIGNMENT(%s)) SORT(REVERSE(%s))
    }]}]
    # Commons stay unsorted, since GNU ld lets no orphan join a .bss that starts with them.
    variable sorts_all
    if {$sorts_all && [string match *COMMON* $patterns]} { set sorting %s }
    set taken [section_pattern $patterns $sorting]
    while {[chance 30]} { append taken " " [section_pattern $patterns $sorting] }
    # GNU ld gives commons no flags, and lets KEEP pass flags by.
    if {[string match *FLAGS* $files] && [string match *COMMON* $taken]} { set files * }
    return [expr {![string match *FLAGS* $files] && [chance 20] ? "KEEP($files\($taken))" : "$files\($taken)"}]
}

proc body {patterns} {
    set lines {}
    for {set left [expr {1 + [below 5]}]} {$left} {incr left -1} {
        lappend lines [weighted {
            45 {expr {[llength $patterns] ? [rule $patterns] : ". += [number];"}}
            20 {assignment}
            10 {string cat ". = ALIGN([alignment]);"}
            4 {pick [list ". += [number];" ". = . + [number];" ". = .;" ". = ALIGN(., [alignment]);"]}
            1 {string cat ". = [pick {0x200 0x280}];"}
            6 {string cat "[pick {BYTE SHORT LONG QUAD SQUAD}]([expression 2 1])"}
            1 {pick {{ASCIZ "text"} {ASCIZ "a\tb\101\n"}}}
            3 {string cat "FILL([fill])"}
            1 {assertion}
        }]
    }
    return [lmap line $lines {string cat "    " $line}]
}

# A place that is likely to be free, since each is above the last.
proc fresh_address {} {
    variable top
    return [hex [expr {[incr top [pick {0x800 0x1000 0x3000}]] + [pick {0 0 0 0 1 4 0x30}]}]]
}

proc address {} {
    variable regions
    if {[llength $regions]} { return [pick [list . "ALIGN([alignment])" "(. + [number])"]] }
    return [pick [list [fresh_address] [fresh_address] . "ALIGN([alignment])" "(. + [number])"]]
}

proc load_address {} {
    variable placed
    if {![llength $placed] || [chance 50]} { return [hex [expr {[fresh_address] + 0x40000}]] }
    set last [lindex $placed end]
    return "LOADADDR($last) + SIZEOF($last)"
}

# What may follow the closing brace of the section NAME.
proc trailer {name has_load_address} {
    variable regions
    variable segments
    set lines {}
    set is_data [expr {$name in {.tdata .tbss .data .extra .bss .stack OVERLAY}}]
    if {[llength $regions] && $name ne ".remark" && ($name eq "OVERLAY" || [chance 95])} {
        lappend lines "> [expr {![llength $segments] && [chance 15] ? [pick $regions] : $is_data ? "ram" : "rom"}]"
        if {!$has_load_address && [chance [expr {$is_data ? 40 : 8}]]} {
            lappend lines "AT> [expr {[chance 85] ? "rom" : [pick $regions]}]"
        }
    }
    if {[llength $segments] && [chance 60]} {
        lappend lines [expr {[chance 4] ? ":NONE" : $is_data ? ":data" : ":code"}]
    }
    if {[chance 12]} { lappend lines "=[fill]," }
    return $lines
}

proc section_type {name} {
    set types {TYPE=SHT_PROGBITS}
    if {$name ni {.tdata .tbss}} { lappend types READONLY }
    if {$name ne ".rodata"} { lappend types NOLOAD NOLOAD NOLOAD }
    if {$name in {.vectors .boot table .header .stack}} { lappend types INFO }
    return [pick $types]
}

proc output_section {name patterns} {
    variable placed
    variable regions
    variable has_forced_alignment
    set lines [list $name]
    set has_address [chance [expr {$name eq ".tbss" ? 0 : [llength $regions] ? 3 : 15}]]
    if {$has_address} { lappend lines [address] }
    set has_type [expr {$name ne ".remark" && [chance 12]}]
    if {$has_type} { lappend lines "([section_type $name])" }
    lappend lines :
    set has_load_address [chance 10]
    if {$has_load_address} { lappend lines "AT([load_address])" }
    # GNU ld lets SUBALIGN override ALIGN, and aligns the TLS block for neither.
    set attribute [weighted {
        75 {}
        13 {expr {$name eq ".tbss" ? "" : "ALIGN([alignment])"}}
        6 {string cat ALIGN_WITH_INPUT}
        6 {expr {$name in {.tdata .tbss} ? "" : "SUBALIGN([alignment])"}}
    }]
    lappend lines $attribute
    if {[string match SUB* $attribute]} { set has_forced_alignment 1 }
    set has_constraint [expr {$name ni {.tdata .tbss .data} && !$has_address && [chance 3]}]
    if {$has_constraint} { lappend lines [pick {ONLY_IF_RO ONLY_IF_RW}] }
    set body [expr {$has_constraint ? [list "    *([pick [list .missing {*}$patterns]])"] : [body $patterns]}]
    # These lines keep faults of GNU ld out. It fills no gap between a move of `.` and an orphan,
    # lets only the first orphan join a section with a type, applies SUBALIGN too late to drop an
    # empty section, and lets the address of an empty section without symbols move later ones.
    if {$has_address} { lappend body "    ${name}_end = .;" }
    if {$has_type || $name in {.tdata .tbss} || [regexp {^ *\. } [lindex $body end]]} { lappend body "    KEEP(*($name))" }
    # It also allocates a section if ALIGN moves `.` in any of its passes, and not just in the last.
    if {($has_forced_alignment || $name eq ".remark") && [regexp {\. = ALIGN} $body]} {
        set body [list "    . += 4;" {*}$body]
    }
    if {[regexp {SUBALIGN|INFO} $lines] && !$has_constraint} { lappend body "    BYTE(0)" }
    lappend lines \{ {*}$body \} {*}[trailer $name $has_load_address]
    if {!$has_constraint} { lappend placed $name }
    return $lines
}

proc overlay {} {
    variable placed
    set lines [list OVERLAY]
    if {[chance 50]} { lappend lines [address] }
    lappend lines :
    set has_load_address [chance 60]
    if {$has_load_address} { lappend lines "AT([load_address])" }
    lappend lines \{
    foreach name {.one .two} {
        lappend lines "$name \{" "    KEEP(*($name)) [pick {{} BYTE(1) {. = ALIGN(16);}}]" \}
    }
    lappend placed .one .two
    return [list {*}$lines \} {*}[trailer OVERLAY $has_load_address] \
        "loads = __load_stop_two - __load_start_one;"]
}

# What may stand between two output sections.
proc interlude {} {
    variable regions
    set lines {}
    while {[chance 40]} {
        lappend lines [weighted {
            12 {assignment}
            4 {string cat ". = ALIGN([pick [list [alignment] 0x1000 ALIGNOF(NEXT_SECTION)]]);"}
            2 {expr {[llength $regions] ? ". = .;" : ". = [fresh_address];"}}
            1 {string cat ". += [number];"}
            1 {string trimright [assertion] \;}
        }]
    }
    return $lines
}

proc memory {} {
    variable regions {rom ram spare}
    set lines [list "rom_size = [pick {64K 64K 64K 64K 64K 64K 0x8000 0x180}];" "MEMORY \{"]
    foreach region $regions attributes {{(rx) (rx) (r) (rxai!w)} {(rw) (rwx) (w) (!rx)} {(a) (w) (x)}} \
        origin [list [pick {0 0x1000 0x8000}] [pick {0x20000 0x20004}] 0x30000] \
        length {{DEFINED(rom_size) ? rom_size : 32K} 16K 8K} {
        set letters [expr {[chance 85] ? [pick $attributes] : ""}]
        lappend lines "  $region $letters : ORIGIN = $origin, LENGTH = $length"
    }
    return [list {*}$lines \}]
}

proc program_headers {} {
    variable segments {code data}
    return [list "PHDRS \{" "  code PT_LOAD [pick {{} {} FLAGS(5)}];" \
        "  data PT_LOAD [pick {{} {} FLAGS(6)}];" \}]
}

proc script {options} {
    variable has_threads
    variable outputs
    variable collects_garbage [expr {$options eq "--gc-sections"}]
    variable sorts_all [string match --sort-section* $options]
    variable symbols {} placed {} regions {} segments {} count 0 has_forced_alignment 0 top 0x10000
    set lines {}
    if {[chance 50]} { lappend lines {*}[memory] }
    if {[chance 15]} { lappend lines {*}[program_headers] }
    if {[chance 5]} { lappend lines {LD_FEATURE("SANE_EXPR")} }
    lappend lines "SECTIONS \{"
    if {![llength $regions] && [chance 80]} {
        lappend lines ". = [fresh_address][pick {{} {} { + SIZEOF_HEADERS}}];"
    }
    if {[llength $segments]} { lappend lines ".first : { *a.o(.text) } [expr {[llength $regions] ? "> rom" : ""}] :code" }
    set density [pick {20 50 80}]
    foreach {name patterns} $outputs {
        if {$name ne ".tbss"} { set is_wanted [chance $density] }
        if {!$is_wanted || ($name in {.tdata .tbss} && !$has_threads)} { continue }
        lappend lines {*}[output_section $name $patterns] {*}[interlude]
        if {$name eq ".boot" && [chance 25]} { lappend lines {*}[overlay] {*}[interlude] }
    }
    if {[is_arm]} { lappend lines ".ARM.exidx : { *(.ARM.exidx*) } [expr {[llength $regions] ? "> rom" : ""}]" }
    set discards [expr {[chance 15] ? [pick {.note* .remark COMMON}] : ".missing"}]
    # The empty tables of GNU ld can draw orphans, be the next section or change a load address,
    # and load addresses can give it needless segments.
    if {$has_threads || [regexp {AT|OVERLAY|NEXT_SECTION} $lines]} {
        append discards " .got* .igot.plt .iplt .rela*"
        set lines [string map {" + SIZEOF_HEADERS" ""} $lines]
    }
    lappend lines "/DISCARD/ : { *($discards .note.GNU-stack) }"
    set text [join [list {*}$lines \}] \n]\n
    return [expr {[is_arm] ? [for_arm $text] : $text}]
}

# GNU ld's empty sections for veneers would draw orphans too.
proc for_arm {text} {
    set text [regsub -all -line {ASCIZ .*} $text BYTE(7)]
    set text [regsub -all {SUBALIGN\(\d+\)} $text {}]
    return [string map {SORT(REVERSE( SORT_BY_NAME(SORT_BY_ALIGNMENT( REVERSE( SORT( { ^ } { | }
                        ALIGNOF(NEXT_SECTION) 8 .rela* .rel*
                        .note.GNU-stack {.note.GNU-stack .glue_7* .vfp11_veneer .v4_bx}} $text]
}

proc options {} {
    return [weighted {
        20 {}
        6 {pick {-N -n --gc-sections --sort-section=name --sort-section=alignment --unique
                 {-z noseparate-code} {-z max-page-size=0x10000} --section-start=.data=0x90000}}
    }]
}

# Makes a.o, b.o and libc.a in the current folder.
proc make_inputs {} {
    global env
    variable labels {} has_threads [chance 30]
    foreach name {a b c} {
        write_bytes $name.s [object $name]
        exec $env(BUILD)/bin/[expr {[is_arm] ? "arm-none-eabi-as" : "as"}] $name.s -o $name.o
    }
    exec $env(AR) rc libc.a c.o
}

# Links with LINKER, and describes the result: its sections, segments, symbols and bytes.
proc outcome {linker options} {
    global env
    set command [list $linker {*}$options -e a -T script.ld b.o a.o -u c libc.a -o out]
    if {[catch {exec {*}$command 2>messages} -> details]} {
        return "failed with status [lindex [dict get $details -errorcode] 2]"
    }
    set lines [describe [read_bytes out]]
    set names [lmap line [lsearch -all -inline $lines section*] {lindex [split $line] 1}]
    # The sizes of GNU ld's segments go wrong around load addresses, two sections of one name,
    # and those that take no memory or are not loaded. Where each section is loaded from still counts then.
    if {[regexp {AT|OVERLAY|PHDRS} [read_bytes script.ld]] ||
        [regexp { empty |section .tbss|remark (loaded|zeros)} $lines] || [llength [lsort -unique $names]] < [llength $names]} {
        set lines [lsearch -all -inline -not $lines segment*]
    }
    # It also sorts the unwind index by load address, where the unwinder searches by address.
    if {[regexp {AT|OVERLAY} [read_bytes script.ld]]} {
        set lines [lmap line $lines {regsub {^(section .ARM.exidx .*:).*} $line {\1}}]
    }
    return [join [lsort $lines] \n]
}

# Whether GNU ld has just stumbled: it has moved a section from its load address to fit a segment,
# found no room for headers that nothing has asked it to load, listed thread-local sections apart
# that lie side by side, or failed a check of its own.
proc is_excused {} {
    set signs {lma \w+ adjusted|not enough room for program headers|not adjacent|assertion fail|internal error}
    return [regexp $signs [read_bytes messages]]
}

proc name_at {file offset} {
    return [string range $file $offset [string first \0 $file $offset]-1]
}

# FILE is a little-endian ELF file. The comment section is left out, since each linker has its own.
proc describe {file} {
    set is_32 [is_arm]
    binary scan $file [expr {$is_32 ? "@28iix8sux2susu" : "@32wwx8sux2susu"}] \
        segments_at sections_at segment_count section_count names
    lassign [expr {$is_32 ? {40 32 16 iuiuiuiuiuiux8iu} : {64 56 24 iuiuwuwuwwux8wu}}] \
        section_size segment_size symbol_size section_format
    binary scan $file @[expr {$sections_at + $section_size * $names}]$section_format - - - - names_at - -
    lassign {} lines offsets
    for {set i 0} {$i < $section_count} {incr i} {
        binary scan $file @[expr {$sections_at + $section_size * $i}]$section_format \
            name type flags address offset size alignment
        set name [name_at $file [expr {$names_at + $name}]]
        set extents($name) [list $offset $size]
        if {$name in {{} .comment .symtab .strtab .shstrtab .ARM.attributes}} { continue }
        set bytes [expr {$type == 8 ? "" : [string range $file $offset $offset+[expr {$size - 1}]]}]
        set kind [expr {!$size ? "empty" : !($flags & 2) ? "unloaded" : $type == 8 ? "zeros" : "loaded"}]
        lappend lines [format "section %s %s at %#lx size %#lx aligned %d: %s" \
            $name $kind $address $size $alignment [binary encode hex $bytes]]
        if {$kind eq "loaded"} { lappend offsets $name $offset }
    }
    for {set i 0} {$i < $segment_count} {incr i} {
        set at [expr {$segments_at + $segment_size * $i}]
        if {$is_32} {
            binary scan $file @${at}iuiuiuiuiuiuiu type offset address load_address file_size size flags
        } else {
            binary scan $file @${at}iuiuwwuwuwuwu type flags offset address load_address file_size size
        }
        if {!$size && $type == 1} { continue }
        lappend lines [format "segment %#x flags %d at %#lx from %#lx sizes %#lx %#lx" \
            $type $flags $address $load_address $file_size $size]
        foreach {name start} $offsets {
            if {$type == 1 && $start >= $offset && $start < $offset + $file_size} {
                lappend lines [format "load %s from %#lx" $name [expr {$load_address + $start - $offset}]]
            }
        }
    }
    lassign $extents(.symtab) start size
    for {set at $start} {$at < $start + $size} {incr at $symbol_size} {
        if {$is_32} {
            binary scan $file @${at}iuiux4cux1su name value info index
        } else {
            binary scan $file @${at}iucux1suwu name info index value
        }
        set name [name_at $file [expr {[lindex $extents(.strtab) 0] + $name}]]
        if {$name eq "" || ($info & 15) == 4 || !$index || [regexp {^(\$|_TLS_MODULE)} $name]} { continue }
        set home [expr {$index == 0xfff1 ? "absolute" : "relative"}]
        lappend lines [format "symbol %s = %#lx %s" $name $value $home]
    }
    return $lines
}

}
