// The half_ exponentials and logarithms, and half_powr: all by way of base 2.

#define LN_2 0.693147181f
#define LOG2_E 1.44269504f
#define LOG2_10 3.32192809f
#define LOG10_2 0.301029996f

HELPER N(float) power_of_two(N(int) n) { return AS(float, (n + 127) << 23); }

HELPER N(float) exponential2(N(float) x) {
  // Past these bounds the result is 0 or infinity anyway. A NaN takes the lower one, so the conversion is defined.
  N(float) bounded = x > -160.0f ? x : (N(float))-160.0f;
  bounded = bounded < 160.0f ? bounded : (N(float))160.0f;
  N(int) whole = CONVERT(int, bounded + 160.5f) - 160;

  // Taylor's series for e^t, where |t| is at most ln(2) / 2.
  N(float) t = (bounded - CONVERT(float, whole)) * LN_2;
  N(float) series = 1.0f + t * (1.0f + t * (1.0f / 2 + t * (1.0f / 6 + t * (1.0f / 24 + t * (1.0f / 120)))));

  // 2^whole may be no normal float, but each of these factors is.
  N(int) part = whole >> 1;
  N(float) result = series * power_of_two(part) * power_of_two(whole - part);
  return x == x ? result : x;
}

HELPER N(float) logarithm2(N(float) x) {
  N(int) bits = AS(int, x);
  N(int) magnitude = bits & 0x7fffffff;

  // A subnormal's bits count units of 2^-149, so converting them normalises it.
  N(int) subnormal = magnitude < 0x00800000;
  N(int) normalised = subnormal ? AS(int, CONVERT(float, magnitude)) : magnitude;

  // x is m * 2^exponent with m between sqrt(1/2) and sqrt(2), so that the two terms never cancel near x = 1.
  const int sqrt_half = 0x3f3504f3;
  N(int) exponent = (normalised - sqrt_half) >> 23;
  N(float) m = AS(float, ((normalised - sqrt_half) & 0x007fffff) + sqrt_half);
  exponent = subnormal ? exponent - 149 : exponent;

  // ln(m) = 2 atanh(s). half_powr magnifies the error up to 150 times, hence a series of full precision.
  N(float) s = (m - 1.0f) / (m + 1.0f);
  N(float) s2 = s * s;
  N(float) series = s * (1.0f + s2 * (1.0f / 3 + s2 * (1.0f / 5 + s2 * (1.0f / 7))));
  N(float) result = CONVERT(float, exponent) + series * (2.0f * LOG2_E);

  result = magnitude >= 0x7f800000 ? x : result;
  result = bits < 0 ? (N(float))__builtin_nanf("") : result;
  return magnitude == 0 ? (N(float))-__builtin_inff() : result;
}

BUILTIN N(float) half_exp(N(float) x) { return exponential2(x * LOG2_E); }
BUILTIN N(float) half_exp2(N(float) x) { return exponential2(x); }
BUILTIN N(float) half_exp10(N(float) x) { return exponential2(x * LOG2_10); }

BUILTIN N(float) half_log(N(float) x) { return logarithm2(x) * LN_2; }
BUILTIN N(float) half_log2(N(float) x) { return logarithm2(x); }
BUILTIN N(float) half_log10(N(float) x) { return logarithm2(x) * LOG10_2; }

// The product is NaN in just the cases where powr is: x < 0, 0^0, infinity^0 and 1^infinity.
BUILTIN N(float) half_powr(N(float) x, N(float) y) { return exponential2(y * logarithm2(x)); }
