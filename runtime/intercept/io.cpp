// The C library's reads and writes, which would fail on a page that --deep has closed. They have
// other names here, so that one signature does for all.

#include "runtime/host/loader.h"
#include "runtime/observe/session.h"
#include "runtime/observe/watches.h"

using namespace cuvet::runtime;

namespace {

using Function = Word(Word, Word, Word, Word, Word, Word);

void prepare(Address buffer, uint64_t bytes) {
  // Inside a hook, the buffer is the driver's or the unwinder's own.
  if (anyWatches() && !Call::current())
    shielded([&] { openPages(buffer, bytes); });
}

} // namespace

// A tail call, so that a thread that is cancelled inside one unwinds as it would alone.
#define OPENS(symbol, buffer, bytes)                                                               \
  EXPORT Function cuvet##symbol asm(#symbol);                                                      \
  Word cuvet##symbol(Word a, Word b, Word c, Word d, Word e, Word f) {                             \
    static constinit Next<Function> next{#symbol};                                                 \
    prepare(buffer, bytes);                                                                        \
    [[clang::musttail]] return next.get()(a, b, c, d, e, f);                                       \
  }

// NOLINTBEGIN(readability-identifier-naming)
OPENS(read, b, c)
OPENS(write, b, c)
OPENS(pread, b, c)
OPENS(pwrite, b, c)
OPENS(pread64, b, c)
OPENS(pwrite64, b, c)
OPENS(recv, b, c)
OPENS(send, b, c)
OPENS(recvfrom, b, c)
OPENS(sendto, b, c)
OPENS(__read_chk, b, c)
OPENS(__pread_chk, b, c)
OPENS(__pread64_chk, b, c)
OPENS(__recv_chk, b, c)
OPENS(fread, a, b *c)
OPENS(fwrite, a, b *c)
OPENS(fread_unlocked, a, b *c)
OPENS(fwrite_unlocked, a, b *c)
OPENS(__fread_chk, a, c *d)
// These take lists of buffers.
OPENS(readv, 0, UINT64_MAX)
OPENS(writev, 0, UINT64_MAX)
OPENS(preadv, 0, UINT64_MAX)
OPENS(pwritev, 0, UINT64_MAX)
OPENS(preadv64, 0, UINT64_MAX)
OPENS(pwritev64, 0, UINT64_MAX)
OPENS(recvmsg, 0, UINT64_MAX)
OPENS(sendmsg, 0, UINT64_MAX)
// NOLINTEND(readability-identifier-naming)
