#include "io/output/replacement.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.h"
#include "io/access.h"
#include "io/compression/compression.h"
#include "io/input/file_pool.h"
#include "io/input/reader.h"
#include "io/os/descriptor.h"

namespace rowsort::io {
namespace {

// The longest is CR CR LF in UTF-16.
bool may_be_line_end(std::string_view bytes) {
  return bytes.size() <= 6 &&
         std::ranges::all_of(bytes, [](char c) { return is_line_end(c) || c == '\0'; });
}

class Replacement final : public Output {
 public:
  Replacement(const Source& file, unsigned threads, Monitor* monitor, bool& is_replaced)
      : source_(file),
        threads_(threads),
        monitor_(monitor),
        is_replaced_(is_replaced),
        label_{Role::kInput, Access::name(file)},
        file_(open_file(label_.name, O_RDONLY | O_NONBLOCK, label_, monitor)),
        status_(status_of(file_.get(), label_)),
        version_(file_, status_, 0, label_) {}

  void expect(std::uint64_t bytes) override {
    expected_ = bytes;
    if (output_) output_->expect(bytes);
  }

  void write(std::string_view bytes) override {
    if (!output_) {
      if (excess_.empty()) bytes.remove_prefix(match(bytes));
      if (bytes.empty()) return;
      if (may_be_line_end(bytes) && may_be_line_end(excess_ + std::string(bytes)) &&
          unmatched().empty()) {
        excess_ += bytes;
        return;
      }
      diverge();
    }
    output_->write(bytes);
  }

  void commit() override {
    if (!output_) {
      if (unmatched().empty()) return;
      diverge();
    }
    output_->commit();
    is_replaced_ = true;
  }

 private:
  [[nodiscard]] Reader read_content() const {
    Reader raw([this, done = std::uint64_t{0}](std::span<char> into) mutable {
      const std::size_t size = std::min<std::uint64_t>(into.size(), version_.size() - done);
      if (size > 0) version_.read_at(file_.get(), done, into.first(size));
      done += size;
      return size;
    });
    const Compression* compression = compression_of_name(label_.name);
    if (compression == nullptr) return raw;
    return decompress(std::move(raw), *compression, printable(label_.name), 1);
  }

  Reader& content() { return content_ ? *content_ : content_.emplace(read_content()); }
  // The next of it; empty at its end.
  std::string_view unmatched() { return content().peek(); }

  // Passes over the content for as many blocks as `bytes` start with, and returns their size.
  std::size_t match(std::string_view bytes) {
    std::size_t size = 0;
    while (size < bytes.size()) {
      const std::string_view old = unmatched().substr(0, bytes.size() - size);
      if (old.empty() || !bytes.substr(size).starts_with(old)) break;
      content().skip(old.size());
      size += old.size();
    }
    matched_ += size;
    return size;
  }

  // Opens the real output, and catches up with what was written.
  void diverge() {
    content_.reset();
    output_ = open_output(Target::file(label_.name), {&source_, 1}, threads_, monitor_);
    // That one guards against changes from now on.
    if (struct stat now{}; stat(label_.name.c_str(), &now) != 0 || !is_unchanged(status_, now)) {
      label_.fail(ESTALE,
                  "it changed while it was being sorted, so it is left as it is. Sort it when "
                  "nothing is changing it, or write to another file.");
    }
    if (expected_) output_->expect(*expected_);
    for (std::uint64_t left = matched_; left > 0;) {
      if (monitor_ != nullptr) monitor_->poll();
      const std::string_view old = unmatched().substr(0, left);
      if (old.empty()) label_.fail(EIO);
      output_->write(old);
      content().skip(old.size());
      left -= old.size();
    }
    content_.reset();
    output_->write(excess_);
  }

  const Source& source_;
  unsigned threads_;
  Monitor* monitor_;
  bool& is_replaced_;
  FileLabel label_;
  Descriptor file_;
  struct stat status_;
  FileVersion version_;

  std::optional<Reader> content_;  // only while it is needed, since a decoder is large
  std::uint64_t matched_ = 0;
  std::string excess_;  // written past the content's end
  std::optional<std::uint64_t> expected_;
  std::unique_ptr<Output> output_;  // from the first difference on
};

}  // namespace

std::unique_ptr<Output> open_replacement(const Source& file, unsigned threads, Monitor* monitor,
                                         bool& is_replaced) {
  return std::make_unique<Replacement>(file, threads, monitor, is_replaced);
}

}  // namespace rowsort::io
