// locale(TAG): ICU collation.
#include <unicode/coll.h>
#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <optional>

#include "base/fail.h"
#include "base/text.h"
#include "keys/encode/sortable.h"
#include "keys/type.h"
#include "keys/unicode.h"

namespace rowsort::keys {
namespace {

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
  LocaleParser(const std::string& tag, bool ignores_case) : collator_(open_collator(tag)) {
    if (ignores_case) lowering_ = locale_of(tag);
  }

  bool write(Cell& cell, Bytes& out) override {
    std::string scratch;
    const std::string_view safe = to_stream_safe(cell.text, scratch);
    auto text = icu::UnicodeString::fromUTF8({safe.data(), static_cast<std::int32_t>(safe.size())});
    // Not folded, since the small letter of I depends on the language.
    if (lowering_) text.toLower(*lowering_);
    // A sort key may start with any byte. It ends with its only zero, so none is a prefix.
    out.push_back(kMinLead);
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

class LocaleType : public Type {
 public:
  LocaleType() : Type({.name = "locale", .may_ignore_case = true}) {}

  void prepare(TypeSpec& spec) const override { open_collator(spec.argument); }

  [[nodiscard]] std::unique_ptr<Parser> parser(const TypeSpec& spec,
                                               const ResolvedType& resolved) const override {
    return std::make_unique<LocaleParser>(spec.argument, resolved.ignores_case);
  }
};

}  // namespace

const Type& locale_type() {
  static const LocaleType kType;
  return kType;
}

}  // namespace rowsort::keys
