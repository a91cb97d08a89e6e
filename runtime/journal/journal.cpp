#include "runtime/journal/journal.h"

#include "checks/wording.h"

#include <algorithm>
#include <fcntl.h>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sys/mman.h>
#include <unistd.h>

namespace cuvet {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Location, file, line, column)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Frame, function, location, module, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Note, location, message, stack)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, check, severity, message, location, function, notes,
                                   stack)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Gap, subject, cause)

namespace runtime {
namespace {

using Json = nlohmann::json;

void appendLine(const std::string &path, const Json &entry) {
  std::ofstream(path, std::ios::app)
      << entry.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

Record readJournal(const std::filesystem::path &path) {
  Record record;
  std::ifstream file(path, std::ios::binary);
  file.read(reinterpret_cast<char *>(&record.tally), sizeof record.tally);
  for (std::string line; std::getline(file, line);) {
    const Json entry = Json::parse(line, nullptr, false);
    if (entry.contains("process"))
      record.process = entry["process"];
    else if (entry.contains("finding"))
      record.findings.push_back(entry["finding"]);
    else if (entry.contains("gap"))
      record.gaps.push_back(entry["gap"]);
  }
  return record;
}

} // namespace

std::optional<Journal> Journal::create(const std::string &folder, const std::string &process) {
  Journal journal;
  journal.path = cat(folder, "/", getpid(), "-XXXXXX");
  const int file = mkostemp(journal.path.data(), O_CLOEXEC);
  if (file < 0)
    return std::nullopt;
  // Reserving the blocks keeps a full disk from raising SIGBUS later.
  void *mapping = posix_fallocate(file, 0, sizeof(Tally)) == 0
                      ? mmap(nullptr, sizeof(Tally), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                      : MAP_FAILED;
  close(file);
  if (mapping == MAP_FAILED)
    return std::nullopt;
  journal.mapped = static_cast<Tally *>(mapping);
  appendLine(journal.path, {{"process", process}});
  return journal;
}

void Journal::add(const Finding &finding) const { appendLine(path, {{"finding", finding}}); }

void Journal::add(const Gap &gap) const { appendLine(path, {{"gap", gap}}); }

std::vector<Record> readJournals(const std::filesystem::path &folder) {
  std::vector<Record> records;
  std::error_code error;
  for (const auto &entry : std::filesystem::directory_iterator(folder, error))
    records.push_back(readJournal(entry.path()));
  std::ranges::sort(records, {}, &Record::process);
  return records;
}

} // namespace runtime
} // namespace cuvet
