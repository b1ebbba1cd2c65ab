#!/bin/sh
# Writes src/Makevars or src/Makevars.win, and says whether this machine has OpenCL.
# Building needs nothing of OpenCL, so nothing found here can make it fail.
set -e
makevars=$1
flags=""

if [ "$makevars" = Makevars.win ]; then
  libs="-pthread"
  places="${SYSTEMROOT:-C:/Windows}/System32"
  loader=OpenCL.dll
  blas=clblast.dll
elif [ "$(uname -s)" = Darwin ]; then
  # R 4.2 for Intel builds for macOS 10.13, but std::filesystem came with 10.15.
  if "$R_HOME/bin/R" CMD config CXX17 | grep -q 'macosx-version-min=10\.1[0-4]'; then
    flags=-mmacosx-version-min=10.15
  fi
  libs=$flags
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
files() { find "$@" | sed 's|^\./||' | LC_ALL=C sort | tr '\n' ' '; }
objects_of() { echo "$*" | sed 's/\.cpp/.o/g'; }
kernels=$(files ../inst/kernels -name '*.cl')

# The package's own kernels are translated by a program that is built first, from the R-free files
# that read OpenCL C.
translator=$(objects_of bootstrap/main.cpp system/files.cpp \
  "$(files kernel/host -name '*.cpp' ! -name run.cpp)" kernel/access.cpp kernel/constant.cpp \
  kernel/lexer.cpp kernel/macros.cpp kernel/outline.cpp kernel/predefined.cpp \
  kernel/preprocessor.cpp kernel/reading.cpp kernel/signature.cpp kernel/source.cpp)

cat >"$makevars" <<MAKEVARS
# Written by tools/configure.sh
CXX_STD = CXX17
PKG_CPPFLAGS = -I. -I../inst/include
PKG_CXXFLAGS = $flags
PKG_LIBS = $libs
OBJECTS = $(objects_of "$(files . -name '*.cpp' ! -path './bootstrap/*')")
TRANSLATOR = $translator

all: \$(SHLIB)

\$(OBJECTS) bootstrap/main.o: $(files . ../inst/include -name '*.h')

own_kernels.o: anygpu-kernels.inc

anygpu-kernels.inc: \$(TRANSLATOR) $kernels
	\$(CXX) \$(CXXFLAGS) \$(LDFLAGS) -o bootstrap/translate.exe \$(TRANSLATOR) \$(PKG_LIBS)
	bootstrap/translate.exe ../inst/kernels anygpu-kernels.inc $kernels
	rm -f bootstrap/translate.exe
MAKEVARS
