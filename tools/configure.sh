#!/bin/sh
# Writes src/Makevars or src/Makevars.win, and says whether this machine has OpenCL.
# Building needs nothing of OpenCL, so nothing found here can make it fail.
set -e
makevars=$1

if [ "$makevars" = Makevars.win ]; then
  libs="-pthread"
  places="${SYSTEMROOT:-C:/Windows}/System32"
  loader=OpenCL.dll
  blas=clblast.dll
elif [ "$(uname -s)" = Darwin ]; then
  libs=""
  places="/System/Library/Frameworks /opt/homebrew/lib /usr/local/lib"
  loader=OpenCL.framework
  blas=libclblast.dylib
else
  libs="-pthread"
  [ "$(uname -s)" != Linux ] || libs="$libs -ldl"
  places="$(echo "${LD_LIBRARY_PATH:-}" | tr : ' ') /usr/lib /usr/lib64 /usr/lib/*-linux-* /usr/local/lib"
  loader=libOpenCL.so.1
  blas=libclblast.so.1
fi

report() {
  for place in $places; do
    if [ -e "$place/$2" ]; then
      echo "anygpu: found $1 at $place/$2"
      return
    fi
  done
  echo "anygpu: did not find $1 ($2). It is optional, and can be added without reinstalling."
}
report "the OpenCL loader" "$loader"
report "CLBlast" "$blas"

cd src
objects=$(find . -name '*.cpp' | sed 's|^\./||; s|cpp$|o|' | LC_ALL=C sort | tr '\n' ' ')
{
  echo "# Written by tools/configure.sh"
  echo "CXX_STD = CXX17"
  echo "PKG_CPPFLAGS = -I. -I../inst/include"
  echo "PKG_LIBS = $libs"
  echo "OBJECTS = $objects"
  echo "all: \$(SHLIB)"
  echo "\$(OBJECTS): $(find . -name '*.h' | LC_ALL=C sort | tr '\n' ' ')"
} >"$makevars"
