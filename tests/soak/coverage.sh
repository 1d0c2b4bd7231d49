#!/usr/bin/env bash
# coverage.sh BUILD, from the root of the sources: prints the line coverage that the tests left in
# BUILD, and fails if that of any layer is under 90%.
set -euo pipefail

LEAST=90
status=0

gcovr --root . --filter '(provider|engine|runtime)/' --json "$1/coverage.json" "$1"
for layer in provider engine runtime; do
    gcovr --root . --add-tracefile "$1/coverage.json" --filter "$layer/" --txt "$1/$layer.txt" \
        --fail-under-line "$LEAST" 2>/dev/null && verdict=ok || verdict="under $LEAST%"
    read -r _ lines run share < <(grep ^TOTAL "$1/$layer.txt")
    [ "$lines" -gt 0 ] || verdict="no data"
    echo "$layer/: $run of $lines lines, $share: $verdict"
    [ "$verdict" = ok ] || status=1
done
echo "The lines that never ran are listed in $1/*.txt."
exit $status
