# shellcheck shell=bash disable=SC2034  # the lists are read by ./dev
# The Debian 12 packages behind each ./dev command, and the function that installs them.

library_packages=(g++ meson ninja-build pkg-config ccache libxsimd-dev libhwloc-dev)
command_packages=(libcli11-dev libcsv-dev nlohmann-json3-dev libpugixml-dev libblis4-openmp)
bench_packages=(libbenchmark-dev liblapack-dev libopenblas0-pthread)
unit_test_packages=(libgtest-dev libblis-openmp-dev libopenblas0-pthread libblas-dev liblapack-dev
    libeigen3-dev libtbb-dev llvm-19 python3-pytest)
opencl_packages=(libclblast-dev ocl-icd-opencl-dev pocl-opencl-icd)
client_packages=(git cmake gfortran xz-utils libblas-test liblapack-test python3-numpy python3-scipy
    python3-hypothesis python3-threadpoolctl openmpi-bin libscalapack-openmpi2.2 scalapack-mpi-test
    libblas64-dev libopenblas64-0-pthread libomp5 valgrind)
deb_packages=(debhelper jq liblapack-dev liblapack64-dev)
wheel_packages=(python3-mesonpy python3-pip)
# From conda-forge: other people's decoders of quantised weights.
oracle_packages=(python numpy gguf onnx 'onnxruntime=*=*cpu' 'llama.cpp=*=cpu*')
lint_packages=(clang-19 clang-format-19 clang-tidy-19 shellcheck flake8 mypy)
# The other instruction sets are reached from an x86 machine; an Arm machine tests its own kernels.
emulation_packages=()
if [[ $(uname -m) == x86_64 ]]; then emulation_packages=(g++-aarch64-linux-gnu googletest qemu-user); fi

is_debian_12() {
    grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release && command -v apt-get > /dev/null
}

# install_packages NAME...: installs those that are missing. Other systems name theirs differently, so
# there it only says what is needed and lets the build find out.
install_packages() {
    if ! is_debian_12; then
        echo "dev: this command needs your system's equivalents of these Debian 12 packages: $*" >&2
        return
    fi

    local package missing=()
    for package in $(printf '%s\n' "$@" | sort -u); do
        if ! dpkg-query -W -f '${db:Status-Status}\n' "$package" 2> /dev/null | grep -x installed > /dev/null; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]} > 0)) || return 0

    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -y -o DPkg::Lock::Timeout=300)
    if ((EUID != 0)); then
        if ! command -v sudo > /dev/null; then
            echo "dev: packages are missing and there is no sudo. As root: apt-get install ${missing[*]}" >&2
            exit 1
        fi
        apt=(sudo "${apt[@]}")
    fi
    echo "dev: installing ${missing[*]}"
    # One unreachable third-party source must not stop an install that needs only Debian's.
    "${apt[@]}" update || echo "dev: apt-get update failed; trying the package lists already here" >&2
    "${apt[@]}" install --no-install-recommends "${missing[@]}"
}
