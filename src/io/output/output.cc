#include "io/output/output.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "io/access.h"
#include "io/compression/compression.h"
#include "io/os/descriptor.h"
#include "io/output/atomic_file.h"
#include "io/output/destination.h"

namespace rowsort::io {
namespace {

class WriterOutput final : public Output {
 public:
  explicit WriterOutput(Target::Write write) : write_(std::move(write)) {}

  void write(std::string_view bytes) override { write_(bytes); }
  void commit() override {}

 private:
  Target::Write write_;
};

// A descriptor, device or FIFO: what has been written cannot be taken back.
class DirectOutput final : public Output {
 public:
  DirectOutput(const Destination& destination, FileLabel label, Monitor* monitor)
      : label_(std::move(label)), monitor_(monitor), descriptor_(destination.descriptor) {
    if (destination.kind == Destination::Kind::kDevice) {
      // A call that blocks would miss a signal that came just before it, or went to another thread.
      std::error_code left_for_open;
      const int never_blocks =
          std::filesystem::is_fifo(destination.path, left_for_open) ? O_NONBLOCK : 0;
      owned_ = open_file(destination.path,
                         O_WRONLY | never_blocks | (destination.appends ? O_APPEND : 0), label_,
                         monitor);
      descriptor_ = owned_.get();
    }
    const int flags = fcntl(descriptor_, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY) label_.fail(EBADF);
    enlarge_pipe(descriptor_);
  }

  void write(std::string_view bytes) override { write_all(descriptor_, bytes, label_, monitor_); }
  void commit() override {
    if (owned_) owned_.close(label_);
  }

 private:
  FileLabel label_;
  Monitor* monitor_;
  Descriptor owned_;
  int descriptor_;
};

// Gathers small writes, and passes large ones on without a copy.
class GatheredOutput final : public Output {
 public:
  explicit GatheredOutput(std::unique_ptr<Output> output) : output_(std::move(output)) {}

  void expect(std::uint64_t bytes) override { output_->expect(bytes); }

  void write(std::string_view bytes) override {
    const bool large = bytes.size() >= kLarge;
    if (large || gathered_.size() + bytes.size() > kCapacity) flush();
    if (large) return output_->write(bytes);
    gathered_.reserve(kCapacity);
    gathered_.append(bytes);
  }

  void flush() override {
    if (!gathered_.empty()) output_->write(gathered_.view());
    gathered_.clear();
  }

  void commit() override {
    flush();
    output_->commit();
  }

 private:
  static constexpr std::size_t kLarge = 32 * kKiB;
  static constexpr std::size_t kCapacity = 128 * kKiB;

  std::unique_ptr<Output> output_;
  Bytes gathered_;
};

std::unique_ptr<Output> open_bare(const Target& target, std::span<const Source> sources,
                                  Monitor* monitor) {
  if (Access::kind(target) == Access::TargetKind::kWriter) {
    return std::make_unique<WriterOutput>(Access::write(target));
  }
  FileLabel label{Role::kOutput, Access::name(target)};
  const Destination destination = find_destination(target);
  if (destination.kind == Destination::Kind::kFile) {
    return open_atomic_file(destination.path, std::move(label), sources);
  }
  return std::make_unique<DirectOutput>(destination, std::move(label), monitor);
}

}  // namespace

bool is_a_source(const Target& target, std::span<const Source> sources) {
  std::error_code absent;
  return Access::kind(target) == Access::TargetKind::kFile &&
         std::filesystem::exists(Access::name(target), absent) &&
         std::ranges::any_of(sources, [&](const Source& source) {
           return Access::kind(source) == Access::SourceKind::kFile &&
                  std::filesystem::equivalent(Access::name(source), Access::name(target), absent);
         });
}

std::unique_ptr<Output> open_output(const Target& target, std::span<const Source> sources,
                                    unsigned threads, Monitor* monitor) {
  auto output = open_bare(target, sources, monitor);
  const bool is_file = Access::kind(target) == Access::TargetKind::kFile;
  const Compression* compression = is_file ? compression_of_name(Access::name(target)) : nullptr;
  if (compression != nullptr) output = compress(std::move(output), *compression, threads, monitor);
  return std::make_unique<GatheredOutput>(std::move(output));
}

}  // namespace rowsort::io
