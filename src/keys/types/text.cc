// The types of text:
//   bytes        the cell as it is in the file, blanks and all
//   text         Unicode code points, after NFC; UTF-8 already orders as its code points do
//   nocase       text after case folding
//   natural      text, with runs of digits compared as numbers
//   alpha        ICU's root collation at primary strength, with numbers by value, and then text
//   locale(TAG)  ICU's collation for a language
#include <unicode/coll.h>
#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "keys/encode/batch.h"
#include "keys/types/alpha.h"
#include "keys/unicode.h"
#include "values/sortable.h"
#include "values/swar.h"

namespace rowsort::keys {
namespace {

class BytesParser : public Parser {
 public:
  bool write(Cell& cell, Bytes& out) override {
    values::append_string(out, cell.text);
    return true;
  }

  void encode(Batch& batch) override {
    batch.encode_verbatim([](std::span<char>, bool) { return true; });
  }
};

class TextParser : public Parser {
 public:
  bool write(Cell& cell, Bytes& out) override {
    values::append_string(out, to_nfc(cell.text, normal_));
    return true;
  }

  void encode(Batch& batch) override {
    if (std::exchange(has_marks_, false)) {
      return batch.encode_in_runs([&](auto cells, Bytes& out, std::uint32_t* ends) {
        return append_joined(cells, out, ends);
      });
    }
    batch.encode_verbatim([&](std::span<char> bytes, bool ascii) {
      if (ascii || !batch.reader().keeps_utf8()) return ascii;
      has_marks_ = !is_nfc({bytes.data(), bytes.size()});
      return !has_marks_;
    });
  }

 private:
  std::size_t append_joined(std::span<const std::string_view> cells, Bytes& out,
                            std::uint32_t* ends) {
    std::size_t done = 0;
    for (const std::string_view cell : cells) {
      char* const begin = out.room(cell.size() + 1);
      char* const end = cell.empty() ? nullptr : put_nfc(cell, begin);
      if (end == nullptr) break;
      has_marks_ |= end != begin + cell.size();
      *end = values::kEndOfString;
      out.end_at(end + 1);
      ends[done++] = static_cast<std::uint32_t>(out.size());
    }
    return done;
  }

  std::string normal_;
  bool has_marks_ = false;  // the last batch had some to join, so the next is likely to
};

class NocaseParser : public Parser {
 public:
  bool write(Cell& cell, Bytes& out) override {
    fold_case(cell.text, folded_);
    values::append_string(out, folded_);
    return true;
  }

  void encode(Batch& batch) override {
    batch.encode_verbatim([](std::span<char> bytes, bool ascii) {
      if (!ascii) return false;
      for (char& c : bytes) c = to_lower(c);
      return true;
    });
  }

 private:
  std::string folded_;
};

std::unique_ptr<Parser> natural_parser(const TypeSpec& /*spec*/, const ResolvedType& resolved) {
  return make_parser(
      [folds = resolved.ignores_case, normal = std::string()](Cell& cell, Bytes& out) mutable {
        const bool is_ready = !folds && swar::is_ascii(cell.text);
        values::append_natural(out, is_ready ? cell.text : to_comparable(cell.text, folds, normal));
        return true;
      });
}

class AlphaParser : public Parser {
 public:
  AlphaParser(const TypeSpec& /*spec*/, const ResolvedType& resolved)
      : ignores_case_(resolved.ignores_case) {}

  bool write(Cell& cell, Bytes& out) override {
    const std::string_view text = to_comparable(cell.text, ignores_case_, normal_);
    const bool has_cut_number = alpha::append_weights(text, out);
    out.push_back(alpha::kEndOfWeights);
    has_cut_number ? values::append_string(out, text) : alpha::append_tie_break(text, out);
    return true;
  }

  void encode(Batch& batch) override {
    const alpha::Reading reading{batch.reader().keeps_utf8(), ignores_case_};
    const std::span<const std::string_view> all = batch.cells();
    joined_.clear();
    batch.encode_in_runs([&](auto cells, Bytes& out, std::uint32_t* ends) {
      const auto first = static_cast<std::size_t>(cells.data() - all.data());
      std::size_t done = 0;
      if (joined_.empty()) {
        done = alpha::append_quickly(cells, reading, out, ends);
        if (done == cells.size() || !reading.is_utf8 || !has_marks_to_join(cells[done]))
          return done;
        join_marks(all, first + done);
      }
      return done + alpha::append_quickly({joined_.data() + first + done, cells.size() - done},
                                          reading, out, ends + done);
    });
    // A long cell must not keep its copy.
    if (joined_text_.capacity() > 64 * kKiB) joined_text_.release();
  }

 private:
  bool has_marks_to_join(std::string_view cell) {
    char* const begin = joined_text_.room(cell.size() + 1);
    const char* const end = put_nfc(cell, begin);
    return end != nullptr && end != begin + cell.size();
  }

  // The fast path reads only NFC, so it gets copies of the cells from `first` on.
  void join_marks(std::span<const std::string_view> cells, std::size_t first) {
    std::size_t size = 0;
    for (const std::string_view cell : cells) size += cell.size();
    char* to = joined_text_.room(size);
    joined_.resize(cells.size());
    for (std::size_t i = first; i < cells.size(); ++i) {
      char* const end = put_nfc(cells[i], to);
      joined_[i] = end == nullptr ? cells[i] : std::string_view(std::exchange(to, end), end);
    }
  }

  bool ignores_case_;
  std::string normal_;
  Buffer<std::string_view> joined_;  // empty until a cell of the batch has marks to join
  Bytes joined_text_;
};

// ICU gives the root collation for a language that it has never heard of, which would hide a typo.
bool has_known_language(const icu::Locale& locale) {
  const std::string_view language = locale.getLanguage();
  if (language.empty() || language == "root") return true;
  for (const char* const* known = icu::Locale::getISOLanguages(); *known != nullptr; ++known) {
    if (language == *known) return true;
  }
  return false;
}

// Bogus if the tag is malformed.
icu::Locale locale_of(const std::string& tag) {
  std::string hyphenated = tag;
  std::replace(hyphenated.begin(), hyphenated.end(), '_', '-');
  UErrorCode status = U_ZERO_ERROR;
  return tag.empty() ? icu::Locale::getRoot() : icu::Locale::forLanguageTag(hyphenated, status);
}

std::unique_ptr<icu::Collator> open_collator(const std::string& tag) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Locale locale = locale_of(tag);
  std::unique_ptr<icu::Collator> collator(icu::Collator::createInstance(locale, status));
  if (collator != nullptr) collator->setAttribute(UCOL_NORMALIZATION_MODE, UCOL_ON, status);
  if (U_FAILURE(status) != 0 || !has_known_language(locale)) {
    fail(kUsage, "there is no locale {}. Give a language tag, as in locale(de) or locale(sv-SE).",
         in_quotes(tag));
  }
  return collator;
}

class LocaleParser : public Parser {
 public:
  LocaleParser(const TypeSpec& spec, const ResolvedType& resolved)
      : collator_(open_collator(spec.argument)) {
    if (resolved.ignores_case) lowering_ = locale_of(spec.argument);
  }

  bool write(Cell& cell, Bytes& out) override {
    std::string scratch;
    const std::string_view safe = to_stream_safe(cell.text, scratch);
    auto text = icu::UnicodeString::fromUTF8({safe.data(), static_cast<std::int32_t>(safe.size())});
    // Not folded, since the small letter of I depends on the language.
    if (lowering_) text.toLower(*lowering_);
    // A sort key may start with any byte. It ends with its only zero, so none is a prefix.
    out.push_back(values::kMinLead);
    std::int32_t room = 0;
    std::int32_t size = std::min(text.length(), 1 << 20) * 4 + 16;
    while (size > room) {
      room = size;
      auto* to = reinterpret_cast<std::uint8_t*>(out.room(static_cast<std::size_t>(room)));
      size = collator_->getSortKey(text, to, room);
    }
    if (size <= 0) {
      fail(kLimit, "the cell {} is too long to sort by locale. Sort it as text.",
           in_quotes(cell.text));
    }
    out.end_at(out.end() + size);
    return true;
  }

 private:
  std::unique_ptr<icu::Collator> collator_;
  std::optional<icu::Locale> lowering_;
};

void prepare_locale(TypeSpec& spec) { open_collator(spec.argument); }

}  // namespace

constinit const Type kBytesType = {
    .name = "bytes", .raw = true, .weighs_in_order = true, .parser = new_parser<BytesParser>};
constinit const Type kTextType = {
    .name = "text", .weighs_in_order = true, .parser = new_parser<TextParser>};
constinit const Type kNocaseType = {
    .name = "nocase", .weighs_in_order = true, .parser = new_parser<NocaseParser>};
constinit const Type kNaturalType = {
    .name = "natural", .may_ignore_case = true, .weighs_in_order = true, .parser = natural_parser};
constinit const Type kAlphaType = {.name = "alpha",
                                   .may_ignore_case = true,
                                   .weighs_in_order = true,
                                   .parser = new_parser<AlphaParser>};
constinit const Type kLocaleType = {.name = "locale",
                                    .may_ignore_case = true,
                                    .prepare = prepare_locale,
                                    .parser = new_parser<LocaleParser>};

}  // namespace rowsort::keys
