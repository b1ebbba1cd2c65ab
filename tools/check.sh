# shellcheck shell=bash
# Sourced after setup.sh by the scripts that run R CMD check.

# check_as_cran TARBALL FOLDER [DEVICE]
# Only the checks that ask the network are off: the time, and what CRAN knows of the package and its
# links. The PDF manual would need LaTeX. With those off, nothing short of "OK" passes, and the home
# folder must stay empty.
check_as_cran() {
  local tarball=$1 folder=$2 libraries left
  # One of them may be in the real home folder.
  libraries=$(Rscript -e 'cat(.libPaths(), sep = ":")')
  rm -rf "$folder"
  mkdir -p "$folder/home"
  (
    unset NOT_CRAN ANYGPU_TEST_ALL "${!XDG_@}" "${!R_USER_@}"
    export HOME=$folder/home _R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false
    quietly env R_LIBS="$libraries" ANYGPU_DEVICE="${3:-}" \
      R CMD check --as-cran --no-manual --output="$folder" "$tarball"
  )
  if ! grep -qx 'Status: OK' "$folder"/*.Rcheck/00check.log; then
    cat "$folder"/*.Rcheck/00check.log >&2
    return 1
  fi
  left=$(find "$folder/home" -mindepth 1)
  if [[ -n $left ]]; then
    printf 'The check left these in the home folder:\n%s\n' "$left" >&2
    return 1
  fi
  echo "R CMD check --as-cran is clean: ${tarball##*/}, ${folder##*/}"
}
