#include "mean_shift/climb.hpp"

#include <numbers>
#include <utility>

#include "base/sort.hpp"

namespace botrys {
namespace {

/// Beyond this many bandwidths, a Gaussian weight is below 2^-64.
constexpr double gaussian_reach = 9.42;
/// A seed has arrived when it moves by no more than this share of the bandwidth.
constexpr double least_step = 1e-3;

}  // namespace

/// Sums the rows around each query of a packet: their offsets from it, and then their weights.
struct Climber::Gatherer : Visitor {
  /// Distances are needed only by the Gaussian kernel.
  template <bool is_gaussian>
  struct For;

  const Climber* state = nullptr;
  const Search* search = nullptr;
  const double* queries[64] = {};
  /// A strip for each query.
  Buffer<double> sums;

  double* sums_of(size_t query) { return &sums[query * (state->dims_ + 1) * strip_rows]; }

  Mask wanted(Index node, Mask lanes) {
    if (state->node_sums_.empty()) return lanes;
    const size_t dims = state->dims_;
    const double* box = state->index_.box(node);
    const double* whole = state->node_sums(node);
    const Mask around =
        simd::kernels().around_box(search->strips(), dims, box, state->radius_, lanes);
    for_each_lane(around, [&](size_t query) {
      double* own = sums_of(query);
      for (size_t j = 0; j < dims; ++j)
        own[j * strip_rows] += whole[1 + j] + whole[0] * (box[j] - queries[query][j]);
      own[dims * strip_rows] += whole[0];
    });
    return lanes & ~around;
  }

  void found(const Leaf& leaf, size_t query, Mask hits, const double* distances) {
    simd::kernels().add_window(
        {&state->strips_[leaf.first * state->dims_], state->dims_, &state->weights_[leaf.first],
         queries[query], state->decay_ != 0 ? distances : nullptr, state->decay_},
        hits, sums_of(query));
  }
};

template <bool is_gaussian>
struct Climber::Gatherer::For : Visitor {
  static constexpr bool needs_distances = is_gaussian;
  Gatherer& gatherer;

  [[nodiscard]] Mask wanted(Index node, Mask lanes) const { return gatherer.wanted(node, lanes); }
  void found(const Leaf& leaf, size_t query, Mask hits, const double* distances) const {
    gatherer.found(leaf, query, hits, distances);
  }
};

Climber::Climber(const NeighborIndex& index, Buffer<double> weights, MeanShiftKernel kernel,
                 double bandwidth, Runner& runner)
    : index_(index),
      dims_(index.points().dims()),
      runner_(runner),
      bandwidth_(bandwidth),
      radius_(index.points().geometry().reduced_limit(bandwidth)),
      weights_(std::move(weights)),
      strips_(strips_size(index.size(), dims_)) {
  weights_.resize(index.size() + 64, 1);
  runner.ranges(index.size(), grain_for(8 + dims_, strip_rows), [&](const Range& range) {
    index.points().pack(Rows(index.rows()).part(range.begin, range.size()),
                        &strips_[range.begin * dims_]);
  });
  if (kernel == MeanShiftKernel::gaussian && radius_ >= std::numeric_limits<double>::min()) {
    decay_ = -std::numbers::log2e / 2 / square(bandwidth);
    radius_ = square(gaussian_reach * bandwidth);
  } else if (dims_ <= most_axes) {
    sum_nodes();
  }
}

void Climber::sum_nodes() {
  node_sums_.assign(index_.n_nodes() * (dims_ + 1), 0);
  for (size_t id = index_.n_nodes(); id-- > 0;) {
    const Node node = index_.node(id);
    const double* corner = index_.box(id);
    double* sums = &node_sums_[id * (dims_ + 1)];
    for (Index position = node.begin; node.is_leaf() && position < node.end; ++position) {
      const double* row = strip_row(strips_.data(), position, dims_);
      sums[0] += weights_[position];
      for (size_t j = 0; j < dims_; ++j)
        sums[1 + j] += weights_[position] * (row[j * strip_rows] - corner[j]);
    }
    for (Index child = node.child; !node.is_leaf() && child < node.child + 2; ++child) {
      const double* part = node_sums(child);
      sums[0] += part[0];
      for (size_t j = 0; j < dims_; ++j)
        sums[1 + j] += part[1 + j] + part[0] * (index_.box(child)[j] - corner[j]);
    }
  }
}

Climber::Summits Climber::climb(std::span<double> seeds, int max_iter) {
  const Points places = index_.points().alike(seeds.data(), seeds.size() / dims_);
  Summits summits{Buffer<double>(places.size(), 0), 0};
  Buffer<Index> moving =
      indices_where(places.size(), runner_, [](size_t /*seed*/) { return true; });
  Buffer<std::uint8_t> goes_on(places.size());
  PerWorker<Gatherer> gatherers(runner_);
  runner_.stage("shifting");
  for (int step = 0; step <= max_iter && !moving.empty(); ++step) {
    runner_.advance(1 - static_cast<double>(moving.size()) / places.size());
    summits.iterations = step;
    for_each_packet(
        index_, places, Rows(moving), runner_, [&](Search& search, Rows packet, size_t worker) {
          Gatherer& gatherer = gatherers[worker];
          gatherer.state = this;
          gatherer.search = &search;
          gatherer.sums.assign(packet.count * (dims_ + 1) * strip_rows, 0);
          for (size_t i = 0; i < packet.count; ++i) gatherer.queries[i] = &seeds[packet[i] * dims_];
          std::ranges::fill(search.radius, radius_);
          const auto gather = [&](auto visitor) { search.each_leaf(visitor); };
          decay_ != 0 ? gather(Gatherer::For<true>{{}, gatherer})
                      : gather(Gatherer::For<false>{{}, gatherer});
          for (size_t i = 0; i < packet.count; ++i) {
            const auto total = [&, sums = gatherer.sums_of(i)](size_t j) {
              return std::accumulate(sums + j * strip_rows, sums + (j + 1) * strip_rows, 0.0);
            };
            const double weight = summits.densities[packet[i]] = total(dims_);
            double moved = 0;
            for (size_t j = 0; weight > 0 && j < dims_; ++j) {
              double& value = seeds[packet[i] * dims_ + j];
              const double before = std::exchange(value, value + total(j) / weight);
              moved += square(value - before);
            }
            goes_on[packet[i]] = std::sqrt(moved) > least_step * bandwidth_ ? 1 : 0;
          }
        });
    std::erase_if(moving, [&](Index seed) { return goes_on[seed] == 0; });
  }
  return summits;
}

}  // namespace botrys
