# cmake -DOUTPUT=FILE -DSOURCES=LIST -P hash_sources.cmake
# Writes the constant that ties cache entries to the sources that made them.

foreach(source IN LISTS SOURCES)
  file(SHA256 ${source} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
file(WRITE ${OUTPUT}
     "namespace cuvet::frontend { extern const char *const kSourceHash = \"${hash}\"; }\n")
