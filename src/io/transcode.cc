#include "io/transcode.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "io/charset.h"
#include "io/output/output.h"

namespace rowsort::io {
namespace {

// Copies a character, from UTF-16 to UTF-8 or back.
void recode(std::span<const char16_t> from, std::size_t& used, char* to, std::size_t& size) {
  UChar32 code = 0;
  U16_NEXT(from, used, from.size(), code);
  U8_APPEND_UNSAFE(to, size, code);
}
void recode(std::span<const char> from, std::size_t& used, char16_t* to, std::size_t& size) {
  UChar32 code = 0;
  U8_NEXT_UNSAFE(from, used, code);
  U16_APPEND_UNSAFE(to, size, code);
}

// Runs of ASCII move by vectors. On a table that is several times as fast as ICU's functions.
template <class From, class To>
void recode_all(std::span<const From> from, Buffer<To>& out) {
  constexpr std::size_t kRun = 16;
  out.clear();
  To* const to = out.room(from.size() * (sizeof(From) == 1 ? 1 : 3));
  std::size_t size = 0;
  for (std::size_t used = 0; used < from.size();) {
    const std::size_t end = std::min(used + kRun, from.size());
    const auto run = load<std::array<std::make_unsigned_t<From>, kRun>>(&from[used]);  // padded
    std::make_unsigned_t<From> bits = 0;
    for (const auto each : run) bits |= each;
    if (bits < 0x80) {
      std::ranges::copy(run, to + size);
      size += end - std::exchange(used, end);
    }
    while (used < end) recode(from, used, to, size);
  }
  out.resize(size);
}

void swap_if_big_endian(Units& units, const Encoding& encoding) {
  if (encoding.form != Encoding::Form::kUtf16Be) return;
  for (char16_t& unit : units) unit = __builtin_bswap16(unit);
}

// UTF-16 needs none.
std::optional<Charset> charset_of(const Encoding& encoding) {
  return encoding.is_utf16() ? std::nullopt : std::optional<Charset>(encoding.name);
}

struct Decoder {
  Reader raw;
  Encoding encoding;
  std::string name;
  Escapes escapes;
  std::optional<Charset> charset = charset_of(encoding);
  Units units{};
  Bytes text{};
  Bytes resolved{};
  std::string_view unread{};  // of one of those two
  bool ended = false;

  std::size_t read(std::span<char> into) {
    while (unread.empty() && !ended) convert_more();
    return take_front(unread, into);
  }

  void convert_more() {
    const std::string_view in = raw.peek(Charset::kLookAhead);
    ended = in.empty();
    raw.skip(charset ? charset->decode(in, units, name) : take_utf16(in));
    recode_all<char16_t>(units, text);
    unread = charset && escapes == Escapes::kResolve ? resolve_escapes(text.view(), resolved)
                                                     : text.view();
  }

  std::size_t take_utf16(std::string_view in) {
    if (in.size() == 1) {
      fail(kInput,
           "{}: it is read as UTF-16, but ends in half a character. Get the file again, or give "
           "its true --encoding.",
           name);
    }
    units.resize(in.size() / 2);
    in.copy(reinterpret_cast<char*>(units.data()), 2 * units.size());
    swap_if_big_endian(units, encoding);
    // The second of a pair may not have arrived.
    if (units.size() > 1 && U16_IS_LEAD(units.back())) units.resize(units.size() - 1);
    return 2 * units.size();
  }
};

class EncodedOutput final : public Output {
 public:
  EncodedOutput(std::unique_ptr<Output> output, Encoding encoding)
      : output_(std::move(output)),
        encoding_(std::move(encoding)),
        charset_(charset_of(encoding_)) {}

  void expect(std::uint64_t bytes) override { output_->expect(charset_ ? bytes : 2 * bytes); }

  void write(std::string_view bytes) override {
    constexpr std::size_t kStep = 64 * kKiB;
    for (std::size_t done = 0; done < bytes.size(); done += kStep) {
      text_.append(bytes.substr(done, kStep));
      convert();
    }
  }

  void flush() override { output_->flush(); }

  void commit() override {
    if (charset_) write_in_charset(u"", true);
    output_->commit();
  }

 private:
  // A character that a write left unfinished waits for the next.
  void convert() {
    std::size_t whole = text_.size() - 1;
    while (whole > 0 && U8_IS_TRAIL(text_[whole])) --whole;
    if (whole + U8_COUNT_TRAIL_BYTES_UNSAFE(text_[whole]) < text_.size()) whole = text_.size();
    recode_all<char>({text_.data(), whole}, units_);
    std::memmove(text_.data(), text_.data() + whole, text_.size() - whole);
    text_.resize(text_.size() - whole);
    if (charset_) return write_in_charset(units_.view(), false);
    swap_if_big_endian(units_, encoding_);
    output_->write({reinterpret_cast<const char*>(units_.data()), 2 * units_.size()});
  }

  void write_in_charset(std::u16string_view units, bool last) {
    encoded_.clear();
    if (!charset_->encode(units, last, encoded_)) {
      fail(kInput,
           "the output has a character that {} lacks. Convert the input to UTF-8 with iconv.",
           printable(encoding_.name));
    }
    output_->write(encoded_.view());
  }

  std::unique_ptr<Output> output_;
  Encoding encoding_;
  std::optional<Charset> charset_;
  Bytes encoded_;
  Bytes text_;
  Units units_;
};

}  // namespace

Reader decode_input(Reader raw, const Encoding& encoding, std::string name, Escapes escapes) {
  return reader_of(
      std::make_shared<Decoder>(Decoder{std::move(raw), encoding, std::move(name), escapes}));
}

std::unique_ptr<Output> encode_output(std::unique_ptr<Output> output, const Encoding& encoding) {
  if (!encoding.is_transcoded()) return output;
  return std::make_unique<EncodedOutput>(std::move(output), encoding);
}

}  // namespace rowsort::io
