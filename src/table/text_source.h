// One input of text, in its own format, as a source of rows.
#pragma once

#include <cstdint>
#include <memory>

#include "format/format.h"
#include "pipeline/source.h"

namespace rowsort::table {

class TextSource : public pipeline::RowSource {
 public:
  // The input must outlive it.
  TextSource(const format::Extent& rows, std::shared_ptr<const format::Format> its_format,
             std::uint64_t its_first_offset = 0);
  // One that is read alike, of whole rows, which it keeps.
  [[nodiscard]] std::unique_ptr<TextSource> holding(Bytes rows) const;

  const io::Input* input;
  std::shared_ptr<const format::Format> format;
  std::shared_ptr<const values::LocalZone> zone{};  // of its dates that state none; null for UTC
  std::uint64_t end;                                // of its last row, which may be past `stop`
  std::uint64_t top_begin = 0;      // after any byte order mark, which a stream may have dropped
  bool is_among_rewritten = false;  // so that the table's payloads cannot all be read again

  [[nodiscard]] pipeline::RowTraits traits() const override;
  pipeline::RowReader& reader(pipeline::ReaderCache& cache) const override;
  [[nodiscard]] std::unique_ptr<RowSource> sample(std::span<const std::uint64_t> starts,
                                                  std::uint64_t length) const override;
  void copy(std::uint64_t from, std::uint64_t to, Bytes& into) const override;
  void gather(std::span<const io::Range> rows, Bytes& into) const override;
  [[nodiscard]] std::shared_ptr<const io::Mapping> map(unsigned threads) const override {
    return input->map(threads);
  }
  [[nodiscard]] bool has_grown() const override { return input->has_grown(); }
  [[nodiscard]] std::string name() const override { return input->name(); }
  [[nodiscard]] std::uint64_t line_at(std::uint64_t position) const override;
  // "file:line".
  [[nodiscard]] std::string locate(std::uint64_t position) const;

 private:
  std::shared_ptr<const io::Input> held_;
};

}  // namespace rowsort::table
