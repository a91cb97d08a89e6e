# shellcheck shell=bash
# Finding and installing tools, for the other scripts. Sourced from the repository's root.

export CMAKE_BUILD_PARALLEL_LEVEL=${JOBS:-$(nproc)}

say() { echo "cuvet: $*" >&2; }

# Prints the folder of LLVM 22, or fails.
find_llvm() {
  local root
  for root in "$PWD/.deps/llvm" /usr/lib/llvm-22; do
    if [[ -f $root/lib/libclangSema.a ]]; then
      echo "$root"
      return
    fi
  done
  return 1
}

apt_get() {
  local sudo=
  ((EUID == 0)) || sudo=sudo
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@" >&2
}

apt_update() {
  [[ -n ${apt_updated:-} ]] || apt_get update
  apt_updated=1
}

debian_offers() {
  command -v apt-get >/dev/null && apt_update && apt-get -s install "$1" &>/dev/null
}

# Installs those of the Debian packages that are missing.
from_debian() {
  if ! command -v apt-get >/dev/null; then
    say "there is no apt-get here; make sure that you have the equivalents of: $*"
    return
  fi
  local package missing=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing with apt-get: ${missing[*]}"
  apt_update
  apt_get install -y --no-install-recommends "${missing[@]}"
}

# from_conda_forge NAME PACKAGE... installs the packages into .deps/NAME.
from_conda_forge() {
  local folder=$PWD/.deps/$1 client
  shift
  if ! client=$(command -v micromamba mamba conda); then
    if ! debian_offers micromamba; then
      say "install micromamba, mamba or conda and try again; it is needed for: $*"
      return 1
    fi
    from_debian micromamba
    client=micromamba
  fi
  say "installing from conda-forge into $folder: $*"
  # Half an installation would pass for a whole one next time.
  "${client%%$'\n'*}" create -q -y -p "$folder" --override-channels -c conda-forge "$@" >&2 ||
    { rm -rf "$folder" && return 1; }
}

# Installs the packages in a folder's package-lock.json, unless that has been done.
from_npm() {
  # Debian 12 has only Node.js 18.
  export PATH=$PWD/.deps/node/bin:$PATH
  if ! command -v npm >/dev/null || [[ $(node -p 'parseInt(process.versions.node)') -lt 20 ]]; then
    from_conda_forge node 'nodejs>=20'
  fi
  [[ ! $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] || return 0
  say "installing with npm into $1/node_modules"
  npm ci --silent --ignore-scripts --no-audit --prefix "$1"
}
