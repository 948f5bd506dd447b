# What the linker's tests share.

# The compilers' drivers, linking with our ld.
set env(GCC) "gcc -B$env(BIN)/"
set env(GXX) "g++ -B$env(BIN)/"

set env(GNU_LD) $env(GNU)ld

proc triple_of {machine} {
    return [expr {$machine in {arm thumb} ? "arm-linux-gnueabihf" : "$machine-linux-gnu"}]
}

# Makes $AS and $LD those for MACHINE, and puts links to them in tools/, for `gcc -B`.
# EMULATED is qemu's name for it, if that is another.
proc cross_link {machine {emulated ""}} {
    global env
    set env(MACHINE) $machine
    set env(QEMU) qemu-[expr {$emulated eq "" ? $machine : $emulated}]
    set env(TRIPLE) [triple_of $machine]
    set env(GNU_LD) $env(TRIPLE)-ld
    file mkdir tools
    foreach {variable tool} {AS as LD ld} {
        set env($variable) $env(BIN)/$env(TRIPLE)-$tool
        exec ln -s $env($variable) tools/$tool
    }
}

# The sample program runs on that machine, when it is built with each of MODES.
proc check_cross_programs {modes} {
    global env
    if {![have $env(TRIPLE)-gcc] || ![have $env(QEMU)]} { return }
    set gcc "$env(TRIPLE)-gcc -Btools/ -O2"
    set root /usr/$env(TRIPLE)
    set run "$env(QEMU) -L $root -E LD_LIBRARY_PATH=$root/lib:. ./program"
    prepare "
        gcc -O2 \$HERE/features.c \$HERE/library.c -o native && ./native >expected
        $gcc -fPIC -shared \$HERE/library.c -o liblibrary.so
    "
    foreach mode $modes {
        set library [expr {[string match *static* $mode] ? "\$HERE/library.c" : "-L. -llibrary"}]
        check "a program for $env(MACHINE) runs with '$mode'" "
            $gcc $mode \$HERE/features.c $library -o program
            $run | diff expected -
            \$READELF -p .comment program | grep binlite
        "
    }
}

# Assembles TEXT into NAME.o.
proc assemble {name text {options ""}} {
    write_file $name.s $text
    prepare "\$AS --noexecstack $options $name.s -o $name.o"
}

# The same for each pair of a name and a text.
proc assemble_each {pairs} {
    foreach {name text} $pairs { write_file $name.s $text }
    prepare "for name in [dict keys $pairs]; do \$AS --noexecstack \$name.s -o \$name.o; done"
}

# Links with ARGUMENTS. EXPECTED is what the output defines for the loader, less the versions' names.
proc check_exports {name arguments expected} {
    check_output $name "
        \$LD $arguments -o out
        \$NM -DP --defined-only out | awk '\$2 != \"A\" { print \$1 }' | sort | xargs" $expected
}

# Links with ARGUMENTS, by us and by GNU ld. The symbols' addresses and the loaded bytes must agree.
proc check_layout_like_gnu {name arguments} {
    if {![have_gnu]} { return }
    check $name "
        \$LD $arguments -o ours
        \${GNU_LD} $arguments -o theirs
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
