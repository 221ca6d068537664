#!/usr/bin/env bash
# Cross-compiles the network's tests for ARM64, and runs them under qemu as a Cortex-A72 (a Raspberry Pi 4's).
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$PWD/build/arm64
system=$work/system

# ARM64's libraries are unpacked into a folder, so that this machine's own packages stay as they are.
if [[ ! -d $system ]]; then
  mkdir -p "$work"/{state/lists,cache/archives}/partial
  apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "APT::Sandbox::User=$(id -un)"
    -o "Dir::State=$work/state" -o Dir::State::status=/dev/null -o "Dir::Cache=$work/cache" -o Debug::NoLocking=1)
  "${apt[@]}" update
  "${apt[@]}" install --download-only --no-install-recommends libavutil-dev libfmt-dev libgtest-dev libhwy-dev
  for package in "$work"/cache/archives/*.deb; do dpkg-deb --extract "$package" "$system.new"; done
  mv "$system.new" "$system"
fi

libraries=$system/usr/lib/aarch64-linux-gnu:$system/lib/aarch64-linux-gnu
aarch64-linux-gnu-g++ -std=c++20 -O2 -DNDEBUG -ffunction-sections -Wl,--gc-sections -Isrc -Iinclude -isystem /usr/include/eigen3 \
  -idirafter "$system/usr/include" -idirafter "$system/usr/include/aarch64-linux-gnu" \
  "-DSHARED_DIR=\"$PWD/../shared\"" "-DCHECKPOINT=\"$PWD/build/musicnn/MSD_musicnn/.data-00000-of-00001\"" \
  tests/unit/{matrix,network}_test.cpp src/net/{checkpoint,network,weights}.cpp src/dsp/{filterbank,fourier,spectrum}.cpp \
  src/base/{kernel,matrix}.cpp src/os/files.cpp "$system"/usr/lib/aarch64-linux-gnu/lib{gtest_main.a,gtest.a,avutil.so,fmt.so,hwy.so} \
  "-Wl,-rpath-link,$libraries" -o "$work/tests"
aarch64-linux-gnu-nm --demangle "$work/tests" | grep 'N_NEON.*tile' >/dev/null
ln -sfn ../lib/earmark "$work/earmark"
qemu-aarch64 -cpu cortex-a72 -L "$system" -E "LD_LIBRARY_PATH=$libraries" "$work/tests" --gtest_brief=1
