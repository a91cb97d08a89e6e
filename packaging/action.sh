#!/usr/bin/env bash
# The steps of action.yml. Inputs arrive as variables, so none of them is ever read as a command.
set -euo pipefail
source_dir=$(realpath "$(dirname "$0")/..")
prefix=$RUNNER_TEMP/cuvet

# Names the build that the source gives, unless none is needed.
identify() {
  command -v cuvet >/dev/null && return
  cd "$source_dir"
  sum=$(find CMakeLists.txt checks cmake docs packaging runtime tool -type f -print0 | sort -z |
    xargs -0 sha256sum /etc/os-release | sha256sum)
  echo "key=cuvet-$(uname -m)-${sum%% *}"
}

install_cuvet() {
  local archive=${INPUT_ARCHIVE:-}
  if [[ $archive == https://* ]]; then
    curl --fail --silent --show-error --location --output "$prefix.tar.gz" "$archive"
    archive=$prefix.tar.gz
  fi
  if [[ -n $archive ]]; then
    mkdir -p "$prefix"
    tar -xf "$archive" -C "$prefix" --strip-components=1
  elif command -v cuvet >/dev/null; then
    return
  elif [[ ! -x $prefix/bin/cuvet ]]; then
    "$source_dir/scripts/build"
    cmake --install "$source_dir/build" --strip --prefix "$prefix" >/dev/null
  fi
  PATH=$prefix/bin:$PATH
  echo "$prefix/bin" >>"$GITHUB_PATH"
}

# Runs the command that cuvet itself gives where it finds no toolkit.
fetch_headers() {
  local probe advice client
  probe=$(mktemp -d)
  touch "$probe/empty.cpp"
  advice=$(cd "$probe" && cuvet check empty.cpp 2>&1 | sed -n 's/^  micromamba //p') || true
  rm -r "$probe"
  [[ -n $advice ]] || return 0
  if ! client=$(command -v micromamba mamba conda); then
    echo "::error::This runner needs a CUDA toolkit, or micromamba, mamba or conda to fetch its headers."
    return 2
  fi
  xargs "${client%%$'\n'*}" <<<"$advice"
}

check() {
  install_cuvet
  fetch_headers
  local arguments=() line
  while IFS= read -r line; do
    [[ -z $line ]] || arguments+=("${line/#-/./-}")
  done <<<"${INPUT_PATHS:-}"
  [[ -z ${INPUT_BUILD_DIR:-} ]] || arguments+=(-p "$INPUT_BUILD_DIR")
  if [[ -n ${INPUT_DIFF:-} ]]; then
    if ! git cat-file -e -- "$INPUT_DIFF^{commit}" 2>/dev/null; then
      git fetch --quiet --no-tags --depth=1 -- origin "${INPUT_DIFF#origin/}"
      INPUT_DIFF=FETCH_HEAD
    fi
    arguments+=(--diff "$INPUT_DIFF")
  fi
  read -rd '' -a options <<<"${INPUT_OPTIONS:-}" || true
  arguments+=("${options[@]}")
  if [[ -n ${INPUT_SARIF:-} ]]; then
    cuvet check --format sarif --output "$INPUT_SARIF" "${arguments[@]}" || true
  fi
  cuvet check --format github "${arguments[@]}"
}

case $1 in
identify) identify ;;
install) install_cuvet ;;
check) check ;;
esac
