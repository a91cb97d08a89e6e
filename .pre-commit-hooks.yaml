- id: cuvet
  name: cuvet
  description: Find CUDA memory misuse. Needs cuvet on PATH.
  language: system
  entry: cuvet check
  # A fault can span files, so the whole project is checked; the cache keeps that quick.
  pass_filenames: false
  files: '\.(cu|cuh|c|cc|cpp|cxx|h|hh|hpp|hxx)$|(^|/)cuvet\.toml$'
