// ln(1 + x). math/log1p.h explains the method.
#include <math/log1p.h>

BUILTIN real log1p(real x) {
  real sum = settled(x + 1);
  real usual = copysign(log_of_one_plus(x, 0), x), special = log_of_special(sum);
  return is_positive_normal(sum) ? usual : special;
}
