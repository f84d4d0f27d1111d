#include "gnu/output.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <utility>
#include <vector>

#include "io/os/descriptor.h"
#include "io/output/atomic_file.h"
#include "io/output/destination.h"
#include "rowsort/error.h"

namespace rowsort::gnu {
namespace {

// Standard output, or a file that is written where it lies. That is emptied as late as can be.
class InPlaceOutput final : public io::Output {
 public:
  explicit InPlaceOutput(const std::optional<std::string>& path)
      : label_{io::Role::kOutput, path.value_or("standard output")} {
    if (path) {
      owned_ = io::Descriptor(open(path->c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666));
      if (!owned_) label_.fail(errno);
    }
    if (fstat(descriptor(), &status_) != 0) label_.fail(errno);
    is_stale_ = path && S_ISREG(status_.st_mode);
    if (S_ISFIFO(status_.st_mode)) io::enlarge_pipe(descriptor());
  }

  [[nodiscard]] const struct stat& status() const { return status_; }

  void write(std::string_view bytes) override {
    if (std::exchange(is_stale_, false) && ftruncate(descriptor(), 0) != 0) label_.fail(errno);
    io::write_all(descriptor(), bytes, label_, nullptr);
  }

  void commit() override {
    write({});
    if (owned_) owned_.close(label_);
  }

 private:
  [[nodiscard]] int descriptor() const { return owned_ ? owned_.get() : STDOUT_FILENO; }

  io::FileLabel label_;
  io::Descriptor owned_;
  struct stat status_{};
  bool is_stale_ = false;  // it still has its old content
};

// Null if the file cannot be replaced, or would lose its other names or its owner by it.
std::unique_ptr<io::Output> open_replacement(const std::string& path,
                                             std::span<const std::string> inputs) {
  if (struct stat old{}; stat(path.c_str(), &old) == 0) {
    if (old.st_nlink > 1 || (old.st_uid != geteuid() && geteuid() != 0)) return nullptr;
  }
  std::vector<Source> sources;
  for (const std::string& name : inputs) {
    sources.push_back(name == "-" ? Source::descriptor(STDIN_FILENO, name) : Source::file(name));
  }
  try {
    const io::Destination destination = io::find_destination(Target::file(path));
    if (destination.kind != io::Destination::Kind::kFile) return nullptr;
    return io::open_atomic_file(destination.path, {io::Role::kOutput, path}, sources);
  } catch (const Error&) {
    return nullptr;  // if it cannot be written in place either, that will say why
  }
}

ops::Writer::Encode decoder_of(std::optional<ByteOrder> code) {
  if (!code) return nullptr;
  return [code](Bytes& lines) { code->decode(lines.view(), lines.data()); };
}

}  // namespace

LineWriter::LineWriter(const Settings& settings, std::optional<ByteOrder> code)
    : Writer(decoder_of(code)) {
  if (settings.output) output_ = open_replacement(*settings.output, settings.files);
  if (output_) return;
  auto in_place = std::make_unique<InPlaceOutput>(settings.output);
  overwritten_ = in_place->status();
  output_ = std::move(in_place);
}

bool LineWriter::overwrites(const struct stat& file) const {
  return S_ISREG(overwritten_.st_mode) && file.st_dev == overwritten_.st_dev &&
         file.st_ino == overwritten_.st_ino;
}

void LineWriter::start(std::optional<std::uint64_t> bytes) {
  if (bytes) output_->expect(*bytes);
}

void LineWriter::commit(const sorting::SortedRows& rows) {
  constexpr std::size_t kPendingBytes = 256 * kKiB;
  const bool is_large = rows.bytes.size() >= kPendingBytes / 8;
  if (is_large || pending_.size() + rows.bytes.size() > kPendingBytes) flush();
  is_large ? output_->write(rows.bytes) : pending_.append(rows.bytes);
}

void LineWriter::flush() {
  if (!pending_.empty()) output_->write(pending_.view());
  pending_.clear();
}

void LineWriter::finish() {
  flush();
  output_->commit();
}

}  // namespace rowsort::gnu
