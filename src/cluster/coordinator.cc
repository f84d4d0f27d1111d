#include "cluster/coordinator.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "cluster/routes.h"
#include "cluster/shared_input.h"
#include "format/formats.h"
#include "format/text/window.h"
#include "io/input/loader.h"
#include "table/diagnostics.h"
#include "table/planner.h"
#include "table/text_writer.h"

namespace rowsort::cluster {
namespace {

struct StartIsTooShort {};

// Stands in for an input that goes on after `start`, which must outlive it.
std::unique_ptr<io::Input> continued(const io::Input& start) {
  return io::make_input(start.name(), kOffsetsPerInput, start.encoding(),
                        [&start](std::uint64_t offset, std::span<char> into) {
                          if (offset + into.size() > start.size()) throw StartIsTooShort();
                          start.read_at(offset, into);
                        });
}

}  // namespace

Coordinator::Coordinator(const Options& options, std::vector<SharedFile> files, bool is_retry)
    : task_(options, {}), files_(std::move(files)) {
  if (files_.size() > kMaxInputs) {
    fail(kLimit, "a cluster sorts at most {} inputs at once. Join some.", with_commas(kMaxInputs));
  }
  std::vector<std::string> names;
  names.reserve(files_.size());
  for (const SharedFile& file : files_) names.push_back(printable(file.name));
  task_.request.hints.zones.require_matches(names);
  task_.shipped.is_retry = task_.request.hints.is_retry = is_retry;
  constexpr std::size_t kPastByteOrderMark = 4;
  for (const SharedFile& file : files_) {
    const auto start =
        io::open_start(source_of(file), io::stated_encoding(options), kPastByteOrderMark);
    if (file.index == 0) task_.shipped.key.rules.encoding = start->encoding();
    if (table::has_rows(*start)) {
      plan_from(file);
      break;
    }
  }
}

// A packed input is unpacked only as far as detection turns out to read.
void Coordinator::plan_from(const SharedFile& file) {
  task_.shipped.first_input = file.index;
  const auto start_of = [&](const SharedFile& each, std::size_t size) {
    return io::open_start(source_of(each), io::stated_encoding(task_.options), size);
  };
  format::Hints hints = table::hints_for(task_.request);
  hints.any_later_input = [&](const auto& test) {
    return std::any_of(files_.begin() + file.index + 1, files_.end(), [&](const SharedFile& later) {
      const auto start = start_of(later, 256 * kKiB);
      return table::has_rows(*start) && test(format::after_bom(*start));
    });
  };
  for (std::size_t size = 4 * kMiB;; size *= 4) {
    start_ = start_of(file, size);
    hints.reach = start_->size() < size ? UINT64_MAX : 4 * kMiB - 64 * kKiB;
    try {
      const auto whole = continued(*start_);
      layout_ = table::Layout::detect(start_->size() < size ? *start_ : *whole, hints);
      break;
    } catch (const StartIsTooShort&) {
      continue;
    }
  }
  if (!layout_.format->is_splittable()) {
    fail(kUsage, "{}: the format {} is not supported on Spark. Use rowsort itself for that.",
         layout_.first_name, layout_.format->head().format);
  }
  const std::uint64_t begin = layout_.format->head().data_begin;
  layout_.sources.emplace_back(format::Extent{start_.get(), begin, begin}, layout_.format);
  around_ = {layout_.format, layout_.first_name, layout_.encoding};
  task_.shipped.first_name = layout_.first_name;
  task_.shipped.format = layout_.format;
  // A key may be a column of a later input alone.
  if (files_.size() == 1 || !layout_.format->head().reads_inputs_apart) {
    task_.shipped.key = table::resolve_keys(task_.request, layout_);
  }
  task_.shipped.key.rules.encoding = layout_.encoding;
}

void Coordinator::add(const Inspection& inspection) {
  const std::uint64_t bytes = inspection.data_end - inspection.data_begin;
  if (bytes > 0) layout_.sources.front().stop += bytes;  // so that it counts every input's rows
  sample_.table_bytes += bytes;
  add_outline(inspection);
  if (!inspection.sample.empty()) {
    sample_texts_.emplace_back(around_.sources.size() - 1, Bytes())
        .second.append(inspection.sample);
  }
  layout_.footer_rows += inspection.footer_rows;
  layout_.inputs = around_.sources.size();
  if (!layout_.footer_doubt) layout_.footer_doubt = inspection.footer_doubt;
  if (layout_.subtotal.empty()) layout_.subtotal = inspection.subtotal;
}

void Coordinator::add_outline(const Inspection& inspection) {
  if (inspection.data_end == 0 && inspection.footer.empty()) {
    mark_ += inspection.top;
    return;
  }
  const std::string& text = outline_texts_.emplace_back(inspection.top + inspection.footer);
  const io::Input& outline = *outlines_.emplace_back(
      io::viewed_input(printable(files_[inspection.index].name), text, layout_.encoding));
  const auto own = inspection.own_head ? format::open_format(*inspection.own_head) : layout_.format;
  const std::uint64_t rows = inspection.data_begin;
  table::TextSource source({&outline, rows, rows}, own, inspection.index * kOffsetsPerInput);
  source.top_begin = std::min(rows, format::after_bom(outline).begin);
  source.index = inspection.index;
  source.zone = task_.request.hints.zones.of(source.name());
  around_.sources.push_back(std::move(source));
  around_.styles.push_back(inspection.style);
}

pipeline::RowSet Coordinator::sampled_rows() const {
  const DistributedPlan& shipped = task_.shipped;
  pipeline::RowSet rows{{sample_.parts[0].get()}, shipped.key, task_.tuning(sample_.size())};
  // An estimate stops when its keys take about this much, and a sample in input order must not.
  rows.tuning.sample_bytes = UINT64_MAX / 4;
  return rows;
}

void Coordinator::unite() {
  around_.unite(table::hints_for(task_.request));
  task_.shipped.format = layout_.sources[0].format = layout_.format = around_.format;
  for (const table::TextSource& source : around_.sources) {
    if (source.format == around_.format) continue;
    task_.shipped.own_heads[source.index] = source.format->head();
    layout_.sources.push_back(source);  // for the report
  }
}

void Coordinator::ship_origins() {
  const ops::Selection selection = table::selection_for(task_.request, around_);
  task_.shipped.marks_sources = selection.marks_sources;
  for (const auto& [prefix, line_end, banner] : table::find_origins(selection, around_)) {
    // Only a task finds out which of an input's rows is the first that is kept.
    if (banner.size() > 0 && selection.unique) {
      fail(kUsage,
           "{}: on Spark, -u and --count cannot keep the lines above its first entry in their "
           "place. Give -H, which puts them on top.",
           banner.input->name());
    }
    task_.shipped.origins.push_back(
        {prefix, line_end,
         banner.size() > 0 ? format::read_some(*banner.input, banner.begin, banner.size()) : ""});
  }
}

void Coordinator::guess_types() {
  if (!layout_.format) return;
  unite();
  ship_origins();
  task_.shipped.key = table::resolve_keys(task_.request, layout_);
  table::plan_window(task_.request.hints, around_, task_.shipped.key);

  if (sample_texts_.empty()) sample_texts_.emplace_back(0, Bytes(0));
  for (auto& [index, text] : std::exchange(sample_texts_, {})) {
    sample_.parts.push_back(around_.sources[index].holding(std::move(text)));
  }
  pipeline::RowSet rows = sampled_rows();
  pipeline::guess_types(sample_, rows);
  task_.shipped.key = std::move(rows.key);
}

std::optional<std::vector<std::size_t>> Coordinator::next_scan() const {
  const auto mode = types_.next_scan();
  return mode ? std::optional(mode->profiled) : std::nullopt;
}

std::size_t Coordinator::choose_routes(std::size_t partitions) {
  if (!layout_.format) return 1;
  // Under --unique and --count, ties must meet. A shuffle leaves none.
  const ops::Selection& selection = task_.request.selection;
  pipeline::RowSet rows = sampled_rows();
  partitions =
      cluster::choose_routes(sample_, partitions, !selection.unique && !selection.shuffle_seed,
                             rows, task_.shipped.routes);
  task_.shipped.keyed_bytes_per_byte = rows.keyed_bytes_per_byte;
  return partitions;
}

void Coordinator::take(std::span<const pipeline::ScanStats> splits) {
  keys::KeyPlan& plan = task_.shipped.key;
  pipeline::ScanStats total(plan.keys.size());
  std::vector<ShippedOrigin>& origins = task_.shipped.origins;
  const bool has_partitioned = types_.next_scan().value().keys;
  if (has_partitioned) {
    remarks_.clear();
    for (ShippedOrigin& origin : origins) origin.first_partition = UINT32_MAX;
  }
  for (const pipeline::ScanStats& split : splits) {
    total.add(split);
    if (has_partitioned && !origins.empty()) {
      std::uint32_t& first = origins[split.input].first_partition;
      first = std::min(first, split.first_partition);
    }
    if (split.remark_text.empty()) continue;
    const auto after = std::ranges::upper_bound(around_.sources, split.remarks.first_offset, {},
                                                &table::TextSource::first_offset);
    remarks_.add(after[-1], split.remark_text);
  }
  types_.take(std::move(total), plan);
}

Report Coordinator::report(const LineAt& line_at) const {
  if (!layout_.format) return {};
  const auto locate = [&](std::uint64_t offset) {
    const std::size_t input = offset / kOffsetsPerInput;
    return fmt::format("{}:{}", printable(files_[input].name),
                       line_at(input, offset % kOffsetsPerInput));
  };
  return table::diagnose(task_.request, layout_, shipped().key, types_, locate);
}

std::pair<std::string, std::string> Coordinator::margins() const { return margins(task_.request); }

std::pair<std::string, std::string> Coordinator::margins(const pipeline::Request& request) const {
  if (!layout_.format) return {mark_, ""};
  std::string text;
  const auto output = io::open_output(Target::buffer(text), {}, 1);
  table::TableWriter writer({request, around_, shipped().key, remarks_}, *output);
  writer.start(std::nullopt);
  output->flush();
  const std::size_t top_size = text.size();
  writer.finish();
  output->commit();
  return {text.substr(0, top_size), text.substr(top_size)};
}

PartTops Coordinator::divide_top() const {
  pipeline::Request unnamed = task_.request;
  unnamed.selection.with_filename = false;
  const std::string plain = margins(unnamed).first;
  const auto input = io::viewed_input("", plain, {});
  const format::Extent rows = format::after_bom(*input);
  const format::Extent header = layout_.format ? layout_.format->header_in(rows) : rows;

  // Names move each offset on, by one for each line above it.
  const std::string top = margins().first;
  const auto moved = [&](std::uint64_t offset) {
    if (top.size() == plain.size()) return offset;
    const ShippedOrigin& first = shipped().origins[shipped().first_input];
    const auto lines = std::ranges::count(plain.substr(0, offset), first.line_end);
    return offset + first.prefix.size() * static_cast<std::uint64_t>(lines);
  };
  const std::uint64_t begin = moved(header.begin);
  const std::string mark = top.substr(0, rows.begin);
  return {top.substr(0, begin > rows.begin ? begin : 0), mark + top.substr(begin),
          mark + top.substr(begin, moved(header.end) - begin)};
}

}  // namespace rowsort::cluster
