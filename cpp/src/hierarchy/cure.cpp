// CURE (Guha, Rastogi and Shim, 1998).
#include <utility>

#include "base/check.hpp"
#include "base/labels.hpp"
#include "distance/distinct.hpp"
#include "hierarchy/agglomeration.hpp"
#include "hierarchy/centers.hpp"
#include "neighbors/assignment.hpp"
#include "neighbors/moving.hpp"
#include "prediction/nearest.hpp"

namespace botrys {
namespace {

/// A cluster has no more representatives than points, so they take the slots of its first points.
class RepresentedClusters : public Agglomeration {
 public:
  RepresentedClusters(const Points& points, const Leaves& leaves, const CureOptions& options,
                      Runner& runner)
      : points_(points),
        rows_(leaves.rows),
        options_(options),
        runner_(runner),
        means_(points, leaves, Linkage::centroid, runner),
        values_(points.embedded(leaves.rows, runner)),
        slots_(points.alike(values_.data(), leaves.size())),
        index_(slots_, runner),
        members_(leaves.size()),
        owners_(leaves.size()) {
    for (Index point = 0; std::cmp_less(point, size()); ++point)
      members_[point] = {owners_[point] = point};
  }

  [[nodiscard]] size_t size() const override { return members_.size(); }
  [[nodiscard]] View<Index> members(Index cluster) const { return members_[cluster]; }
  [[nodiscard]] View<Index> slots(Index cluster) const {
    return members(cluster).first(
        std::min<size_t>(members_[cluster].size(), options_.n_representatives));
  }
  [[nodiscard]] View<double> representative(Index slot) const {
    return {&values_[slot * points_.dims()], points_.dims()};
  }

  void find_nearest(View<Index> clusters, Neighbor* nearest) override {
    if (index_.settle()) runner_.stage("merging clusters");
    for (const Index cluster : clusters) nearest[cluster] = {infinity, none};
    const auto search = [&](const MovingIndex::Packet& packet) {
      for_each_lane(packet.search.active, [&](size_t lane) {
        packet.search.radius[lane] = nearest[owners_[packet.points[lane]]].distance;
      });
      Finder finder{{}, *this, packet, nearest};
      packet.run(finder);
    };
    const Callback<const MovingIndex::Packet&> work(search);
    // At first each cluster is one point, in the slot of its name.
    if (clusters.size() == size()) return index_.for_each_packet(clusters, work);
    runner_.ranges(clusters.size(), grain_for(2048 * points_.dims()), [&](const Range& range) {
      for (const Index cluster : clusters.subspan(range.begin, range.size())) {
        const Rows own(slots(cluster));
        for (size_t first = 0; first < own.count; first += 64)
          index_.with_packet(own.part(first, 64), range.worker, work);
      }
    });
  }

  void merge(View<Edge> pairs) override {
    for (const auto [kept, gone, distance] : pairs) {
      means_.merge(kept, gone);
      std::vector<Index>& own = members_[kept];
      std::vector<Index> other = std::exchange(members_[gone], {});
      if (own.size() < other.size()) own.swap(other);
      const size_t wanted = options_.n_representatives;
      for (size_t i = 0; i < std::min(other.size(), wanted); ++i) {
        if (own.size() + i >= wanted) index_.remove(other[i]);
      }
      own.insert(own.end(), other.begin(), other.end());
      represent(kept);
    }
  }

 private:
  /// The slots of a cluster share its nearest so far, and that distance as their radius.
  struct Finder : Visitor {
    RepresentedClusters& state;
    const MovingIndex::Packet& packet;
    Neighbor* nearest;

    [[nodiscard]] Mask wanted(Index node, Mask queries) const {
      return state.index_.present(node) != 0 ? queries : 0;
    }
    [[nodiscard]] Mask targets(const Leaf& leaf, size_t /*query*/) const {
      return state.index_.present(leaf.id);
    }

    void found(const Leaf& leaf, size_t query, Mask hits, const double* distances) {
      const Index own = state.owners_[packet.points[query]];
      const Index* slots = &state.index_.index().rows()[leaf.first];
      Neighbor& best = nearest[own];
      for_each_lane(hits, [&](size_t lane) {
        if (distances[lane] > best.distance) return;
        const Index other = state.owners_[slots[lane]];
        if (other != own && (distances[lane] < best.distance || other < best.point))
          best = {distances[lane], other};
      });
      std::fill_n(packet.search.radius, state.slots(own).size() > 1 ? 64 : 0, best.distance);
      packet.search.radius[query] = best.distance;
    }
  };

  /// Takes the point farthest from the mean, and then each time the one farthest from those taken.
  /// Of equals it takes the lowest row.
  void represent(Index cluster) {
    const size_t dims = points_.dims();
    const View<Index> own = members(cluster);
    const double* mean = means_.rounded(cluster);
    member_rows_.resize(own.size());
    std::ranges::transform(own, member_rows_.begin(), [&](Index point) { return rows_[point]; });
    const double* strips = points_.pack(Rows(member_rows_), strips_);
    const size_t lanes = round_up(own.size(), strip_rows);
    double* gaps = room(gaps_, 2 * lanes + dims * strip_rows);
    double* distances = gaps + lanes;
    double* center = distances + lanes;
    for (size_t j = 0; j < dims; ++j) center[j * strip_rows] = mean[j];
    const double* last = center;
    for (size_t taken = 0; const Index slot : slots(cluster)) {
      points_.geometry().kernels().tile(points_.tile({&last, 1}, strips, own.size()), distances, 0);
      // Negated, so that the farthest is the least.
      for (size_t i = 0; i < lanes; ++i) distances[i] = -distances[i];
      if (taken++ < 2) {
        std::copy_n(distances, lanes, gaps);
      } else {
        simd::kernels().merges.fold_rows(distances, 1, 0, lanes, nullptr, gaps);
      }
      size_t best = simd::kernels().argmin(gaps, own.size());
      for (size_t tie = best + 1; tie < own.size(); ++tie) {
        tie += simd::kernels().argmin(gaps + tie, own.size() - tie);
        if (gaps[tie] > gaps[best]) break;
        if (member_rows_[tie] < member_rows_[best]) best = tie;
      }
      last = strip_row(strips, best, dims);
      for (size_t j = 0; j < dims; ++j) {
        values_[slot * dims + j] =
            last[j * strip_rows] + options_.shrink * (mean[j] - last[j * strip_rows]);
      }
      owners_[slot] = cluster;
      index_.note_move(slot);
    }
  }

  const Points& points_;
  Rows rows_;
  const CureOptions& options_;
  Runner& runner_;
  Centers means_;
  /// The representatives, by slot.
  Buffer<double> values_;
  Points slots_;
  MovingIndex index_;
  std::vector<std::vector<Index>> members_;
  Buffer<Index> owners_;

  Buffer<Index> member_rows_;
  Buffer<double> strips_;
  Buffer<double> gaps_;
};

}  // namespace

CureResult cure(Data data, const CureOptions& options, const Context& context) {
  check_cluster_count(options.n_clusters, data.rows, options.weights);
  require_at_least("n_representatives", options.n_representatives, 1);
  require(options.shrink >= 0 && options.shrink <= 1, "shrink must be from 0 to 1, not ",
          options.shrink);
  Runner runner(context);
  const Points points = Points::training(data, {}, runner);
  const Distinct distinct(points, options.weights, runner);
  const Buffer<Index> rows = spatial_order(points, Rows(distinct.rows), runner);
  RepresentedClusters clusters(points, {Rows(rows), distinct.totals(options.weights, rows, runner)},
                               options, runner);
  Buffer<Edge> merges;
  merge_closest_pairs(clusters, options.n_clusters, merges, runner);

  CureResult result{filled<Label>(data.rows, noise), {}, {}};
  for (Index cluster = 0; std::cmp_less(cluster, rows.size()); ++cluster) {
    for (const Index point : clusters.members(cluster)) result.labels[rows[point]] = cluster;
  }
  distinct.spread(std::span(result.labels), runner);
  const std::vector<Label> numbers = number_by_first_rows(result.labels);
  std::vector<Index> names(rows.size() - merges.size());
  for (size_t cluster = 0; cluster < numbers.size(); ++cluster) {
    if (numbers[cluster] != noise) names[numbers[cluster]] = static_cast<Index>(cluster);
  }
  for (const Index cluster : names) {
    for (const Index slot : clusters.slots(cluster)) {
      const View<double> values = clusters.representative(slot);
      result.representatives.insert(result.representatives.end(), values.begin(), values.end());
      result.representative_labels.push_back(numbers[cluster]);
    }
  }
  if (const Buffer<Index> absent = absent_rows(options.weights, runner); !absent.empty()) {
    const std::vector<Label> nearest = nearest_centers(
        points.subset(absent, runner),
        points.alike(result.representatives.data(), result.representative_labels.size()), runner);
    for (size_t i = 0; i < absent.size(); ++i)
      result.labels[absent[i]] = result.representative_labels[nearest[i]];
  }
  return result;
}

}  // namespace botrys
