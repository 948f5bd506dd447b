# Runs the examples of a Markdown page in the current folder. docs/testing.md says how a page marks them.

# What may differ between compilers and runs is taken out: numbers, bars, spacing and the folder.
proc normalise {text} {
    set text [string map [list [pwd] /home/me] $text]
    regsub -all {\m[0-9a-f]*[0-9][0-9a-fx]*\M|\m[a-f]+(?=:)} $text N text
    regsub -all {[\x80-\xff]+|[#+]{2,}} $text "" text
    regsub -all {[ \t]+} $text " " text
    return [join [lmap line [split $text \n] {string trim $line}] \n]
}

# Whether OUTPUT is the list of lines SHOWN, in which "..." stands for any lines.
proc output_matches {output shown} {
    set pattern ""
    foreach line $shown {
        if {$line eq "..."} {
            append pattern {(.*\n)?}
        } else {
            append pattern [regsub -all {[^\w ]} [normalise $line] {\\&}] \n
        }
    }
    return [regexp "^$pattern\$" [normalise $output]\n]
}

# A command may fail, since some examples show a message.
proc run_session {page session} {
    foreach part [split [string map [list "\n\$ " \0] \n$session] \0] {
        set shown [lassign [split $part \n] command]
        if {$command eq ""} continue
        if {![llength $shown]} {
            check_output "$page: $command" $command {}
            continue
        }
        lassign [run_script $command] status output
        verdict "$page: $command" [expr {$status in {0 1} && [output_matches $output $shown]}]
    }
}

proc run_block {page words body} {
    set name "$page: [lindex [split $body \n] 0]"
    set details [lassign $words language]
    switch -glob $words {
        text - {sh not-run} {}
        tcl { uplevel #0 $body }
        console { run_session $page $body }
        sh { check $name $body }
        {sh needs *} {
            if {0 ni [lmap program [lrange $details 1 end] {have $program}]} { check $name $body }
        }
        asm* {
            write_file example.s $body
            check_output $name "\$BIN/[join [concat $details as] -] example.s -o example.o" {}
        }
        ld {
            write_file example.ld $body
            set use [expr {[string match VERSION* $body] ? "-shared" : "-T"}]
            check_output $name "\$LD --no-warn-rwx-segments $use example.ld sections.o -o example" {}
        }
        {c *} - {ld *} { write_file $details $body }
        default { fail "$page: a block is marked `$words', which no test knows" }
    }
}

# REPLACEMENTS is for `string map`.
proc run_page {path {replacements {}}} {
    set page [file tail $path]
    set in_block 0
    set in_commands 0
    foreach line [split [string map $replacements [read_bytes $path]] \n] {
        if {[regexp {^```(.*)} $line -> fence_words]} {
            if {$in_block} { run_block $page $words [join $body \n] }
            set in_block [expr {!$in_block}]
            set words $fence_words
            set body {}
        } elseif {$in_block} {
            lappend body $line
        } elseif {![string match |* $line] || [string match {*| Command |} $line]} {
            set in_commands [string match |* $line]
        } elseif {$in_commands && [regexp {.* \| (`.*) \|$} $line -> cell]} {
            foreach {span command} [regexp -all -inline {`([^`]+)`} [string map {\\| |} $cell]] {
                check "$page: $command" $command
            }
        }
    }
}
