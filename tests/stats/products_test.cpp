#include <opencv2/core/utility.hpp>

#include "stimforge/core/random.hpp"
#include "stimforge/stats/thin_products.hpp"
#include "support/checks.hpp"

namespace stimforge::analysis {

TEST_CASE("thin products are those of BLAS, for any shape and either width of register") {
  Random random(0);
  for (const bool allows_wide : {false, true}) {
    cv::setUseOptimized(allows_wide);
    for (const auto& [rows, columns] : {std::pair{1, 1}, {7, 3}, {23, 520}, {41, 1051}}) {
      const Matrix a = Matrix::NullaryExpr(rows, columns, [&] { return random.normal(); });
      const RowVector origin = RowVector::NullaryExpr(columns, [&] { return random.normal(); });
      std::vector<const double*> starts(rows);
      for (int row = 0; row < rows; ++row) starts[row] = a.row(row).data();
      Matrix products = Matrix::Ones(rows, rows);
      add_inner_products({starts, origin.data(), starts, columns}, products);
      const Matrix expected = times_transposed(a.rowwise() - origin, a).array() + 1;
      CHECK((products - expected).cwiseAbs().maxCoeff() < 1e-10);
    }
  }
}

}  // namespace stimforge::analysis
