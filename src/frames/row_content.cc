#include "frames/row_content.h"

#include <memory>
#include <string>

#include "frames/frame_reader.h"
#include "frames/values.h"
#include "keys/unicode.h"

namespace rowsort::frames {

format::RowContent row_content(const FramePlan& plan) {
  return [&plan, value = std::make_shared<Bytes>(), folded = std::string(),
          content = std::string()](std::string_view number) mutable -> std::string_view {
    const auto row = static_cast<std::uint64_t>(load<RowNumber>(number.data()));
    content.clear();
    for (const FramePlan::Source& source : plan.sources) {
      const Column& column = source.column;
      const Chunk& chunk = column.chunk_at(row);
      Slot slot = kNullSlot;
      column.find_slots(chunk, row, {&slot, 1});
      if (slot == kNullSlot) {
        content += ',';
        continue;
      }
      value->resize(0);
      spell_value(column.type, chunk.values(), slot, *value);
      std::string_view text = value->view();
      if (plan.key.rules.ignore_case && column.type.kind == Kind::kText) {
        keys::fold_case(text, folded);
        text = folded;
      }
      content.append(std::to_string(text.size())).append(1, ':').append(text);
    }
    return content;
  };
}

}  // namespace rowsort::frames
