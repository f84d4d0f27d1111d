// All-or-nothing output to a new folder of files.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "io/os/descriptor.h"
#include "io/output/output.h"

namespace rowsort::io {

// It takes its name on commit(). Until then it has a hidden one, from its first file on; and if it
// is destroyed, it leaves no trace.
class AtomicFolder {
 public:
  // Throws if the name is taken, or if no folder can be made there.
  explicit AtomicFolder(std::string name);
  AtomicFolder(const AtomicFolder&) = delete;
  AtomicFolder& operator=(const AtomicFolder&) = delete;
  ~AtomicFolder();

  // A new file, which is to be committed before the folder. `name` holds no slash.
  [[nodiscard]] std::unique_ptr<Output> create(std::string_view name);
  // After at least one.
  void commit();

  // As the user gave it.
  [[nodiscard]] const std::string& name() const { return label_.name; }

 private:
  void refuse_if_taken() const;

  FileLabel label_;
  std::filesystem::path path_;
  std::filesystem::path staging_;  // empty while nothing has that name
};

}  // namespace rowsort::io
