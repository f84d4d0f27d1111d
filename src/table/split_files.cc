#include "table/split_files.h"

#include <algorithm>
#include <climits>
#include <utility>

#include "base/fail.h"
#include "base/text.h"

namespace rowsort::table {
namespace {

constexpr std::uint64_t kTopBlockBytes = 256 * kKiB;

}  // namespace

SplitFiles::SplitFiles(io::AtomicFolder& folder, FileKind kind, const std::string& temp_dir,
                       Monitor& monitor)
    : folder_(folder), kind_(std::move(kind)), monitor_(monitor), top_(kTopBlockBytes, temp_dir) {}

void SplitFiles::create(const std::string& name, const io::Compression* compression) {
  file_ = folder_.create(name);
  if (compression != nullptr) {
    file_ = io::compress(std::move(file_), *compression, kind_.codec_threads, &monitor_);
  }
  file_ = io::encode_output(io::gather_writes(std::move(file_)), kind_.encoding);
}

void SplitFiles::start_file(const std::string& stem) {
  commit();
  monitor_.poll();
  const std::string name = stem + kind_.extension;
  if (name.size() > NAME_MAX) {
    fail(
        kLimit,
        "{}: the file for {} would have a name of {} bytes, but the limit is {}. Split by a column "
        "of shorter cells, or by a part of this one, with --let and match().",
        printable(folder_.name()), in_quotes(stem), with_commas(name.size()), NAME_MAX);
  }
  create(name, kind_.compression);
  ++count_;
  for (std::uint64_t at = 0; at < top_.size(); at += block_.size()) {
    block_.resize(std::min(kTopBlockBytes, top_.size() - at));
    top_.read_at(at, block_);
    file_->write(block_.view());
  }
}

void SplitFiles::start_footer() { commit(); }

void SplitFiles::write(std::string_view bytes) {
  if (count_ == 0) return top_.append(bytes);
  if (!file_) {
    if (bytes.find_first_not_of(" \t\r\n,;|") == std::string_view::npos) return;
    create("_footer", nullptr);  // a folder that is read leaves it out
  }
  file_->write(bytes);
}

void SplitFiles::commit() {
  if (file_) std::exchange(file_, nullptr)->commit();
}

}  // namespace rowsort::table
