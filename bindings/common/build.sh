#!/bin/sh
# Compiles the staged sources beside this script into core.a: build.sh COMPILER [FLAG...]
# R and Octave users need no CMake this way. The floating-point flags are those of
# c_src/CMakeLists.txt, and hidden symbols keep the copy apart from libn4m in one process.
set -eu
core=$(dirname "$0")
for source in $(find "$core" -name '*.c' | sort); do
    "$@" -std=gnu11 -O3 -ffp-contract=off -fno-trapping-math -fno-math-errno -fvisibility=hidden \
        -DN4M_STATIC -I"$core/c_src" -I"$core/include" -c "$source" -o "${source%.c}.o"
done
rm -f "$core/core.a"
# q, not r: files in different folders share names.
find "$core" -name '*.o' | sort | xargs ${AR:-ar} qcs "$core/core.a"
