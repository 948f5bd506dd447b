# What the compiler's tests share.

# BODY goes in main, after DECLARATIONS. Its `CHECK(condition)` lines must all hold, with variables
# in memory and in registers. Each source is kept under a name of its own, as a seed for fuzzing.
proc check_holds {name declarations body} {
    set file source[incr ::source_count].c
    write_bytes $file [join [list {
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        #define CHECK(condition) if (!(condition)) return puts(#condition), 1
    } $declarations "int main(void) {" $body "return 0; }\n"] \n]
    check $name "
        \$CC -g $file -lm -o program
        ./program
        \$CC -O -fPIC $file -lm -o program
        ./program
    "
}

# The source is refused with a message that matches PATTERN, and no object is left.
proc check_refused {name source pattern} {
    set file source[incr ::source_count].c
    write_file $file $source
    check_error $name "
        rm -f t.o
        \$CC -c $file -o t.o || { status=\$?; test -e t.o && exit 2; exit \$status; }
    " $pattern
}

proc check_preprocessed {name source text} {
    set file source[incr ::source_count].c
    write_file $file $source
    check_output $name "\$CC -E -P $file | tr -s ' \\n' ' ' | sed 's/^ //; s/ \$//'" $text
}
