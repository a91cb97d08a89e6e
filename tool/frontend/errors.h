// Sorts Clang's errors into those that may have cost part of the user's code and those that cannot
// have.
#pragma once

#include "clang/Basic/Diagnostic.h"

#include <string>
#include <vector>

namespace clang {
class Decl;
class Sema;
} // namespace clang

namespace cuvet::frontend {

class ErrorLog : public clang::DiagnosticConsumer {
public:
  /// `file` is blamed for errors that have no place.
  explicit ErrorLog(std::string file) : file(std::move(file)) {}

  /// Lets the log see which function an error arises in.
  void watch(clang::Sema &parser) { sema = &parser; }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override;

  /// Call once parsing is over. Errors inside library functions count after all if the user's code
  /// has holes, since Clang drops a call to a broken function in silence.
  void audit(llvm::ArrayRef<clang::Decl *> userCode);

  /// Where the AST may differ from what was written.
  llvm::ArrayRef<clang::SourceLocation> locations() const { return places; }

  /// The first of those errors, on one line; empty if there is none.
  const std::string &cause() const { return first; }

  /// Whether that error is a missing header or an #error, and so no fault of the code.
  bool lacksSomething() const { return lacks; }

  /// The first of the errors inside library functions, which a later parse on top of this one
  /// has to inherit.
  const std::string &libraryError() const { return firstInLibrary; }
  void inherit(llvm::StringRef error) {
    if (firstInLibrary.empty())
      firstInLibrary = error;
  }

private:
  bool isInLibraryBody(const clang::Diagnostic &diagnostic) const;

  std::string file;
  clang::Sema *sema = nullptr;
  std::vector<clang::SourceLocation> places;
  std::string first;
  std::string firstInLibrary;
  bool lacks = false;
};

} // namespace cuvet::frontend
