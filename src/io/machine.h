// What this process may use.
#pragma once

#include <cstdint>
#include <string>

namespace rowsort::io {

// Cores, within the affinity mask and the cgroup's quota. At least 1.
unsigned usable_cores();

// Bytes: the least of the machine's memory, the cgroup's limits and the address-space limit.
std::uint64_t usable_memory();

// TMPDIR, or /tmp.
std::string default_temp_dir();

}  // namespace rowsort::io
