// The files of a split output, of which one is open at a time.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/monitor.h"
#include "io/compression/compression.h"
#include "io/input/spool.h"
#include "io/output/atomic_folder.h"

namespace rowsort::table {

// How each is named and stored.
struct FileKind {
  std::string extension;  // with any compression's
  const io::Compression* compression = nullptr;
  io::Encoding encoding{};
  unsigned codec_threads = 1;
};

// What is written before the first file starts is the top, with which each then starts.
class SplitFiles : public io::Output {
 public:
  // `folder` and `monitor` must outlive it.
  SplitFiles(io::AtomicFolder& folder, FileKind kind, const std::string& temp_dir,
             Monitor& monitor);

  // Each commits the file before. Throws if the name is too long.
  void start_file(const std::string& stem);
  // A file with no top, extension or compression, so that no glob takes it for a part. It is made
  // only if it gets more than blanks and delimiters.
  void start_footer();

  void write(std::string_view bytes) override;
  void commit() override;

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] const std::string& folder_name() const { return folder_.name(); }

 private:
  void create(const std::string& name, const io::Compression* compression);

  io::AtomicFolder& folder_;
  FileKind kind_;
  Monitor& monitor_;
  io::Spool top_;
  Bytes block_;
  std::unique_ptr<io::Output> file_;
  std::uint64_t count_ = 0;
};

}  // namespace rowsort::table
