// An index of points that move and leave.
#pragma once

#include "neighbors/search.hpp"

namespace botrys {

class MovingIndex {
 public:
  /// Queries that are searched together.
  struct Packet {
    Search& search;
    /// The point in each of the search's active lanes.
    const Index* points;
    bool is_leaf;
    size_t worker;

    template <class Visit>
    void run(Visit& visitor) const {
      if (!is_leaf) return search.all_leaves(visitor);
      search.own_leaf(visitor);
      search.other_leaves(visitor);
    }
  };

  /// Borrows the points, whose values their owner changes.
  MovingIndex(const Points& points, Runner& runner);

  void note_move(Index point) { moved_.push_back(point); }
  void remove(Index point);
  /// Catches up with the changes, as it must before a search. Returns whether it was built anew.
  bool settle();

  [[nodiscard]] const NeighborIndex& index() const { return *index_; }
  [[nodiscard]] size_t position_of(Index point) const { return places_[point].position; }
  /// The lanes of a leaf that still hold a point.
  [[nodiscard]] Mask present(Index leaf) const { return present_[leaf]; }

  /// Calls work(packet) on every thread, with each of the points in one packet.
  void for_each_packet(View<Index> points, Callback<const Packet&> work);
  /// Calls it with one packet of up to 64 points.
  void with_packet(Rows points, size_t worker, Callback<const Packet&> work);

 private:
  struct Place {
    /// `none` once the point has left.
    Index leaf;
    Index position;
  };

  [[nodiscard]] Mask lane_of(Place place) const {
    return bit(place.position - index_->leaf(place.leaf).first);
  }
  void build();

  const Points& points_;
  Runner& runner_;
  std::unique_ptr<NeighborIndex> index_;
  size_t count_;
  Buffer<Place> places_;
  std::vector<Index> moved_;
  /// By node.
  Buffer<Mask> present_;
  Buffer<Mask> asked_;
  Buffer<Index> waiting_;
  PerWorker<Search> searches_;
};

}  // namespace botrys
