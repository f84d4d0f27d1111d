#include "ops/numbering.h"

#include <algorithm>
#include <utility>

namespace rowsort::ops {
namespace {

class NumberingSink : public sorting::Sink {
 public:
  NumberingSink(bool ranks, format::CellAppender& appender, io::Output& output,
                std::uint64_t& written)
      : ranks_(ranks), appender_(appender), output_(output), written_(written) {}

  void write(const sorting::SortedRows& rows) override {
    // A step's rows stay in the cache from one pass over them to the next.
    constexpr std::uint32_t kStepBytes = 256 * kKiB;
    for (std::size_t first = 0; first < rows.size;) {
      const auto begin = static_cast<std::uint32_t>(rows.row(first).data() - rows.origin);
      const auto last = static_cast<std::size_t>(
          std::partition_point(rows.ends + first + 1, rows.ends + rows.size,
                               [&](std::uint32_t end) { return end - begin <= kStepBytes; }) -
          rows.ends);
      const sorting::SortedRows step = rows.slice(std::exchange(first, last), last);
      appender_.append(
          {rows.origin, begin, {step.ends, step.size}, ranks_ ? rank(step) : step.counts}, output_);
    }
    written_ += rows.size;
  }

 private:
  // Each row's rank, after its count if it has one.
  const std::uint64_t* rank(const sorting::SortedRows& rows) {
    numbers_.resize(2 * rows.size);
    std::uint64_t* to = numbers_.data();
    const std::uint64_t* count = rows.counts;
    std::uint64_t place = place_;
    std::uint64_t rank = rank_;
    for (const sorting::Boundary boundary : std::span(rows.boundaries, rows.size)) {
      if (count != nullptr) *to++ = *count++;
      place = boundary == sorting::Boundary::kGroup ? 1 : place + 1;
      *to++ = rank = boundary == sorting::Boundary::kTie ? rank : place;
    }
    place_ = place;
    rank_ = rank;
    return numbers_.data();
  }

  bool ranks_;
  format::CellAppender& appender_;
  io::Output& output_;
  std::uint64_t& written_;
  std::uint64_t place_ = 0;  // of the last row in its group
  std::uint64_t rank_ = 0;
  Buffer<std::uint64_t> numbers_;
};

}  // namespace

std::unique_ptr<sorting::Sink> make_numbering_sink(const plan::Selection& selection,
                                                   format::CellAppender& appender,
                                                   io::Output& output, std::uint64_t& written) {
  return std::make_unique<NumberingSink>(!selection.rank.empty(), appender, output, written);
}

}  // namespace rowsort::ops
