#pragma once

#include <stdexcept>
#include <string>

namespace rowsort {

// The one exception that the library throws. what() says what, where, and what to do.
class __attribute__((visibility("default"))) Error : public std::runtime_error {
 public:
  // Later releases may add kinds.
  enum class Kind {
    kUsage,      // the options or keys are wrong, or do not match the table
    kInput,      // the table is malformed or undecidable, or a warning arose under `strict`
    kLimit,      // the table passes a limit or the memory budget
    kSystem,     // a file could not be opened, read or written
    kCancelled,  // Options::cancelled returned true
  };

  Error(Kind kind, const std::string& message, int system_code = 0)
      : std::runtime_error(message), kind_(kind), system_code_(system_code) {}

  [[nodiscard]] Kind kind() const noexcept { return kind_; }
  // The errno value behind a kSystem error, or 0.
  [[nodiscard]] int system_code() const noexcept { return system_code_; }

 private:
  Kind kind_;
  int system_code_;
};

}  // namespace rowsort
