#include <gentype.h>

IMPORT __attribute__((const)) size_t get_local_id(uint), get_local_size(uint);

HELD_ONCE size_t place_in_group(void) {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

HELD_ONCE size_t size_of_group(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

#define BODY <async/copy.inc>
#include <each-integer.inc>
#include <each-floating.inc>
