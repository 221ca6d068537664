#!/usr/bin/env bash
# run.sh [RUNS [NAME...]]: builds the fuzzers, or those named, and runs each on build/fuzz-NAME/corpus.
set -euo pipefail

root=$(realpath "$(dirname "$0")/../..")
cd "$root"
runs=${1-}
names=("${@:2}")
((${#names[@]})) || names=(midi tags text)

# fuzz NAME OPTIMISATION USUAL_RUNS SOURCE...: the sources are instrumented, and the ordinary build gives the rest.
fuzz() {
  local folder=build/fuzz-$1 headers libraries
  local compile=(clang++ -std=c++20 "$2" -gline-tables-only "-fsanitize=fuzzer,address,undefined" -fno-sanitize-recover=all)
  local packages=(eigen3 expat fmt libavutil libhwy libswresample libutf8proc libxxhash sqlite3 taglib tbb uchardet)
  read -ra headers <<<"$(pkg-config --cflags "${packages[@]}")"
  read -ra libraries <<<"$(pkg-config --libs "${packages[@]}")"
  local sources=("tests/fuzz/$1.cpp" "${@:4}")
  rm -f "$folder"/*.o
  (cd "$folder" && printf '%s\0' "${sources[@]/#/$root/}" |
    xargs -0 -n 1 -P "$(nproc)" "${compile[@]}" "-I$root/src" "-I$root/include" "${headers[@]}" -c)
  "${compile[@]}" "$folder"/*.o build/libcore.a "${libraries[@]}" -lcsv -o "$folder/fuzz"
  "$folder/fuzz" -seed=2 -timeout=20 "-runs=${runs:-$3}" -entropic=0 -verbosity=0 -print_funcs=0 -print_final_stats=1 \
    "-artifact_prefix=$folder/" "$folder/corpus"
}

fuzz_midi() {
  printf 'MThd\0\0\0\6\0\1\0\1\0\x60MTrk\0\0\0\x0c\0\x90\x3c\x40\x60\x80\x3c\0\0\xff\x2f\0' >build/fuzz-midi/corpus/one-note.mid
  fuzz midi -O1 50000 src/midi/*.cpp src/features/{chords,composition,melody,score,tonality}.cpp
}

fuzz_tags() {
  python3 -B tests/fuzz/tag_seeds.py build/fuzz-tags/corpus
  fuzz tags -O0 6000 src/tagfile/*.cpp
}

fuzz_text() {
  python3 -B tests/fuzz/text_seeds.py build/fuzz-text/corpus
  fuzz text -O0 4000 src/base/key.cpp src/collection/mixing.cpp src/library/cue_sheet.cpp src/tagfile/tempo_key.cpp \
    src/playlist/{duration,entries,m3u,read_m3u,rekordbox}.cpp src/word/{list,saying}.cpp
}

./dev build
for name in "${names[@]}"; do
  mkdir -p "build/fuzz-$name/corpus"
  "fuzz_$name"
done
