#include "io/os/thread_limits.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "base/bytes.h"
#include "io/os/cgroup.h"

namespace rowsort::io {
namespace {

// The fields of /proc/self/statm that the two limits are held against.
constexpr std::size_t kMappedField = 0;
constexpr std::size_t kDataField = 5;

std::uint64_t left_under(decltype(RLIMIT_AS) resource, std::size_t field) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return kUnlimited;
  std::array<std::uint64_t, kDataField + 1> pages{};
  std::ifstream statm("/proc/self/statm");
  for (std::uint64_t& count : pages) statm >> count;
  const std::uint64_t used = pages[field] * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  return limit.rlim_cur - std::min<std::uint64_t>(limit.rlim_cur, used);
}

std::uint64_t default_stack_bytes() {
  pthread_attr_t attributes;
  std::size_t bytes = 0;
  pthread_attr_init(&attributes);
  pthread_attr_getstacksize(&attributes, &bytes);
  pthread_attr_destroy(&attributes);
  return bytes;
}

}  // namespace

std::uint64_t address_space_left() {
  return std::min(left_under(RLIMIT_AS, kMappedField), left_under(RLIMIT_DATA, kDataField));
}

unsigned affordable_threads(unsigned wanted, std::uint64_t bytes_each) {
  // glibc reserves this much at a thread's first malloc. Only `ulimit -v` counts what is unused.
  constexpr std::uint64_t kArenaBytes = 64 * kMiB;
  const std::uint64_t each = default_stack_bytes() + bytes_each;
  const std::uint64_t fitting = std::min(left_under(RLIMIT_AS, kMappedField) / (each + kArenaBytes),
                                         left_under(RLIMIT_DATA, kDataField) / each);
  return static_cast<unsigned>(std::min<std::uint64_t>(wanted, fitting / 6));
}

}  // namespace rowsort::io
