// While one exists, the Nth call of one kind fails.
#pragma once

#include <atomic>
#include <cerrno>

#include "base/buffer.h"
#include "io/os/system.h"

namespace rowsort::testing {

enum class Call { kRead, kWrite, kAllocate, kOpen, kName };

class FailingSystem : public io::System {
 public:
  FailingSystem(Call call, int nth) : call_(call), left_(nth) {
    io::replaced_system = this;
    guard_allocations([this](std::size_t) { return !fails(Call::kAllocate); });
  }
  FailingSystem(const FailingSystem&) = delete;
  FailingSystem& operator=(const FailingSystem&) = delete;
  ~FailingSystem() override {
    io::replaced_system = nullptr;
    guard_allocations(nullptr);
  }

  [[nodiscard]] bool has_failed() const { return left_ < 0; }
  [[nodiscard]] bool has_spilled() const { return has_spilled_; }

  ssize_t read(int file, void* data, std::size_t size) override {
    return fails(Call::kRead) ? -1 : System::read(file, data, size);
  }
  ssize_t pread(int file, void* data, std::size_t size, off_t at) override {
    return fails(Call::kRead) ? -1 : System::pread(file, data, size, at);
  }
  ssize_t write(int file, const void* data, std::size_t size) override {
    return fails(Call::kWrite) ? -1 : System::write(file, data, size);
  }
  ssize_t pwrite(int file, const void* data, std::size_t size, off_t at) override {
    has_spilled_ = true;
    return fails(Call::kWrite) ? -1 : System::pwrite(file, data, size, at);
  }

  int open(const char* path, int flags, mode_t mode) override {
    return fails(Call::kOpen) ? -1 : System::open(path, flags, mode);
  }
  int mkdir(const char* path, mode_t mode) override {
    return fails(Call::kName) ? -1 : System::mkdir(path, mode);
  }
  int rename(const char* from, const char* to) override {
    return fails(Call::kName) ? -1 : System::rename(from, to);
  }

 private:
  bool fails(Call call) {
    if (call != call_ || left_-- != 0) return false;
    errno = call == Call::kWrite ? ENOSPC : EIO;
    return true;
  }

  Call call_;
  std::atomic<int> left_;
  std::atomic<bool> has_spilled_ = false;
};

}  // namespace rowsort::testing
