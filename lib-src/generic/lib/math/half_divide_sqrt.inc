// half_divide, half_recip, half_sqrt and half_rsqrt. Every target's own division and square root are accurate enough.

#define ROOT_OF_LANE(i) __builtin_sqrtf(LANE(x, i))
HELPER N(float) square_root(N(float) x) { return (N(float))(EACH_LANE(ROOT_OF_LANE)); }

BUILTIN N(float) half_divide(N(float) x, N(float) y) { return x / y; }
BUILTIN N(float) half_recip(N(float) x) { return 1.0f / x; }
BUILTIN N(float) half_sqrt(N(float) x) { return square_root(x); }
BUILTIN N(float) half_rsqrt(N(float) x) { return 1.0f / square_root(x); }
