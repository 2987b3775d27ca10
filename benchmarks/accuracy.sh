#!/usr/bin/env bash
# Mine a test corpus with both presets and score it: accuracy.sh SCORE.PY CORPUS RESULTS [flags for signmine run]
set -euo pipefail
score=$1 corpus=$2 results=$3
shift 3
[ -f "$corpus/config.yaml" ] && set -- --configfile "$corpus/config.yaml" "$@"
for preset in default paper; do
    signmine run "$corpus/broadcasts" --words "$corpus/vocabulary.txt" --out "$results" --preset $preset \
        --until instances "$@" >/dev/null
    echo "$preset $("$score" "$corpus" "$results")"
done
