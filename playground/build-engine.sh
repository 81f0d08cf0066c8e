#!/usr/bin/env bash
# Builds minipl for the browser, as engine/minipl.wasm.
set -euo pipefail
cd "$(dirname "$0")/.."

target=wasm32-unknown-unknown
if [ ! -d "$(rustc --print target-libdir --target $target)" ] && ! rustup target add $target; then
  toolchain=$PWD/target/wasm-toolchain
  [ -x "$toolchain/bin/cargo" ] ||
    micromamba create --yes --prefix "$toolchain" --channel conda-forge rust "rust-std-$target"
  PATH=$toolchain/bin:$PATH
fi

# The profile "z" alone would inline next to nothing. This much costs little, and keeps it as fast as "s".
cargo rustc --locked --lib --crate-type cdylib --target $target --profile web \
  --no-default-features --features web,digests,regex \
  -- -Cllvm-args=-inline-threshold=35 -Clink-arg=--compress-relocations
mkdir -p playground/engine
cp "${CARGO_TARGET_DIR:-target}/$target/web/minipl.wasm" playground/engine/
