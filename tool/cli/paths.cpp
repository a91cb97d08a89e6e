#include "tool/cli/paths.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

namespace cuvet::cli {

void shortenPaths(Report &report) {
  llvm::SmallString<256> here;
  if (llvm::sys::fs::real_path(".", here) || here == "/")
    return;
  here += '/';
  const auto shorten = [&](std::string &text) {
    for (size_t at = 0; (at = text.find(here.c_str(), at)) != std::string::npos;)
      if (at == 0 || text[at - 1] == ' ')
        text.erase(at, here.size());
      else
        ++at;
  };
  for (Finding &finding : report.findings) {
    shorten(finding.location.file);
    for (Note &note : finding.notes) {
      shorten(note.location.file);
      shorten(note.message);
    }
    for (Edit &edit : finding.fix.edits)
      shorten(edit.location.file);
  }
  for (Gap &gap : report.gaps) {
    shorten(gap.subject);
    shorten(gap.cause);
  }
  sortFindings(report.findings);
}

} // namespace cuvet::cli
