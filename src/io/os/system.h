// The calls that can fail in mid-sort, behind a seam that tests replace.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstddef>
#include <cstdio>

namespace rowsort::io {

// Each method acts as the call of its name does, errno included, and may run on any thread.
class System {
 public:
  System() = default;
  System(const System&) = delete;
  System& operator=(const System&) = delete;
  virtual ~System() = default;

  virtual int open(const char* path, int flags, mode_t mode) { return ::open(path, flags, mode); }
  virtual ssize_t read(int descriptor, void* data, std::size_t size) {
    return ::read(descriptor, data, size);
  }
  virtual ssize_t pread(int descriptor, void* data, std::size_t size, off_t offset) {
    return ::pread(descriptor, data, size, offset);
  }
  virtual ssize_t write(int descriptor, const void* data, std::size_t size) {
    return ::write(descriptor, data, size);
  }
  virtual ssize_t pwrite(int descriptor, const void* data, std::size_t size, off_t offset) {
    return ::pwrite(descriptor, data, size, offset);
  }
  virtual int fsync(int descriptor) { return ::fsync(descriptor); }
  virtual int mkdir(const char* path, mode_t mode) { return ::mkdir(path, mode); }
  virtual int rename(const char* from, const char* to) { return std::rename(from, to); }
};

// Tests set it, while no sort is running.
inline System* replaced_system = nullptr;

inline System& system() {
  static System real;
  return replaced_system != nullptr ? *replaced_system : real;
}

}  // namespace rowsort::io
