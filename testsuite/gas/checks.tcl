# Checks on small sources.

# Each source is kept under a name of its own, as a seed for fuzzing.
proc assemble_script {source flags} {
    set name source[incr ::source_count].s
    write_file $name $source
    return "\$AS --fatal-warnings $flags $name -o t.o"
}

# The source's .text holds BYTES, in hex. Blanks in BYTES are for the reader.
proc check_bytes {name source bytes {flags ""}} {
    check_output $name "
        [assemble_script $source $flags]
        \$OBJCOPY -O binary -j .text t.o t.bin
        od -An -v -tx1 t.bin | tr -d ' \\n'
    " [string map {" " "" \n ""} $bytes]
}

proc check_text {name source text} {
    check_bytes $name $source [binary encode hex $text]
}

# RELOCATIONS has a line for each: its offset, its type less the machine, and its value.
proc check_relocations {name source relocations {flags ""}} {
    check_output $name "
        [assemble_script $source $flags]
        \$OBJDUMP -r t.o | sed -nE 's/^0*(\[0-9a-f\]+) R_(X86_64|386|AARCH64|ARM|RISCV)_(\\w+) +/\\1 \\3 /p' |
            sed -E 's/0x0+//'
    " $relocations
}

# SYMBOLS is what `nm -S` prints, less leading zeros.
proc check_symbols {name source symbols {flags ""}} {
    check_output $name "
        [assemble_script $source $flags]
        \$NM -S t.o | sed -E 's/\\b0+(\[0-9a-f\])/\\1/g; s/^ +//'
    " $symbols
}

# The source is refused with a message that matches PATTERN, and no object is left.
proc check_refused {name source pattern {flags ""}} {
    write_file t.s $source
    check_error $name "
        echo stale >t.o
        \$AS $flags t.s -o t.o || { status=\$?; test -e t.o && exit 2; exit \$status; }
    " $pattern
}
