# The jobs that are compared, on real files from the Debian packages in bench/packages.
# shellcheck shell=bash disable=SC2154,SC2034 # Variables are shared with the other files here.

libc=$(gcc -print-file-name=libc.a)
cc1plus=$(g++ -print-prog-name=cc1plus)
libllvm=$(llvm-config --libdir)/libLLVM.so
llvm_archives=("$(llvm-config --libdir)"/libLLVM*.a)
python=$(realpath /usr/bin/python3-dbg)
python_folder=$(python3-dbg-config --configdir)
python_archives=("$python_folder"/libpython*d.a)
duktape=/usr/share/duktape/duktape.c
gtest=/usr/src/googletest/googletest
llvm_mc_features=
python_link=(gcc -no-pie -rdynamic "$python_folder/python.o" "${python_archives[0]}" -lm -lz -lexpat)
llvm_link=(g++ -shared "-Wl,--gc-sections,--whole-archive" "${llvm_archives[@]}" "-Wl,--no-whole-archive")

# input NAME COMMAND... prints the path of a kept file, which holds the output of the command.
input() {
  local path=$inputs/$1
  shift
  [[ -e $path ]] || { "$@" >"$path.part" && mv "$path.part" "$path"; }
  echo "$path"
}

# Writes the object file of a C source that is read from standard input.
object_of() { "$@" -xc -c - -o object.o && cat object.o; }

packed() { objcopy --compress-debug-sections=zlib "$1" packed && cat packed; }

hello_source() { printf '#include <stdio.h>\nint main(void) { return puts("hello") < 0; }\n'; }
hello_object() { hello_source | object_of "$1" -g; }

# The words that a compiler driver hands to the linker, less those for link-time optimisation.
# The output is `out` for Windows too.
link_line() {
  "$@" -### -o out 2>&1 | grep collect2 | xargs printf '%s\n' | tail -n +2 | grep -v plugin |
    sed 's/^out\.exe$/out/'
}

function_addresses() {
  nm "$python" | awk -v count="$1" '$2 ~ /^[tT]$/ { starts[n++] = $1 }
    END { srand(1); while (count--) print starts[int(rand() * n)] }'
}

mangled_names() { nm -j "${llvm_archives[@]}" 2>/dev/null | grep '^_Z' | sort -u; }

llvm_objects() {
  local archive
  mkdir -p "$inputs/llvm"
  for archive in "${llvm_archives[@]}"; do ar x --output "$inputs/llvm" "$archive"; done
  find "$inputs/llvm" -type f | sort
}

# compiled_googletest NAME COMPILER OPTION... compiles its parts and samples, and lists the objects.
compiled_googletest() (
  mkdir -p "$inputs/$1"
  cd "$inputs/$1" || exit
  "${@:2}" -I"$gtest" -I"$gtest/include" -c "$gtest"/src/gtest-all.cc "$gtest"/src/gtest_main.cc \
    "$gtest"/samples/sample{1,2,4}.cc "$gtest"/samples/sample[1-8]_unittest.cc && realpath ./*.o
)

# googletest_link NAME OPTION COMPILER COMPILER_OPTION...
googletest_link() {
  local objects
  is_wanted "ld $2, googletest" || return 0
  mapfile -t objects <"$(input "$1.list" compiled_googletest "$1" "${@:3}")"
  link_job "ld $2, googletest" g++ "${objects[@]}" "-Wl,$2"
}

python_functions() { nm -j --defined-only "${python_archives[0]}" | grep '^_*Py' | sort -ru; }

linking_option_jobs() {
  link_job "ld --icf, libLLVM.so" "${llvm_link[@]}" -Wl,--icf=all
  link_job "ld -Map, python" "${python_link[@]}" -Wl,-Map=map
  link_job "ld -O2, python" "${python_link[@]}" -Wl,-O2
  link_job "ld --emit-relocs, python" "${python_link[@]}" -Wl,--emit-relocs
  link_job "ld --version-script, python" "${python_link[@]}" \
    "-Wl,--version-script=$(input versions echo 'V1 { global: Py*; _Py*; local: *; };')"
  link_job "ld --build-id=sha1, python" "${python_link[@]}" -Wl,--build-id=sha1
  link_job "ld to zlib, python" "${python_link[@]}" -Wl,--compress-debug-sections=zlib
  link_job "ld to zstd, python" "${python_link[@]}" -Wl,--compress-debug-sections=zstd
}

indexing_jobs() {
  googletest_link pubnames --gdb-index g++ -g -ggnu-pubnames
  googletest_link debug_names --debug-names clang++ -gdwarf-5 -gpubnames
  link_job "ld --separate-debug-file, python" "${python_link[@]}" -Wl,--separate-debug-file,--no-detach
  link_job "ld --symbol-ordering-file, python" "${python_link[@]}" \
    "-Wl,--symbol-ordering-file=$(input order python_functions)"
}

# Every dwp reads DWARF 4.
packaging_job() {
  local objects
  is_wanted "dwp, googletest" || return 0
  mapfile -t objects <"$(input split.list compiled_googletest split g++ -gdwarf-4 -gsplit-dwarf)"
  job "dwp, googletest" dwp -o out "${objects[@]/%.o/.dwo}"
}

covered_googletest() {
  local objects
  mapfile -t objects < <(compiled_googletest covered g++ --coverage)
  g++ --coverage "${objects[@]}" -o samples && ./samples >/dev/null && printf '%s\n' "${objects[@]}"
}

coverage_jobs() {
  local objects
  is_wanted "gcov -b, googletest" || is_wanted "gcov -jb, googletest" || return 0
  mapfile -t objects <"$(input covered.list covered_googletest)"
  job "gcov -b, googletest" gcov -b "${objects[@]}"
  job "gcov -jb, googletest" gcov -jb "${objects[@]}"
}

# job NAME TOOL ARGUMENT... and link_job NAME DRIVER ARGUMENT...
job() { if is_wanted "$1"; then compare "$@"; fi; }

link_job() {
  local name=$1 words
  shift
  is_wanted "$name" || return 0
  mapfile -t words < <(link_line "$@")
  compare "$name" ld "${words[@]}"
}

# What people wait for most. These make the chart.
main_jobs() {
  job "objdump -d, cc1plus" objdump -d "$cc1plus"
  job "readelf -aW, libLLVM.so" readelf -aW "$libllvm"
  job "readelf -wi, python" readelf --debug-dump=info "$python"
  job "nm -C, LLVM's archives" nm -C "${llvm_archives[@]}"
  stdin=$(input addresses function_addresses 100000) \
    job "addr2line, 100,000 addresses" addr2line -afi -e "$python"
  stdin=$(input names mangled_names) job "c++filt, LLVM's names" c++filt
  job "strings, libLLVM.so" strings -a "$libllvm"
  job "strip -g, libpython.a" strip -g -o out "${python_archives[0]}"
  job "ar rcs, LLVM's objects" ar rcs out "@$(input objects llvm_objects)"
  job "as, C at -O2 -g" as -o out "$(input duktape.s gcc -w -O2 -g -S -o - "$duktape")"
  job "as, C++ at -O0 -g" as -o out \
    "$(input gtest.s g++ -g -S -o - -I"$gtest" -I"$gtest/include" "$gtest/src/gtest-all.cc")"
  link_job "ld, static hello" gcc -static "$(input hello.o hello_object gcc)"
  link_job "ld, python with debug info" "${python_link[@]}"
  link_job "ld, libLLVM.so" "${llvm_link[@]}"
  job "cc -c, a JavaScript engine" cc -w -c "$duktape" -o out
}

inspecting_jobs() {
  job "objdump -dr, libc.a" objdump -dr "$libc"
  job "objdump -x, libpython.a" objdump -x "${python_archives[0]}"
  job "nm -D, libLLVM.so" nm -D "$libllvm"
  job "strings -el, python" strings -el "$python"
  job "size -t, LLVM's archives" size -t "${llvm_archives[@]}"
}

editing_jobs() {
  edited=${python_archives[0]} job "ranlib, libpython.a" ranlib out
  edited=${python_archives[0]} job "ar r, one member" ar r out "$python_folder/python.o"
  job "objcopy to zstd, python" objcopy --compress-debug-sections=zstd "$python" out
  job "objcopy to zlib, python" objcopy --compress-debug-sections=zlib "$python" out
  job "objcopy from zlib, python" objcopy --decompress-debug-sections \
    "$(input python.zlib packed "$python")" out
  job "objcopy to ihex, python" objcopy -O ihex -j .text "$python" out
}

# cross_jobs TRIPLE [FEATURES]: FEATURES are what llvm-mc needs to be told and GNU as does not.
cross_jobs() {
  local triple=$1 llvm_mc_features=${2:-}
  local machine=${triple%%-*}
  [[ -e $bin/$triple-as ]] || return 0
  job "objdump -d, $machine libc.so" objdump -d "/usr/$triple/lib/libc.so.6"
  job "as, $machine C at -O2 -g" as -o out \
    "$(input "duktape-$machine.s" "$triple-gcc" -w -O2 -g -S -o - "$duktape")"
  link_job "ld, $machine static hello" "$triple-gcc" -static \
    "$(input "hello-$machine.o" hello_object "$triple-gcc")"
  link_job "ld, $machine libstdc++" "$triple-g++" -static "$inputs/hello-$machine.o" \
    -Wl,--whole-archive -lstdc++ -Wl,--no-whole-archive
}

exports_of() { printf 'LIBRARY %s\nEXPORTS\n' "${1##*/}" && nm -gj --defined-only "$1" | grep '^_Z'; }

windows_editing_jobs() {
  local triple=x86_64-w64-mingw32 library dll
  library=$("$triple-g++" -print-file-name=libstdc++.a)
  dll=$("$triple-g++" -print-file-name=libstdc++-6.dll)
  job "strip, Windows libstdc++ DLL" strip -o out "$dll"
  job "strip -g, Windows libstdc++.a" strip -g -o out "$library"
  job "objcopy, add to a PE image" objcopy --add-section .payload="$python" "$dll" out
  job "dlltool, libstdc++" dlltool -m i386:x86-64 -l out -d "$(input libstdc++.def exports_of "$dll")"
}

# A script with no macros, of 2,000 dialogs and 30,000 strings.
resource_script() {
  awk 'BEGIN {
    for (dialog = 1; dialog <= 2000; dialog++) {
      printf "%d DIALOGEX 0, 0, 200, 100 CAPTION \"Dialog %d\"\nBEGIN\n", dialog, dialog
      for (id = 0; id < 20; id++) printf "  PUSHBUTTON \"Button %d\", %d, 9, 9, 50, 14\n", id, id
      print "END"
    }
    print "STRINGTABLE BEGIN"
    for (id = 0; id < 30000; id++) printf "  %d, \"This is message number %d.\"\n", id, id
    print "END"
  }'
}

windows_compiling_jobs() {
  local triple=x86_64-w64-mingw32
  ! is_wanted "as, Windows C at -O2 -g" || job "as, Windows C at -O2 -g" as -o out \
    "$(input duktape-windows.s "$triple-gcc" -w -O2 -g -S -o - "$duktape")"
  job "windres, dialogs and strings" windres -F pe-x86-64 -O coff -o out \
    -i "$(input dialogs.rc resource_script)"
}

windows_linking_jobs() {
  local triple=x86_64-w64-mingw32 hello
  hello=$(input hello-windows.o hello_object "$triple-gcc")
  link_job "ld, Windows hello" "$triple-gcc" "$hello"
  link_job "ld, Windows libstdc++" "$triple-g++" -static "$hello" \
    -Wl,--whole-archive -lstdc++ -Wl,--no-whole-archive
  # Under its own name, nothing of libstdc++ would be exported.
  link_job "ld, Windows DLL and import library" "$triple-gcc" -shared -Wl,--out-implib,out.a \
    -Wl,--whole-archive "$(input libwhole.a cat "$("$triple-g++" -print-file-name=libstdc++.a)")" \
    -Wl,--no-whole-archive
}

feature_jobs() {
  inspecting_jobs
  editing_jobs
  linking_option_jobs
  indexing_jobs
  coverage_jobs
  packaging_job
  windows_compiling_jobs
  windows_editing_jobs
  windows_linking_jobs
  question_jobs
  cross_jobs aarch64-linux-gnu
  cross_jobs arm-linux-gnueabihf
  cross_jobs riscv64-linux-gnu -mattr=+m,+a,+f,+d,+c
}

# A build runs these thousands of times, and a profiler waits for each small answer.
small_jobs() {
  local hello start size
  hello=$(input hello.o hello_object gcc)
  read -r start size _ < <(nm -S "$python" | grep ' T PyList_New$')
  job "addr2line, one address" addr2line -fi -e "$python" "0x$start"
  job "objdump -dl, one function" objdump -dlC --start-address="0x$start" \
    --stop-address=$((0x$start + 0x$size)) "$python"
  job "nm, tiny" nm "$hello"
  job "size, tiny" size "$hello"
  job "readelf -a, tiny" readelf -a "$hello"
  job "objdump -dr, tiny" objdump -dr "$hello"
  job "strings, tiny" strings "$hello"
  job "c++filt, one name" c++filt _ZNSt6vectorIiSaIiEE9push_backERKi
  job "strip, tiny" strip -o out "$hello"
  job "objcopy, tiny" objcopy "$hello" out
  job "ar rcs, tiny" ar rcs out "$hello"
  job "as, tiny" as -o out "$(input hello.s gcc -xc -S -o - "$(input hello.c hello_source)")"
  link_job "ld, dynamic hello" gcc "$hello"
  job "cc -c, tiny" cc -c -o out "$(input hello.c hello_source)"
}
