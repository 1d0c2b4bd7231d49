#!/usr/bin/env bash
# A C compiler for tracking taint: Clang's optimiser as usual, and only then MemorySanitizer.
# In between, LLVM's `freeze` becomes a plain copy, since MemorySanitizer drops the taint there.
set -euo pipefail

# A secret may be passed and returned.
sanitize=(clang-19 -fsanitize=memory -fno-sanitize-memory-param-retval)
[[ " $* " == *" -c "* ]] || exec "${sanitize[@]}" "$@"

object=${*: -1} # the Makefile ends with -o OBJECT
clang-19 "${@:1:$#-2}" -DBRISK_MSAN -MT "$object" -MF "${object%.o}.d" -S -emit-llvm -o - |
    sed -E -e 's/= freeze (<[^>]+>|\w+) ([^,]+)/= bitcast \1 \2 to \1/' \
        -e 's/^attributes #[0-9]+ = \{/& sanitize_memory/' |
    "${sanitize[@]}" -fPIC -gdwarf-4 -O0 -x ir -c - -o "$object"
