# shellcheck shell=bash
# Where the scripts find their tools. Sourced from the repository's root.

# Prints the folder of LLVM 22, or fails.
find_llvm() {
  local root
  for root in /usr/lib/llvm-22 "$PWD/.deps/llvm"; do
    if [[ -f $root/lib/libclangSema.a ]]; then
      echo "$root"
      return
    fi
  done
  return 1
}
