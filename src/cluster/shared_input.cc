#include "cluster/shared_input.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numbers>
#include <optional>

#include "api/request.h"
#include "base/fail.h"
#include "base/text.h"
#include "format/text/window.h"
#include "io/checks.h"
#include "io/compression/compression.h"
#include "io/input/opened_source.h"
#include "io/input/sniff.h"
#include "pipeline/sample.h"
#include "table/planner.h"

namespace rowsort::cluster {
namespace {

class InputView final : public io::Input {
 public:
  InputView(const io::Input& input, std::string name, std::uint64_t first_line)
      : Input(std::move(name), input.size(), input.encoding()),
        input_(input),
        first_line_(first_line) {}

  void read_at(std::uint64_t offset, std::span<char> into) const override {
    input_.read_at(offset, into);
  }
  [[nodiscard]] io::LinePlace line_before(std::uint64_t offset) const override {
    return {std::min(offset, first_line_), 1};
  }

 private:
  const io::Input& input_;
  std::uint64_t first_line_;  // its offset
};

// Nothing if the file is packed.
std::optional<io::Encoding> plain_encoding(std::string_view head, const SharedFile& file,
                                           const Options& options) {
  if (io::compression_of_content(head) != nullptr) return std::nullopt;
  io::Encoding encoding = io::sniff(head, io::stated_encoding(options), printable(file.name));
  return encoding.is_transcoded() ? std::nullopt : std::optional(std::move(encoding));
}

std::string head_of(const io::Input& remote) {
  std::string head(std::min<std::uint64_t>(remote.size(), io::kHeadSize), '\0');
  remote.read_at(0, head);
  return head;
}

io::Inputs open_shared(const SharedFile& file, Task& task, io::Spool& spool) {
  if (auto plain =
          file.remote ? plain_encoding(head_of(*file.remote), file, task.options) : std::nullopt) {
    io::Inputs inputs;
    inputs.push_back(
        io::make_input(printable(file.name), file.remote->size(), std::move(*plain),
                       [remote = file.remote](std::uint64_t offset, std::span<char> into) {
                         remote->read_at(offset, into);
                       }));
    return inputs;
  }
  const Source source = file.remote ? source_of(file) : Source::file(file.path);
  try {
    return io::open_inputs({&source, 1}, api::decoding_for(task.options, task.request.budget),
                           spool, task.monitor);
  } catch (const Error& error) {
    // If the system refused, the path that this machine tried is the more useful.
    const std::string path = printable(file.path);
    const std::string_view message = error.what();
    if (error.kind() == Error::Kind::kSystem || !message.starts_with(path)) throw;
    fail(error.kind(), "{}{}", printable(file.name), message.substr(path.size()));
  }
}

std::string take_sample(const Task& task, const table::Layout& layout, const SharedFile& file,
                        double rate) {
  constexpr double kMinRows = 16;
  constexpr double kMaxBytes = 256 * kMiB;
  const double least = kMinRows * static_cast<double>(layout.format->head().mean_row_bytes);
  const double wanted = rate * static_cast<double>(layout.data_bytes());
  // Inputs whose share is too small to hold rows take turns, which the golden ratio spreads evenly.
  const double turn = std::fmod((file.index - task.shipped.first_input) * std::numbers::phi, 1.0);
  if (wanted <= turn * least) return "";

  pipeline::RowSet rows = task.rows_of(layout.sources[0]);
  Tuning& tuning = rows.tuning;
  tuning.sample_bytes = static_cast<std::uint64_t>(std::min(std::max(wanted, least), kMaxBytes));
  // Requests must be few, and they wait side by side.
  constexpr std::uint64_t kRemoteWindowBytes = 16 * kKiB;
  if (file.remote) {
    tuning.threads = 16;
    tuning.windows_per_thread = 2;
  }
  // With buckets to spare, the size alone bounds the sample.
  const pipeline::Sample sample =
      sample_rows(rows, UINT32_MAX, file.remote ? kRemoteWindowBytes : pipeline::kMinWindowBytes);
  Bytes text(0);
  for (const auto& part : sample.parts) part->copy(part->begin, part->stop, text);
  return std::string(text.view());
}

}  // namespace

Source source_of(const SharedFile& file) {
  if (!file.remote) return Source::file(file.name);
  return Source::reader(
      [remote = file.remote, offset = std::uint64_t{0}](char* data, std::size_t size) mutable {
        size = std::min<std::uint64_t>(size, remote->size() - offset);
        remote->read_at(std::exchange(offset, offset + size), {data, size});
        return size;
      },
      file.name);
}

Storage find_storage(const SharedFile& file, const Options& options) {
  if (file.remote) {
    return {file.remote->size(), !plain_encoding(head_of(*file.remote), file, options)};
  }
  const Source source = Source::file(file.name);
  const std::string name = printable(file.name);
  io::check_sources({&source, 1}, nullptr);
  if (!std::filesystem::is_regular_file(file.name)) {
    fail(kUsage, "{}: executors can read only regular files. Save it on storage that they share.",
         name);
  }
  Monitor monitor(options);
  const io::OpenedSource opened(source, monitor);
  return {opened.size().value_or(0), !plain_encoding(opened.head(), file, options)};
}

SharedInput::SharedInput(const SharedFile& file, Task& task)
    : spool_(tune(task.request.budget).spool_bytes, task.request.budget.temp_dir),
      opened_(open_shared(file, task, spool_)),
      named_(std::make_unique<InputView>(*opened_.front(), printable(file.name), 0)) {
  task.request.budget.spooled = spool_.resident_bytes();
  if (named_->size() >= kOffsetsPerInput) {
    fail(kLimit, "{}: on a cluster, one input may hold less than {}. Cut it into several.",
         named_->name(), byte_size(kOffsetsPerInput));
  }
}

std::unique_ptr<io::Input> counted_from(const io::Input& input, std::uint64_t begin) {
  return std::make_unique<InputView>(input, input.name(), begin);
}

std::uint64_t count_lines(const io::Input& input, std::uint64_t begin, std::uint64_t end,
                          format::RowEnds ends) {
  // The bytes before show whether the first is part of a line end that has begun.
  const std::uint64_t before = std::min<std::uint64_t>(begin, format::kMaxReturns);
  const auto tail = counted_from(input, begin - before);
  return format::line_at(*tail, end, ends) - format::line_at(*tail, begin, ends);
}

Inspection inspect(Task& task, const SharedFile& file, double rate) {
  const DistributedPlan& shipped = task.shipped;
  const SharedInput input(file, task);
  const bool is_first = file.index == shipped.first_input;
  Inspection found;
  found.index = file.index;
  found.size = input->size();
  if (!table::has_rows(*input)) {
    // If no input has rows, the first one's byte order mark is all that there is to keep.
    if (is_first) found.top = format::read_some(*input, 0, input->size());
    return found;
  }

  table::Layout layout = task.layout();
  const format::Hints hints = table::hints_for(task.request);
  layout.add(*input, is_first, hints);
  layout.require_one_table();
  const table::TextSource& source = layout.sources[0];
  if (source.format != layout.format) found.own_head = source.format->head();
  const format::Extent rows{source.input, source.begin, source.end};
  found.style = source.format->find_style(rows, hints);
  found.style.decimal_marks = source.format->find_marks(rows, hints);
  found.data_begin = source.begin;
  found.data_end = source.end;
  found.top = format::read_some(*input, 0, found.data_begin);
  found.footer = format::read_some(*input, found.data_end, input->size());
  found.footer_rows = layout.footer_rows;
  found.footer_doubt = layout.footer_doubt;
  found.subtotal = layout.subtotal;
  found.sample = take_sample(task, layout, file, rate);
  return found;
}

}  // namespace rowsort::cluster
