#!/usr/bin/env bash
# Times doctor and a guarded load of nvrtc beside cuda.pathfinder, as whole processes.
# VENV has NVIDIA's wheels and cuda-pathfinder; JDK is 25 or newer. Needs hyperfine, and "mvn package" first.
set -euo pipefail
(($# == 2)) || {
  echo "usage: $0 VENV JDK" >&2
  exit 2
}

cd "$(dirname "$0")/.."
export VIRTUAL_ENV=$1
java=$2/bin/java
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cat >"$scratch/find_all.py" <<'PYTHON'
import contextlib

from cuda import pathfinder
from cuda.pathfinder._dynamic_libs.descriptor_catalog import DESCRIPTOR_CATALOG
from cuda.pathfinder._headers.header_descriptor_catalog import HEADER_DESCRIPTOR_CATALOG

for library in DESCRIPTOR_CATALOG:
    with contextlib.suppress(RuntimeError):
        pathfinder.load_nvidia_dynamic_lib(library.name)
for headers in HEADER_DESCRIPTOR_CATALOG:
    pathfinder.find_nvidia_header_directory(headers.name)
PYTHON

# The command's jar holds core and its dependencies.
class_path=$(printf '%s:' cli/target/cudafit.jar {runtime,driver,examples}/target/cudafit-*.jar)
load="--enable-native-access=ALL-UNNAMED -cp ${class_path%:} dev.cudafit.examples.LoadNvrtc"
export CUDAFIT_CACHE_DIR=$scratch/cache

hyperfine --shell none --warmup 2 --runs 20 --style basic \
  -n 'cudafit doctor' ./cudafit \
  -n 'pathfinder, all libraries and headers' "$1/bin/python $scratch/find_all.py" \
  -n 'guarded load' "$java $load" \
  -n 'guarded load, without the driver module' "$java ${load/driver\/target/none}" \
  -n 'guarded load, no plan cache' "env CUDAFIT_CACHE_DIR=/dev/null $java $load" \
  -n 'pathfinder load' "$1/bin/python -c 'from cuda import pathfinder; pathfinder.load_nvidia_dynamic_lib(\"nvrtc\")'" |
  grep -E '^Benchmark|Time'
