#include "io/compression/compression.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/fail.h"
#include "base/text.h"
#include "io/compression/gzip.h"
#include "io/os/descriptor.h"
#include "io/os/system.h"

namespace rowsort::io {
namespace {

using namespace std::string_view_literals;

bool starts_gzip(std::string_view head) { return head.starts_with("\x1F\x8B"); }

bool starts_zstd(std::string_view head) {
  const bool skippable_frame =
      head.size() >= 4 && (head[0] & 0xF0) == 0x50 && head.substr(1, 3) == "\x2A\x4D\x18";
  return skippable_frame || head.starts_with("\x28\xB5\x2F\xFD");
}

bool starts_xz(std::string_view head) { return head.starts_with("\xFD\x37zXZ\0"sv); }

// "BZh9" could be a column's name, so the mark of a block or of an empty stream must follow.
bool starts_bzip2(std::string_view head) {
  if (head.size() < 10 || !head.starts_with("BZh") || !is_digit(head[3])) return false;
  const std::string_view mark = head.substr(4, 6);
  return mark == "1AY&SY" || mark == "\x17\x72\x45\x38\x50\x90";
}

constexpr std::array<Compression, 4> kCompressions{{
    {"gzip", ".gz", starts_gzip, gzip_decoder, gzip_encoder, gzip_needs},
    {"zstd", ".zst", starts_zstd, zstd_decoder, zstd_encoder, zstd_needs},
    {"xz", ".xz", starts_xz, xz_decoder, xz_encoder, xz_needs},
    {"bzip2", ".bz2", starts_bzip2, bzip2_decoder, bzip2_encoder, bzip2_needs},
}};

template <class Predicate>
const Compression* find_compression(Predicate matches) {
  const auto* found = std::ranges::find_if(kCompressions, matches);
  return found == kCompressions.end() ? nullptr : found;
}

struct Decompressor {
  Reader packed;
  std::string_view format;
  std::string name;
  std::unique_ptr<Codec> codec;
  std::unique_ptr<BgzfDecoder> blocks{};  // reads as much as is BGZF; the codec judges what is left
  bool between_streams = false;
  bool is_bgzf = starts_bgzf(packed.peek(kBgzfHeaderBytes));  // the member that is being read
  // BGZF ends with an empty block, so that a cut between two others shows.
  bool lacks_end_block = false;

  std::size_t read(std::span<char> into) {
    if (blocks) {
      if (const std::size_t size = blocks->read(into); size > 0) return size;
      lacks_end_block = blocks->last_has_text();
      blocks.reset();
      between_streams = true;
    }
    Flow flow{.in = {}, .out = into};
    while (flow.out.size() == into.size() && (!between_streams || another_stream_follows())) {
      step(flow);
    }
    return into.size() - flow.out.size();
  }

  // Skips the zeros with which tapes and some tools pad an archive.
  bool another_stream_follows() {
    for (std::string_view next; !(next = packed.peek()).empty();) {
      const std::size_t zeros = std::min(next.find_first_not_of('\0'), next.size());
      packed.skip(zeros);
      if (zeros == next.size()) continue;
      is_bgzf = starts_bgzf(packed.peek(kBgzfHeaderBytes));
      lacks_end_block = false;
      return true;
    }
    if (lacks_end_block) {
      fail(kInput,
           "{}: the BGZF data lacks its end block, so it is truncated. Get the file again; or, to "
           "sort what there is, pipe it through gzip -dc.",
           name);
    }
    return false;
  }

  void step(Flow& flow) {
    flow.in = packed.peek();
    flow.last = flow.in.empty();
    const Flow before = flow;
    const Codec::Status status = codec->run(flow);
    packed.skip(before.in.size() - flow.in.size());
    lacks_end_block |= is_bgzf && flow.out.size() < before.out.size();
    between_streams = status == Codec::Status::kEnd;
    if (status == Codec::Status::kCorrupt) refuse("corrupt, or other bytes follow it");
    if (flow.last && !between_streams && flow.out.size() == before.out.size()) {
      refuse("truncated");
    }
  }

  [[noreturn]] void refuse(std::string_view state) const {
    fail(kInput, "{0}: the {1} data is {2}. Get the file again; `{1} -t` tests a copy.", name,
         format, state);
  }
};

class CompressedOutput final : public Output {
 public:
  CompressedOutput(std::unique_ptr<Output> output, std::unique_ptr<Codec> codec, Monitor* monitor)
      : output_(std::move(output)), codec_(std::move(codec)), monitor_(monitor) {}

  void write(std::string_view bytes) override { encode(bytes, false); }

  void commit() override {
    encode({}, true);
    output_->commit();
  }

 private:
  void encode(std::string_view bytes, bool last) {
    packed_.resize(128 * kKiB);
    Flow flow{.in = bytes, .out = {}, .last = last};
    Codec::Status status = Codec::Status::kMore;
    while (last ? status != Codec::Status::kEnd : !flow.in.empty()) {
      flow.out = packed_;
      status = codec_->run(flow);
      require_resources(status != Codec::Status::kCorrupt);
      output_->write({packed_.data(), flow.out.data()});
      if (monitor_ != nullptr) monitor_->poll();
    }
  }

  std::unique_ptr<Output> output_;
  std::unique_ptr<Codec> codec_;
  Monitor* monitor_;
  Bytes packed_;
};

}  // namespace

const Compression* compression_of_content(std::string_view head) {
  return find_compression([&](const Compression& each) { return each.starts(head); });
}

const Compression* compression_of_name(std::string_view path) {
  const std::string_view extension = path.substr(std::min(path.rfind('.'), path.size()));
  if (equal_without_case(extension, ".bgz")) return compression_of_name(".gz");
  return find_compression(
      [&](const Compression& each) { return equal_without_case(extension, each.extension); });
}

std::string inner_extension(std::string_view path) {
  const std::filesystem::path name = path;
  std::string extension = (compression_of_name(path) != nullptr ? name.stem() : name).extension();
  std::ranges::transform(extension, extension.begin(), to_lower);
  return extension;
}

const Compression* compression_of_file(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return nullptr;
  const Descriptor file(system().open(path.c_str(), O_RDONLY | O_CLOEXEC, 0));
  if (!file) return nullptr;
  std::array<char, 16> head{};
  const std::size_t size = read_all_at(file.get(), 0, head, {Role::kInput, path});
  return compression_of_content({head.data(), size});
}

Reader decompress(Reader packed, const Compression& compression, std::string name,
                  unsigned threads) {
  auto stage = std::make_shared<Decompressor>(Decompressor{
      std::move(packed), compression.name, std::move(name), compression.decoder(threads)});
  if (threads > 1 && stage->is_bgzf) {
    stage->blocks = std::make_unique<BgzfDecoder>(stage->packed, threads);
  }
  return reader_of(std::move(stage));
}

std::unique_ptr<Output> compress(std::unique_ptr<Output> output, const Compression& compression,
                                 unsigned threads, Monitor* monitor) {
  return std::make_unique<CompressedOutput>(std::move(output), compression.encoder(threads),
                                            monitor);
}

void require_resources(bool obtained) {
  if (obtained) return;
  fail(kLimit,
       "out of memory: the compression library needs some beyond the budget. Give a smaller "
       "--memory, or fewer --threads.");
}

}  // namespace rowsort::io
