#!/usr/bin/env bash
# Makes each kind of package from a clone of HEAD, deletes the clone and its build, and runs the main job with each.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# The two builds share their objects with each other and with the tests' build. For that they have its options, and each
# lies just below its source.
export CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_GENERATOR=Ninja CCACHE_BASEDIR=$work CCACHE_NOHASHDIR=1 TMPDIR=$work
export CXX=${CXX-c++} SKBUILD_BUILD_DIR=build-wheel SKBUILD_CMAKE_DEFINE=EARMARK_WERROR=ON
export CMAKE_BUILD_PARALLEL_LEVEL=$(nproc) EARMARK_LIBRARY=$work/library.db

git clone --quiet "$root" source
cp -r source/examples/label example

echo "== a wheel, from a git URL"
python3 -m venv venv
venv/bin/pip wheel --quiet --no-deps "git+file://$work/source"
venv/bin/pip install --quiet earmark-*.whl

echo "== cmake --install, and a .deb, built without an index, given the network's wheel"
venv/bin/pip download --quiet --no-deps musicnn==0.1.0
export EARMARK_MUSICNN_WHEEL=$work/musicnn-0.1.0-py3-none-any.whl
PIP_NO_INDEX=1 cmake -S source -B source/build --log-level WARNING -DEARMARK_WERROR=ON
cmake --build source/build >/dev/null
cmake --install source/build --prefix "$work/installed" >/dev/null
cpack --config source/build/CPackConfig.cmake >/dev/null
dpkg-deb --field earmark_*.deb Depends | grep -q libavformat
apt-get install --simulate ./earmark_*.deb >/dev/null
dpkg-deb --extract earmark_*.deb deb

rm -rf source
mkdir music
ffmpeg -v error -f lavfi -i 'aevalsrc=sin(2*PI*220*t*(1+floor(mod(4*t\,3))))*mod(-4*t\,1):d=10' music/a.mp3
cp /usr/share/games/openttd/baseset/openmsx/tttheme2.mid music

for command in venv/bin/earmark installed/bin/earmark deb/usr/bin/earmark; do
  found=$("$command" scan music --rescan --format jsonl)
  [[ $found == *'"Jazz": 0.'*'"Bach": 0.'* ]]
  "$command" app --no-open >address &
  for _ in {1..100}; do [[ -s address ]] || sleep 0.1; done
  kill $!
  wait $! || true
  [[ $(<address) == http://127.0.0.1:* ]]
  rm address
  echo "$command scans, and starts the app"
done
venv/bin/python -c 'import earmark; assert [row["status"] for row in earmark.scan("music", rescan=True)] == ["ok", "ok"]'
venv/bin/python -c 'from importlib.util import find_spec; assert find_spec("beetsplug.earmark")'
echo "the module scans"
for prefix in "$work/installed" "$work/deb/usr"; do
  cmake -S example -B example/build --fresh --log-level WARNING "-DCMAKE_PREFIX_PATH=$prefix" >/dev/null
  cmake --build example/build >/dev/null
  [[ $(example/build/label music) == *'a.mp3: ok, genre '* ]]
  [[ $(man --warnings --local-file "$prefix/share/man/man1/earmark.1" 2>warnings) == *--by-album* && ! -s warnings ]]
  source "$prefix/share/bash-completion/completions/earmark"
  COMP_WORDS=(earmark tag --by-al) COMP_CWORD=2
  _earmark
  [[ ${COMPREPLY[*]} == --by-album ]]
  zsh -n "$prefix/share/zsh/vendor-completions/_earmark"
  [[ $(fish -c "source $prefix/share/fish/vendor_completions.d/earmark.fish; complete -C 'earmark tag --by-al'") == --by-album* ]]
  echo "${prefix#"$work/"} has the library, the man page and the completions"
done
