# shellcheck shell=bash
# CUDA compilers other than the installed one, for scripts to source. Each function fetches one into
# the user's cache, about 300 MB, and prints the path of its nvcc.

toolkits=${XDG_CACHE_HOME:-$HOME/.cache}/lockstep/cuda

# NVIDIA's own packages for pip hold a whole nvcc only from CUDA 13 on.
nvcc_from_conda() {
  local prefix=$toolkits/$1
  if [[ ! -x $prefix/bin/nvcc ]]; then
    command -v micromamba >/dev/null || {
      echo "Fetching CUDA $1 needs micromamba: see https://mamba.readthedocs.io" >&2
      return 1
    }
    micromamba create -qy -p "$prefix" -c conda-forge "cuda-version=$1" cuda-nvcc-impl cuda-cudart-static cuda-nvtx-dev >&2 || return
  fi
  echo "$prefix/bin/nvcc"
}

newest_nvcc() {
  local prefix=$toolkits/newest
  rm -rf "$prefix"
  python3 -m pip install --quiet --root-user-action=ignore --target "$prefix" \
    'nvidia-cuda-nvcc==13.*' 'nvidia-cuda-runtime==13.*' 'nvidia-cuda-cccl==13.*' 'nvidia-nvtx==13.*' \
    'nvidia-cuda-nvrtc==13.*' 'nvidia-cuda-cuobjdump==13.*' 'nvidia-cuda-nvdisasm==13.*' >&2 || return
  # nvcc and CMake look for the names that the whole toolkit has.
  ln -s lib "$prefix/nvidia/cu13/lib64"
  ln -s libcudart.so.13 "$prefix/nvidia/cu13/lib/libcudart.so"
  echo "$prefix/nvidia/cu13/bin/nvcc"
}
