# What the linker's tests share.

# The compilers' drivers, linking with our ld.
set env(GCC) "gcc -B$env(BIN)/"
set env(GXX) "g++ -B$env(BIN)/"

# Assembles TEXT into NAME.o.
proc assemble {name text {options ""}} {
    write_file $name.s $text
    prepare "\$AS --noexecstack $options $name.s -o $name.o"
}

# Links with ARGUMENTS, by us and by GNU ld. The symbols' addresses and the loaded bytes must agree.
proc check_layout_like_gnu {name arguments} {
    if {![have_gnu]} { return }
    check $name "
        \$LD $arguments -o ours
        \${GNU}ld $arguments -o theirs
        for file in ours theirs; do
            \$NM -n \$file >\$file.text
            \$OBJDUMP -hw \$file | awk '/ALLOC/ { print \$2, \$3, \$4, \$5 }' | sort >>\$file.text
            \$OBJCOPY -O ihex \$file \$file.hex
        done
        diff theirs.text ours.text
        diff theirs.hex ours.hex
    "
}

# The same, for a script.
proc check_script_like_gnu {name script arguments} {
    write_file script.ld $script
    check_layout_like_gnu $name "-T script.ld $arguments"
}
