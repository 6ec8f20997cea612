#!/usr/bin/env bash
# Times "cudafit inspect" and "cuobjdump -lelf -lptx" over the shared libraries below some folders.
# Both are whole processes on a warm page cache. Needs micromamba and GNU time.
set -euo pipefail
(($#)) || {
  echo "usage: $0 FOLDER..." >&2
  exit 2
}

cudafit=$(dirname "$0")/../cudafit
prefix=${CUDAFIT_TEST_CACHE:-$HOME/.cache/cudafit-tests}/conda/cuda-cuobjdump-13.2.51
[[ -x $prefix/bin/cuobjdump ]] ||
  micromamba create -q -y -p "$prefix" -c conda-forge --override-channels --no-deps cuda-cuobjdump=13.2.51
mapfile -d '' libraries < <(find "$@" -name '*.so*' -type f -print0)
times=$(mktemp)
trap 'rm -f "$times"' EXIT

measure() {
  /usr/bin/time -q -a -o "$times" -f '%e %M' "$@" >/dev/null
}

"$cudafit" --version >/dev/null
echo "${#libraries[@]} libraries, $(($(cat "${libraries[@]}" | wc -c) / 1000000)) MB"
measure "$cudafit" inspect --json "${libraries[@]}"
# cuobjdump takes one file at a time, and fails on one with no GPU code.
# shellcheck disable=SC2016
measure bash -c 'for file; do "$0" -lelf -lptx "$file" 2>/dev/null || true; done' "$prefix/bin/cuobjdump" "${libraries[@]}"
awk '{ seconds[NR] = $1; printf "%-10s %6.2f s %6d MB\n", NR == 1 ? "cudafit" : "cuobjdump", $1, $2 / 1000 }
  END { printf "%.0f times faster\n", seconds[2] / seconds[1] }' "$times"
