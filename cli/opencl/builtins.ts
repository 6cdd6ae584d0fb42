// The names of OpenCL C's builtin functions, by chapter of the specification (3.0, with the cl_khr atomics).

const width = "(2|3|4|8|16)";
const rounding = "(_rt[enpz])?";
const fastMath = "(cos|divide|exp|exp2|exp10|log|log2|log10|powr|recip|rsqrt|sin|sqrt|tan)";

const chapters = {
  conversions: `convert_(u?(char|short|int|long)${width}?(_sat)?|(half|float|double)${width}?)${rounding}`,
  workItems: `get_work_dim get_(global|local)_(size|id|linear_id) get_enqueued_local_size get_num_groups get_group_id
    get_global_offset get_(max_)?sub_group_size get_(enqueued_)?num_sub_groups get_sub_group_(local_)?id`,
  math: `a?(cos|sin|tan)(h|pi)? atan2(pi)? cbrt ceil copysign erfc? exp(2|10|m1)? fabs fdim floor fma fmax fmin fmod
    fract frexp hypot ilogb ldexp lgamma(_r)? log(2|10|1p|b)? mad maxmag minmag modf nan nextafter pow[nr]? remainder
    remquo rint rootn round r?sqrt sincos tgamma trunc (half|native)_${fastMath}`,
  integers: `abs(_diff)? (add|sub|mad)_sat r?hadd clamp clz ctz (mad|mul)(_hi|24) max min rotate upsample popcount
    bit_reverse bitfield_(insert|extract_(un)?signed) dot_acc_sat dot(_acc_sat)?_4x8packed_(uu_uint|(ss|us|su)_int)`,
  common: "degrees mix radians step smoothstep sign",
  geometry: "cross dot (fast_)?(distance|length|normalize)",
  relations: `is(not)?equal is(greater|less)(equal)? islessgreater is(finite|inf|nan|normal) is(un)?ordered signbit
    any all (bit)?select`,
  loadsAndStores: `v(load|store)${width} vloada?_half${width}? vstorea?_half${width}?${rounding}`,
  synchronisation: "((work|sub)_group_)?barrier ((read|write)_)?mem_fence",
  addressSpaces: "to_(global|local|private) get_fence",
  copies: "async_work_group_(strided_)?copy wait_group_events prefetch",
  atomics: `atom(ic)?_(add|sub|xchg|inc|dec|cmpxchg|min|max|and|or|xor) atomic_(init|work_item_fence)
    atomic_(store|load|exchange|compare_exchange_(strong|weak)|flag_(test_and_set|clear))(_explicit)?
    atomic_fetch_(add|sub|or|xor|and|min|max)(_explicit)?`,
  miscellany: "shuffle2? printf",
  images: `(read|write)_image(f|h|i|ui) get_image_(width|height|depth|channel_(data_type|order)|dim|array_size)`,
  groups: "(work|sub)_group_(all|any|broadcast|(reduce|scan_(ex|in)clusive)_(add|min|max))",
};

const builtin = new RegExp(`^(${Object.values(chapters).join(" ").split(/\s+/).join("|")})$`);

export function isOpenclBuiltin(family: string): boolean {
  return builtin.test(family);
}
