// For the bodies of the conversions, which go from gentype to the elements RESULT.
#ifndef CONVERT_CONVERSIONS_H
#define CONVERT_CONVERSIONS_H

#include <gentype.h>

// NAME(_sat) is convert_int4_sat, for example.
#define NAME(suffix) JOIN(JOIN(convert_, N(RESULT)), suffix)
#define CONVERSION(suffix) BUILTIN N(RESULT) NAME(suffix)(gentype x)

// A vector's conversion, from those of its parts.
#define BY_PARTS(suffix) (N(RESULT))(PART_NAME(FIRST_SUFFIX, suffix)(x.FIRST), PART_NAME(SECOND_SUFFIX, suffix)(x.SECOND))
#define PART_NAME(width, suffix) JOIN(JOIN(convert_, RESULT), JOIN(width, suffix))

#endif
