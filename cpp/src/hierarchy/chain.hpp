// The nearest-neighbour chain (Murtagh, 1983), for linkages under which a merge brings no cluster
// nearer. Two clusters that are each other's nearest can then be merged at once.
#pragma once

#include "graph/graph.hpp"
#include "neighbors/nearest.hpp"

namespace botrys {

/// clusters.nearest(c) gives c's nearest, or the point `none` if it cannot tell, now or later.
/// clusters.merge(kept, gone) joins two. Appends the merges that can be made, as edges.
template <class Clusters>
void follow_chains(Clusters& clusters, size_t n, Buffer<Edge>& merges, Runner& runner) {
  enum class State : std::uint8_t { free, chained, closed };
  std::vector<State> states(n, State::free);
  // Each entry has its distance from the one before, and these fall.
  std::vector<Neighbor> chain;
  for (size_t start = 0; start < n; ++start) {
    if (start % 16 == 0) runner.advance(static_cast<double>(start) / n);
    while (states[start] == State::free || !chain.empty()) {
      if (chain.empty()) chain.push_back({infinity, static_cast<Index>(start)});
      const Neighbor top = chain.back();
      states[top.point] = State::chained;
      const Neighbor next = clusters.nearest(top.point);
      const bool turns_back =
          next.point != none && chain.size() > 1 &&
          (next.distance >= top.distance || states[next.point] == State::chained);
      if (turns_back) {
        const auto [gone, kept] = std::minmax({top.point, chain[chain.size() - 2].point});
        chain.resize(chain.size() - 2);
        merges.push_back({kept, gone, top.distance});
        clusters.merge(kept, gone);
        states[kept] = State::free;
        states[gone] = State::closed;
      } else if (next.point == none || states[next.point] == State::closed) {
        for (const Neighbor& stuck : chain) states[stuck.point] = State::closed;
        chain.clear();
      } else {
        chain.push_back(next);
      }
    }
  }
}

}  // namespace botrys
