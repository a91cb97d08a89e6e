// Work in a forked process, so that it can be stopped at any moment and cannot take the server
// down. The child sees the server's memory as it was at the fork, and answers in messages.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <sys/types.h>

namespace cuvet::lsp {

using Send = llvm::function_ref<void(char kind, llvm::StringRef bytes)>;

class Task {
public:
  enum class State : uint8_t { Running, Done, Failed };

  explicit Task(llvm::function_ref<void(Send)> work);
  /// Ends the child, if it still runs.
  ~Task();
  Task(const Task &) = delete;
  Task &operator=(const Task &) = delete;

  /// For `poll`. Negative if the child could not start.
  int descriptor() const { return input; }
  /// Hands over the messages that have arrived whole. Never waits for more.
  State receive(Send deliver);

private:
  pid_t child = -1;
  int input = -1;
  std::string pending;
};

} // namespace cuvet::lsp
