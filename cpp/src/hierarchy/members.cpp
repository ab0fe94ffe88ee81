#include "hierarchy/members.hpp"

namespace botrys {

Members::Members(const Distances& given, const Leaves& leaves, Linkage linkage)
    : distances(given),
      method(linkage),
      rows(leaves.size()),
      cluster_of(size()),
      shares(size(), 1),
      sizes(size()),
      counts(size(), 1),
      next_(size()) {
  for (size_t point = 0; point < size(); ++point) {
    rows[point] = leaves.rows[point];
    cluster_of[point] = next_[point] = static_cast<Index>(point);
    sizes[point] = weight_of(leaves.weights, point);
  }
}

void Members::merge(Index kept, Index gone) {
  for (const auto& [part, other] : {std::pair(kept, gone), std::pair(gone, kept)}) {
    for_each(part, [&, share = share_of(method, sizes[part], sizes[other])](Index point) {
      shares[point] *= share;
      cluster_of[point] = kept;
    });
  }
  sizes[kept] += sizes[gone];
  counts[kept] += counts[gone];
  std::swap(next_[kept], next_[gone]);
}

double Members::between(Index a, Index b, Scratch& scratch) const {
  constexpr size_t tile_size = 2048;
  // The larger cluster lies along the vectors, and a pair has one value in either order.
  if (std::pair(counts[a], a) > std::pair(counts[b], b)) std::swap(a, b);
  for (size_t side = 0; side < 2; ++side) {
    const Index cluster = side == 0 ? a : b;
    Index* row = room(scratch.rows, counts[cluster]);
    double* share = room(scratch.shares[side], counts[cluster]);
    for_each(cluster, [&](Index point) {
      *row++ = rows[point];
      *share++ = shares[point];
    });
    distances.load({scratch.rows.data(), static_cast<size_t>(counts[cluster])},
                   scratch.blocks[side]);
  }
  const auto& [few, many] = scratch.blocks;
  const size_t stride = round_up(many.size(), strip_rows);
  const size_t band = round_up(ceil_div(tile_size, stride), 4);
  double* tile = room(scratch.tile, band * stride);
  double* folded = room(scratch.folded, stride);
  std::fill_n(folded, stride, 0);
  for (size_t top = 0; top < few.size(); top += band) {
    const Range some{top, std::min(few.size(), top + band)};
    distances.tile(few, some, many, many.all(), tile, stride);
    if (!is_farthest()) distances.finish(tile, some.size() * stride);
    simd::kernels().merges.fold_rows(tile, some.size(), stride, stride,
                                     is_farthest() ? nullptr : &scratch.shares[0][top], folded);
  }
  if (is_farthest()) return *std::max_element(folded, folded + many.size());
  return std::inner_product(folded, folded + many.size(), scratch.shares[1].data(), 0.0);
}

}  // namespace botrys
