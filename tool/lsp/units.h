// Which unit to parse for a file that is open in the editor.
#pragma once

#include "tool/lsp/index.h"

namespace cuvet::lsp {

class Units {
public:
  /// `request` names the workspace's folder, if there is one.
  explicit Units(project::Request request) : request(std::move(request)) {}

  /// Loads the project if it never was, or if its database has changed, and says whether it did.
  bool refresh(Snapshot &snapshot);
  /// Reads a file's flags afresh, where no database gives them: they follow from its includes.
  void reconsider(const std::string &file);
  /// Drops the unit of a buffer that was never saved.
  void close(const std::string &file);

  /// The file's own unit, or one that includes it. Empty where it has nothing to do with CUDA.
  llvm::Expected<std::string> unitFor(const std::string &file, llvm::StringRef text,
                                      const Index &index);
  /// The units that are parts of programs, unlike a header that is parsed by itself.
  const std::set<std::string> &sources() const { return programs; }
  /// A project of just these units.
  project::Project projectOf(llvm::ArrayRef<std::string> files) const;

private:
  llvm::Error addAlone(const std::string &file);
  void remove(const std::string &file);
  void followUnsaved(const std::string &file, llvm::StringRef text);
  void add(project::Unit unit, bool isSource);

  project::Request request;
  std::optional<std::pair<std::string, uint64_t>> database;
  std::map<std::string, project::Unit> units;
  std::map<std::string, std::string> byRealPath;
  std::set<std::string> programs;
  /// The open files that are not on disk, with their texts.
  std::map<std::string, std::string> unsaved;
};

} // namespace cuvet::lsp
