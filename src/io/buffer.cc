#include "io/buffer.h"

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>

#include "base/fail.h"
#include "base/text.h"
#include "io/system.h"

namespace rowsort::io {
namespace {

// AddressSanitizer sees overruns only in memory from malloc.
#ifdef ROWSORT_SANITIZE
constexpr std::size_t kLeastMapped = SIZE_MAX;
#else
constexpr std::size_t kLeastMapped = 32 * kKiB;
#endif

// A smaller buffer is often partly used, and a huge page would make all of it resident.
constexpr std::size_t kLeastHuge = 8 * kMiB;

void* map(std::size_t bytes) {
  void* block = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block == MAP_FAILED) return nullptr;
  // Both are only advice, so a refusal changes nothing but speed.
  madvise(block, bytes, bytes >= kLeastHuge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  return block;
}

}  // namespace

void* allocate(std::size_t bytes) {
  void* block = nullptr;
  if (system().may_allocate(bytes)) block = bytes >= kLeastMapped ? map(bytes) : std::malloc(bytes);
  if (block == nullptr) {
    fail(kLimit, "out of memory: the system refused {} more. Give a smaller --memory.",
         byte_size(bytes));
  }
  return block;
}

void deallocate(void* block, std::size_t bytes) noexcept {
  if (bytes >= kLeastMapped) {
    munmap(block, bytes);
  } else {
    std::free(block);
  }
}

}  // namespace rowsort::io
