// For the bodies of the conversions, which go from gentype to the elements RESULT.
#ifndef CONVERT_CONVERSIONS_H
#define CONVERT_CONVERSIONS_H

#include <gentype.h>

// NAME(_sat) is convert_int4_sat, for example.
#define NAME(suffix) NAME_AT(SUFFIX, suffix)
#define NAME_AT(width, suffix) JOIN(JOIN(convert_, RESULT), JOIN(width, suffix))
#define CONVERSION(suffix) BUILTIN N(RESULT) NAME(suffix)(gentype x)

// A vector's conversion, from those of its parts.
#define BY_PARTS(suffix) (N(RESULT))(NAME_AT(FIRST_SUFFIX, suffix)(x.FIRST), NAME_AT(SECOND_SUFFIX, suffix)(x.SECOND))

#endif
