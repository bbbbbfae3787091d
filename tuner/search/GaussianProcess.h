// Regression that knows how sure it is, from few samples.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <vector>

namespace hilt {

/// The function is taken to be the sum of a linear trend, a curve along each
/// group of axes, and a smooth surface over all of them. How much each of the
/// three matters, and each group, is fitted to the samples.
class GaussianProcess {
public:
  struct Input {
    /// From 0 to 1.
    std::vector<double> coordinates;
    /// What the function may be linear in, centred on 0.
    std::vector<double> trends;
  };

  struct Estimate {
    double mean = 0;
    double deviation = 0;
  };

  /// `groups` has the group of each coordinate, counted from 0.
  explicit GaussianProcess(std::vector<unsigned> groups);

  /// Replaces the samples. With `adapts`, the settings take a step towards
  /// those under which the samples are likeliest.
  void fit(std::vector<Input> samples, llvm::ArrayRef<double> values,
           bool adapts);
  /// Adds a sample whose value is still to come. That lowers the deviations
  /// near it, and leaves the means.
  void expect(const Input &input);

  Estimate predict(const Input &input) const;

private:
  /// What the covariance of two inputs depends on.
  struct Pair {
    /// Squared, for each group.
    llvm::SmallVector<double, 16> distances;
    double trendProduct = 0;
  };

  Pair compare(const Input &a, const Input &b) const;
  double getCovariance(const Pair &pair) const;
  /// Turns covariances with the samples into their next row of `factor`.
  void solve(std::vector<double> &row) const;
  std::vector<double> project(const Input &input) const;
  /// Sets `factor`, `whitened` and `scale`, and gives the log-likelihood.
  double factorize(llvm::ArrayRef<Pair> pairs, llvm::ArrayRef<double> values);

  std::vector<unsigned> groups;
  /// Positive: those that the source names, and then a weight for each group.
  std::vector<double> settings;

  std::vector<Input> inputs;
  /// The rows of the Cholesky factor of the samples' covariances.
  std::vector<std::vector<double>> factor;
  /// The values less `offset`, times the factor's inverse.
  std::vector<double> whitened;
  double offset = 0;
  double scale = 1;
};

} // namespace hilt
