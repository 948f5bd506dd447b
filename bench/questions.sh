# The jobs whose peers are not binutils, and so have command lines of their own.
# shellcheck shell=bash disable=SC2154 # Variables are shared with the other files here.

# rival_job NAME OURS PEER... Each command is one word with spaces in it. Ours is without its folder.
rival_job() {
  if is_wanted "$1"; then compare_commands "$1" < <(printf '%s\n' "$bin/$2" "${@:3}"); fi
}

# Eight threads that wait deep in the interpreter, and one that aborts.
python_core() {
  cat >threads.py <<'PYTHON'
import os, threading, time
def wait(depth): sorted([1], key=lambda _: wait(depth - 1) if depth else time.sleep(100))
for depth in range(8): threading.Thread(target=wait, args=(depth,)).start()
time.sleep(1)
os.abort()
PYTHON
  gdb -nx -batch -ex run -ex 'gcore dumped' --args "$python" threads.py &>gdb.log && cat dumped
}

sanitizer_log() {
  function_addresses 10000 | awk -v path="$python" '{ printf "    #%d 0x%s  (%s+0x%s)\n", NR % 20, $1, path, $1 }'
}

relocating_job() {
  local edit="--set-rpath /opt/a/folder/that/needs/more/room/than/the/file/has out"
  edited=$2 rival_job "elfedit --set-rpath, $1" "elfedit $edit" "patchelf $edit"
}

question_jobs() {
  local core
  relocating_job libLLVM.so "$libllvm"
  relocating_job ls /bin/ls
  rival_job "readelf --audit, python" "readelf --audit $python" \
    "hardening-check -psfrb --nocfprotection $python" "checksec --file=$python"
  # The peers only list both libraries, which a script would then compare.
  rival_job "nm --diff, libLLVM.so" "nm -D --diff --json $libllvm $libllvm" \
    "nm -D $libllvm $libllvm" "llvm-nm -D $libllvm $libllvm"
  rival_job "size --by=source, python" "size --by=source $python" "bloaty -d compileunits $python"
  if is_wanted "addr2line --core, python"; then
    core=$(input python.core python_core)
    rival_job "addr2line --core, python" "addr2line --core $core" "eu-stack -is --core $core"
  fi
  stdin=$(input sanitizer.log sanitizer_log) \
    rival_job "addr2line --filter, 10,000 frames" "addr2line --filter" asan_symbolize
}
