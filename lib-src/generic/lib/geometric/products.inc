// dot and cross.

#if WIDTH <= 4
BUILTIN real dot(gentype x, gentype y) { return sum_of_products(x, y); }
IF_FLOAT(BUILTIN half dot(N(half) x, N(half) y) { return dot(CONVERT(float, x), CONVERT(float, y)); })
#endif

#if WIDTH == 3
// The products are not fused with the difference, so that a vector's product with itself is exactly zero.
BUILTIN gentype cross(gentype x, gentype y) { return x.yzx * y.zxy - x.zxy * y.yzx; }
#elif WIDTH == 4
BUILTIN gentype cross(gentype x, gentype y) { return (gentype)(cross(x.xyz, y.xyz), 0); }
#endif

#if WIDTH == 3 || WIDTH == 4
IF_FLOAT(BUILTIN N(half) cross(N(half) x, N(half) y) {
  return CONVERT(half, cross(CONVERT(float, x), CONVERT(float, y)));
})
#endif
