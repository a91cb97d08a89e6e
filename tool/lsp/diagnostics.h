// Findings in the protocol's terms.
#pragma once

#include "checks/sources.h"

#include "llvm/Support/JSON.h"

namespace cuvet::lsp {

/// Names a file as the editor did, if it has opened it.
class Uris {
public:
  std::map<std::string, std::string> opened;

  std::string of(const std::string &file) const;
};

/// Its "data" is the finding's fix as a code action, if it has one.
llvm::json::Object toDiagnostic(const Finding &finding, const Uris &uris, Sources &sources);

/// Says, on a file's first line, why it is not checked or not wholly.
llvm::json::Object toDiagnostic(std::string_view gap);

} // namespace cuvet::lsp
