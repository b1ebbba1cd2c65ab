# shellcheck shell=bash
# Sourced by the scripts in tools/. It moves to the checkout's root, and installs what they lack:
# system packages with apt-get (through sudo unless root), and R packages into .work/library.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
mkdir -p .work/library
export R_LIBS="$root/.work/library${R_LIBS:+:$R_LIBS}"
export MAKEFLAGS=${MAKEFLAGS:--j$(getconf _NPROCESSORS_ONLN)}

# Shows a command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) && return
  echo "$output" >&2
  return 1
}

apt_get() {
  local run=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -y --no-install-recommends)
  [[ $EUID == 0 ]] || run=(sudo "${run[@]}")
  "${run[@]}" "$@" >/dev/null
}

apt_install() {
  if ! command -v apt-get >/dev/null; then
    echo "Install what Debian calls these, then run this again: $*" >&2
    return 1
  fi
  echo "Installing with apt-get: $*"
  apt_get update
  apt_get install "$@"
}

# Each argument is COMMAND=DEBIAN_PACKAGE.
need_commands() {
  local pair missing=()
  for pair in "$@"; do
    command -v "${pair%%=*}" >/dev/null || missing+=("${pair#*=}")
  done
  [[ ${#missing[@]} == 0 ]] || apt_install "${missing[@]}"
}

# need_conda FOLDER PACKAGE...
need_conda() {
  local folder=$1
  shift
  [[ ! -e $folder/complete ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "Install micromamba, then run this again. It is needed for conda-forge's $*." >&2
    return 1
  fi
  echo "Installing from conda-forge into $folder: $*"
  rm -rf "$folder"
  micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$@"
  touch "$folder/complete"
}

lacking_r_packages() {
  Rscript -e 'cat(Filter(function(p) !nzchar(system.file(package = p)), commandArgs(TRUE)))' "$@"
}

# Debian's R takes those of Debian's packages that exist, which come built. The rest come from CRAN.
need_r_packages() {
  local name missing debian=()
  read -ra missing <<<"$(lacking_r_packages "$@")"
  [[ ${#missing[@]} != 0 ]] || return 0
  if [[ $(R RHOME) == /usr/lib/R ]] && command -v apt-get >/dev/null && apt_get update; then
    for name in "${missing[@]}"; do
      name=r-cran-$(tr '[:upper:]' '[:lower:]' <<<"$name")
      if [[ -n $(apt-cache madison "$name") ]]; then debian+=("$name"); fi
    done
    [[ ${#debian[@]} == 0 ]] || apt_install "${debian[@]}"
    read -ra missing <<<"$(lacking_r_packages "$@")"
    [[ ${#missing[@]} != 0 ]] || return 0
  fi
  echo "Installing from CRAN into ${R_LIBS%%:*}: ${missing[*]}"
  Rscript -e 'repos <- sub("@CRAN@", "https://cloud.r-project.org", getOption("repos"))
    install.packages(commandArgs(TRUE), repos = repos, quiet = TRUE, Ncpus = 2)' "${missing[@]}"
  [[ -z $(lacking_r_packages "$@") ]]
}

# Installs the packages that these fields of DESCRIPTION name.
need_described() {
  local names
  read -ra names <<<"$(Rscript -e 'fields <- commandArgs(TRUE)
    db <- read.dcf("DESCRIPTION", c("Package", fields))
    cat(tools::package_dependencies("anygpu", db, fields)[[1]])' "$@")"
  need_r_packages "${names[@]}"
}

install_anygpu() {
  need_commands Rscript=r-base-dev make=make g++=g++
  need_described Imports LinkingTo
  echo "Building anygpu into .work/library"
  R CMD INSTALL --library=.work/library . >.work/install.log 2>&1 || {
    cat .work/install.log >&2
    return 1
  }
}

# Fills a folder with the checkout's files, less those that git ignores.
copy_sources() {
  rm -rf "$1"
  mkdir -p "$1"
  git ls-files -z --cached --others --exclude-standard | tar --null -T - -c | tar -C "$1" -x
}

need_opencl_headers() { [[ -e /usr/include/CL/cl.h ]] || apt_install opencl-c-headers; }

need_clblast() { [[ -e /usr/include/clblast_c.h ]] || apt_install libclblast-dev; }

# PoCL makes the CPU an OpenCL device.
need_device() {
  Rscript -e 'quit(status = nrow(anygpu::gpu_devices()) == 1)' ||
    apt_install ocl-icd-libopencl1 pocl-opencl-icd
}

# Adds up the lines "N passed, N failed" in a file: total FILE [STATUS]. A run that crashed wrote no
# such line, so a bad status counts as a failure if no other does.
total() {
  awk -v status="${2:-0}" '/^[0-9]+ passed, [0-9]+ failed/ { passed += $1; failed += $3 }
    END { print passed + 0 " passed, " (failed ? failed : status) " failed" }' "$1"
}

# The flags that find R's and Rcpp's headers. Other people's headers are not ours to judge.
r_header_flags() {
  Rscript -e 'cat(paste0("-isystem", c(R.home("include"), system.file("include", package = "Rcpp"))))'
}
