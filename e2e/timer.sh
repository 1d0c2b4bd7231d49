#!/bin/sh
# build/tls-timer and build/dot-timer are links to this file. It runs the timer of that name on
# that build folder, with the servers and the Python that scripts/setup.sh has fetched, if any.
set -eu
root=$(dirname "$(readlink -f "$0")")/..
tools=$("$root/scripts/setup.sh" --where)

python=$tools/venv/bin/python
[ -x "$python" ] || python=python3
[ ! -e "$tools/openssl-3.5/.complete" ] || set -- --load-prefix "$tools/openssl-3.5" "$@"
PATH=$tools/bin:$PATH PYTHONPATH=$root \
    exec "$python" -P -m e2e.timers "$(basename "$0")" --build "$(dirname "$0")" "$@"
