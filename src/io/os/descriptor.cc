#include "io/os/descriptor.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <thread>

#include "base/bytes.h"
#include "io/os/system.h"

namespace rowsort::io {
namespace {

constexpr std::chrono::milliseconds kRetryInterval{5};

bool has_type(const std::string& path, mode_t type) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && (status.st_mode & S_IFMT) == type;
}

void poll_monitor(Monitor* monitor) {
  if (monitor != nullptr) monitor->poll();
}

// A signal may go to another thread and so not interrupt this one, hence the timeout. Errors are
// left for the transfer that follows to report.
void wait_for(int descriptor, short event, Monitor* monitor) {
  pollfd request{descriptor, event, 0};
  while (true) {
    const int ready = ::poll(&request, 1, static_cast<int>(Monitor::kPollInterval.count()));
    if (ready > 0 || (ready < 0 && errno != EINTR)) return;
    poll_monitor(monitor);
  }
}

// The bytes that a call moved: 0 if it should just be made again.
std::size_t moved(ssize_t result, const FileLabel& label) {
  if (result < 0 && errno != EINTR && errno != EAGAIN) label.fail(errno);
  return result < 0 ? 0 : static_cast<std::size_t>(result);
}

std::size_t written(ssize_t result, const FileLabel& label) {
  if (result == 0) label.fail(ENOSPC);
  return moved(result, label);
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

void Descriptor::close(const FileLabel& label) {
  // Linux frees the descriptor even when interrupted.
  if (::close(std::exchange(number_, -1)) != 0 && errno != EINTR) label.fail(errno);
}

Descriptor open_file(const std::string& path, int flags, const FileLabel& label, Monitor* monitor) {
  while (true) {
    Descriptor file(system().open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY, 0));
    if (file) return file;
    const int code = errno;
    // The attempt has asked the holder of a lease to give it up, and the kernel will see to that.
    const bool is_leased = code == EWOULDBLOCK && has_type(path, S_IFREG);
    if (is_leased || (code == ENXIO && has_type(path, S_IFIFO))) {
      std::this_thread::sleep_for(kRetryInterval);
    } else if (code != EINTR) {
      label.fail(code);
    }
    poll_monitor(monitor);
  }
}

std::size_t read_some(int descriptor, std::span<char> into, const FileLabel& label,
                      Monitor* monitor) {
  while (true) {
    wait_for(descriptor, POLLIN, monitor);
    const ssize_t result = system().read(descriptor, into.data(), into.size());
    if (moved(result, label) > 0 || result == 0) return static_cast<std::size_t>(result);
    poll_monitor(monitor);
  }
}

std::size_t read_all_at(int descriptor, std::uint64_t offset, std::span<char> into,
                        const FileLabel& label) {
  std::size_t done = 0;
  while (done < into.size()) {
    const ssize_t result = system().pread(descriptor, into.data() + done, into.size() - done,
                                          static_cast<off_t>(offset + done));
    if (result == 0) break;
    done += moved(result, label);
  }
  return done;
}

void write_all(int descriptor, std::string_view bytes, const FileLabel& label, Monitor* monitor) {
  while (!bytes.empty()) {
    bytes.remove_prefix(written(system().write(descriptor, bytes.data(), bytes.size()), label));
    if (bytes.empty()) break;
    poll_monitor(monitor);
    wait_for(descriptor, POLLOUT, monitor);
  }
}

void write_all_at(int descriptor, std::uint64_t offset, std::string_view bytes,
                  const FileLabel& label) {
  for (std::size_t done = 0; done < bytes.size();) {
    done += written(system().pwrite(descriptor, bytes.data() + done, bytes.size() - done,
                                    static_cast<off_t>(offset + done)),
                    label);
  }
}

void enlarge_pipe(int descriptor) {
  constexpr int kMaxWithoutPrivilege = kMiB;
  const int size = fcntl(descriptor, F_GETPIPE_SZ);
  if (size > 0 && size < kMaxWithoutPrivilege) {
    fcntl(descriptor, F_SETPIPE_SZ, kMaxWithoutPrivilege);
  }
}

}  // namespace rowsort::io
