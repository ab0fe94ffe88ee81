// k-means as a step of its variants.
#pragma once

#include "centroid/lloyd.hpp"

namespace botrys {

/// Checks the options, and returns the number of clusters.
size_t check_kmeans_options(const Data& data, const KMeansOptions& options, Runner& runner);

/// These two take options that have been checked.
KMeansResult fit_kmeans(const Data& data, const KMeansOptions& options, Runner& runner);
KMeansPrediction predict_kmeans(const Data& data, const KMeansPredictOptions& options,
                                Runner& runner);

/// Centres as rows of the points' columns.
Data centers_for(View<double> centers, const Data& points);

/// Gives an assigner that overrules another.
using Overruler =
    std::function<std::unique_ptr<Assigner>(std::unique_ptr<Assigner>, const Points& centers)>;

/// Under `spherical`, the points and the centres are embedded.
KMeansResult fit_dense(const Points& all, View<double> given, const KMeansOptions& options,
                       Runner& runner, const Overruler& overrule = {});

}  // namespace botrys
