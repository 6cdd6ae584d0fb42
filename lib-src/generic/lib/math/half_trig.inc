// half_sin, half_cos and half_tan. The specification defines them for |x| up to 2^16; beyond that they give NaN.

#define TWO_OVER_PI 0.636619772f

// The angle |x| as a whole number of quarter turns, and the sine and cosine of what is left.
typedef struct {
  N(int) quarters;
  N(float) sine, cosine;
} N(reduced);

HELPER N(reduced) reduce_angle(N(float) x) {
  N(float) magnitude = AS(float, AS(int, x) & 0x7fffffff);
  N(int) in_domain = magnitude <= 0x1p16f;
  N(int) quarters = CONVERT(int, (in_domain ? magnitude : (N(float))0.0f) * TWO_OVER_PI + 0.5f);

  // Near a multiple of pi/2 nearly all bits cancel. So pi/2 comes in pieces of 8 bits, each of which k, of 16 bits,
  // multiplies exactly.
  N(float) k = CONVERT(float, quarters);
  N(float) r = in_domain ? magnitude : (N(float))__builtin_nanf("");
  r -= k * 0xc9p-7f;
  r -= k * 0x0fp-15f;
  r -= k * 0xdap-23f;
  r -= k * 0xa2p-31f;
  r -= k * 0x1.0b4612p-34f;

  // Taylor's series, where |r| is about pi/4 at most.
  N(float) r2 = r * r;
  N(float) sine = r * (1.0f - r2 * (1.0f / 6 - r2 * (1.0f / 120 - r2 * (1.0f / 5040))));
  N(float) cosine = 1.0f - r2 * (1.0f / 2 - r2 * (1.0f / 24 - r2 * (1.0f / 720)));
  return (N(reduced)){quarters, sine, cosine};
}

// The sine of the angle after more quarter turns.
HELPER N(float) turned_sine(N(reduced) angle, int more_quarters) {
  N(int) quarters = angle.quarters + more_quarters;
  N(float) value = (quarters & 1) == 0 ? angle.sine : angle.cosine;
  return (quarters & 2) == 0 ? value : -value;
}

// An odd function's value at x, from its value at |x|.
HELPER N(float) odd(N(float) value, N(float) x) { return AS(int, x) < 0 ? -value : value; }

BUILTIN N(float) half_sin(N(float) x) { return odd(turned_sine(reduce_angle(x), 0), x); }
BUILTIN N(float) half_cos(N(float) x) { return turned_sine(reduce_angle(x), 1); }

BUILTIN N(float) half_tan(N(float) x) {
  N(reduced) angle = reduce_angle(x);
  return odd(turned_sine(angle, 0) / turned_sine(angle, 1), x);
}
