# Writes cuvet.1 with each command's own --help in it, so that the two cannot disagree.
# Run as a script, with CUVET and VERSION defined.

foreach(command check run explain lsp)
  execute_process(COMMAND ${CUVET} ${command} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
  string(STRIP "${help}" help)
  string(REPLACE "${CUVET}" cuvet help "${help}")
  string(REPLACE "\\" "\\e" help "${help}")
  string(REPLACE "-" "\\-" help "${help}")
  string(REPLACE "'" "\\(aq" help "${help}")
  string(REPLACE "\n." "\n\\&." help "${help}")
  string(APPEND COMMANDS ".SS cuvet ${command}\n.nf\n${help}\n.fi\n")
endforeach()
string(STRIP "${COMMANDS}" COMMANDS)
configure_file(${CMAKE_CURRENT_LIST_DIR}/cuvet.1.in cuvet.1 @ONLY)
file(TOUCH cuvet.1)
