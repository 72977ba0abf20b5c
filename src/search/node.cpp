#include "search/node.h"

#include <cmath>

namespace scholar::search {

static_assert(kMaxPly <= kMaxMoves, "depths index the table too");

const std::array<uint16_t, kMaxMoves + 1> kLogarithms = []() noexcept {
  std::array<uint16_t, kMaxMoves + 1> table{};
  for (size_t n = 1; n < table.size(); ++n) table[n] = std::lround(1024 * std::log(n));
  return table;
}();

}  // namespace scholar::search
