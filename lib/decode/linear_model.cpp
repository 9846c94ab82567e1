#include "stimforge/decode/linear_model.hpp"

#include <algorithm>

#include "stimforge/stats/thin_products.hpp"

namespace stimforge::analysis {
namespace {

constexpr int block_columns = 512;

/// Adds what the block of columns from `first` on contributes.
void add_block(const LinearModel& model, const Matrix& features, const Indices& rows, int first,
               Matrix& predictions) {
  std::vector<const double*> tested(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) tested[i] = &features(rows[i], first);
  std::vector<const double*> readouts(model.weights.rows());
  for (int k = 0; k < model.weights.rows(); ++k) readouts[k] = &model.weights(k, first);
  const int columns = std::min<int>(block_columns, features.cols() - first);
  add_inner_products({tested, &model.centre[first], readouts, columns}, predictions);
}

}  // namespace

Matrix LinearModel::predict(const Matrix& features, const Indices& rows) const {
  return std::move(predict_together({this, 1}, features, {&rows, 1}).front());
}

std::vector<Matrix> predict_together(std::span<const LinearModel> models, const Matrix& features,
                                     std::span<const Indices> rows) {
  std::vector<Matrix> predictions(models.size());
  for (std::size_t i = 0; i < models.size(); ++i)
    predictions[i] = models[i].intercept.replicate(rows[i].size(), 1);
  for (int first = 0; first < features.cols(); first += block_columns) {
    for (std::size_t i = 0; i < models.size(); ++i)
      add_block(models[i], features, rows[i], first, predictions[i]);
  }
  return predictions;
}

}  // namespace stimforge::analysis
