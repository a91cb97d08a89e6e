#include "tool/cache/inputs.h"

#include "tool/cache/bytes.h"
#include "tool/cache/filtered_file.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace cuvet::cache {
namespace {
namespace vfs = llvm::vfs;
using llvm::StringRef;

enum Question : char { Kind = 'k', Content = 'c', Listing = 'l', RealPath = 'r' };

std::string kindOf(const llvm::ErrorOr<vfs::Status> &status) {
  return !status ? "" : status->isDirectory() ? "d" : status->isRegularFile() ? "f" : "o";
}

std::string contentOf(const llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> &buffer) {
  return buffer ? digest((*buffer)->getBuffer()) : "";
}

std::string ask(vfs::FileSystem &files, char question, const llvm::Twine &path) {
  if (question == Kind)
    return kindOf(files.status(path));
  if (question == Content)
    return kindOf(files.status(path)) == "f" ? contentOf(files.getBufferForFile(path)) : "";
  if (llvm::SmallString<256> real; question == RealPath)
    return files.getRealPath(path, real) ? "" : real.str().str();
  std::vector<std::string> names;
  std::error_code error;
  for (auto it = files.dir_begin(path, error); !error && it != vfs::directory_iterator();
       it.increment(error))
    names.push_back(llvm::sys::path::filename(it->path()).str());
  llvm::sort(names);
  return digest(llvm::join(names, "/"));
}

class Watcher : public vfs::ProxyFileSystem {
public:
  Watcher(cache::FileSystem files, llvm::StringMap<std::string> &answers)
      : ProxyFileSystem(std::move(files)), answers(answers) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) override {
    auto status = ProxyFileSystem::status(path);
    note(Kind, path, kindOf(status));
    return status;
  }

  bool exists(const llvm::Twine &path) override { return bool(status(path)); }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &path) override {
    auto file = ProxyFileSystem::openFileForRead(path);
    const std::string kind = kindOf(file ? (*file)->status() : ProxyFileSystem::status(path));
    note(Kind, path, kind);
    if (file)
      return std::make_unique<FilteredFile>(std::move(*file),
                                            [this, name = path.str()](FileText text) {
                                              note(Content, name, contentOf(text));
                                              return text;
                                            });
    if (kind == "f")
      note(Content, path, "");
    return file;
  }

  vfs::directory_iterator dir_begin(const llvm::Twine &path, std::error_code &error) override {
    note(Listing, path, ask(getUnderlyingFS(), Listing, path));
    return ProxyFileSystem::dir_begin(path, error);
  }

  std::error_code getRealPath(const llvm::Twine &path, llvm::SmallVectorImpl<char> &real) override {
    const std::error_code error = ProxyFileSystem::getRealPath(path, real);
    note(RealPath, path, error ? "" : std::string(real.begin(), real.end()));
    return error;
  }

private:
  void note(Question question, const llvm::Twine &path, const std::string &answer) {
    llvm::SmallString<256> full;
    path.toVector(full);
    std::ignore = makeAbsolute(full);
    full.insert(full.begin(), question);
    // What changed while it was being read matches nothing later.
    if (const auto [entry, isNew] = answers.try_emplace(full, answer); entry->second != answer)
      entry->second = "?";
  }

  llvm::StringMap<std::string> &answers;
};

/// Says whether `encoded` is whole and `visit` accepts each question and answer in it.
bool forEach(StringRef encoded, llvm::function_ref<bool(StringRef, StringRef)> visit) {
  const std::optional<std::string> bytes = decompress(encoded);
  if (!bytes)
    return false;
  Reader reader(*bytes);
  for (size_t left = reader.count(); left > 0; --left)
    if (const StringRef question = reader.text();
        question.empty() || !visit(question, reader.text()))
      return false;
  return reader.finished();
}

} // namespace

FileSystem Inputs::watch(FileSystem files) {
  return llvm::makeIntrusiveRefCnt<Watcher>(std::move(files), answers);
}

void Inputs::merge(StringRef encoded) {
  forEach(encoded, [&](StringRef question, StringRef answer) {
    answers[question] = answer;
    return true;
  });
}

std::string Inputs::encode() const {
  Writer writer;
  writer.number(answers.size());
  for (const auto &[question, answer] : answers)
    writer.text(question).text(answer);
  return compress(writer.bytes);
}

StringRef InputChecker::answer(StringRef question) {
  const auto [entry, isNew] = answers.try_emplace(question);
  if (isNew)
    entry->second = ask(*files, question.front(), question.drop_front());
  return entry->second;
}

bool InputChecker::unchanged(StringRef encoded, const Relocation &relocation) {
  return forEach(encoded, [&](StringRef question, StringRef then) {
    if (!relocation.movesAnything())
      return answer(question) == then;
    const StringRef now = answer(relocation(question));
    return question.front() == RealPath ? now == relocation(then) : now == then;
  });
}

StringRef InputChecker::digestOf(StringRef path) { return answer(char{Content} + path.str()); }

} // namespace cuvet::cache
