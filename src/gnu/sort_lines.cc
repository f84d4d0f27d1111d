#include "gnu/modes.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "gnu/line_encoder.h"
#include "gnu/line_ranges.h"
#include "gnu/output.h"
#include "pipeline/driver.h"

namespace rowsort::gnu {
namespace {

// The lines of an input that start in a range, in memory.
class LineWindow {
 public:
  explicit LineWindow(char terminator) : terminator_(terminator) {}

  // It reads `overhang` more at once, and then goes on for the last line; but that is left out if
  // it would take more than `most` bytes in all.
  void load(const io::Input& input, std::uint64_t begin, std::uint64_t stop, std::uint64_t overhang,
            std::uint64_t most) {
    origin_ = left_after(begin, 1);  // the byte before tells whether a line starts there
    const std::uint64_t available = input.size() - origin_;
    const auto read_more = [&](std::uint64_t bytes) {
      const std::size_t size = text_.size();
      text_.resize(std::min(size + bytes, available));
      input.read_at(origin_ + size, {text_.data() + size, text_.end()});
      if (text_.size() == available && text_.back() != terminator_) text_.push_back(terminator_);
    };
    const std::size_t owned = stop - origin_;
    text_.clear();
    read_more(owned + overhang);

    const std::size_t first =
        begin == 0 ? 0 : text_.view().substr(0, owned - 1).find(terminator_) + 1;
    if (begin > 0 && first == 0) {
      lines_ = text_.view().substr(owned, 0);
      return;
    }
    std::size_t last = text_.view().find(terminator_, owned - 1);
    while (last == std::string_view::npos && text_.size() < most) {
      const std::size_t searched = text_.size();
      if (searched - owned > kMaxLineBytes) refuse_long_line();
      read_more(searched / 4 + 1);
      last = text_.view().find(terminator_, searched);
    }
    if (last == std::string_view::npos) last = text_.view().rfind(terminator_);
    lines_ = text_.view().substr(first, last + 1 - first);
  }

  [[nodiscard]] std::string_view lines() const { return lines_; }
  // Of the first line; or if none starts in the range, its stop.
  [[nodiscard]] std::uint64_t position() const { return origin_ + (lines_.data() - text_.data()); }

 private:
  char terminator_;
  std::uint64_t origin_ = 0;
  Bytes text_;
  std::string_view lines_;
};

// If a key ends with its line, the payload is only the size of that.
class LineReader final : public pipeline::RowReader {
 public:
  LineReader(const pipeline::ReadPlan& plan, const Order& order)
      : RowReader(plan),
        window_(order.terminator),
        encoder_(order, plan.prefixes),
        has_tails_(line_code(order).has_value()) {}

  void turn_to(const io::Input& input) { input_ = &input; }

  void open(std::uint64_t begin, std::uint64_t stop) override {
    position_ = begin;
    stop_ = stop;
    has_lines_ = false;
  }

  void open_guessing(std::uint64_t begin, std::uint64_t stop) override {
    open(begin, stop);
    load(usual_bytes());
  }

  void read(const MakeRoom& make_room) override {
    rows_ = {};
    stats_.rows = 0;
    if (done()) return;
    if (!has_lines_) load(make_room ? UINT64_MAX : usual_bytes());
    if (!has_lines_) return;
    encode();
    if (const std::uint64_t bytes = window_.lines().size(); make_room && bytes > usual_bytes()) {
      make_room(2 * (bytes + keys_.size()));
    }
  }

 private:
  [[nodiscard]] std::uint64_t usual_bytes() const { return 2 * plan_.tuning.keyed_bytes; }

  void load(std::uint64_t most) {
    const std::uint64_t stop = std::min(stop_, position_ + plan_.tuning.chunk_bytes);
    window_.load(*input_, position_, stop, plan_.tuning.overhang_bytes, most);
    position_ = window_.position();
    encoder_.open(window_.lines());
    has_lines_ = !encoder_.done();
  }

  void encode() {
    const std::size_t size = stats_.rows = encoder_.encode(keys_, plan_.tuning.keyed_bytes);
    const std::uint32_t* const keys = encoder_.key_bounds();
    const std::uint32_t* const lines = encoder_.line_bounds();
    position_ = window_.position() + lines[size];
    has_lines_ = !encoder_.done();
    rows_ = {size, keys_.data(), keys, keys + 1, window_.lines().data(), lines, lines + 1};
    if (!has_tails_) return;

    tails_.resize(size * sizeof(std::uint32_t));
    tail_bounds_.resize(size + 1);
    char* const tails = tails_.data();
    std::uint32_t* const bounds = tail_bounds_.data();
    std::uint32_t end = bounds[0] = 0;
    for (std::size_t i = 0; i < size; ++i) {
      bounds[i + 1] = end += sorting::write_tail_size(lines[i + 1] - lines[i], tails + end);
    }
    rows_ = {size, keys_.data(), keys, keys + 1, tails, bounds, bounds + 1};
  }

  const io::Input* input_ = nullptr;
  LineWindow window_;
  LineEncoder encoder_;
  bool has_tails_;
  bool has_lines_ = false;  // in the window, that are not yet encoded
  Bytes keys_;
  Bytes tails_;
  Buffer<std::uint32_t> tail_bounds_;
};

class LineSource final : public pipeline::RowSource {
 public:
  LineSource(std::unique_ptr<io::Input> input, const Order& order, std::uint64_t mean_bytes)
      : input_(std::move(input)), order_(order), mean_bytes_(mean_bytes) {
    stop = input_->size();
  }

  [[nodiscard]] pipeline::RowTraits traits() const override {
    return {.mean_bytes = mean_bytes_, .key_tails = line_code(order_).has_value()};
  }

  pipeline::RowReader& reader(pipeline::ReaderCache& cache) const override {
    auto& reader = cache.get<LineReader>(order_);
    reader.turn_to(*input_);
    return reader;
  }

  [[nodiscard]] std::unique_ptr<RowSource> sample(std::span<const std::uint64_t> starts,
                                                  std::uint64_t length) const override {
    LineWindow window(order_.terminator);
    Bytes lines(0);
    const std::uint64_t most =
        2 * starts.size() * length;  // lines may be far longer than the first
    for (const std::uint64_t start : starts) {
      if (lines.size() > most) break;
      window.load(*input_, start, std::min(start + length, stop), 2 * mean_bytes_, most);
      lines.append(window.lines());
    }
    return std::make_unique<LineSource>(io::held_input({}, std::move(lines), {}), order_,
                                        mean_bytes_);
  }

 private:
  std::unique_ptr<io::Input> input_;
  const Order& order_;
  std::uint64_t mean_bytes_;
};

std::uint64_t mean_line_bytes(const io::Input& input, char terminator) {
  Bytes head(std::min(input.size(), 16 * kKiB));
  input.read_at(0, head);
  return head.size() / (std::ranges::count(head, terminator) + 1) + 1;
}

}  // namespace

void sort_lines(const Settings& settings, const AdjustTuning& adjust) {
  const Order& order = settings.order;
  check_readable(settings.files);
  LineWriter writer(settings, line_code(order));
  Resources resources(settings, adjust);
  io::Inputs inputs = open_ranges(settings.files, order.terminator, resources);
  if (inputs.empty()) return writer.finish();

  Workload workload{.mean_row_bytes = mean_line_bytes(*inputs.front(), order.terminator),
                    .inputs = inputs.size()};
  std::vector<std::unique_ptr<LineSource>> sources;
  pipeline::RowSet rows;
  for (auto& input : inputs) {
    sources.push_back(
        std::make_unique<LineSource>(std::move(input), order, workload.mean_row_bytes));
    sources.back()->first_offset = workload.bytes;
    workload.bytes += sources.back()->size();
    rows.sources.push_back(sources.back().get());
  }
  Budget budget = resources.budget();
  budget.spooled = resources.spool().resident_bytes();
  rows.tuning = tune(budget, workload);

  const Options no_callbacks;
  Monitor monitor(no_callbacks);
  pipeline::Driver driver(std::move(rows), {.unique = settings.unique}, monitor);
  driver.sort();  // lines have no format to contradict
  driver.write(writer);
}

}  // namespace rowsort::gnu
