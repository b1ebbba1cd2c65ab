# shellcheck shell=bash
# Sourced after setup.sh. It installs OpenCL drivers under .work/drivers, where the rest of the
# machine does not see them, and makes one of them the only driver.
drivers=${root:?}/.work/drivers

is_driver() { [[ $1 =~ ^(none|pocl|pocl-small|intel|rusticl|oclgrind)$ ]]; }

# Installing the Debian package itself would register its driver for every program.
unpack_driver() {
  local package=$1 folder=$drivers/$1
  [[ ! -d $folder/usr ]] || return 0
  apt_install ocl-icd-libopencl1
  mkdir -p "$folder"
  (cd "$folder" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$package")
  apt_get satisfy "$(dpkg-deb --field "$folder"/*.deb Depends)"
  dpkg-deb --extract "$folder"/*.deb "$folder"
}

# Gives the ICD loader this library and no other.
register_driver() {
  mkdir -p "$OCL_ICD_VENDORS"
  echo "$1" >"$OCL_ICD_VENDORS/driver.icd"
}

use_driver() {
  # Asking for device 1 makes it an error if the driver does not start.
  export OCL_ICD_VENDORS=$drivers/vendors/$1 OCL_ICD_FILENAMES='' ANYGPU_DEVICE=1
  case $1 in
    none)
      mkdir -p "$OCL_ICD_VENDORS"
      export ANYGPU_DEVICE=host
      ;;
    pocl | pocl-small)
      unpack_driver pocl-opencl-icd
      register_driver "$(cat "$drivers/pocl-opencl-icd/etc/OpenCL/vendors/pocl.icd")"
      # The memory is in GB.
      [[ $1 == pocl ]] || export POCL_MAX_WORK_GROUP_SIZE=64 POCL_MEMORY_LIMIT=1
      ;;
    intel)
      [[ -d $drivers/intel ]] || apt_install ocl-icd-libopencl1
      need_conda "$drivers/intel" intel-opencl-rt
      register_driver "$drivers/intel/lib/intel-ocl-cpu/libintelocl.so"
      # R would otherwise load the system's, which may be too old for the driver.
      export LD_PRELOAD=$drivers/intel/lib/libstdc++.so.6
      ;;
    rusticl)
      unpack_driver mesa-opencl-icd
      register_driver "$(echo "$drivers"/mesa-opencl-icd/usr/lib/*/libRusticlOpenCL.so.1)"
      export RUSTICL_ENABLE=llvmpipe
      ;;
    oclgrind)
      unpack_driver oclgrind
      register_driver "$drivers/oclgrind/usr/lib/oclgrind/liboclgrind-rt-icd.so"
      export OCLGRIND_DATA_RACES=1 OCLGRIND_CHECK_API=1
      ;;
  esac
}

# with_driver DRIVER COMMAND...
with_driver() (
  use_driver "$1"
  shift
  "$@"
)
