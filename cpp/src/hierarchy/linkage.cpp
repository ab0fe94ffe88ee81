#include <utility>

#include "dendrogram/dendrogram.hpp"
#include "distance/distinct.hpp"
#include "hierarchy/methods.hpp"

namespace botrys {
namespace {

/// Equal rows merge first, at height 0, and then count as one under single and complete linkage.
template <class Method>
Buffer<Edge> with_repeats_merged(const Distances& distances, Runner& runner, const Method& method) {
  if (distances.points() == nullptr)
    return method(distances, Rows(Range{0, distances.size()}), runner);
  const Distinct distinct(*distances.points(), {}, runner);
  Buffer<Edge> later = method(distances, Rows(distinct.rows), runner);
  if (distinct.size() == distances.size()) return later;
  Buffer<Edge> edges;
  edges.reserve(distances.size() - 1);
  for (Index row = 0; std::cmp_less(row, distances.size()); ++row) {
    const Index first = distinct.rows[distinct.point_of[row]];
    if (first != row) edges.push_back({first, row, 0});
  }
  edges.insert(edges.end(), later.begin(), later.end());
  return edges;
}

Buffer<Edge> merges_of(const Distances& distances, const LinkageOptions& options, Runner& runner) {
  if (options.algorithm == LinkageAlgorithm::slink) return slink(distances, runner);
  if (options.algorithm == LinkageAlgorithm::clink) return clink(distances, runner);
  return with_repeats_merged(distances, runner,
                             options.method == Linkage::single ? single_linkage : complete_linkage);
}

}  // namespace

void finish_edges(std::span<Edge> edges, View<Index> rows, const Distances& distances,
                  Runner& runner) {
  constexpr size_t run = 4096;
  runner.ranges(edges.size(), run, [&](const Range& range) {
    const std::span<Edge> some = edges.subspan(range.begin, range.size());
    double heights[run];
    std::ranges::transform(some, heights, &Edge::weight);
    distances.finish(heights, some.size());
    for (size_t i = 0; i < some.size(); ++i)
      some[i] = {rows[some[i].a], rows[some[i].b], heights[i]};
  });
}

Dendrogram linkage(Data data, const LinkageOptions& options, const Context& context) {
  require(options.algorithm != LinkageAlgorithm::slink || options.method == Linkage::single,
          "algorithm=\"slink\" is for single linkage only");
  require(options.algorithm != LinkageAlgorithm::clink || options.method == Linkage::complete,
          "algorithm=\"clink\" is for complete linkage only");
  require(data.rows >= 2, "linkage needs at least 2 rows, not ", data.rows);
  require(data.layout != Data::Layout::dense || !looks_like_distances(data),
          "the points form a symmetric matrix with a zero diagonal. If these are distances, pass "
          "metric=\"precomputed\"; if they are points, pass their pairwise_distances that way");
  Runner runner(context);
  return dendrogram_of(merges_of(Distances(data, options.metric, runner), options, runner), runner);
}

}  // namespace botrys
