#include "io/os/machine.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <string_view>
#include <thread>
#include <vector>

#include "base/bytes.h"
#include "io/os/descriptor.h"

namespace rowsort::io {
namespace {

// Empty if it cannot be read: every file here is optional.
std::string small_file(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return {};
  std::array<char, 8192> text;
  const ssize_t size = read(file.get(), text.data(), text.size());
  return {text.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

// Removes `text` up to and including `separator`, and returns what stood before that.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(field.size() + 1, text.size()));
  return field;
}

// "max", "-1" and nothing all mean no limit.
std::uint64_t limit_in(std::string_view text) {
  std::uint64_t limit = kUnlimited;
  std::from_chars(text.data(), text.data() + text.size(), limit);
  return limit;
}

bool lists(std::string_view controllers, std::string_view wanted) {
  while (!controllers.empty()) {
    if (take_until(controllers, ',') == wanted) return true;
  }
  return false;
}

// The cgroups whose limits bind this process, from its own upwards.
struct Cgroups {
  std::vector<std::string> directories;
  bool is_version_1 = false;
};

// A container sees its own cgroup at the top of the mount, so that is always among them.
Cgroups binding_cgroups(const std::string& root, std::string_view controller) {
  Cgroups found;
  const std::string memberships = small_file(root + "/proc/self/cgroup");
  std::string mount = root + "/sys/fs/cgroup";
  std::string_view path;
  for (std::string_view rest = memberships; !rest.empty();) {
    std::string_view line = take_until(rest, '\n');
    take_until(line, ':');
    const std::string_view controllers = take_until(line, ':');
    if (controllers.empty()) path = line;
    if (lists(controllers, controller)) {
      path = line;
      mount.append("/").append(controller);
      found.is_version_1 = true;
      break;
    }
  }
  for (; path.size() > 1 && path.front() == '/'; path = path.substr(0, path.rfind('/'))) {
    found.directories.push_back(mount + std::string(path));
  }
  found.directories.push_back(mount);
  return found;
}

// Version 1 reports the least limit of a cgroup and those above, which a container may not see.
std::optional<std::uint64_t> inherited_memory(const std::string& directory) {
  const std::string statistics = small_file(directory + "/memory.stat");
  for (std::string_view rest = statistics; !rest.empty();) {
    std::string_view line = take_until(rest, '\n');
    if (take_until(line, ' ') == "hierarchical_memory_limit") return limit_in(line);
  }
  return std::nullopt;
}

std::uint64_t cores_in(const std::string& directory, bool is_version_1) {
  const std::string text =
      small_file(directory + (is_version_1 ? "/cpu.cfs_quota_us" : "/cpu.max"));
  std::string_view rest = text;
  const std::uint64_t quota = limit_in(take_until(rest, ' '));
  if (quota == kUnlimited) return kUnlimited;
  const std::uint64_t period =
      is_version_1 ? limit_in(small_file(directory + "/cpu.cfs_period_us")) : limit_in(rest);
  if (period == kUnlimited || period == 0) return kUnlimited;
  return (quota + period - 1) / period;
}

// The fields of /proc/self/statm that the two limits are held against.
constexpr std::size_t kMappedField = 0;
constexpr std::size_t kDataField = 5;

// Bytes that the process may still map, or kUnlimited.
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

bool is_in_memory(const char* directory) {
  struct statfs system{};
  return statfs(directory, &system) == 0 &&
         (system.f_type == TMPFS_MAGIC || system.f_type == RAMFS_MAGIC);
}

}  // namespace

std::uint64_t cgroup_memory(const std::string& root) {
  std::uint64_t least = kUnlimited;
  const Cgroups cgroups = binding_cgroups(root, "memory");
  for (const std::string& directory : cgroups.directories) {
    const auto limit = [&](const char* file) { return limit_in(small_file(directory + file)); };
    if (!cgroups.is_version_1) {
      least = std::min({least, limit("/memory.max"), limit("/memory.high")});
    } else if (const auto all = inherited_memory(directory)) {
      return std::min(least, *all);
    } else {
      least = std::min(least, limit("/memory.limit_in_bytes"));
    }
  }
  return least;
}

std::uint64_t cgroup_cores(const std::string& root) {
  std::uint64_t least = kUnlimited;
  const Cgroups cgroups = binding_cgroups(root, "cpu");
  for (const std::string& directory : cgroups.directories) {
    least = std::min(least, cores_in(directory, cgroups.is_version_1));
  }
  return least;
}

unsigned affordable_threads(unsigned wanted, std::uint64_t bytes_each) {
  // glibc reserves this much at a thread's first malloc. Only `ulimit -v` counts what is unused.
  constexpr std::uint64_t kArenaBytes = 64 * kMiB;
  const std::uint64_t each = default_stack_bytes() + bytes_each;
  const std::uint64_t fitting = std::min(left_under(RLIMIT_AS, kMappedField) / (each + kArenaBytes),
                                         left_under(RLIMIT_DATA, kDataField) / each);
  return static_cast<unsigned>(std::min<std::uint64_t>(wanted, fitting / 6));
}

unsigned usable_cores() {
  if (modelled_cores != 0) return modelled_cores;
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
  return std::min({installed, cgroup_memory(), left_under(RLIMIT_AS, kMappedField),
                   left_under(RLIMIT_DATA, kDataField)});
}

std::string default_temp_dir() {
  const char* directory = std::getenv("TMPDIR");
  if (directory != nullptr && *directory != '\0') return directory;
  const bool prefers_var = is_in_memory("/tmp") && !is_in_memory("/var/tmp") &&
                           faccessat(AT_FDCWD, "/var/tmp", W_OK | X_OK, AT_EACCESS) == 0;
  return prefers_var ? "/var/tmp" : "/tmp";
}

}  // namespace rowsort::io
