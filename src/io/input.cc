#include "io/input.h"

#include <algorithm>

#include "base/text.h"
#include "io/access.h"
#include "io/compression/compression.h"
#include "io/opened_source.h"
#include "io/relay.h"
#include "io/sniff.h"
#include "io/utf16.h"

namespace rowsort::io {
namespace {

class CallbackInput final : public Input {
 public:
  CallbackInput(std::string name, std::uint64_t size, Encoding encoding, ReadAt read)
      : Input(std::move(name), size, std::move(encoding)), read_(std::move(read)) {}

  void read_at(std::uint64_t offset, std::span<char> into) const override { read_(offset, into); }

 private:
  ReadAt read_;
};

// A source's bytes, through the stages of decoding that they turn out to need.
class DecodedStream {
 public:
  DecodedStream(OpenedSource& source, const std::string& name, const std::string& encoding,
                unsigned threads)
      : raw_(source.reader()) {
    if (const Compression* compression = compression_of_content(head())) {
      last_ = &unpacked_.emplace(decompress(*last_, *compression, name, threads));
    }
    encoding_ = sniff(head(), encoding, name);
    if (encoding_.is_utf16()) last_ = &converted_.emplace(decode_utf16(*last_, encoding_, name));
  }

  std::size_t read(std::span<char> into) { return last_->read(into); }
  [[nodiscard]] bool is_plain() const { return last_ == &raw_; }
  [[nodiscard]] const Encoding& encoding() const { return encoding_; }

 private:
  std::string_view head() { return last_->peek(kHeadSize).substr(0, kHeadSize); }

  Reader raw_;
  std::optional<Reader> unpacked_;
  std::optional<Reader> converted_;
  Reader* last_ = &raw_;
  Encoding encoding_;
};

void copy_to_spool(DecodedStream& stream, Spool& spool, unsigned threads, Monitor& monitor) {
  // Decoding is slow enough that a second thread gains by taking the copy and the page faults.
  // Otherwise the bytes go straight into the spool's memory, while it lasts.
  if (threads == 1 || stream.is_plain()) {
    for (std::span<char> room; !(room = spool.room()).empty(); monitor.poll()) {
      const std::size_t size = stream.read(room.first(std::min<std::size_t>(room.size(), kMiB)));
      if (size == 0) return;
      spool.extend(size);
    }
  }
  Relay relay([&](std::string_view block) { spool.append(block); }, threads > 1, &monitor);
  for (std::size_t size = 0; (size = stream.read(relay.room())) > 0; monitor.poll()) {
    relay.extend(size);
  }
  relay.finish();
}

}  // namespace

Inputs open_inputs(std::span<const Source> sources, const std::string& encoding, unsigned threads,
                   Spool& spool, Monitor& monitor) {
  if (!encoding.empty()) named_encoding(encoding);  // a wrong name should not wait for a pipe
  const auto pool = std::make_shared<FilePool>();
  Inputs inputs;
  for (const Source& source : sources) {
    monitor.poll();
    const std::string name = printable(Access::name(source));
    OpenedSource opened(source, monitor);
    const bool packed = compression_of_content(opened.head()) != nullptr;
    if (opened.size() && !packed) {
      if (Encoding found = sniff(opened.head(), encoding, name); !found.is_utf16()) {
        inputs.push_back(opened.in_place(pool, std::move(found)));
        continue;
      }
    }
    monitor.begin(packed ? "decompressing" : "loading", opened.size().value_or(0));
    DecodedStream stream(opened, name, encoding, threads);
    const std::uint64_t begin = spool.size();
    copy_to_spool(stream, spool, threads, monitor);
    inputs.push_back(spooled_input(name, spool, begin, stream.encoding()));
  }
  return inputs;
}

std::unique_ptr<Input> open_start(const Source& source, const std::string& encoding,
                                  std::size_t size) {
  const Options no_callbacks;
  Monitor monitor(no_callbacks);
  OpenedSource opened(source, monitor);
  std::string name = printable(Access::name(source));
  DecodedStream stream(opened, name, encoding, 1);
  auto bytes = std::make_shared<Bytes>(size);
  std::span<char> rest = *bytes;
  for (std::size_t got = 0; !rest.empty() && (got = stream.read(rest)) > 0;) {
    rest = rest.subspan(got);
  }
  return make_input(std::move(name), size - rest.size(), stream.encoding(),
                    [bytes](std::uint64_t offset, std::span<char> into) {
                      bytes->view().copy(into.data(), into.size(), offset);
                    });
}

std::unique_ptr<Input> spooled_input(std::string name, const Spool& spool, std::uint64_t begin,
                                     Encoding encoding) {
  return make_input(std::move(name), spool.size() - begin, std::move(encoding),
                    [&spool, begin](std::uint64_t offset, std::span<char> into) {
                      spool.read_at(begin + offset, into);
                    });
}

std::unique_ptr<Input> make_input(std::string name, std::uint64_t size, Encoding encoding,
                                  ReadAt read_at) {
  return std::make_unique<CallbackInput>(std::move(name), size, std::move(encoding),
                                         std::move(read_at));
}

}  // namespace rowsort::io
