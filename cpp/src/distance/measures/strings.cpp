// Strings under Levenshtein's distance.
#include <unordered_map>

#include "distance/measures/kinds.hpp"

namespace botrys {
namespace {

using simd::edit_lanes;

/// The characters of a pattern that one pass takes.
constexpr size_t word_bits = 32;

class Strings final : public Measure {
 public:
  Strings(const BySide<Input>& sides, Runner& runner) : Measure(sides), runner_(runner) {
    constexpr size_t latin = 256;
    std::vector<Index> latin_symbols(latin, none);
    std::unordered_map<char32_t, Index> other_symbols;
    for (const auto& [data, name] : sides) {
      const auto* characters = static_cast<const char32_t*>(data.values);
      Buffer<Index>& symbols = symbols_.emplace_back(check_starts(data, name));
      for (size_t i = 0; i < symbols.size(); ++i) {
        Index& symbol = characters[i] < latin
                            ? latin_symbols[characters[i]]
                            : other_symbols.try_emplace(characters[i], none).first->second;
        if (symbol == none) symbol = static_cast<Index>(n_symbols_++);
        symbols[i] = symbol;
      }
    }
    const size_t length = symbols_.front().size() / std::max<size_t>(sides.front().data.rows, 1);
    cost_ = 4 + length * (1 + length / word_bits) / 3;
  }

  [[nodiscard]] size_t cost() const override { return cost_; }

  void tile(const BlockTile& tile) const override {
    // The carries of this many characters of text stay in the second cache.
    constexpr size_t batch_characters = 2048;
    Scratch scratch;
    scratch.places.assign(n_symbols_ * edit_lanes, 0);
    for (size_t top = tile.a_part.begin; top < tile.a_part.end;) {
      const size_t first = top;
      scratch.texts.clear();
      scratch.characters = 0;
      for (; top < tile.a_part.end && scratch.characters < batch_characters; ++top)
        scratch.characters += scratch.texts.emplace_back(text(tile.a, top)).size();
      for (size_t left = tile.b_part.begin; left < tile.b_part.end; left += edit_lanes) {
        measure(tile.b, {left, std::min(tile.b_part.end, left + edit_lanes)}, scratch,
                tile.row(first) + (left - tile.b_part.begin), tile.stride);
      }
    }
  }

 private:
  struct Scratch {
    std::vector<View<Index>> texts;
    size_t characters = 0;
    /// All 0 between passes.
    Buffer<Index> places;
    Buffer<Index> carries;
    Buffer<Index> scores;
  };

  [[nodiscard]] View<Index> text(const Block& block, size_t place) const {
    const std::int64_t* starts = inputs[block.side].data.row_starts + block.rows[place];
    return View<Index>(symbols_[block.side]).subspan(starts[0], starts[1] - starts[0]);
  }

  /// The scratch's texts against as many patterns as there are lanes.
  void measure(const Block& block, const Range& lanes, Scratch& scratch, double* out,
               size_t stride) const {
    // With the longest first, a pass can leave out the lanes whose patterns have ended.
    std::uint8_t order[edit_lanes];
    std::iota(order, order + edit_lanes, 0);
    const auto length = [&](size_t lane) { return text(block, lanes.begin + lane).size(); };
    const std::span used(order, lanes.size());
    const size_t longest = length(std::ranges::max(used, {}, length));
    const bool is_sorted = longest > 2 * word_bits;
    if (is_sorted) std::ranges::sort(used, std::greater(), length);
    View<Index> patterns[edit_lanes];
    for (size_t lane = 0; lane < lanes.size(); ++lane)
      patterns[lane] = text(block, lanes.begin + order[lane]);
    const bool carried = longest > word_bits;
    if (carried)
      std::fill_n(room(scratch.carries, scratch.characters * edit_lanes),
                  scratch.characters * edit_lanes, 1);
    const size_t n_texts = scratch.texts.size();
    Index* scores = room(scratch.scores, n_texts * edit_lanes);
    for (size_t i = 0; i < n_texts; ++i)
      std::fill_n(scores + i * edit_lanes, edit_lanes, static_cast<Index>(scratch.texts[i].size()));

    for (size_t start = 0, active = lanes.size(); start < longest; start += word_bits) {
      while (is_sorted && patterns[active - 1].size() <= start) --active;
      if (cost_ > 1000) runner_.checkpoint();
      Index masks[edit_lanes] = {};
      const auto for_each_place = [&](const auto& visit) {
        for (size_t lane = 0; lane < lanes.size(); ++lane) {
          const size_t count = std::clamp(patterns[lane].size(), start, start + word_bits) - start;
          masks[lane] = static_cast<Index>(first_bits(count));
          for (size_t i = 0; i < count; ++i)
            visit(scratch.places[patterns[lane][start + i] * edit_lanes + lane], i);
        }
      };
      for_each_place([](Index& places, size_t i) { places |= static_cast<Index>(bit(i)); });
      Index* carries = carried ? scratch.carries.data() : nullptr;
      for (size_t i = 0; i < n_texts; ++i) {
        const View<Index> text = scratch.texts[i];
        simd::kernels().measures.edit(
            {text.data(), text.size(), scratch.places.data(), masks, active, carries},
            scores + i * edit_lanes);
        if (carried) carries += text.size() * edit_lanes;
      }
      if (n_symbols_ <= 4 * word_bits) {
        std::ranges::fill(scratch.places, 0);
      } else {
        for_each_place([](Index& places, size_t /*i*/) { places = 0; });
      }
    }
    for (size_t i = 0; i < n_texts; ++i, scores += edit_lanes, out += stride) {
      std::copy_n(scores, round_up(lanes.size(), strip_rows), out);
      for (size_t lane = 0; is_sorted && lane < lanes.size(); ++lane)
        out[order[lane]] = scores[lane];
    }
  }

  /// The characters, numbered from 0.
  BySide<Buffer<Index>> symbols_;
  size_t n_symbols_ = 0;
  size_t cost_;
  Runner& runner_;
};

}  // namespace

MeasurePointer measure_strings(const BySide<Input>& inputs, Runner& runner) {
  return std::make_shared<Strings>(inputs, runner);
}

}  // namespace botrys
