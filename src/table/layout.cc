#include "table/layout.h"

#include <algorithm>
#include <deque>
#include <string_view>
#include <unordered_set>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "base/worker_group.h"
#include "detect/detect.h"
#include "format/formats.h"
#include "format/text/window.h"
#include "io/input/loader.h"
#include "keys/unicode.h"

namespace rowsort::table {
namespace {

format::LaterRows find_later_rows(const Layout& layout, const io::Input& input,
                                  const format::Hints& hints) {
  const auto refuse = [&](std::string_view own, std::string_view first) {
    fail(kInput, "{}: it is {}, but {} is {}. Inputs that are sorted together must be alike.",
         input.name(), own, layout.first_name, first);
  };
  // Logs are joined whatever their byte order marks say.
  const bool is_unicode = input.encoding().is_utf16() || layout.encoding.is_utf16();
  const bool joins_unlike = layout.format->joins_unlike_inputs();
  if (input.encoding() != layout.encoding && !joins_unlike &&
      !(is_unicode && layout.format->head().reads_inputs_apart)) {
    refuse("in " + input.encoding().name, "in " + layout.encoding.name);
  }
  const format::Extent all = format::after_bom(input);
  const format::Head& first = layout.format->head();
  const auto alone = [&] {
    format::Hints brief = hints;
    brief.max_rows = format::kRowsCompared;
    return detection::detect(all, brief);
  };
  const auto require_same_kind = [&] {
    if (first.has_signature || !hints.format.empty()) return;
    const format::Head own = alone();
    if (own.has_signature || (own.header && first.is_list)) {
      refuse(own.description + (own.has_signature ? "" : ", with a header"), first.description);
    }
  };
  // With no header to compare, text of any other kind would pass for more rows.
  if (!first.header) require_same_kind();
  std::optional<format::LaterRows> rows;
  try {
    rows = layout.format->find_rows(all, hints, layout.first_name);
  } catch (const Error&) {
    require_same_kind();  // which says more than how the headers differ
    throw;
  }
  if (!rows && joins_unlike) {
    const auto detect = [&](const format::Hints& own) { return detection::detect(all, own); };
    rows = layout.format->find_unlike_rows(all, hints, layout.first_name, detect);
  }
  if (!rows) refuse(alone().description, first.description);
  return std::move(*rows);
}

// All that is learnt from one input, which threads may do side by side.
struct Examined {
  format::Extent rows;
  std::shared_ptr<const format::Format> format;
  format::Footer footer;
  std::uint64_t top_begin = 0;
  format::Style style{};
};

Examined examine(const Layout& layout, const io::Input& input, bool is_first,
                 const format::Hints& hints) {
  format::LaterRows rows = is_first ? format::LaterRows{layout.format->head().data_begin}
                                    : find_later_rows(layout, input, hints);
  std::shared_ptr own = rows.head ? format::open_format(std::move(*rows.head)) : layout.format;
  const format::Footer footer = input.is_whole()
                                    ? own->find_footer({&input, rows.begin, input.size()}, hints)
                                    : format::Footer{input.size()};
  const format::Extent extent{&input, rows.begin, footer.begin};
  if (auto head = own->survey(extent, hints)) own = format::open_format(std::move(*head));
  return {extent, std::move(own), footer, format::after_bom(input).begin};
}

// Examining a file takes a dozen small reads, which for a small one cost more than reading it all.
Examined examine_among_others(const Layout& layout, const io::Input& input, bool is_first,
                              const format::Hints& hints) {
  const std::unique_ptr<io::Input> copy = io::copy_if_small(input);
  Examined found = examine(layout, copy ? *copy : input, is_first, hints);
  found.style = found.format->find_style(found.rows, hints);
  found.rows.input = &input;
  return found;
}

// Of the last few sources, whose formats are likely to be the same.
std::shared_ptr<const format::Format> share(std::shared_ptr<const format::Format> own,
                                            std::span<const TextSource> sources) {
  constexpr std::size_t kMaxCompared = 16;
  for (const TextSource& source : sources.last(std::min(sources.size(), kMaxCompared))) {
    if (source.format == own || source.format->head() == own->head()) return source.format;
  }
  return own;
}

void add_source(const Examined& input, const format::Hints& hints, Layout& layout) {
  // A stream's size is not known, so it has more offsets than it can use.
  constexpr std::uint64_t kStreamOffsets = std::uint64_t{1} << 45;
  std::vector<TextSource>& sources = layout.sources;
  std::uint64_t offset = 0;
  if (!sources.empty()) {
    const io::Input& before = *sources.back().input;
    offset = sources.back().first_offset + (before.is_whole() ? before.size() : kStreamOffsets);
  }
  const bool may_share = layout.format->joins_unlike_inputs();
  TextSource& source = sources.emplace_back(
      input.rows, may_share ? share(input.format, sources) : input.format, offset);
  layout.styles.push_back(input.style);
  source.index = static_cast<std::uint32_t>(sources.size() - 1);
  source.zone = hints.zones.of(source.name());
  source.top_begin = input.top_begin;
  ++layout.inputs;
  layout.count_footer(source, input.footer);
}

constexpr std::uint64_t kOwnFormatBytes = 3 * kKiB;

// It has each name twice, and the place of each column.
std::uint64_t bytes_of(const format::Head& head) {
  if (!head.header) return kOwnFormatBytes;
  return kOwnFormatBytes + 3 * head.header->text.size() +
         (2 * sizeof(std::string) + 8) * head.names.size();
}

// Adds the inputs in their turns, so that of several faults the first is thrown.
class Examiner : public Worker {
 public:
  Examiner(std::span<const io::Input* const> inputs, const format::Hints& hints, Layout& layout,
           Sequencer& turns, std::uint64_t& own_bytes)
      : inputs_(inputs), hints_(hints), layout_(layout), turns_(turns), own_bytes_(own_bytes) {}

  bool claim(std::uint64_t index) override { return index < inputs_.size(); }

  void work(std::uint64_t index) override {
    constexpr std::size_t kMaxWaiting = 16;
    try {
      const auto examine_one = inputs_.size() > 1 ? examine_among_others : examine;
      waiting_.emplace_back(index, examine_one(layout_, *inputs_[index], index == 0, hints_));
    } catch (const Error&) {
      add_all_but(0);
      turns_.await(index);
      throw;
    }
    // A format of its own takes memory that is not yet counted.
    add_all_but(waiting_.back().second.format == layout_.format ? kMaxWaiting : 0);
  }

  void leave(std::uint64_t /*tickets*/) override { add_all_but(0); }

 private:
  // Examining a small input takes little longer than waiting for a turn, so up to `most` are kept
  // until theirs has come.
  void add_all_but(std::size_t most) {
    for (; !waiting_.empty(); waiting_.pop_front()) {
      const auto& [index, input] = waiting_.front();
      if (waiting_.size() <= most && !turns_.has_reached(index)) return;
      turns_.await(index);
      add_source(input, hints_, layout_);
      if (inputs_.size() > 1) layout_.require_one_table();
      if (layout_.sources.back().format == input.format) count_format(*input.format);
      turns_.pass();
    }
  }

  // Uniting them takes a second copy of each. A row's limit is an eighth of the memory.
  void count_format(const format::Format& own) {
    if (&own == layout_.format.get() || !own.joins_unlike_inputs()) return;
    own_bytes_ += bytes_of(own.head());
    if (own_bytes_ <= 2 * hints_.row_limit) return;
    fail(kLimit,
         "{}: the inputs up to this one have more unlike headers than fit in memory. Give a larger "
         "--memory, or sort them in groups.",
         layout_.sources.back().name());
  }

  std::span<const io::Input* const> inputs_;
  const format::Hints& hints_;
  Layout& layout_;
  Sequencer& turns_;
  std::uint64_t& own_bytes_;  // only in a turn
  std::deque<std::pair<std::uint64_t, Examined>> waiting_;
};

}  // namespace

Layout Layout::detect(const io::Input& first, const format::Hints& hints) {
  return {format::open_format(detection::detect(format::after_bom(first), hints)), first.name(),
          first.encoding()};
}

void Layout::add(const io::Input& input, bool is_first, const format::Hints& hints) {
  add_source(examine(*this, input, is_first, hints), hints, *this);
}

void Layout::count_footer(const TextSource& source, const format::Footer& footer) {
  if (footer.next_table && next_table.empty()) next_table = source.locate(*footer.next_table);
  if (footer.subtotal && subtotal.empty()) subtotal = source.locate(*footer.subtotal);
  footer_rows += footer.rows;
  if (footer_doubt || !footer.content_offset) return;
  footer_doubt = {fmt::format("{}: {} is taken for a footer and stays at the end.",
                              source.locate(*footer.content_offset), footer.what),
                  footer.rows};
}

std::vector<std::string> Layout::footer_warnings() const {
  // A count holds for every input, so it would hold back data from one with no such footer.
  const std::uint64_t rows = footer_doubt ? footer_doubt->rows : inputs == 1 ? footer_rows : 0;
  const std::string or_confirm =
      footer_rows == rows * inputs ? fmt::format(", or --footer-rows {} to confirm", rows) : "";
  std::vector<std::string> warnings;
  if (footer_doubt) {
    warnings.push_back(
        fmt::format("{} Use --footer-rows 0 to sort it{}.", footer_doubt->text, or_confirm));
  }
  if (!subtotal.empty()) {
    warnings.push_back(fmt::format(
        "{}: this row looks like a subtotal, and is sorted as data. Use grep -v to take "
        "subtotals out first{}.",
        subtotal, or_confirm));
  }
  return warnings;
}

void Layout::unite(const format::Hints& hints, std::function<void()> find_marks) {
  format::Margins around = margins(hints.row_limit);
  around.styles = styles;
  around.find_marks = std::move(find_marks);
  around.fold_case = keys::fold_case;
  std::optional<format::UnitedHeads> heads = format->unite(around, hints);
  styles = std::vector<format::Style>();
  if (!heads) return;
  uniting_bytes = heads->spent_bytes;
  const auto first = std::exchange(format, format::open_format(std::move(heads->table)));
  std::vector<std::shared_ptr<const format::Format>> own(heads->inputs.size());
  for (std::size_t i = 0; i < sources.size(); ++i) {
    sources[i].is_among_rewritten = heads->rewrites_rows;
    if (sources[i].format == first) sources[i].format = format;
    if (own.empty()) continue;
    const std::size_t chosen = heads->chosen.empty() ? i : heads->chosen[i];
    if (!own[chosen]) own[chosen] = format::open_format(std::move(heads->inputs[chosen]));
    sources[i].format = own[chosen];
  }
}

void Layout::require_one_table() const {
  if (next_table.empty()) return;
  fail(kInput,
       "{}: a second {} table has the keys. Give this file to rowsort by itself, and each "
       "table is sorted alone.",
       next_table, format->head().description);
}

format::Margins Layout::margins(std::uint64_t row_limit) const {
  format::Margins margins{.row_limit = row_limit};
  const format::Head& head = format->head();
  for (const TextSource& source : sources) {
    const io::Input* const input = source.input;
    margins.tops.push_back({input, std::max(head.part_begin, source.top_begin), source.begin});
    margins.top_heads.push_back(&source.format->head());
    if (!input->is_whole()) continue;
    margins.footers.push_back({input, source.end, std::min(input->size(), head.part_end)});
    margins.footer_heads.push_back(&source.format->head());
  }
  return margins;
}

std::uint64_t Layout::data_bytes() const {
  std::uint64_t bytes = 0;
  for (const TextSource& source : sources) bytes += source.size();
  return bytes;
}

std::uint64_t Layout::own_format_bytes() const {
  std::unordered_set<const format::Format*> seen{format.get()};
  std::uint64_t bytes = uniting_bytes;
  for (const TextSource& source : sources) {
    if (seen.insert(source.format.get()).second) bytes += bytes_of(source.format->head());
  }
  return bytes;
}

bool has_rows(const io::Input& input) {
  return input.size() > kUtf8Bom.size() || format::after_bom(input).size() > 0;
}

Layout lay_out(const io::Inputs& inputs, const format::Hints& hints, unsigned threads) {
  std::vector<const io::Input*> filled;
  for (const auto& input : inputs) {
    if (has_rows(*input)) filled.push_back(input.get());
  }
  if (filled.empty()) return {};
  format::Hints with_inputs = hints;
  with_inputs.any_later_input = [&](const auto& test) {
    return std::any_of(filled.begin() + 1, filled.end(),
                       [&](const io::Input* later) { return test(format::after_bom(*later)); });
  };
  Layout layout = Layout::detect(*filled[0], with_inputs);
  // Uniting them takes a second copy of each. A row's limit is an eighth of the memory.
  const std::uint64_t own_bytes = 2 * kOwnFormatBytes * filled.size();
  if (layout.format->head().reads_inputs_apart && own_bytes > 4 * hints.row_limit) {
    fail(kLimit, "{} need --memory {}M or more. Give that, or sort them in groups.",
         counted(filled.size(), "log"), 2 * own_bytes / kMiB + 1);
  }
  layout.sources.reserve(filled.size());
  layout.styles.reserve(filled.size());
  WorkerGroup workers;
  Sequencer turns(workers);
  std::uint64_t counted_bytes = 0;
  const auto examiners = static_cast<unsigned>(std::min<std::size_t>(threads, filled.size()));
  format::Hints each = hints;
  each.threads = std::max(hints.threads / examiners, 1U);
  workers.run(examiners, [&] {
    return std::make_unique<Examiner>(filled, each, layout, turns, counted_bytes);
  });
  layout.unite(hints, [&] {
    for_each_index(filled.size(), threads, [&](std::size_t i) {
      const TextSource& source = layout.sources[i];
      layout.styles[i].decimal_marks =
          source.format->find_marks({source.input, source.begin, source.end}, hints);
    });
  });
  return layout;
}

}  // namespace rowsort::table
