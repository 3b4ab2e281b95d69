#!/usr/bin/env bash
# ccache runs this on a miss, with a compiler's command as its arguments. Half of the time of a typical file goes
# into the standard headers, so they are parsed once for each set of flags, into $PRECOMPILED_FOLDER. Meson's own
# precompiled headers serve one target each, which is too few files to repay them.
# A missing #include still fails ./dev lint, whose Clang does not come here.
set -euo pipefail
compiler=$1
shift
here=$(dirname "$0")

# A precompiled header carries the options of code generation, and GCC silently lets them replace the file's own,
# -ffp-contract among them. So it is shared only among files that differ in nothing but paths and our own macros.
flags=()
source_file=
for argument in "$@"; do
    case $argument in
        -D_* | -DGTEST* | -isystem*googletest*) flags+=("$argument") ;;
        -[cDIiMo]*) ;;
        -*) flags+=("$argument") ;;
        *.cpp) source_file=$argument ;;
    esac
done
# Only where Meson asks for dependencies: without that, -fpch-deps crashes GCC 12.
[[ -n $source_file && $compiler != *clang* && " $* " == *" -MD -MQ "* ]] || exec "$compiler" "$@"
with_gtest=()
if [[ $source_file == *_test.cpp ]]; then with_gtest=(-DPENTAD_PRECOMPILES_GTEST); fi
flags+=("${with_gtest[@]}")
folder=$PRECOMPILED_FOLDER/$(cksum <<< "$compiler ${flags[*]}" | tr ' ' -)

# The first file with these flags may be the only one.
if mkdir "$folder" 2> /dev/null; then exec "$compiler" "$@"; fi
(
    flock 9
    [[ -e $folder/precompiled.hpp.gch ]] ||
        "$compiler" "${flags[@]}" -w -fpch-deps -MD "$here/precompiled.hpp" -o "$folder/precompiled.hpp.gch"
) 9> "$folder/lock"
exec "$compiler" -iquote "$folder" -iquote "$here" -include precompiled.hpp -fpch-deps "${with_gtest[@]}" "$@" \
    -Wno-invalid-pch
