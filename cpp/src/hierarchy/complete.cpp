#include "base/sort.hpp"
#include "hierarchy/chain.hpp"
#include "hierarchy/contraction.hpp"
#include "hierarchy/methods.hpp"

namespace botrys {
namespace {

/// Longer neighbour lists prove more merges, and so leave a smaller matrix.
constexpr size_t list_length = 31;
/// Lists of that length seldom leave fewer than one cluster for this many rows.
constexpr size_t best_contraction = 16;
/// Below this many rows the whole matrix stays in cache, and lists spare nothing.
constexpr size_t fewest_rows_to_contract = 1000;

void require_matrix(size_t rows, size_t clusters) {
  require_memory(square(static_cast<double>(clusters)) * sizeof(double),
                 message("complete linkage of ", rows, " rows"),
                 "Single linkage, and the approximation algorithm=\"clink\", take linear memory");
}

/// Layer t holds the t-th member of each cluster that has one. Clusters go largest first, so
/// cluster c is at place c of every layer, and the distances between clusters are a maximum of
/// tiles.
std::vector<Block> layers_of(const Groups& clusters, View<Index> rows, const Distances& distances,
                             Runner& runner) {
  Buffer<Index> order =
      indices_where(clusters.size(), runner, [&](size_t c) { return !clusters[c].empty(); });
  std::ranges::stable_sort(order, std::greater(), [&](Index c) { return clusters[c].size(); });
  std::vector<Block> layers(clusters[order[0]].size());
  for (size_t t = 0; t < layers.size(); ++t) {
    Buffer<Index> members;
    for (size_t i = 0; i < order.size() && t < clusters[order[i]].size(); ++i) {
      members.push_back(rows[clusters[order[i]][t]]);
    }
    distances.load(Rows(members), layers[t], runner);
  }
  return layers;
}

/// A square matrix of the distances between clusters. Writing a column would miss the cache in
/// every row, so each row catches up with the merges only when it is next read.
class ClusterMatrix {
 public:
  ClusterMatrix(const std::vector<Block>& layers, const Distances& distances, Runner& runner)
      : n_(layers[0].size()),
        stride_(round_up(n_, 16) + 8),
        values_(n_ * stride_),
        merges_seen_(n_) {
    constexpr size_t side = 64;
    struct Scratch {
      alignas(64) double tile[side * side];
      alignas(64) double greatest[side * side];
    };
    runner.stage("distances");
    PerWorker<Scratch> scratches(runner);
    const size_t across = ceil_div(n_, side);
    runner.each(across * across, [&](size_t task, size_t worker) {
      const size_t top = task / across * side;
      const size_t left = task % across * side;
      if (left < top) return;
      auto& [tile, greatest] = scratches[worker];
      const auto part = [&](const Block& layer, size_t first) {
        return Range{first, std::clamp(layer.size(), first, first + side)};
      };
      const Range rows = part(layers[0], top);
      const Range columns = part(layers[0], left);
      distances.tile(layers[0], rows, layers[0], columns, greatest, side);
      for (size_t s = 0; s < layers.size() && top < layers[s].size(); ++s) {
        for (size_t t = s == 0 ? 1 : 0; t < layers.size() && left < layers[t].size(); ++t) {
          const Range some_rows = part(layers[s], top);
          const size_t width = part(layers[t], left).size();
          distances.tile(layers[s], some_rows, layers[t], part(layers[t], left), tile, side);
          if (width == side) {
            simd::kernels().raise(greatest, tile, some_rows.size() * side);
            continue;
          }
          for (size_t i = 0; i < some_rows.size(); ++i)
            simd::kernels().raise(greatest + i * side, tile + i * side, width);
        }
      }
      for (size_t i = 0; i < rows.size(); ++i)
        std::copy_n(greatest + i * side, columns.size(), row(top + i) + left);
      for (size_t j = 0; j < columns.size(); ++j) {
        double* image = row(left + j) + top;
        for (size_t i = 0; i < (left == top ? j : rows.size()); ++i)
          image[i] = greatest[i * side + j];
        if (left == top) image[j] = infinity;
      }
    });
  }

  Neighbor nearest(Index cluster) {
    const double* distances = current_row(cluster);
    const size_t other = simd::kernels().argmin(distances, n_);
    return {distances[other], distances[other] < infinity ? static_cast<Index>(other) : none};
  }

  void merge(Index kept, Index gone) {
    simd::kernels().raise(current_row(kept), current_row(gone), n_);
    merges_.emplace_back(kept, gone);
  }

 private:
  double* row(size_t cluster) { return &values_[cluster * stride_]; }

  double* current_row(Index cluster) {
    double* distances = row(cluster);
    for (const auto& [kept, gone] : std::span(merges_).subspan(merges_seen_[cluster])) {
      distances[kept] = std::max(distances[kept], distances[gone]);
      distances[gone] = infinity;
    }
    merges_seen_[cluster] = merges_.size();
    return distances;
  }

  size_t n_;
  size_t stride_;
  Buffer<double> values_;
  std::vector<std::pair<Index, Index>> merges_;
  std::vector<size_t> merges_seen_;
};

/// Appends the merges that neighbour lists prove, and returns the clusters that they leave.
std::vector<Block> early_merges(const Distances& distances, Rows rows, Buffer<Edge>& merges,
                                Runner& runner) {
  const auto contracted = [&](const NeighborLists& lists, View<Index> list_rows) {
    const Groups clusters(contract(lists, list_length, merges, runner), rows.count, runner);
    finish_edges(merges, list_rows, distances, runner);
    return layers_of(clusters, list_rows, distances, runner);
  };
  const NeighborRule rule = NeighborRule::nearest(list_length);
  const bool few = rows.count < fewest_rows_to_contract;
  if (!few && distances.points() != nullptr) {
    const NeighborIndex index(*distances.points(), rows, runner);
    return contracted(NeighborLists(index, rule, runner), index.rows());
  }
  std::vector<Block> all(1);
  distances.load(rows, all[0], runner);
  return few ? all : contracted(NeighborLists(distances, all[0], rule, true, runner), all[0].rows);
}

}  // namespace

Buffer<Edge> complete_linkage(const Distances& distances, Rows rows, Runner& runner) {
  require_matrix(distances.size(), rows.count / best_contraction);
  Buffer<Edge> merges;
  const std::vector<Block> layers = early_merges(distances, rows, merges, runner);
  const size_t early = merges.size();
  require_matrix(distances.size(), layers[0].size());
  ClusterMatrix matrix(layers, distances, runner);
  runner.stage("merging clusters");
  follow_chains(matrix, layers[0].size(), merges, runner);
  finish_edges(std::span(merges).subspan(early), layers[0].rows, distances, runner);
  return merges;
}

}  // namespace botrys
