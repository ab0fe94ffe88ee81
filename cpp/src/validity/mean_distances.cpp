#include "validity/mean_distances.hpp"

#include <utility>

#include "validity/centroids.hpp"
#include "validity/cluster_sums.hpp"

namespace botrys {
namespace {

constexpr size_t block_rows = 256;

/// Takes in the sum of a row's distances to a cluster.
void record(const Partition& partition, size_t place, size_t cluster, double sum,
            MeanDistances& result) {
  if (std::cmp_equal(cluster, partition.cluster_at[place])) {
    result.own_sum[place] = sum;
  } else {
    result.nearest_mean[place] =
        std::min(result.nearest_mean[place], sum / partition.cluster_weights[cluster]);
  }
}

void from_matrix(const Matrix& matrix, const Partition& partition, MeanDistances& result,
                 Runner& runner) {
  const View<Index> rows = partition.members.items;
  Buffer<double> weights(rows.size());
  for (size_t place = 0; place < rows.size(); ++place)
    weights[place] = weight_of(partition.weights, rows[place]);
  PerWorker<Buffer<double>> scratch(runner);
  runner.ranges(rows.size(), grain_for(2 * matrix.size()), [&](const Range& places) {
    for (size_t place = places.begin; place < places.end; ++place) {
      // Reading the row in order first brings it into the cache.
      double* distances = room(scratch[places.worker], matrix.size());
      matrix.gather(rows[place], Rows(Range{0, matrix.size()}), distances);
      for (size_t cluster = 0; cluster < partition.n_clusters(); ++cluster) {
        const Range members = partition.places(cluster);
        double parts[4] = {};
        size_t i = members.begin;
        for (; i + 4 <= members.end; i += 4) {
          for (size_t j = 0; j < 4; ++j) parts[j] += weights[i + j] * distances[rows[i + j]];
        }
        for (; i < members.end; ++i) parts[0] += weights[i] * distances[rows[i]];
        record(partition, place, cluster, (parts[0] + parts[1]) + (parts[2] + parts[3]), result);
      }
    }
  });
}

/// Measures every row against every other, cluster by cluster.
void from_tiles(const Distances& distances, const Partition& partition, MeanDistances& result,
                Runner& runner) {
  constexpr size_t band = 16;
  Block all;
  distances.load(Rows(partition.members.items), all, runner);
  Buffer<double> weights(all.size());
  for (size_t place = 0; place < all.size(); ++place)
    weights[place] = weight_of(partition.weights, all.rows[place]);
  PerWorker<Buffer<double>> tiles(runner);
  const size_t width = distances.tile_width(distances.cost() < 1000 ? block_rows : 64);
  runner.ranges(all.size(), width, [&](const Range& places) {
    double* tile = room(tiles[places.worker], band * width);
    Buffer<double> sums(width, 0);
    for (size_t top = 0; top < all.size(); top += band) {
      const size_t bottom = std::min(all.size(), top + band);
      runner.checkpoint();
      distances.tile(all, {top, bottom}, all, places, tile, width);
      for (size_t first = top; first < bottom;) {
        const Index cluster = partition.cluster_at[first];
        const size_t end = partition.places(cluster).end;
        const size_t count = std::min(end, bottom) - first;
        simd::kernels().merges.fold_rows(tile + (first - top) * width, count, width, places.size(),
                                         &weights[first], sums.data());
        first += count;
        for (size_t place = places.begin; first == end && place < places.end; ++place)
          record(partition, place, cluster, std::exchange(sums[place - places.begin], 0), result);
      }
    }
  });
}

/// A mean of squared distances is the squared distance to the cluster's mean, plus its spread.
void from_moments(const Points& points, const Partition& partition, MeanDistances& result,
                  Runner& runner) {
  const Centroids centroids(points, partition, runner);
  const size_t batch = points.batch_rows();
  const double factor = points.geometry().finished(1);
  PerWorker<ClusterSums::Scratch> scratches(runner);
  const size_t cycles = (8 + partition.n_clusters()) * (8 + points.dims()) / 8;
  runner.ranges(partition.n_rows(), grain_for(cycles, batch), [&](const Range& places) {
    ClusterSums::Scratch& scratch = scratches[places.worker];
    for (size_t first = places.begin; first < places.end; first += batch) {
      const Rows rows = Rows(partition.members.items).part(first, batch);
      centroids.for_each_distances(
          points.pack(rows, scratch.strips), rows.count, scratch.tile,
          [&](size_t cluster, double* means) {
            const double spread = centroids.spread(cluster);
            const Range own = partition.places(cluster);
            for (size_t place = std::max(first, own.begin);
                 place < std::min(first + rows.count, own.end); ++place) {
              result.own_sum[place] = factor *
                                      (std::exchange(means[place - first], infinity) + spread) *
                                      partition.cluster_weights[cluster];
            }
            double* nearest = &result.nearest_mean[first];
            for (size_t i = 0; i < rows.count; ++i)
              nearest[i] = std::min(nearest[i], factor * (means[i] + spread));
          });
    }
  });
}

/// Each pair of a cluster's blocks is measured once. In round r the blocks whose numbers add up to
/// r meet, so no two tasks of a round add to one row, and the order of its sum is fixed.
void sum_own_clusters(const ClusterSums& sums, const Partition& partition, Buffer<double>& own_sum,
                      Runner& runner) {
  PerWorker<ClusterSums::Scratch> scratches(runner);
  std::vector<Range> clusters(partition.n_clusters());
  for (size_t c = 0; c < clusters.size(); ++c) clusters[c] = partition.places(c);
  const double rounds = static_cast<double>(
      ceil_div(std::ranges::max(clusters, {}, &Range::size).size(), block_rows));
  runner.stage("distances within clusters");
  for (size_t round = 0; !clusters.empty(); ++round) {
    runner.advance(static_cast<double>(round) / rounds);
    std::vector<std::pair<Range, Range>> meetings;
    for (const Range& places : clusters) {
      const size_t blocks = ceil_div(places.size(), block_rows);
      const size_t size = round_up(ceil_div(places.size(), blocks), strip_rows);
      const auto block = [&](size_t i) {
        return Range{std::min(places.end, places.begin + i * size),
                     std::min(places.end, places.begin + (i + 1) * size)};
      };
      for (size_t i = 0; i < blocks; ++i) {
        const size_t j = (round + blocks - i) % blocks;
        if (i <= j && block(j).size() > 0) meetings.emplace_back(block(i), block(j));
      }
    }
    runner.ranges(
        meetings.size(), partition.n_rows() <= block_rows ? meetings.size() : 1,
        [&](const Range& range) {
          for (const auto& [a, b] : std::span(meetings).subspan(range.begin, range.size())) {
            sums.add(Rows(a), b, &own_sum[a.begin],
                     a.begin != b.begin ? &own_sum[b.begin] : nullptr, scratches[range.worker]);
          }
        });
    std::erase_if(clusters,
                  [&](const Range& places) { return places.size() <= (round + 1) * block_rows; });
  }
}

/// Measures each row against the cluster that looks nearest, and then only against those that could
/// still be nearer: a row is no nearer to a cluster, on average, than to the cluster's mean.
class NearestClusters {
 public:
  NearestClusters(const Points& points, const Partition& partition, const ClusterSums& sums,
                  Buffer<double>& nearest, Runner& runner)
      : points_(points),
        partition_(partition),
        sums_(sums),
        centroids_(points, partition, runner),
        nearest_(nearest) {}

  struct Scratch {
    ClusterSums::Scratch sums;
    Buffer<double> strips;
    Buffer<double> tile;
  };

  void run(const Range& places, Scratch& scratch) {
    const Geometry& geometry = points_.geometry();
    const size_t count = places.size();
    const double* strips =
        points_.pack({&partition_.members.items[places.begin], count}, scratch.strips);
    const Index* own = &partition_.cluster_at[places.begin];
    std::vector<std::pair<double, Index>> guesses(count, {infinity, none});
    centroids_.for_each_distances(
        strips, count, scratch.tile, [&](size_t cluster, const double* distances) {
          const double spread = geometry.is_euclidean() ? centroids_.spread(cluster) : 0;
          for (size_t i = 0; i < count; ++i) {
            if (distances[i] + spread < guesses[i].first && std::cmp_not_equal(own[i], cluster)) {
              guesses[i] = {distances[i] + spread, static_cast<Index>(cluster)};
            }
          }
        });
    const auto guess = [&](Index place) { return guesses[place - places.begin].second; };
    std::vector<Index> list(count);
    std::iota(list.begin(), list.end(), places.begin);
    std::ranges::stable_sort(list, {}, guess);
    for (size_t first = 0, end = 1; first < count; first = end++) {
      while (end < count && guess(list[end]) == guess(list[first])) ++end;
      measure({&list[first], end - first}, guess(list[first]), scratch);
    }

    centroids_.for_each_distances(strips, count, scratch.tile, [&](size_t cluster, double* bounds) {
      geometry.finish(bounds, count);
      if (!geometry.is_convex()) std::fill_n(bounds, count, 0);
      list.resize(count + simd::list_slack);
      list.resize(
          kernels_for(bounds).list_below(bounds, &nearest_[places.begin], count, list.data()));
      std::erase_if(list, [&](Index i) {
        return std::cmp_equal(own[i], cluster) || std::cmp_equal(guesses[i].second, cluster);
      });
      for (Index& place : list) place += static_cast<Index>(places.begin);
      if (sums_.has_bounds() && !list.empty()) drop_farther(list, cluster, scratch);
      if (!list.empty()) measure(Rows(list), cluster, scratch);
    });
  }

 private:
  void measure(Rows places, size_t cluster, Scratch& scratch) {
    std::vector<double> totals(places.count);
    sums_.add(places, partition_.places(cluster), totals.data(), nullptr, scratch.sums);
    for (size_t i = 0; i < places.count; ++i) {
      nearest_[places[i]] =
          std::min(nearest_[places[i]], totals[i] / partition_.cluster_weights[cluster]);
    }
  }

  void drop_farther(std::vector<Index>& places, size_t cluster, Scratch& scratch) const {
    std::vector<double> totals(places.size());
    sums_.add_lower_bounds(Rows(places), partition_.places(cluster), totals.data(), scratch.sums);
    size_t kept = 0;
    for (size_t i = 0; i < places.size(); ++i) {
      if (totals[i] / partition_.cluster_weights[cluster] < nearest_[places[i]])
        places[kept++] = places[i];
    }
    places.resize(kept);
  }

  const Points& points_;
  const Partition& partition_;
  const ClusterSums& sums_;
  Centroids centroids_;
  Buffer<double>& nearest_;
};

void from_pairs(const Points& points, const Partition& partition, MeanDistances& result,
                Runner& runner) {
  ClusterSums sums(points, partition);
  sum_own_clusters(sums, partition, result.own_sum, runner);
  if (partition.n_clusters() > 2) sums.prepare_bounds(runner);
  NearestClusters nearest(points, partition, sums, result.nearest_mean, runner);
  PerWorker<NearestClusters::Scratch> scratches(runner);
  // Large tasks hide the packing of the clusters, but one must not outlast a wish to cancel.
  constexpr size_t most_terms = size_t{1} << 32U;
  const size_t n = partition.n_rows();
  const size_t grain = std::clamp<size_t>(most_terms / (n * (16 + points.dims())), 16,
                                          std::clamp<size_t>(n / 32, block_rows, 512));
  runner.stage("distances between clusters");
  runner.ranges(n, grain,
                [&](const Range& places) { nearest.run(places, scratches[places.worker]); });
}

}  // namespace

MeanDistances mean_distances(const Distances& distances, const Partition& partition,
                             Runner& runner) {
  MeanDistances result{Buffer<double>(partition.n_rows(), 0),
                       Buffer<double>(partition.n_rows(), infinity)};
  runner.stage("mean distances");
  if (const Points* points = distances.points();
      points != nullptr && points->geometry().is_quadratic()) {
    from_moments(*points, partition, result, runner);
    return result;
  }
  // Clusters of a few rows leave most lanes of a tile empty.
  const bool small_clusters = partition.n_rows() < 16 * partition.n_clusters();
  const bool is_dear = distances.measure() != nullptr && distances.cost() > 32;
  const Distances source =
      small_clusters || is_dear ? distances.tabulated(partition.n_rows(), runner) : distances;
  if (const Matrix* matrix = source.matrix()) {
    from_matrix(*matrix, partition, result, runner);
  } else if (source.measure() != nullptr) {
    from_tiles(source, partition, result, runner);
  } else {
    from_pairs(*source.points(), partition, result, runner);
  }
  return result;
}

}  // namespace botrys
