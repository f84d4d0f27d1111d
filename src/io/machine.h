// The cores and memory that this process may use.
#pragma once

#include <cstdint>
#include <string>
#include <thread>

namespace rowsort::io {

// Cores, within the affinity mask and the cgroup's quota. At least 1.
unsigned usable_cores();

// Bytes: the least of the machine's memory, the cgroup's limits and the address-space limit.
std::uint64_t usable_memory();

// TMPDIR, or /tmp.
std::string default_temp_dir();

// A new thread is often queued behind its parent, above all in a virtual machine, and an idle CPU
// takes it only at the next tick, milliseconds later. This moves it at once, and leaves it
// unpinned.
void move_off_this_cpu(std::jthread& thread);

}  // namespace rowsort::io
