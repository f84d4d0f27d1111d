#include "gnu/input_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/fail.h"
#include "io/checks.h"

namespace rowsort::gnu {

void refuse_long_line() {
  fail(kLimit, "a line, or its key, is longer than {}", byte_size(kMaxLineBytes));
}

void check_readable(std::span<const std::string> names) {
  for (const std::string& name : names) {
    const Source file = Source::file(name);
    if (name != "-") io::check_sources({&file, 1}, nullptr);
  }
}

InputFile::InputFile(const std::string& name) : label_{io::Role::kInput, name}, status_(open()) {}

struct stat InputFile::open() {
  file_ = label_.name == "-" ? io::Descriptor::borrow(STDIN_FILENO)
                             : io::open_file(label_.name, O_RDONLY, label_);
  const struct stat status = io::status_of(file_.get(), label_);
  if (S_ISFIFO(status.st_mode)) io::enlarge_pipe(file_.get());
  return status;
}

std::size_t InputFile::read(std::span<char> into) {
  if (!file_) {
    if (!io::is_same_file(open(), status_))
      label_.fail(ESTALE, "it was replaced while it was being read");
    if (lseek(file_.get(), static_cast<off_t>(offset_), SEEK_SET) < 0) label_.fail(errno);
  }
  const std::size_t size = io::read_some(file_.get(), into, label_, nullptr);
  offset_ += size;
  return size;
}

void InputFile::rest() {
  // A new descriptor is the lowest that is free, so its number tells how many are in use.
  if (file_.is_owned() && is_regular() && file_.get() >= sysconf(_SC_OPEN_MAX) / 2) file_ = {};
}

std::unique_ptr<io::Input> InputFile::in_place(const std::shared_ptr<io::FilePool>& pool) {
  // The size of a smaller file may be a guess, as in /proc and /sys.
  constexpr off_t kMinInPlace = 128 * kKiB;
  const bool has_descriptors = sysconf(_SC_OPEN_MAX) > 2 * std::int64_t{io::FilePool::kMaxOpen};
  if (!is_regular() || !has_descriptors) return nullptr;
  const off_t begin = lseek(file_.get(), 0, SEEK_CUR);  // others may have read standard input
  if (status_.st_size - begin < kMinInPlace) return nullptr;
  io::FileVersion version(file_, status_, begin, label_);
  return io::file_input(std::move(file_), std::move(version), {}, pool);
}

io::Reader::Fill read_file(InputFile file) {
  return [shared = std::make_shared<InputFile>(std::move(file))](std::span<char> into) {
    const std::size_t size = shared->read(into);
    shared->rest();
    return size;
  };
}

bool LineStream::read(Bytes& text, std::size_t bytes) {
  text.clear();
  text.append(unfinished_);
  unfinished_.clear();
  while (fill_) {
    if (text.size() > kMaxLineBytes) refuse_long_line();
    const std::size_t wanted = std::max(bytes, text.size() / 4);
    char* const fresh = text.room(wanted);
    const std::size_t size = fill_({fresh, wanted});
    text.end_at(fresh + size);
    if (size == 0) fill_ = nullptr;
    if (const auto* last = static_cast<const char*>(memrchr(fresh, terminator_, size))) {
      unfinished_.assign(last + 1, text.end() - (last + 1));
      text.end_at(last + 1);
      return true;
    }
  }
  if (text.empty()) return false;
  text.push_back(terminator_);
  return true;
}

}  // namespace rowsort::gnu
