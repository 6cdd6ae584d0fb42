// The functions of a reference, in double, for a device that has no C library. They come from plain series, so that
// they share no fault with a library under test. Each is good to 2^-38 of its value, and right in C's special cases. A
// result that is finite and not zero stays so, however far out of range it lies.
#ifndef ESTIMATE_H
#define ESTIMATE_H

#include <stdint.h>

// A product that fused with a sum would change which results look exact.
#pragma clang fp contract(off)

#define INLINE static inline __attribute__((always_inline, unused))

#define INF __builtin_inf()
#define NOT_A_NUMBER __builtin_nan("")
#define PI 3.14159265358979323846
#define LN_2 0.69314718055994530942
#define LN_10 2.30258509299404568402
#define UNROLLED _Pragma("clang loop unroll(full)")

#define estimate_fabs __builtin_fabs
#define estimate_ceil __builtin_ceil
#define estimate_floor __builtin_floor
#define estimate_rint __builtin_rint
#define estimate_trunc __builtin_trunc
#define estimate_sqrt __builtin_sqrt
#define estimate_fma __builtin_fma
#define estimate_fmax __builtin_fmax
#define estimate_fmin __builtin_fmin
#define estimate_copysign __builtin_copysign

INLINE uint64_t bits_of(double x) {
  return (union {
           double value;
           uint64_t bits;
         }){x}
      .bits;
}

INLINE double with_bits(uint64_t bits) {
  return (union {
           uint64_t bits;
           double value;
         }){bits}
      .value;
}

INLINE double two_to(int exponent) { return with_bits((uint64_t)(exponent + 1023) << 52); }

INLINE int binade(double x) { return (int)(bits_of(x) >> 52 & 2047) - 1023; }

INLINE int is_finite(double x) { return estimate_fabs(x) < INF; }

INLINE int is_odd(double x) { return estimate_fabs(x - 2 * estimate_rint(x / 2)) == 1; }

INLINE double limited(double x, double limit) { return estimate_fabs(x) > limit ? estimate_copysign(limit, x) : x; }

INLINE double estimate_round(double x) {
  double whole = estimate_trunc(x);
  return estimate_fabs(x - whole) >= 0.5 ? whole + estimate_copysign(1, x) : whole;
}

INLINE double estimate_reverse(double x) { return (double)__builtin_bitreverse64((uint64_t)x); }

INLINE double estimate_logb(double x) { return x == 0 ? -INF : is_finite(x) ? binade(x) : estimate_fabs(x); }

INLINE double estimate_ldexp(double x, double exponent) { return x * two_to((int)limited(exponent, 800)); }

// The sum of x^k * first! / (first + k * step)!, for k below `terms`.
INLINE double factorial_series(double x, int first, int step, int terms) {
  double coefficients[16], sum = 0;
  coefficients[0] = 1;
  UNROLLED for (int k = 1; k < terms; k++) {
    int top = first + k * step;
    coefficients[k] = coefficients[k - 1] / (step == 1 ? top : top * (top - 1));
  }
  UNROLLED for (int k = terms - 1; k >= 0; k--) sum =
      k == terms - 1 ? coefficients[k] : estimate_fma(sum, x, coefficients[k]);
  return sum;
}

// The sum of x^k / (2k + 1).
INLINE double odd_series(double x, int terms) {
  double sum = 1.0 / (2 * terms - 1);
  UNROLLED for (int k = terms - 2; k >= 0; k--) sum = estimate_fma(sum, x, 1.0 / (2 * k + 1));
  return sum;
}

// ---- Exponentials and logarithms

INLINE double small_expm1(double x) { return x * factorial_series(x, 1, 1, 11); }

INLINE double estimate_exp2(double x) {
  if (!is_finite(x)) return x < 0 ? 0 : x;
  x = limited(x, 900);
  double whole = estimate_rint(x);
  return (1 + small_expm1((x - whole) * LN_2)) * two_to((int)whole);
}

INLINE double estimate_exp(double x) { return estimate_exp2(x * (1 / LN_2)); }

INLINE double estimate_exp10(double x) { return estimate_exp2(x * (LN_10 / LN_2)); }

INLINE double estimate_expm1(double x) { return estimate_fabs(x) < 0.34 ? small_expm1(x) : estimate_exp(x) - 1; }

INLINE double small_log1p(double x) {
  double ratio = x / (2 + x);
  return 2 * ratio * odd_series(ratio * ratio, 10);
}

INLINE double estimate_log2(double x) {
  if (!(x > 0 && x < INF)) return x == 0 ? -INF : x < 0 ? NOT_A_NUMBER : x;
  int exponent = binade(x * 1.4142135623730951);
  return estimate_fma(small_log1p(x * two_to(-exponent) - 1), 1 / LN_2, exponent);
}

INLINE double estimate_log(double x) { return estimate_log2(x) * LN_2; }

INLINE double estimate_log10(double x) { return estimate_log2(x) * (LN_2 / LN_10); }

INLINE double estimate_log1p(double x) { return estimate_fabs(x) < 0.25 ? small_log1p(x) : estimate_log(1 + x); }

INLINE double estimate_pow(double x, double y) {
  double size = estimate_fabs(x);
  if (y == 0 || x == 1 || (size == 1 && estimate_fabs(y) == INF)) return 1;
  if (x < 0 && x > -INF && y != estimate_rint(y)) return NOT_A_NUMBER;
  double power = y == 1 ? size : estimate_exp2(y * estimate_log2(size));
  return is_odd(y) ? estimate_copysign(power, x) : power;
}

INLINE double estimate_cbrt(double x) {
  return estimate_copysign(estimate_exp2(estimate_log2(estimate_fabs(x)) * (1.0 / 3)), x);
}

INLINE double estimate_hypot(double x, double y) {
  return estimate_fabs(x) == INF || estimate_fabs(y) == INF ? INF : estimate_sqrt(x * x + y * y);
}

// ---- Hyperbolic functions

INLINE double estimate_sinh(double x) {
  if (estimate_fabs(x) < 0.5) return x * factorial_series(x * x, 1, 2, 7);
  double power = estimate_exp(estimate_fabs(x));
  return estimate_copysign((power - 1 / power) / 2, x);
}

INLINE double estimate_cosh(double x) {
  double power = estimate_exp(estimate_fabs(x));
  return (power + 1 / power) / 2;
}

INLINE double estimate_tanh(double x) {
  double rise = estimate_expm1(limited(2 * estimate_fabs(x), 100));
  return estimate_copysign(rise / (rise + 2), x);
}

INLINE double estimate_asinh(double x) {
  if (!is_finite(x)) return x;
  return estimate_copysign(estimate_log1p(estimate_fabs(x) + x * x / (1 + estimate_sqrt(1 + x * x))), x);
}

INLINE double estimate_acosh(double x) {
  return x >= 1 ? estimate_log1p(x - 1 + estimate_sqrt((x - 1) * (x + 1))) : NOT_A_NUMBER;
}

INLINE double estimate_atanh(double x) {
  double size = estimate_fabs(x);
  return size <= 1 ? estimate_copysign(estimate_log1p(2 * size / (1 - size)) / 2, x) : NOT_A_NUMBER;
}

// ---- Trigonometric functions

// 2/pi, in pieces of 24 bits.
static const double two_over_pi[] = {0xa2f983p-24,  0x6e4e44p-48,  0x1529fcp-72,  0x2757d1p-96, 0xf534ddp-120,
                                     0xc0db62p-144, 0x95993cp-168, 0x439041p-192, 0xfe5163p-216};

INLINE double within_turn(double quarters) { return estimate_fma(estimate_rint(quarters / 4), -4, quarters); }

// Gives x less a whole number of quarter turns. A large x must be a float, whose products with the pieces are exact.
INLINE double reduced(double x, int *quarters) {
  if (estimate_fabs(x) < 0x1p20) {
    double whole = estimate_rint(x * (2 / PI));
    *quarters = (int)whole;
    return whole == 0 ? x : estimate_fma(whole, -0x1.1a62633145c07p-54, estimate_fma(whole, -PI / 2, x));
  }
  *quarters = 0;
  if (binade(x) > 127 || (uint32_t)bits_of(x) << 3) return NOT_A_NUMBER;
  // The pieces before this one give whole turns.
  const double *piece = two_over_pi + (binade(x) < 25 ? 0 : (unsigned)(binade(x) - 25) / 24);
  double sum = within_turn(x * piece[0]) + within_turn(x * piece[1]),
         whole = estimate_rint(estimate_fma(x, piece[2], sum));
  *quarters = (int)whole;
  return estimate_fma(x, piece[4], estimate_fma(x, piece[3], estimate_fma(x, piece[2], sum - whole))) * (PI / 2);
}

INLINE double small_sin(double x) { return x * factorial_series(-x * x, 1, 2, 7); }

INLINE double small_cos(double x) { return factorial_series(-x * x, 0, 2, 8); }

INLINE double shifted_sin(double x, int shift) {
  int quarters;
  double rest = reduced(x, &quarters), value = (quarters + shift) & 1 ? small_cos(rest) : small_sin(rest);
  return (quarters + shift) & 2 ? -value : value;
}

INLINE double estimate_sin(double x) { return shifted_sin(x, 0); }

INLINE double estimate_cos(double x) { return shifted_sin(x, 1); }

INLINE double estimate_tan(double x) {
  int quarters;
  double rest = reduced(x, &quarters), sine = small_sin(rest), cosine = small_cos(rest);
  return (quarters & 1 ? -cosine : sine) / (quarters & 1 ? sine : cosine);
}

INLINE double estimate_atan2(double y, double x) {
  double rise = estimate_fabs(y), run = estimate_fabs(x);
  if (rise == INF || run == INF) rise = rise == INF ? 1 : rise * 0, run = run == INF ? 1 : run * 0;
  double low = rise > run ? run : rise, high = rise > run ? rise : run;
  // It is turned back by the nearest multiple of pi/8, whose tangent is `slope`.
  double eighths = low > 0.668 * high   ? 2
                   : low > 0.199 * high ? 1
                                        : 0,
         slope = eighths == 2 ? 1 : eighths * 0.41421356237309505;
  double ratio = low == 0 && high == 0 ? 0 : estimate_fma(-slope, high, low) / estimate_fma(slope, low, high);
  double angle = estimate_fma(ratio, odd_series(-ratio * ratio, 9), eighths * (PI / 8));
  if (rise > run) angle = PI / 2 - angle;
  return estimate_copysign(bits_of(x) >> 63 ? PI - angle : angle, y);
}

INLINE double estimate_atan(double x) { return estimate_atan2(x, 1); }

INLINE double estimate_asin(double x) {
  return estimate_fabs(x) <= 1 ? estimate_atan2(x, estimate_sqrt((1 - x) * (1 + x))) : NOT_A_NUMBER;
}

INLINE double estimate_acos(double x) {
  return estimate_fabs(x) <= 1 ? estimate_atan2(estimate_sqrt((1 - x) * (1 + x)), x) : NOT_A_NUMBER;
}

// ---- The error and gamma functions

#define ROOT_PI 1.77245385090551602730

// Up to 2, by Maclaurin's series.
INLINE double small_erf(double x) {
  double square = x * x, sum = 1, term = 1;
  if (square < 0x1p-16) sum = estimate_fma(square, estimate_fma(square, 0.1, -1.0 / 3), 1);
  else UNROLLED for (int k = 1; k < 31; k++) sum = estimate_fma(term *= square * (-1.0 / k), 1.0 / (2 * k + 1), sum);
  return x * sum * (2 / ROOT_PI);
}

// From 2 on, by Laplace's continued fraction.
INLINE double large_erfc(double x) {
  if (!(x < 24)) return x < INF ? 0x1p-900 : x == INF ? 0 : x;
  double upper = x, lower = 1;
  UNROLLED for (int k = 48; k > 0; k--) {
    double next = estimate_fma(x, upper, k / 2.0 * lower);
    lower = upper;
    upper = next;
  }
  return estimate_exp(-x * x) * (lower / (upper * ROOT_PI));
}

INLINE double estimate_erf(double x) {
  return estimate_fabs(x) < 2 ? small_erf(x) : estimate_copysign(1 - large_erfc(estimate_fabs(x)), x);
}

INLINE double estimate_erfc(double x) { return x >= 2 ? large_erfc(x) : 1 - estimate_erf(x); }

// For a positive x, by Stirling's series: gives the logarithm of gamma(x) * factor.
INLINE double stirling(double x, double *factor) {
  *factor = 1;
  if (x < 12) UNROLLED for (int k = 0; k < 12; k++) *factor *= x, x += 1;
  double inverse = 1 / x, square = inverse * inverse;
  double series =
      1.0 / 12 - square * (1.0 / 360 - square * (1.0 / 1260 - square * (1.0 / 1680 - square * (1.0 / 1188))));
  return estimate_fma(x - 0.5, estimate_log(x), 0.91893853320467274178 - x) + inverse * series;
}

// For a negative x, gamma(x) * gamma(-x) is pi over this.
INLINE double reflection(double x) {
  double whole = estimate_rint(x), sine = estimate_sin(PI * (x - whole));
  return is_odd(whole) ? x * sine : -x * sine;
}

INLINE double estimate_tgamma(double x) {
  if (x == 0 || x == INF) return estimate_copysign(INF, x);
  if (x < 0 && x == estimate_rint(x)) return NOT_A_NUMBER;
  double factor, scaled = estimate_exp(stirling(estimate_fabs(x), &factor));
  return x < 0 ? PI * factor / reflection(x) / scaled : scaled / factor;
}

// Beside its zeros, only the absolute error is small.
INLINE double estimate_lgamma(double x) {
  if (x == INF || (x <= 0 && x == estimate_rint(x))) return INF;
  if (x == 1 || x == 2) return 0;
  double factor, scaled = stirling(estimate_fabs(x), &factor);
  return x < 0 ? estimate_log(estimate_fabs(PI * factor / reflection(x))) - scaled : scaled - estimate_log(factor);
}

// ---- Remainders, which are exact while the quotient is below 2^50, as that of two halves is

INLINE double rest_after(double x, double y, double quotient) {
  double rest = !is_finite(y) && y == y && is_finite(x) ? x
                : estimate_fabs(quotient) < 0x1p50      ? estimate_fma(-quotient, y, x)
                                                        : NOT_A_NUMBER;
  return rest == 0 ? estimate_copysign(0, x) : rest;
}

INLINE double estimate_fmod(double x, double y) { return rest_after(x, y, estimate_trunc(x / y)); }

INLINE double estimate_remainder(double x, double y) { return rest_after(x, y, estimate_rint(x / y)); }

#endif
