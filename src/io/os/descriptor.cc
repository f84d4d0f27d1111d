#include "io/os/descriptor.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <system_error>
#include <thread>

#include "base/bytes.h"
#include "base/cpu_time.h"
#include "base/text.h"
#include "io/os/system.h"
#include "rowsort/error.h"

namespace rowsort::io {
namespace {

const char* action(Role role) {
  if (role == Role::kInput) return "cannot read it";
  return role == Role::kOutput ? "cannot write it" : "cannot keep temporary files there";
}

const char* cure(Role role, int code) {
  const bool temporary = role == Role::kTemporary;
  switch (code) {
    case ENOSPC:
    case EDQUOT:
      return temporary ? " The disk is full: free some space, or choose another with --temp-dir."
                       : " The disk is full: free some space, or write to another.";
    case EFBIG:
      return " It passes the file-size limit: raise that (ulimit -f), or use another file system.";
    case EMFILE:
      return " Raise the limit on open files (ulimit -n) to 32 or more.";
    default:
      break;
  }
  if (temporary) return " Choose another directory with --temp-dir.";
  switch (code) {
    case ENOENT:
    case ENOTDIR:
      return role == Role::kInput ? " Check the path." : " Check that its directory exists.";
    case EISDIR:
      return " Name a file in it.";
    case EACCES:
    case EPERM:
      return " Check its permissions, and its directory's.";
    case EROFS:
      return " Write to another file system.";
    default:
      return "";
  }
}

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

Descriptor create_unnamed(const FileLabel& label) {
  const std::string& directory = label.name;
  Descriptor file(system().open(directory.c_str(), O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600));
  if (file) return file;
  // The file system may lack O_TMPFILE. Any other cause will show again.
  std::string path = directory + "/.rowsort-XXXXXX";
  Descriptor named(mkostemp(path.data(), O_CLOEXEC));
  if (!named || unlink(path.c_str()) != 0) label.fail(errno);
  return named;
}

}  // namespace

void FileLabel::fail(int code) const {
  fail(code, fmt::format("{}: {}.{}", action(role), std::generic_category().message(code),
                         cure(role, code)));
}

void FileLabel::fail(int code, std::string_view explanation) const {
  throw Error(Error::Kind::kSystem,
              fmt::format("{}: {}", name.empty() ? "\"\"" : printable(name), explanation), code);
}

Descriptor::~Descriptor() {
  if (is_owned_) ::close(number_);
}

void Descriptor::close(const FileLabel& label) {
  if (!std::exchange(is_owned_, false)) return;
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

struct stat status_of(int descriptor, const FileLabel& label) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) label.fail(errno);
  return status;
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
  const CountedAs call(Activity::kWriteCall);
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

void check_temp_dir(const std::string& directory) { const TempFile trial(directory); }

TempFile::TempFile(const std::string& directory)
    : label_{Role::kTemporary, directory}, file_(create_unnamed(label_)) {}

void TempFile::write_at(std::uint64_t offset, std::string_view bytes) {
  write_all_at(file_.get(), offset, bytes, label_);
}

void TempFile::read_at(std::uint64_t offset, std::span<char> into) const {
  if (read_all_at(file_.get(), offset, into, label_) < into.size()) label_.fail(EIO);
}

void TempFile::discard(std::uint64_t offset, std::uint64_t size) {
  fallocate(file_.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset),
            static_cast<off_t>(size));
}

}  // namespace rowsort::io
