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
      : label_{io::Role::kOutput, path.value_or("standard output")},
        file_(path ? io::Descriptor(
                         open(path->c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666))
                   : io::Descriptor::borrow(STDOUT_FILENO)) {
    if (!file_) label_.fail(errno);
    status_ = io::status_of(file_.get(), label_);
    is_stale_ = path && S_ISREG(status_.st_mode);
    if (S_ISFIFO(status_.st_mode)) io::enlarge_pipe(file_.get());
  }

  [[nodiscard]] const struct stat& status() const { return status_; }

  void write(std::string_view bytes) override {
    if (std::exchange(is_stale_, false) && ftruncate(file_.get(), 0) != 0) label_.fail(errno);
    io::write_all(file_.get(), bytes, label_, nullptr);
  }

  void commit() override {
    write({});
    file_.close(label_);
  }

 private:
  io::FileLabel label_;
  io::Descriptor file_;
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
  if (!output_) {
    auto in_place = std::make_unique<InPlaceOutput>(settings.output);
    overwritten_ = in_place->status();
    output_ = std::move(in_place);
  }
  output_ = io::gather_writes(std::move(output_));
}

bool LineWriter::overwrites(const struct stat& file) const {
  return S_ISREG(overwritten_.st_mode) && io::is_same_file(file, overwritten_);
}

void LineWriter::start(std::optional<std::uint64_t> bytes) {
  if (bytes) output_->expect(*bytes);
}

}  // namespace rowsort::gnu
