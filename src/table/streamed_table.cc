#include "table/streamed_table.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "table/planner.h"

namespace rowsort::table {
namespace {

// Null if the input is whole.
io::StreamInput* still_arriving(io::Input& input) {
  return input.is_whole() ? nullptr : dynamic_cast<io::StreamInput*>(&input);
}

// A stream's first lines may all be its top, as in a genome's header. It then needs more.
Layout lay_out_streams(const io::Inputs& inputs, const format::Hints& hints) {
  for (;;) {
    Layout layout = lay_out(inputs, hints);
    bool has_grown = false;
    auto source = layout.sources.begin();
    for (const auto& input : inputs) {
      if (!has_rows(*input)) continue;
      const std::uint64_t top = source++->begin;
      io::StreamInput* const stream = still_arriving(*input);
      if (stream == nullptr || 4 * top < 3 * stream->size()) continue;
      if (top > hints.row_limit) {
        fail(kLimit, "{}: what stands above a stream's first row cannot be longer than {}",
             stream->name(), format::row_limit_advice(hints.row_limit));
      }
      const std::uint64_t size = stream->size();
      for (std::uint64_t bytes = 2 * size;
           stream->size() <= size && !stream->is_whole() && bytes <= 4 * hints.row_limit;
           bytes *= 2) {
        stream->receive_start(UINT64_MAX, bytes, hints.row_limit);
      }
      has_grown = has_grown || stream->size() > size;
    }
    if (!has_grown) return layout;
  }
}

pipeline::RowSet plan_streams(const pipeline::Request& request, const Layout& layout) {
  // The size of a stream is not known, and the tuning for a large table suits any.
  pipeline::RowSet rows = plan_rows(request, layout, request.budget, 1024 * kMiB);
  if (rows.key.numbers_rows()) {
    fail(kUsage,
         "row() does not combine with --presorted, which does not count an input's rows before it "
         "reads the next input");
  }
  return rows;
}

[[noreturn]] void refuse_misread(std::string_view place, const format::Misread& misread) {
  fail(kInput,
       "{}: a row here or soon after contradicts the first rows, from which --presorted takes the "
       "format. {}eave out --presorted.",
       place, misread.cure.empty() ? "L" : std::string(misread.cure) + ", or l");
}

}  // namespace

std::unique_ptr<StreamedTable> StreamedTable::open(const pipeline::Request& request,
                                                   const io::Inputs& inputs, Monitor& monitor) {
  format::Hints hints = hints_for(request);
  for (;; hints.is_retry = true) {
    Layout layout = lay_out_streams(inputs, hints);
    if (layout.sources.empty()) return nullptr;
    if (!layout.next_table.empty()) refuse_document(layout.first_name, *layout.format);
    try {
      return std::make_unique<StreamedTable>(request, inputs, hints, std::move(layout), monitor);
    } catch (const format::Misread& misread) {
      if (hints.is_retry) refuse_misread(inputs.front()->name(), misread);
    }
  }
}

StreamedTable::StreamedTable(const pipeline::Request& request, const io::Inputs& inputs,
                             format::Hints its_hints, Layout its_layout, Monitor& monitor)
    : hints(std::move(its_hints)),
      layout(std::move(its_layout)),
      rows(plan_streams(request, layout)),
      row_streams(open_rows(inputs)),
      types(request, layout, rows, monitor, row_streams) {}

std::vector<RowStream> StreamedTable::open_rows(const io::Inputs& inputs) {
  std::vector<RowStream> all;
  all.reserve(layout.sources.size());
  for (const auto& input : inputs) {
    if (!has_rows(*input)) continue;
    const auto* const stream = dynamic_cast<const io::StreamInput*>(input.get());
    takes_turns = takes_turns || (stream != nullptr && stream->takes_turns());
    streams.push_back(still_arriving(*input));
    all.emplace_back(layout.sources[all.size()], streams.back(), hints);
  }
  return all;
}

bool StreamedTable::read(std::size_t source, std::uint64_t bytes, Readers& readers,
                         Monitor& monitor) {
  RowStream& stream = row_streams[source];
  stream.drop_old_rows();
  const std::uint64_t first_rows = left_after(types.first_rows_end(source), stream.end());
  bytes = std::min({bytes, rows.tuning.chunk_bytes, first_rows > 0 ? first_rows : bytes});
  try {
    if (!stream.read(readers.keyed, bytes)) return false;
  } catch (const format::Misread& misread) {
    refuse_misread(layout.sources[source].locate(stream.end()), misread);
  }
  if (const std::string_view text = readers.keyed.remarks(); !text.empty()) {
    remarks.add(layout.sources[source], text);
  }
  if (readers.keyed.stats().rows > 0)
    types.take(stream, first_rows > 0, readers.keyed, readers.profiler);
  monitor.advance(stream.end() - stream.begin());
  return true;
}

// Whether a stream has ended when a limit is reached is a matter of timing, so it has no footer.
// So is which remarks have been read.
void StreamedTable::end_streams(bool has_read_all) {
  if (!has_read_all) remarks.clear();
  for (std::size_t i = 0; i < streams.size(); ++i) {
    if (streams[i] == nullptr) continue;
    if (has_read_all) {
      layout.count_footer(layout.sources[i], *row_streams[i].footer());
    } else {
      layout.sources[i].end = streams[i]->size();
    }
  }
}

TableWriter::Contents StreamedTable::contents(const pipeline::Request& request) const {
  format::Anomalies any;
  any.fill({.count = 1});
  return {request, layout, rows.key, remarks, any};
}

}  // namespace rowsort::table
