#include "format/genomics/sequences.h"

#include <algorithm>
#include <string>
#include <unordered_map>
#include <utility>

#include "base/fail.h"
#include "format/genomics/ends.h"
#include "format/text/lines.h"

namespace rowsort::format::genomics {
namespace {

constexpr std::uint64_t kBlockBytes = 64 * kKiB;
constexpr std::uint64_t kMaxNameBytes = kKiB;

// Where each line starts that opens with `>`, and then the end. A line may have any length.
template <class Use>
void find_starts(const Extent& footer, Use use) {
  char before = '\n';
  for (std::uint64_t begin = footer.begin; begin < footer.end; begin += kBlockBytes) {
    const std::string text =
        read_some(*footer.input, begin, std::min(kBlockBytes, footer.end - begin));
    for (std::size_t at = text.find('>'); at != std::string::npos; at = text.find('>', at + 1)) {
      if (is_line_end(at == 0 ? before : text[at - 1])) use(begin + at);
    }
    before = text.back();
  }
  use(footer.end);
}

// The letters of one sequence, however its lines are wrapped.
class Residues {
 public:
  explicit Residues(const Extent& sequence) : rest_(sequence) {
    for (int c = 0; c != kEnd && !is_line_end(static_cast<char>(c));) c = next_byte();
  }

  static constexpr int kEnd = -1;

  int next() {
    int c = next_byte();
    while (c != kEnd && c <= ' ') c = next_byte();
    return c;
  }

 private:
  int next_byte() {
    if (at_ == block_.size()) {
      block_ = read_some(*rest_.input, rest_.begin, std::min(kBlockBytes, rest_.size()));
      rest_.begin += block_.size();
      at_ = 0;
    }
    return block_.empty() ? kEnd : static_cast<unsigned char>(block_[at_++]);
  }

  Extent rest_;
  std::string block_;
  std::size_t at_ = 0;
};

bool are_same(const Extent& a, const Extent& b) {
  Residues ours(a);
  Residues theirs(b);
  for (int c = ours.next(); c == theirs.next(); c = ours.next()) {
    if (c == Residues::kEnd) return true;
  }
  return false;
}

class SequenceUnion {
 public:
  explicit SequenceUnion(std::uint64_t row_limit) : room_(row_limit) {}

  void add(const Extent& footer) {
    if (!opens_sequences(read_some(*footer.input, footer.begin, 8))) return keep(footer);
    Extent part{footer.input, footer.begin, footer.begin};
    bool is_opening = true;
    find_starts(footer, [&](std::uint64_t start) {
      part = {footer.input, part.end, start};
      if (std::exchange(is_opening, false) ? parts_.empty() : is_new(part)) keep(part);
    });
  }

  std::vector<Extent> take() { return std::move(parts_); }

 private:
  bool is_new(const Extent& sequence) {
    std::string name =
        read_some(*sequence.input, sequence.begin, std::min(kMaxNameBytes, sequence.size()));
    name.erase(std::min(name.find_first_of(" \t\r\n"), name.size()));
    const auto [known, is_first] = by_name_.try_emplace(std::string(name), sequence);
    const Extent& other = known->second;
    if (is_first || other.input == sequence.input) {
      constexpr std::uint64_t kBytesPerName = 128;
      room_ = left_after(room_, kBytesPerName + name.size());
      if (room_ > 0) return true;
      fail(kLimit, "{}: there are too many sequences to unite. Give a larger --memory.",
           sequence.input->name());
    }
    if (are_same(other, sequence)) return false;
    fail(kInput,
         "{}: the sequence {} differs from the one in {}. Rename one, or sort each by itself.",
         sequence.input->name(), in_quotes(name.substr(1)), other.input->name());
  }

  void keep(const Extent& part) {
    if (!parts_.empty() && parts_.back().input == part.input && parts_.back().end == part.begin) {
      parts_.back().end = part.end;
    } else {
      parts_.push_back(part);
    }
  }

  std::uint64_t room_;
  std::unordered_map<std::string, Extent> by_name_;
  std::vector<Extent> parts_;
};

}  // namespace

std::vector<Extent> unite_sequences(std::span<const Extent> footers, std::uint64_t row_limit) {
  std::vector<Extent> filled(footers.begin(), footers.end());
  std::erase_if(filled, [](const Extent& footer) { return footer.size() == 0; });
  if (filled.size() < 2) return filled;
  SequenceUnion all(row_limit);
  for (const Extent& footer : filled) all.add(footer);
  return all.take();
}

}  // namespace rowsort::format::genomics
