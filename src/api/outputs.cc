#include "api/outputs.h"

#include <optional>
#include <utility>

#include "format/output_name.h"
#include "format/text/window.h"
#include "io/access.h"
#include "table/file_names.h"
#include "table/split_writer.h"

namespace rowsort::api {
namespace {

class FileOutput : public SortOutput {
 public:
  FileOutput(const Target& target, std::span<const Source> sources,
             const pipeline::Request& request, std::unique_ptr<io::Output> output)
      : target_(target), sources_(sources), request_(request), output_(std::move(output)) {}

  void take_after(const io::Input& first, const Source& /*source*/) override {
    format::refuse_binary_name(target_, sources_, /*may_be_parquet=*/false);
    output_ = io::encode_output(std::move(output_), first.encoding());
    // With no rows, there is at most a byte order mark to keep.
    if (!table::has_rows(first)) format::copy_bytes({&first, 0, first.size()}, *output_);
  }

  std::unique_ptr<ops::Writer> open_writer(const table::TableWriter::Contents& table) override {
    return std::make_unique<table::TableWriter>(table, *output_);
  }
  io::Output& open_document(const table::Layout& /*first*/) override { return *output_; }

  void expect_parquet() override { format::refuse_other_name(target_, sources_); }
  io::Output& open_parquet() override { return *output_; }

  void commit(Report& report) override {
    if (auto warning = format::text_name_warning(target_, sources_, report)) {
      report.warnings.push_back(std::move(*warning));
      enforce_strict(request_, report);  // a file is all or nothing
    }
    output_->commit();
  }

 private:
  const Target& target_;
  std::span<const Source> sources_;
  const pipeline::Request& request_;
  std::unique_ptr<io::Output> output_;
};

class FolderOutput : public SortOutput {
 public:
  FolderOutput(const std::string& path, const pipeline::Request& request, Monitor& monitor)
      : folder_(path), request_(request), monitor_(monitor) {}

  void take_after(const io::Input& first, const Source& source) override {
    first_name_ = io::Access::name(source);
    kind_.encoding = first.encoding();
    kind_.compression = io::compression_of_name(first_name_);
    if (kind_.compression == nullptr && io::Access::is_file(source)) {
      kind_.compression = io::compression_of_file(first_name_);
    }
  }

  std::unique_ptr<ops::Writer> open_writer(const table::TableWriter::Contents& table) override {
    return open_split_writer(table, files(table.layout.format->head()), monitor_);
  }
  io::Output& open_document(const table::Layout& first) override {
    fail(kInput,
         "{}: several tables in it have the keys, but only one can be split. Take one out, or in "
         "JSON name it with --at.",
         first.first_name);
  }

  io::Output& open_parquet() override {
    if (part_) part_->commit();
    part_ = folder_.create(table::part_stem(parts_++) + ".parquet");
    return *part_;
  }

  void commit(Report& /*report*/) override {
    if (part_) {
      part_->commit();
    } else if (!files_) {
      const bool has_parts = request_.selection.split_rows > 0;
      files({}).start_file(has_parts ? table::part_stem(0) : std::string(table::kMissingStem));
      files({}).commit();
    }
    folder_.commit();
  }

 private:
  table::SplitFiles& files(const format::Head& head) {
    if (files_) return *files_;
    kind_.extension = format::extension_for(first_name_, kind_.compression, head);
    kind_.codec_threads = tune(request_.budget).codec_threads;
    return files_.emplace(folder_, kind_, request_.budget.temp_dir, monitor_);
  }

  io::AtomicFolder folder_;
  const pipeline::Request& request_;
  Monitor& monitor_;
  std::string first_name_;
  table::FileKind kind_;
  std::optional<table::SplitFiles> files_;
  std::unique_ptr<io::Output> part_;  // instead, of Parquet
  std::uint64_t parts_ = 0;
};

}  // namespace

std::unique_ptr<SortOutput> open_file_output(const Target& target, std::span<const Source> sources,
                                             const pipeline::Request& request,
                                             const OpenOutput& open_output, Monitor& monitor) {
  format::refuse_binary_name(target, sources, /*may_be_parquet=*/true);
  return std::make_unique<FileOutput>(
      target, sources, request,
      open_output(target, sources, tune(request.budget).codec_threads, &monitor));
}

std::unique_ptr<SortOutput> open_folder_output(const Target& target,
                                               const pipeline::Request& request, Monitor& monitor) {
  if (!io::Access::is_file(target)) {
    fail(kUsage, "--split-{} writes a new folder. Give its path with -o.",
         request.selection.split_rows > 0 ? "rows" : "by");
  }
  return std::make_unique<FolderOutput>(io::Access::name(target), request, monitor);
}

}  // namespace rowsort::api
