// Includes the file that BODY names once for scalars and once for each vector width, from the narrowest on.

#define WIDTH 1
#include BODY
#undef WIDTH

#define WIDTH 2
#include BODY
#undef WIDTH

#define WIDTH 3
#include BODY
#undef WIDTH

#define WIDTH 4
#include BODY
#undef WIDTH

#define WIDTH 8
#include BODY
#undef WIDTH

#define WIDTH 16
#include BODY
#undef WIDTH
