#include "io/machine.h"

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "io/cgroup.h"

namespace rowsort::io {

unsigned usable_cores() {
  cpu_set_t mask;
  // The call fails on a machine with more cores than the mask has bits.
  const unsigned allowed = sched_getaffinity(0, sizeof mask, &mask) == 0
                               ? static_cast<unsigned>(CPU_COUNT(&mask))
                               : std::thread::hardware_concurrency();
  return std::max(1U, static_cast<unsigned>(std::min<std::uint64_t>(allowed, cgroup_cores())));
}

std::uint64_t usable_memory() {
  const auto installed = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) *
                         static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  std::uint64_t least = std::min(installed, cgroup_memory());
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0) least = std::min<std::uint64_t>(least, limit.rlim_cur);
  }
  return least;
}

std::string default_temp_dir() {
  const char* directory = std::getenv("TMPDIR");
  return directory != nullptr && *directory != '\0' ? directory : "/tmp";
}

void move_off_this_cpu(std::jthread& thread) {
  cpu_set_t allowed;
  const int cpu = sched_getcpu();
  if (cpu < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(cpu, &others);
  if (pthread_setaffinity_np(thread.native_handle(), sizeof others, &others) != 0) return;
  pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
}

}  // namespace rowsort::io
