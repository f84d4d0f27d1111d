// The cores, memory and threads that this process may use.
#pragma once

#include <cstdint>
#include <string>

namespace rowsort::io {

inline constexpr std::uint64_t kUnlimited = UINT64_MAX;

// The limits that a container or systemd unit sets, in cgroup version 1 or 2: the least over this
// process's cgroup and those above it, or kUnlimited. `root` goes before /proc and /sys, for tests.
std::uint64_t cgroup_memory(const std::string& root = "");
std::uint64_t cgroup_cores(const std::string& root = "");

// Cores, within the affinity mask and the cgroup's quota. At least 1.
unsigned usable_cores();
// A benchmark that models a larger machine sets it, and usable_cores() then gives that.
inline unsigned modelled_cores = 0;

// Bytes: the least of the machine's memory, the cgroup's limits and the address space left.
std::uint64_t usable_memory();

// TMPDIR, or /tmp; or /var/tmp if only that one is on a disk, since spilling is to free memory.
std::string default_temp_dir();

// How many of `wanted` more threads fit in a sixth of what `ulimit -v` and `ulimit -d` leave, with
// their stacks, their malloc arenas and `bytes_each`. The default budget takes a half, and a sort
// and a codec each ask once.
unsigned affordable_threads(unsigned wanted, std::uint64_t bytes_each = 0);

}  // namespace rowsort::io
