#include <opencv2/core/utility.hpp>

#include "stimforge/core/random.hpp"
#include "stimforge/stats/thin_products.hpp"
#include "support/checks.hpp"

namespace stimforge::analysis {

TEST_CASE("a thin Gram matrix is that of BLAS, for any shape and either width of register") {
  Random random(0);
  for (const bool allows_wide : {false, true}) {
    cv::setUseOptimized(allows_wide);
    for (const auto& [rows, columns] : {std::pair{1, 1}, {7, 3}, {23, 520}, {41, 1051}}) {
      const Matrix a = Matrix::NullaryExpr(rows, columns, [&] { return random.normal(); });
      CHECK((thin_row_gram(a) - row_gram(a)).cwiseAbs().maxCoeff() < 1e-10);
    }
  }
}

}  // namespace stimforge::analysis
