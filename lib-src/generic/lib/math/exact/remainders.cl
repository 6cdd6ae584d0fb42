// fmod, remainder and remquo: a - k b for a whole k, with a = |x| and b = |y|.
//
// A short quotient is estimated from the reciprocal of b, and rounded to a whole k. The estimate is a little low, so
// a - k b lies between -b/2 and b. It is no larger in size than a or b, and has no lower bit than they have, so it is
// exact. Adding or subtracting b once then gives the remainder that is asked for. A long quotient takes several steps.
#include <math/estimates.h>
#include <math/exponent.h>
#include <math/pair.h>

// The reciprocal and two products are less than 8 rounding errors off, so a factor this far below 1 makes the estimate
// low, by less than 16 of them.
#define LOWERING (1 - power_of_two(2 - FRACTION_WIDTH))

// With a quotient of this many bits, that error is below 1/2. Without fma, k must have exact products with half of b.
#define QUOTIENT_WIDTH (HAS_FMA ? FRACTION_WIDTH - 4 : BY_PRECISION(12, 26))

// Between this and its reciprocal, b has no subnormal bit, and its product with a short quotient is finite.
#define DIVISOR_LIMIT power_of_two(EXPONENT_BIAS - FRACTION_WIDTH - 2)

// remquo gives seven bits of the quotient.
#define QUOTIENT_MASK 127

enum quotient_rounding { TOWARD_ZERO, TO_NEAREST_EVEN };

typedef struct {
  real remainder;
  int quotient;
} division;

HELPER real less_multiple(real a, real k, real b) {
#if HAS_FMA
  return mul_add(-k, b, a);
#else
  return settled(mul_add(-k, settled(b - upper_half(b)), settled(mul_add(-k, upper_half(b), a))));
#endif
}

// a / b must be below 2^QUOTIENT_WIDTH. Only the quotient's low bits count, and only when it is rounded to nearest.
HELPER division divide_short(real a, real b, enum quotient_rounding rounding) {
  whole k = nearest_whole(a, settled(reciprocal(b) * LOWERING));
  real r = less_multiple(a, k.value, b);
  if (rounding == TOWARD_ZERO) return (division){r < 0 ? r + b : r, 0};
  bool is_low = k.integer & 1 ? r >= 0.5f * b : r > 0.5f * b;
  return (division){is_low ? r - b : r, ((uint)k.integer + is_low) & QUOTIENT_MASK};
}

// Long division of the significands, for any x and y. The last step gives all the bits of the quotient that count.
// The result has the remainder as its high part and the quotient as its low one.
RARE pair divide_long(real x, real y, enum quotient_rounding rounding) {
  if (!is_finite(x) || is_nan(y) || has_zero_bits(y)) return pair_of(NAN, 0);
  unpacked dividend = unpack(x), divisor = unpack(y);
  // The quotient is below 2^places. Below 1/2, it rounds to zero either way.
  int places = dividend.exponent - divisor.exponent + 1;
  if (places < 0 || has_zero_bits(x) || is_infinite(y)) return pair_of(from_bits(size_bits(x)), 0);

  real b = significand_of(divisor);
  real a = shift_exponent(significand_of(dividend), places % QUOTIENT_WIDTH - 1);
  for (; places >= QUOTIENT_WIDTH; places -= QUOTIENT_WIDTH)
    a = settled(settled(divide_short(a, b, TOWARD_ZERO).remainder) * power_of_two(QUOTIENT_WIDTH));
  division last = divide_short(a, b, rounding);
  return pair_of(times_power_of_two(settled(last.remainder), divisor.exponent), last.quotient);
}

// The remainder has its sign here, and the quotient has none.
HELPER division divide(real x, real y, enum quotient_rounding rounding) {
  real a = fabs(x), b = fabs(y);
  division result = divide_short(a, b, rounding);
  bool is_short = a < b * power_of_two(QUOTIENT_WIDTH);
  if (!(is_short && is_smaller(y, DIVISOR_LIMIT) && !is_smaller(y, 1 / DIVISOR_LIMIT))) {
    pair rare = divide_long(x, y, rounding);
    result = (division){rare.hi, (int)rare.lo};
  }
  return (division){flip_sign(result.remainder, top_word(x)), result.quotient};
}

BUILTIN real fmod(real x, real y) { return divide(x, y, TOWARD_ZERO).remainder; }

BUILTIN real remainder(real x, real y) { return divide(x, y, TO_NEAREST_EVEN).remainder; }

BUILTIN real remquo(real x, real y, __private int *quotient) {
  division result = divide(x, y, TO_NEAREST_EVEN);
  *quotient = has_sign(x) == has_sign(y) ? result.quotient : -result.quotient;
  return result.remainder;
}
