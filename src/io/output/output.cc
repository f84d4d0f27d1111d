#include "io/output/output.h"

#include <fcntl.h>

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

class DirectOutput final : public Output {
 public:
  DirectOutput(Descriptor file, FileLabel label, Monitor* monitor)
      : file_(std::move(file)), label_(std::move(label)), monitor_(monitor) {}

  void write(std::string_view bytes) override { write_all(file_.get(), bytes, label_, monitor_); }
  void commit() override { file_.close(label_); }

 private:
  Descriptor file_;
  FileLabel label_;
  Monitor* monitor_;
};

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

Descriptor open_device(const Destination& device, const FileLabel& label, Monitor* monitor) {
  // A call that blocks would miss a signal that came just before it, or went to another thread.
  std::error_code left_for_open;
  const int never_blocks = std::filesystem::is_fifo(device.path, left_for_open) ? O_NONBLOCK : 0;
  return open_file(device.path, O_WRONLY | never_blocks | (device.appends ? O_APPEND : 0), label,
                   monitor);
}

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
  Descriptor file = destination.kind == Destination::Kind::kDevice
                        ? open_device(destination, label, monitor)
                        : Descriptor::borrow(destination.descriptor);
  const int flags = fcntl(file.get(), F_GETFL);
  if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY) label.fail(EBADF);
  enlarge_pipe(file.get());
  return descriptor_output(std::move(file), std::move(label), monitor);
}

}  // namespace

std::unique_ptr<Output> open_output(const Target& target, std::span<const Source> sources,
                                    unsigned threads, Monitor* monitor) {
  auto output = open_bare(target, sources, monitor);
  const Compression* compression =
      Access::is_file(target) ? compression_of_name(Access::name(target)) : nullptr;
  if (compression != nullptr) output = compress(std::move(output), *compression, threads, monitor);
  return gather_writes(std::move(output));
}

std::unique_ptr<Output> descriptor_output(Descriptor file, FileLabel label, Monitor* monitor) {
  return std::make_unique<DirectOutput>(std::move(file), std::move(label), monitor);
}

std::unique_ptr<Output> gather_writes(std::unique_ptr<Output> output) {
  return std::make_unique<GatheredOutput>(std::move(output));
}

}  // namespace rowsort::io
