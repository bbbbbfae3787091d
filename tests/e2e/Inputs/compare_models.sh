#!/bin/sh
# Usage: compare_models.sh PYTHON FOLDER ARGUMENT...
# Gives the arguments to `hilt run` for the strapped and for the flat model, which must agree.
set -eu
python=$1
folder=$2
shift 2

rm -rf "$folder"
mkdir -p "$folder"
hilt run "$@" --json --per-tile --out "$folder/strapped" >"$folder/strapped.json"
hilt run "$@" --json --per-tile --out "$folder/exact" --exact >"$folder/exact.json"
"$python" "$(dirname "$0")/same_run.py" "$folder/strapped.json" "$folder/exact.json"
[ -n "$(ls "$folder/exact")" ]
diff -r "$folder/strapped" "$folder/exact"
