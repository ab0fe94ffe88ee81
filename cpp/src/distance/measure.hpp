// Rows bound to a distance that no index of coordinates can search.
#pragma once

#include "distance/block.hpp"
#include "distance/input.hpp"

namespace botrys {

/// Data, and what errors call it.
struct Input {
  Data data;
  const char* name;
};

/// A value for the training rows, and then one for the queries if there are any.
template <class T>
struct BySide : std::vector<T> {
  using std::vector<T>::vector;
  const T& operator[](Side side) const { return this->data()[static_cast<size_t>(side)]; }
};

/// Its distances need no finishing.
class Measure {
 public:
  /// Checks the data, and borrows it and the runner.
  static std::shared_ptr<const Measure> make(const BySide<Input>& inputs, const Metric& metric,
                                             Runner& runner);

  Measure(const Measure&) = delete;
  Measure& operator=(const Measure&) = delete;
  virtual ~Measure() = default;

  /// Roughly, the cycles that a distance takes in a tile.
  [[nodiscard]] virtual size_t cost() const = 0;
  /// The coordinates that `pack` writes for a row.
  [[nodiscard]] virtual size_t dims() const { return 0; }
  virtual void pack(Side /*side*/, Rows /*rows*/, double* /*strips*/) const {}
  /// The last step of loading a block.
  virtual void prepare(Block& /*block*/) const {}
  /// Unless this is 0, the rows across a tile are dear to load, and are measured in runs of this
  /// many from the block's first.
  [[nodiscard]] virtual size_t chunk() const { return 0; }
  virtual void tile(const BlockTile& tile) const = 0;

  const BySide<Input> inputs;

 protected:
  explicit Measure(BySide<Input> sides) : inputs(std::move(sides)) {}

  /// Such as "row 3 of X and row 0 of Y".
  [[nodiscard]] std::string name_pair(const Block& a, size_t a_place, const Block& b,
                                      size_t b_place) const;
};

}  // namespace botrys
