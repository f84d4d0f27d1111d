// A column of cells, and the steps that the engine takes with one. The fuzzers use it too.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "keys/encoder.h"
#include "keys/grammar.h"
#include "keys/inference.h"
#include "rowsort/error.h"

namespace rowsort::keys::test {

using Strings = std::vector<std::string>;

inline void require(bool holds, const std::string& what) {
  if (!holds) throw std::logic_error(what);
}

// A key on a column named "c", from what follows the name: "", "-" or ":date(dmy) nulls first".
inline ColumnKey key_of(std::string_view modifiers) {
  return KeyRequest(fmt::format("c{}", modifiers)).resolve(Strings{"c"}, 1, "t").front();
}

struct Encoded {
  Strings keys;
  Tally tally;
};

// Each cell is on the line of its number, from 1.
class TestColumn {
 public:
  // What follows each cell in memory is `padding`, over and over.
  TestColumn(const Strings& cells, std::string_view modifiers, CellRules rules = {},
             std::string_view padding = "7")
      : key_(key_of(modifiers)), rules_(std::move(rules)) {
    for (const std::string& whole : cells) {
      const std::string_view cell = reads_untrimmed(key_) ? whole : trim(whole);
      // An allocation each, so that AddressSanitizer sees a read past the padding.
      std::vector<char>& stored = storage_.emplace_back(cell.size() + kPadding);
      for (std::size_t i = 0; i < kPadding; ++i) {
        stored[cell.size() + i] = padding[i % padding.size()];
      }
      std::copy(cell.begin(), cell.end(), stored.begin());
      cells_.emplace_back(stored.data(), cell.size());
      lines_.push_back(static_cast<std::uint32_t>(cells_.size()));
    }
  }

  [[nodiscard]] Tally survey(std::size_t batch_size = 500) const {
    Encoder encoder(key_, {}, rules_);
    return tally_batches(batch_size,
                         [&](const Cells& batch, Tally& tally) { encoder.survey(batch, tally); });
  }

  [[nodiscard]] Reading reading() const { return choose(key_, rules_, survey()); }

  [[nodiscard]] Encoded encode(const Reading& as, std::size_t batch_size = 500,
                               decltype(&Encoder::encode) method = &Encoder::encode) const {
    Encoder encoder(key_, as, rules_);
    KeyBytes out;
    Encoded encoded;
    encoded.tally = tally_batches(batch_size, [&](const Cells& batch, Tally& tally) {
      (encoder.*method)(batch, out, tally);
      split(out, encoded.keys);
    });
    return encoded;
  }

  [[nodiscard]] Strings keys() const { return encode(reading()).keys; }

  [[nodiscard]] Strings spellings() const {
    KeyBytes out;
    Encoder(key_, reading(), rules_).encode_spellings({cells_, 0, lines_.data()}, out);
    Strings all;
    split(out, all);
    return all;
  }

  [[nodiscard]] bool is_confirmed(const Reading& as, const Tally& encoded) const {
    return confirms(key_, rules_, as, encoded);
  }

  // The warnings, or the error with "error: " before it.
  [[nodiscard]] Strings messages(const Reading& as, const Tally& encoded,
                                 const Tally* surveyed) const {
    try {
      return judge(key_, rules_, as, encoded, surveyed,
                   [](std::uint64_t line) { return fmt::format("t:{}", line); });
    } catch (const Error& error) {
      return {fmt::format("error: {}", error.what())};
    }
  }

  [[nodiscard]] Strings messages() const {
    const Tally surveyed = survey();
    return messages(reading(), encode(reading()).tally, &surveyed);
  }

  [[nodiscard]] KeyReport report() const {
    const Tally surveyed = survey();
    return describe(key_, rules_, reading(), encode(reading()).tally, &surveyed);
  }

  // Throws unless the fast paths agree with the plain one under the guess, and unless a guess that
  // is confirmed is the one that a survey gives, with the same messages.
  void check_guess(const Reading& guess, std::size_t batch_size) const {
    const Encoded fast = encode(guess, batch_size);
    const Encoded plain = encode(guess, cells_.size() + 1, &Encoder::encode_plainly);
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      if (fast.keys[i] == plain.keys[i]) continue;
      require(false, fmt::format("{}: paths differ on {}", guess.type, in_quotes(cells_[i])));
    }
    require(own_findings(guess, fast.tally) == own_findings(guess, plain.tally),
            fmt::format("{}: tallies differ", guess.type));
    const Tally surveyed = survey(batch_size);
    const Reading truth = choose(key_, rules_, surveyed);
    require(truth == reading(), "the survey depends on the batches");
    if (!is_confirmed(guess, fast.tally)) return;
    require(guess == truth, fmt::format("confirmed {} for {}", guess.type, truth.type));
    require(messages(guess, fast.tally, nullptr) == messages(guess, plain.tally, &surveyed),
            "the messages differ");
  }

 private:
  // Two batches make a chunk, with a tally of its own.
  template <class Step>
  [[nodiscard]] Tally tally_batches(std::size_t batch_size, Step step) const {
    Tally total;
    for (std::size_t begin = 0; begin < cells_.size();) {
      Tally chunk;
      for (int i = 0; i < 2 && begin < cells_.size(); ++i, begin += batch_size) {
        const std::size_t size = std::min(batch_size, cells_.size() - begin);
        step({std::span(cells_).subspan(begin, size), 0, &lines_[begin]}, chunk);
      }
      total.add(chunk);
    }
    return total;
  }

  static void split(const KeyBytes& bytes, Strings& into) {
    for (std::size_t i = 1; i < bytes.bounds.size(); ++i) {
      into.emplace_back(&bytes.bytes[bytes.bounds[i - 1]], bytes.bounds[i] - bytes.bounds[i - 1]);
    }
  }

  // The part of a tally that does not depend on which cells were examined.
  static std::vector<std::uint64_t> own_findings(const Reading& as, const Tally& tally) {
    std::vector<std::uint64_t> found = {tally.values, tally.misfits, tally.missing, tally.doubtful};
    std::vector<Clue> clues = {Clue::kMisfit, Clue::kCurrency, Clue::kDoubtfulMark};
    if (as.type == "number") {
      const MarkCounts& bare = tally.bare_numbers;
      found.insert(found.end(), {bare.either, bare.only_point, bare.only_comma});
    } else if (as.type == "date") {
      const DateCounts& dates = tally.dates;
      found.insert(found.end(), {dates.either, dates.only_day_first, dates.only_month_first,
                                 dates.dotted, dates.undotted});
      clues.insert(clues.end(), {Clue::kOnlyDayFirst, Clue::kOnlyMonthFirst, Clue::kSwappable});
    }
    for (const Clue clue : clues) {
      for (const Example* example : {tally.first(clue), tally.first_unlike(clue)}) {
        found.push_back(example == nullptr ? 0 : example->place);
      }
    }
    return found;
  }

  ColumnKey key_;
  CellRules rules_;
  std::vector<std::vector<char>> storage_;
  std::vector<std::string_view> cells_;
  std::vector<std::uint32_t> lines_;
};

}  // namespace rowsort::keys::test
