# R CMD check on the three systems. GitHub's machines have no GPU, so kernels run on the host, on
# PoCL, or on whatever macOS offers.
name: check

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    name: ${{ matrix.os }}, R ${{ matrix.r }}${{ matrix.pocl && ', PoCL' || '' }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: windows-latest, r: release}
          - {os: windows-latest, r: '4.2'}
          - {os: macos-latest, r: release}
          - {os: ubuntu-latest, r: release, pocl: true}
          - {os: ubuntu-latest, r: '4.2'}
    env:
      GITHUB_PAT: ${{ secrets.GITHUB_TOKEN }}
      MAKEFLAGS: -j3
      # Under R CMD check, "auto" passes over CPU drivers.
      ANYGPU_DEVICE: ${{ matrix.pocl && 'cpu' || 'auto' }}
    steps:
      - uses: actions/checkout@v4
      - if: matrix.pocl
        run: |
          sudo apt-get update
          sudo apt-get install -y ocl-icd-libopencl1 pocl-opencl-icd
      - uses: r-lib/actions/setup-pandoc@v2
      - uses: r-lib/actions/setup-r@v2
        with:
          r-version: ${{ matrix.r }}
          use-public-rspm: true
      - uses: r-lib/actions/setup-r-dependencies@v2
        with:
          extra-packages: any::rcmdcheck
          needs: check
      - uses: r-lib/actions/check-r-package@v2
