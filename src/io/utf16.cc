#include "io/utf16.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/fail.h"
#include "io/output.h"

namespace rowsort::io {
namespace {

// Both directions move this many ASCII characters at a time, in a loop that compilers vectorise.
constexpr std::size_t kRun = 16;

class ByteOrder {
 public:
  explicit ByteOrder(const Encoding& encoding)
      : rotation_(encoding.form == Encoding::Form::kUtf16Be ? 8 : 0) {}

  [[nodiscard]] std::uint16_t get(const char* at) const { return turn(load<std::uint16_t>(at)); }
  char* put(char* at, unsigned unit) const {
    store(at, turn(static_cast<std::uint16_t>(unit)));
    return at + 2;
  }

  // Each writes a run's worth, and returns whether it was all ASCII and so is right.
  bool narrow_run(const char* from, char* to) const {
    const auto units = load<std::array<std::uint16_t, kRun>>(from);
    std::array<char, kRun> bytes{};
    std::uint16_t bits = 0;
    for (std::size_t i = 0; i < kRun; ++i) {
      bits |= units[i];
      bytes[i] = static_cast<char>(units[i] | units[i] >> 8);
    }
    store(to, bytes);
    return turn(bits) < 0x80;
  }
  bool widen_run(const char* from, char* to) const {
    const auto bytes = load<std::array<std::uint8_t, kRun>>(from);
    std::array<std::uint16_t, kRun> units{};
    const auto factor = static_cast<std::uint16_t>(1 << rotation_);
    std::uint8_t bits = 0;
    for (std::size_t i = 0; i < kRun; ++i) {
      bits |= bytes[i];
      units[i] = static_cast<std::uint16_t>(bytes[i] * factor);
    }
    store(to, units);
    return bits < 0x80;
  }

 private:
  [[nodiscard]] std::uint16_t turn(std::uint16_t unit) const { return std::rotl(unit, rotation_); }

  int rotation_;
};

struct Utf16Decoder {
  Reader& units;
  ByteOrder order;
  std::string name;
  std::string text{};  // converted, and not yet read
  std::size_t begin = 0;

  std::size_t operator()(std::span<char> into) {
    if (begin == text.size()) convert_more();
    const std::size_t size = text.copy(into.data(), into.size(), begin);
    begin += size;
    return size;
  }

  void convert_more() {
    std::string_view in = units.peek(4);
    if (in.size() == 1) {
      fail(kInput,
           "{}: it is read as UTF-16, but ends in half a character. Get the file again, or give "
           "its true --encoding.",
           name);
    }
    in.remove_suffix(in.size() % 2);
    // The second of a pair may not have arrived.
    if (in.size() > 2 && U16_IS_LEAD(order.get(&in[in.size() - 2]))) {
      in.remove_suffix(2);
    }
    text.resize(in.size() / 2 * 3);
    text.resize(convert(in));
    begin = 0;
    units.skip(in.size());
  }

  std::size_t convert(std::string_view in) {
    std::size_t size = 0;
    while (!in.empty()) {
      if (in.size() >= 2 * kRun && order.narrow_run(in.data(), &text[size])) {
        in.remove_prefix(2 * kRun);
        size += kRun;
        continue;
      }
      for (std::size_t i = 0; i < kRun && !in.empty(); ++i) size = append(take_character(in), size);
    }
    return size;
  }

  std::size_t append(char32_t code, std::size_t size) {
    auto* out = reinterpret_cast<std::uint8_t*>(text.data());
    U8_APPEND_UNSAFE(out, size, code);
    return size;
  }

  char32_t take_character(std::string_view& in) const {
    const char32_t first = order.get(in.data());
    in.remove_prefix(2);
    if (!U16_IS_LEAD(first) || in.empty() || !U16_IS_TRAIL(order.get(in.data()))) return first;
    const char32_t second = order.get(in.data());
    in.remove_prefix(2);
    return U16_GET_SUPPLEMENTARY(first, second);
  }
};

class Utf16Output final : public Output {
 public:
  Utf16Output(std::unique_ptr<Output> output, const Encoding& encoding)
      : output_(std::move(output)), order_(encoding) {}

  void expect(std::uint64_t bytes) override { output_->expect(2 * bytes); }

  void write(std::string_view bytes) override {
    constexpr std::size_t kPiece = 64 * kKiB;
    units_.reserve(2 * kPiece + 2);  // two more for a pair that the last piece began
    for (std::size_t done = 0; done < bytes.size(); done += kPiece) {
      output_->write({units_.data(), convert(bytes.substr(done, kPiece), units_.data())});
    }
  }

  void commit() override { output_->commit(); }

 private:
  char* convert(std::string_view text, char* out) {
    for (; !text.empty(); text.remove_prefix(std::min(kRun, text.size()))) {
      if (text.size() >= kRun && order_.widen_run(text.data(), out)) {
        out += 2 * kRun;
        continue;
      }
      for (const char c : text.substr(0, kRun)) out = feed(static_cast<std::uint8_t>(c), out);
    }
    return out;
  }

  // A byte at a time, so that a write may end anywhere.
  char* feed(std::uint8_t byte, char* out) {
    if (lacking_ > 0) {
      code_ = code_ << 6 | (byte & 0x3FU);
      --lacking_;
    } else {
      lacking_ = std::max(std::countl_one(byte) - 1, 0);
      code_ = byte & (0x7FU >> lacking_);
    }
    if (lacking_ > 0) return out;
    if (U_IS_BMP(code_)) return order_.put(out, code_);
    return order_.put(order_.put(out, U16_LEAD(code_)), U16_TRAIL(code_));
  }

  std::unique_ptr<Output> output_;
  ByteOrder order_;
  Bytes units_;
  char32_t code_ = 0;
  int lacking_ = 0;  // bytes of the present character
};

}  // namespace

Reader decode_utf16(Reader& units, const Encoding& encoding, std::string name) {
  return Reader(Utf16Decoder{units, ByteOrder(encoding), std::move(name)});
}

std::unique_ptr<Output> encode_output(std::unique_ptr<Output> output, const Encoding& encoding) {
  if (!encoding.is_utf16()) return output;
  return std::make_unique<Utf16Output>(std::move(output), encoding);
}

}  // namespace rowsort::io
