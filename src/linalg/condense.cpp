#include "linalg/condense.h"

#include "linalg/moves.h"
#include "linalg/product.h"
#include "linalg/routine.h"

namespace anygpu {
namespace {

// The steps whose changes are put off and then made by one product. Each adds two terms.
constexpr size_t block_size = 32;

// The matrix a - p q', of which the first `terms` columns of `p` and `q` count.
struct Pending {
  Matrix a;
  Matrix p;
  Matrix q;
  size_t terms;

  Pending t() const { return {a.t(), q, p, terms}; }
  Pending from(size_t top, size_t left) const {
    return {a.from(top, left), p.from(top, 0), q.from(left, 0), terms};
  }
  // Makes the changes to the first `width` columns.
  void settle(size_t width) const {
    multiply(a.column_range(0, width), p.column_range(0, terms), q.block(0, 0, width, terms).t(),
             Into::subtract);
  }
};

class Condenser {
 public:
  explicit Condenser(const Matrix& a)
      : routine_(a, "linalg/reflectors.cl"),
        whole_{a, a.another(a.rows, 2 * block_size), a.another(a.columns, 2 * block_size), 0},
        overlaps_(a.another(2 * block_size, 1)) {}

  const Pending& whole() const { return whole_; }
  Routine& routine() { return routine_; }

  // Reflects the first column of `m`, which is settled, onto its first row. The reflector u becomes
  // the next column of `p`, and `image` gets the product of the other columns with it.
  void reflect_column(const Pending& m, const Matrix& head, const Matrix& image) {
    const Matrix u = m.p.column(m.terms);
    routine_.launch("make_reflector", 1, routine_.groups_for(u.rows) * 64, m.a.column(0), head, u);
    const Pending rest = m.from(0, 1);
    const Matrix overlaps = overlaps_.row_range(0, m.terms);
    multiply(image, rest.a.t(), u);
    multiply(overlaps, rest.p.column_range(0, m.terms).t(), u);
    multiply(image, rest.q.column_range(0, m.terms), overlaps, Into::subtract);
  }

  // Counts the terms that a step has added. Later steps need the matrix from `corner` on.
  void add_terms(size_t count, size_t corner) {
    whole_.terms += count;
    if (whole_.terms < 2 * block_size) return;
    whole_.from(corner, corner).settle(whole_.a.columns - corner);
    whole_.terms = 0;
  }

 private:
  Routine routine_;
  Pending whole_;
  Matrix overlaps_;
};

}  // namespace

Condensed tridiagonalize(const Matrix& symmetric) {
  const size_t n = symmetric.rows;
  const Reflectors reflectors = {symmetric.from(1, 0), symmetric.another(n - 1, 1)};
  Condenser condenser(symmetric);
  for (size_t j = 0; j < n; ++j) {
    const Pending m = condenser.whole().from(j, j);
    m.settle(1);
    if (j + 1 == n) break;
    const Pending under = m.from(1, 0);
    const Matrix pair = under.p.column_range(m.terms, 2);
    condenser.reflect_column(under, reflectors.heads.from(j, 0), pair.column(1));
    condenser.routine().launch("balance_reflection", 1, n, pair, m.q.from(1, m.terms));
    condenser.add_terms(2, j + 1);
  }
  return {{true, values_of(symmetric.diagonal()), values_of(reflectors.stored.diagonal())},
          reflectors,
          reflectors};
}

Condensed bidiagonalize(const Matrix& tall) {
  const size_t n = tall.columns;
  const Reflectors left = {tall, tall.another(n, 1)};
  const Reflectors right = {tall.block(0, 1, n, n - 1).t(), tall.another(n - 1, 1)};
  Condenser condenser(tall);
  for (size_t j = 0; j < n; ++j) {
    const Pending column = condenser.whole().from(j, j);
    column.settle(1);
    condenser.reflect_column(column, left.heads.from(j, 0),
                             column.q.from(1, 0).column(column.terms));
    if (j + 1 == n) break;
    condenser.add_terms(1, j + 1);
    const Pending row = condenser.whole().from(j, j + 1).t();
    row.settle(1);
    condenser.reflect_column(row, right.heads.from(j, 0), row.q.from(1, 0).column(row.terms));
    condenser.add_terms(1, j + 1);
  }
  return {{false, values_of(tall.diagonal()), values_of(right.stored.diagonal())}, left, right};
}

}  // namespace anygpu
