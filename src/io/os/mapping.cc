#include "io/os/mapping.h"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstring>

#include "base/bytes.h"
#include "base/worker_group.h"

namespace rowsort::io {
namespace {

std::atomic<bool> are_mappings_allowed = false;
// Where a thread that is reading a mapping goes on after a fault.
thread_local sigjmp_buf* volatile after_fault = nullptr;

void on_bus_error(int signal, siginfo_t* cause, void* /*context*/) {
  if (cause->si_code == BUS_ADRERR && after_fault != nullptr) siglongjmp(*after_fault, 1);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// `read` may be left at any point, so it must own nothing.
template <class Read>
bool survives(Read read) {
  sigjmp_buf here;
  if (sigsetjmp(here, 1) != 0) {
    after_fault = nullptr;
    return false;
  }
  after_fault = &here;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  read();
  std::atomic_signal_fence(std::memory_order_seq_cst);
  after_fault = nullptr;
  return true;
}

// Each range misses the cache and the TLB. The fewer instructions a turn takes, the more of those
// misses overlap.
[[gnu::noinline]] void copy_ranges(const char* bytes, std::span<const Range> ranges, char* to) {
  constexpr std::size_t kAhead = 20;
  constexpr std::size_t kStep = 32;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const Range& soon = ranges[std::min(i + kAhead, ranges.size() - 1)];
    const std::size_t reach = (soon.size - 1) | (kStep - 1);
    __builtin_prefetch(bytes + soon.offset);
    __builtin_prefetch(bytes + soon.offset + 64);
    __builtin_prefetch(bytes + soon.offset + std::min<std::size_t>(reach, 128));
    __builtin_prefetch(bytes + soon.offset + std::min<std::size_t>(reach, 192));
    const std::size_t size = ranges[i].size;
    copy_over<kStep>(to, bytes + ranges[i].offset, size);
    to += size;
  }
}

}  // namespace

void allow_mappings() {
  struct sigaction action{};
  action.sa_sigaction = on_bus_error;
  action.sa_flags = SA_SIGINFO;
  sigset_t bus_error;
  sigemptyset(&bus_error);
  sigaddset(&bus_error, SIGBUS);
  are_mappings_allowed = sigaction(SIGBUS, &action, nullptr) == 0 &&
                         pthread_sigmask(SIG_UNBLOCK, &bus_error, nullptr) == 0;
}

std::unique_ptr<Mapping> Mapping::of(int descriptor, std::uint64_t begin, std::uint64_t end,
                                     unsigned threads) {
  if (!are_mappings_allowed) return nullptr;
  // Pages of zeros follow the file's, as its padding. The kernel aligns a whole number of huge
  // pages, so that those of the page cache can be mapped as such.
  constexpr std::uint64_t kAlignment = 2 * kMiB;
  const std::uint64_t size = ((end + kPadding) / kAlignment + 1) * kAlignment;
  void* const pages = mmap(nullptr, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  std::unique_ptr<Mapping> mapping(new Mapping({static_cast<char*>(pages), size}, begin, threads));
  if (mmap(pages, end, PROT_READ, MAP_SHARED | MAP_FIXED, descriptor, 0) == MAP_FAILED)
    return nullptr;
  return mapping;
}

Mapping::~Mapping() {
  constexpr std::uint64_t kPart = 32 * kMiB;
  try {
    for_each_index(pages_.size() / kPart, threads_,
                   [&](std::size_t part) { madvise(&pages_[part * kPart], kPart, MADV_DONTNEED); });
  } catch (...) {
    // munmap() does the same, on one thread.
  }
  munmap(pages_.data(), pages_.size());
}

bool Mapping::read_at(std::uint64_t offset, std::span<char> into) const {
  return survives([&] { std::memcpy(into.data(), &pages_[begin_ + offset], into.size()); });
}

bool Mapping::gather(std::span<const Range> ranges, char* to) const {
  return survives([&] { copy_ranges(&pages_[begin_], ranges, to); });
}

}  // namespace rowsort::io
