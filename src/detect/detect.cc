#include "detect/detect.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <exception>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "base/fail.h"
#include "format/formats.h"
#include "format/text/window.h"
#include "io/input/input.h"
#include "keys/encode/encoder.h"
#include "keys/infer/inference.h"
#include "keys/types.h"

namespace rowsort::detection {
namespace {

using format::Candidate;
using format::Candidates;
using format::Evidence;
using format::Extent;
using format::FormatType;
using format::Head;
using format::Hints;
using format::Signature;

// The start of an input, which is read once for all the formats that look at it. It has the input's
// offsets. A format that reads further, as Markdown does to find its table, reaches the input
// itself. For one thread.
class CachedStart : public io::Input {
 public:
  // `input` must outlive it.
  explicit CachedStart(const io::Input& input)
      : Input(input.name(), input.size(), input.encoding()), input_(input) {}

  void read_at(std::uint64_t offset, std::span<char> into) const override {
    constexpr std::uint64_t kMaxBytes = 512 * kKiB;
    const std::uint64_t end = offset + into.size();
    const std::size_t held = start_.size();
    if (end > held && (end > kMaxBytes || offset > held + 4 * kKiB)) {
      return input_.read_at(offset, into);
    }
    if (end > held) {
      start_.reserve(std::min(size(), kMaxBytes));  // so that it never moves
      input_.read_at(held, {start_.room(end - held), end - held});
      start_.resize(end);
    }
    start_.view().copy(into.data(), into.size(), offset);
  }

  [[nodiscard]] bool is_whole() const override { return input_.is_whole(); }
  [[nodiscard]] bool has_gaps() const override { return input_.has_gaps(); }
  [[nodiscard]] io::LinePlace line_before(std::uint64_t offset) const override {
    return input_.line_before(offset);
  }

 private:
  const io::Input& input_;
  mutable Bytes start_;  // as far as it has been asked for
};

template <auto Member>
std::uint64_t value_of(const Evidence& evidence) {
  return static_cast<std::uint64_t>(evidence.*Member);
}

std::uint64_t earliness(const Evidence& evidence) { return ~evidence.first_row; }

struct Field {
  std::uint64_t (*value)(const Evidence&);  // more is better
  std::string_view lack;
  std::string_view sign{};  // unless it only breaks ties, or the head says it better
};

// Evidence is compared field by field, with no weights: the first that differs decides.
constexpr auto kFields = std::to_array<Field>({
    {value_of<&Evidence::signature>, "has no signature as strong",
     "it has that format's signature"},
    {value_of<&Evidence::has_keys>, "lacks the keys"},
    {value_of<&Evidence::is_one_value>, "would cut a value in parts",
     "its lines start with one value"},
    {value_of<&Evidence::has_header>, "has less sign of a header"},
    {value_of<&Evidence::has_name>, "does not suit the file's name", "the file's name suits it"},
    {value_of<&Evidence::is_even>, "has no even columns", "its rows have one width"},
    {value_of<&Evidence::has_delimiter>, "has no delimiter", "a delimiter divides them"},
    {value_of<&Evidence::needs_alignment>, "would misread a cell",
     "cells hold blanks or are empty"},
    {earliness, "starts further down"},
    {value_of<&Evidence::even_rows>, "gives fewer rows one width"},
    {value_of<&Evidence::has_tabs>, "yields to tabs"},
    {value_of<&Evidence::typed_columns>, "has fewer columns of values"},
    {value_of<&Evidence::columns>, "has fewer columns"},
});

const Field* deciding_field(const Evidence& one, const Evidence& other) {
  const auto* const field = std::ranges::find_if(
      kFields, [&](const Field& each) { return each.value(one) != each.value(other); });
  return field == kFields.end() ? nullptr : field;
}

bool outweighs(const Evidence& one, const Evidence& other) {
  const Field* const field = deciding_field(one, other);
  return field != nullptr && field->value(one) > field->value(other);
}

struct Proposal : Candidate {
  const FormatType* type;
};

// A fault in an input that a format claims is reported only if that format wins.
Candidates ask(const FormatType& type, const Extent& input, const Hints& hints) {
  Candidates own;
  try {
    type.propose(input, hints, own);
  } catch (const Error& error) {
    if (type.signature == Signature::kNone || error.system_code() != 0) throw;
    own = {{"another format, with a fault", "", {.first_row = input.end}}};
    own[0].head = [fault = std::current_exception()]() -> Head { std::rethrow_exception(fault); };
  }
  for (Candidate& candidate : own) {
    candidate.evidence.signature = type.signature;
    if (type.is_named != nullptr) candidate.evidence.has_name = type.is_named(input.input->name());
  }
  return own;
}

// The best first. It leaves out the formats that could no longer win.
std::vector<Proposal> rank_candidates(const Extent& input, const Hints& hints) {
  std::vector<Proposal> all;
  for (const FormatType* type : format::format_types()) {
    if (!hints.format.empty() && hints.format != type->name) continue;
    const Signature found = all.empty() ? Signature::kNone : all[0].evidence.signature;
    if (found > type->signature || found == Signature::kStart) break;
    for (Candidate& candidate : ask(*type, input, hints)) {
      all.push_back({std::move(candidate), type});
    }
  }
  std::ranges::stable_sort(all, outweighs, &Proposal::evidence);
  return all;
}

void explain(const Candidate& winner, const Candidate* next, Head& head) {
  std::vector<std::string_view> signs;
  for (const Field& field : kFields) {
    if (!field.sign.empty() && field.value(winner.evidence) != 0) signs.push_back(field.sign);
  }
  if (!head.evidence.empty()) signs.emplace_back(head.evidence);  // the sign of its header
  head.evidence = fmt::format("{}", fmt::join(signs, "; "));
  if (next == nullptr) return;
  const Field* const field = deciding_field(winner.evidence, next->evidence);
  head.runner_up = fmt::format("{}, which {}", next->description,
                               field != nullptr ? field->lack : "has no better evidence");
  if (field != nullptr || !winner.evidence.has_delimiter) return;
  head.doubts.push_back(
      {head.header ? head.header->begin : head.data_begin,
       fmt::format("it is read as {}, but may as well be {}. Use {} if it is, or {} to confirm.",
                   winner.description, next->description, next->option, winner.option)});
}

}  // namespace

Head detect(const Extent& input, const Hints& hints) {
  const CachedStart cached(*input.input);
  const Extent sampled{&cached, input.begin, input.end};
  const std::vector<Proposal> ranked = rank_candidates(sampled, hints);
  const Proposal& winner = ranked.front();
  Head head = winner.head();
  if (head.format.empty()) head.format = winner.type->name;
  if (head.description.empty()) head.description = winner.description;
  head.has_signature = winner.evidence.signature != Signature::kNone;
  explain(winner, ranked.size() > 1 ? &ranked[1] : nullptr, head);
  for (const FormatType* type : format::format_types()) {
    if (type->doubt != nullptr && !head.has_signature && type->is_named(cached.name())) {
      type->doubt(sampled, hints, head);
    }
  }
  if (hints.zero_terminated && head.dialect.row_ends != format::RowEnds::kNul) {
    fail(kUsage, "--zero-terminated does not apply to --format {}", head.format);
  }
  if (hints.indented) {
    head.root_indent = format::indent_of(format::read_some(cached, head.data_begin, kKiB));
  }
  return head;
}

format::Fit fit_cell(std::span<const std::string> column, std::string_view cell) {
  Bytes text;
  text.append(cell);
  for (const std::string& other : column) text.append(other);
  std::vector<std::string_view> cells{text.view().substr(0, cell.size())};
  for (const std::string& other : column) cells.emplace_back(cells.back().end(), other.size());

  // The cell has its say in the type, since it alone may show a unit or a decimal mark.
  const keys::ColumnKey key;
  const keys::CellRules rules;
  keys::ColumnStats profile;
  keys::Encoder examiner(key, {}, rules);
  examiner.skim({cells}, profile);
  const keys::ResolvedType type = keys::choose(key, rules, profile);
  if (!keys::type_named(type.type).inferable()) {
    examiner.take_shape({cells}, profile);
    return {.is_code = profile.shape.is_of_codes()};
  }

  keys::Encoder encoder(key, type, rules);
  const auto count = [&](std::span<const std::string_view> some) {
    keys::KeyBytes unused;
    keys::ColumnStats stats;
    encoder.encode({some}, unused, stats);
    return stats;
  };
  const keys::ColumnStats below = count(std::span(cells).subspan(1));
  if (below.values <= 3 * below.misfits) return {};
  const keys::ColumnStats own = count(std::span(cells).first(1));
  using enum format::Fit::Kind;
  const auto unless_missing = own.values > 0 ? kValue : kMisfit;
  return {own.missing > 0 ? kMissing : unless_missing, below.misfits, type.type == "number"};
}

}  // namespace rowsort::detection
