divert(-1)
# Repetition for the template.

# each_lane(text) repeats text with LANE from 0 to WIDTH - 1, and NEXT_LANE one more.
define(`each_lane', `lanes_from(0, `$1')')
define(`lanes_from', `ifelse($1, WIDTH, `',
  `pushdef(`LANE', $1)pushdef(`NEXT_LANE', incr($1))$2`'popdef(`LANE', `NEXT_LANE')lanes_from(incr($1), `$2')')')

# with_type(name in IR, name in intrinsics, bytes, text) expands text with TYPE, MANGLED and BYTES set.
define(`with_type', `pushdef(`TYPE', $1)pushdef(`MANGLED', $2)pushdef(`BYTES', $3)$4`'popdef(`TYPE', `MANGLED', `BYTES')')

define(`each_integer_type', `with_type(i8, i8, 1, `$1')with_type(i16, i16, 2, `$1')dnl
with_type(i32, i32, 4, `$1')with_type(i64, i64, 8, `$1')')
define(`each_floating_type', `with_type(float, f32, 4, `$1')with_type(double, f64, 8, `$1')')
define(`each_type', `each_integer_type(`$1')each_floating_type(`$1')')
divert(0)dnl
