#include "format/genomics/united_top.h"

#include <algorithm>
#include <deque>
#include <iterator>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "format/genomics/ends.h"
#include "format/genomics/standards.h"
#include "format/text/row_cursor.h"
#include "format/text/window.h"

namespace rowsort::format::genomics {
namespace {

// No subject starts with a line end.
std::string entry_for(std::string_view line) {
  const std::string subject = subject_of(line);
  return subject.empty() ? '\n' + std::string(line) : subject;
}

// Two lines may differ only far in, and in_quotes() would cut that off.
std::string shown_line(std::string_view line) {
  constexpr std::size_t kLongest = 300;
  return '"' + printable(line.substr(0, kLongest)) + (line.size() > kLongest ? "...\"" : "\"");
}

// The first input's top, with the lines that it lacks.
class UnitedTop {
 public:
  // Throws if two lines conflict. The arguments must outlive it.
  UnitedTop(const Head& head, const Margins& margins) : head_(head), margins_(margins) {
    for (const Extent& top : std::span(margins.tops).subspan(1)) {
      if (top.size() > 0 && !repeats_first(top)) add_top(top);
    }
    for (const Extent& remarks : margins.remarks) {
      read_lines(remarks, [&](std::string_view text, const Edit&) {
        if (is_declaration(text)) add_late(text, *remarks.input);
      });
    }
  }

  // As the argument of the type chrom; or nothing if they are those of the first top.
  [[nodiscard]] std::optional<std::string> contigs() const {
    if (!has_new_contig_) return std::nullopt;
    std::string list;
    for (const Line& line : lines_) {
      add_contig(standard_.contig(line.text), *line.input, margins_.row_limit, list);
    }
    return list;
  }

  // The IDs that two inputs gave to different programs. The later has a new one.
  [[nodiscard]] const std::vector<std::string>& renamed() const { return renamed_; }

  // What makes the first top that, with SAM's statement of its order put right.
  [[nodiscard]] std::vector<Edit> edits() const {
    const Extent& first = margins_.tops[0];
    std::vector<Edit> edits;
    if (&standard_ == &kSam) {
      read_lines(first, [&](std::string_view text, const Edit& place) {
        if (text.starts_with("@HD\t"))
          edits.push_back({place.offset, with_true_order(text), place.erased});
      });
    }
    // The names of the columns stay last, and a browser's lines go above its track.
    Edit start{first.begin, ""};
    Edit added{head_.header ? head_.header->begin : first.end, ""};
    std::string columns;
    for (const Line& line : lines_) {
      if (line.in_first) {
        if (line.is_changed)
          edits.push_back({line.in_first->offset, line.text, line.in_first->erased});
      } else if (is_version_line(line.text) || line.text.starts_with("browser")) {
        start.text += with_true_order(line.text) + head_.line_end;
      } else {
        const bool names_columns =
            !standard_.is_remark(line.text) || subject_of(line.text) == "columns";
        (names_columns ? columns : added.text) += line.text + head_.line_end;
      }
    }
    added.text += columns;
    edits.insert(edits.begin(), {std::move(start), std::move(added)});
    std::ranges::stable_sort(edits, {}, &Edit::offset);
    return edits;
  }

 private:
  struct Line {
    std::string text;
    const io::Input* input = nullptr;
    std::optional<Edit> in_first{};  // where it stands there, with no text
    bool is_changed = false;
  };

  // `use` gets each line's text, and the edit that would erase it.
  template <class Use>
  void read_lines(const Extent& extent, Use use) const {
    RowCursor line(lines_ending(head_.dialect.row_ends), extent, margins_.row_limit);
    while (line.next()) use(line.text(), Edit{line.begin(), "", line.text().size()});
  }

  [[nodiscard]] bool repeats_first(const Extent& top) const {
    constexpr std::uint64_t kStep = 64 * kKiB;
    const Extent& first = margins_.tops[0];
    bool is_same = top.size() == first.size();
    for (std::uint64_t done = 0; is_same && done < top.size(); done += kStep) {
      const std::uint64_t size = std::min(kStep, top.size() - done);
      is_same = read_some(*top.input, top.begin + done, size) ==
                read_some(*first.input, first.begin + done, size);
    }
    return is_same;
  }

  void keep(Line line) {
    constexpr std::uint64_t kBytesPerLine = sizeof(Line) + 96;
    std::string entry = entry_for(line.text);
    bytes_ += kBytesPerLine + line.text.size() + entry.size();
    if (bytes_ > margins_.row_limit) {
      fail(kLimit, "{}: the header lines to unite take more than {}", line.input->name(),
           row_limit_advice(margins_.row_limit));
    }
    by_subject_.try_emplace(std::move(entry), &lines_.emplace_back(std::move(line)));
  }

  void read_first() {
    if (std::exchange(has_first_, true)) return;
    const Extent& first = margins_.tops[0];
    read_lines(first, [&](std::string_view text, const Edit& place) {
      keep({std::string(text), first.input, place});
    });
  }

  void add(std::string text, const io::Input& input) {
    const auto known = by_subject_.find(entry_for(text));
    if (known == by_subject_.end()) {
      has_new_contig_ |= !standard_.contig(text).empty();
      return keep({std::move(text), &input});
    }
    Line& line = *known->second;
    if (line.text == text) return;
    const std::optional<std::string> both = reconcile(line.text, text);
    if (!both) {
      fail(kInput,
           "{}: the header line {} conflicts with {} in {}. Make them agree, or sort each by "
           "itself.",
           input.name(), shown_line(text), shown_line(line.text), line.input->name());
    }
    line.is_changed |= *both != line.text;
    line.text = *both;
  }

  // Each file of one aligner gives it the same ID, and a command line of its own.
  std::string with_free_id(std::string_view program) {
    std::string id(value_of(fields_of(program), "ID"));
    const auto taken = by_subject_.find(subject_of(program));
    if (taken == by_subject_.end() || reconcile(taken->second->text, program)) return id;
    std::string& free_id = new_ids_[std::string(program)];
    for (std::size_t number = new_ids_.size(); free_id.empty(); ++number) {
      free_id = fmt::format("{}.{}", id, number);
      if (by_subject_.contains(subject_of(with_field(program, "ID", free_id)))) free_id.clear();
    }
    if (std::ranges::count(renamed_, id) == 0) renamed_.push_back(id);
    return free_id;
  }

  void add_top(const Extent& top) {
    read_first();
    std::map<std::string, std::string, std::less<>> ids;  // of its programs: old, and new
    read_lines(top, [&](std::string_view written, const Edit&) {
      // Its names for the columns, if they have no mark, have been found to be the first input's.
      if (trim(written).empty() || (head_.header && !standard_.is_remark(written))) return;
      std::string text(written);
      if (text.starts_with("@PG\t")) {
        const std::vector<Field> fields = fields_of(written);
        if (const auto previous = ids.find(value_of(fields, "PP")); previous != ids.end()) {
          text = with_field(text, "PP", previous->second);
        }
        text =
            with_field(text, "ID", ids[std::string(value_of(fields, "ID"))] = with_free_id(text));
      }
      add(std::move(text), *top.input);
    });
  }

  // The order of the chromosomes is settled by now, and records above a track are not its own.
  void add_late(std::string_view text, const io::Input& input) {
    read_first();
    const bool is_new = !by_subject_.contains(entry_for(text));
    if (is_new && (!standard_.contig(text).empty() || subject_of(text) == "track")) {
      fail(kInput,
           "{}: the header line {} stands among the records, and would change what those above it "
           "mean. If files or tracks were joined, give them to rowsort one by one.",
           input.name(), shown_line(text));
    }
    add(std::string(text), input);
  }

  [[nodiscard]] std::string with_true_order(std::string_view line) const {
    if (!line.starts_with("@HD\t")) return std::string(line);
    const std::string sorted =
        with_field(line, "SO", margins_.has_default_order ? "coordinate" : "unknown");
    return with_field(with_field(sorted, "GO", ""), "SS", "");
  }

  const Head& head_;
  const Standard& standard_ = standard_named(head_.format);
  const Margins& margins_;
  bool has_first_ = false;  // it is read only once there is something to add
  bool has_new_contig_ = false;
  std::uint64_t bytes_ = 0;
  std::deque<Line> lines_;
  std::unordered_map<std::string, Line*> by_subject_;     // or, for a line with none, by its text
  std::unordered_map<std::string, std::string> new_ids_;  // by the line that had to be renamed
  std::vector<std::string> renamed_;
};

class UnitedOutput : public TableOutput {
 public:
  using TableOutput::TableOutput;

  void write_top(const Margins& margins, std::span<const Edit> edits) override {
    remarks_ = margins.remarks.size();
    edits_ = UnitedTop(head_, margins).edits();
    std::vector<Edit> all;
    std::ranges::merge(edits, edits_, std::back_inserter(all), {}, &Edit::offset, &Edit::offset);
    TableOutput::write_top(margins, all);
  }

  void write_bottom(const Margins& margins) override {
    // Only a merge finds remarks once the top is written.
    if (margins.remarks.size() > remarks_ && UnitedTop(head_, margins).edits() != edits_) {
      fail(kInput,
           "{}: a header line stands among the records, and belongs on top. Leave out --presorted "
           "to move it there.",
           margins.remarks[0].input->name());
    }
    // Only at the end does ### stay true: that no feature above it waits for another.
    for (const Extent& remarks : margins.remarks) {
      for (RowCursor line(lines_ending(head_.dialect.row_ends), remarks, margins.row_limit);
           line.next();) {
        if (is_declaration(line.text())) continue;
        output_.write({line.text().data(), line.text().size() + line.line_end().size()});
      }
    }
    for (const Extent& part : unite_sequences(margins.footers, margins.row_limit)) {
      copy_rows(part, head_);
    }
  }

 private:
  std::size_t remarks_ = 0;
  std::vector<Edit> edits_;
};

}  // namespace

std::optional<Head> unite_tops(const Head& head, const Margins& margins) {
  static_cast<void>(unite_sequences(margins.footers, margins.row_limit));
  const UnitedTop top(head, margins);
  const std::optional<std::string> contigs = top.contigs();
  if (!contigs && top.renamed().empty()) return std::nullopt;
  Head united = head;
  if (contigs) united.types[united.default_keys[0]] = chromosome_type(*contigs);
  std::get<GenomicsFacts>(united.facts).renamed = top.renamed();
  return united;
}

std::unique_ptr<TableOutput> open_united_output(const Head& head, io::Output& output) {
  return std::make_unique<UnitedOutput>(head, output);
}

}  // namespace rowsort::format::genomics
