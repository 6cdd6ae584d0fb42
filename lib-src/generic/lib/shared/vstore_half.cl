#include <widths.h>

enum rounding { TO_NEAREST_EVEN, TOWARD_ZERO, TOWARD_POSITIVE, TOWARD_NEGATIVE };

#define BODY <shared/narrow_to_half.inc>
#include <each-width.inc>

#define BODY <shared/vstore_half.inc>
#include <each-width.inc>
