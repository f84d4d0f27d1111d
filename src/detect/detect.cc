#include "detect/detect.h"

#include <algorithm>
#include <exception>
#include <span>
#include <vector>

#include "base/fail.h"
#include "detect/evidence.h"
#include "detect/sample.h"
#include "format/formats.h"
#include "format/text/lines.h"

namespace rowsort::detection {
namespace {

using format::Candidate;
using format::Candidates;
using format::Extent;
using format::FormatType;
using format::Head;
using format::Hints;
using format::Signature;

struct Proposal : Candidate {
  const FormatType* type;
};

// A fault in an input that a format claims is reported only if that format wins.
Candidates ask(const FormatType& type, const Extent& input, const Hints& hints,
               std::size_t max_rows) {
  Candidates own;
  try {
    type.propose(input, hints, max_rows, own);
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
std::vector<Proposal> rank_candidates(const Extent& input, const Hints& hints,
                                      std::size_t max_rows) {
  std::vector<Proposal> all;
  for (const FormatType& type : format::format_types()) {
    if (!hints.format.empty() && hints.format != type.name) continue;
    const Signature found = all.empty() ? Signature::kNone : all[0].evidence.signature;
    if (found > type.signature || found == Signature::kOpening) break;
    for (Candidate& candidate : ask(type, input, hints, max_rows)) {
      all.push_back({std::move(candidate), &type});
    }
  }
  std::ranges::stable_sort(all, outweighs, &Proposal::evidence);
  return all;
}

void explain(const Candidate& winner, const Candidate* next, Head& head) {
  // The head has the sign of its header.
  const std::string signs = describe(winner.evidence);
  head.evidence = signs + (signs.empty() || head.evidence.empty() ? "" : "; ") + head.evidence;
  if (next == nullptr) return;
  head.runner_up =
      fmt::format("{}, which {}", next->description, shortfall(winner.evidence, next->evidence));
  if (winner.evidence != next->evidence || !winner.evidence.has_delimiter) return;
  head.doubts.push_back(
      {head.header ? head.header->begin : head.data_begin,
       fmt::format("it is read as {}, but may as well be {}. Use {} if it is, or {} to confirm.",
                   winner.description, next->description, next->option, winner.option)});
}

}  // namespace

Head detect(const Extent& input, const Hints& hints, std::size_t max_rows) {
  const Sample sample(*input.input);
  const Extent sampled{&sample, input.begin, input.end};
  const std::vector<Proposal> ranked = rank_candidates(sampled, hints, max_rows);
  const Proposal& winner = ranked.front();
  Head head = winner.head();
  if (head.format.empty()) head.format = winner.type->name;
  if (head.description.empty()) head.description = winner.description;
  head.takes_any_text = winner.evidence.signature == Signature::kNone;
  explain(winner, ranked.size() > 1 ? &ranked[1] : nullptr, head);
  for (const FormatType& type : format::format_types()) {
    if (type.doubt != nullptr && head.takes_any_text && type.is_named(sample.name())) {
      type.doubt(sampled, hints, head);
    }
  }
  if (hints.zero_terminated && head.dialect.row_ends != format::RowEnds::kNul) {
    fail(kUsage, "--zero-terminated does not apply to --format {}", head.format);
  }
  if (hints.indented) {
    head.root_indent = format::indent_of(format::read_some(sample, head.data_begin, kKiB));
  }
  return head;
}

}  // namespace rowsort::detection
