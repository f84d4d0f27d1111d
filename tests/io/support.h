// What the tests of the io layer share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input/loader.h"
#include "io/os/descriptor.h"
#include "io/os/system.h"
#include "rowsort/error.h"

namespace rowsort::io {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using namespace std::string_literals;

// A directory that is removed with it.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::string path(std::string_view name = "") const { return root_ / name; }
  // Returns the file's path.
  std::string put(std::string_view name, std::string_view bytes);
  [[nodiscard]] std::string get(std::string_view name) const;
  // In order.
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  std::filesystem::path root_;
};

// Is the system while it lives.
class ReplacedSystem : public System {
 public:
  ReplacedSystem() {
    replaced_system = this;
    guard_allocations([this](std::size_t bytes) { return may_allocate(bytes); });
  }
  ~ReplacedSystem() override {
    replaced_system = nullptr;
    guard_allocations(nullptr);
  }

  virtual bool may_allocate(std::size_t /*bytes*/) { return true; }
};

class WithoutUnnamedFiles : public ReplacedSystem {
 public:
  int open(const char* path, int flags, mode_t mode) override;
};

struct Pipe {
  explicit Pipe(int flags = 0);
  Descriptor reading;
  Descriptor writing;
};

// Inputs, with what they need to live.
struct Opened {
  explicit Opened(const std::vector<Source>& sources, const std::string& encoding = "",
                  unsigned threads = 1, std::uint64_t memory = 64 * kMiB);

  Options options;
  Monitor monitor{options};
  Spool spool;
  Inputs inputs;
};

std::string all_of(const Input& input);
// What the sort would see of a source that holds `bytes`.
std::string as_input(std::string_view bytes, const std::string& encoding = "",
                     unsigned threads = 1);
// `bytes` as an archive, written `piece` at a time.
std::string packed(std::string_view bytes, std::string_view extension, unsigned threads = 1,
                   std::size_t piece = kMiB);
// Gives at most `piece` bytes a call.
Source trickle(std::string_view bytes, std::size_t piece);
// Exactly `size` bytes of varied rows, the same each time.
std::string some_rows(std::size_t size);
// Fails the test if `work` throws no Error.
Error error_of(const std::function<void()>& work);
std::string message_of(const std::function<void()>& work);

}  // namespace rowsort::io
