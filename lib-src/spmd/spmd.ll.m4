dnl Builtins for a gang of WIDTH program instances, one a vector lane, under a mask of i1.
dnl The module names no target. Expand it with: m4 -DWIDTH=8 -I FOLDER spmd.ll.m4
ifdef(`WIDTH', `', `errprint(`spmd.ll.m4: WIDTH is not defined; pass -DWIDTH=N
')m4exit(1)')dnl
ifelse(eval(WIDTH >= 2 && WIDTH <= 64 && (WIDTH & (WIDTH - 1)) == 0), 1, `',
`errprint(`spmd.ll.m4: WIDTH must be a power of two from 2 to 64
')m4exit(1)')dnl
include(`loops.m4')dnl
divert(-1)

define(`VECTOR', `<WIDTH x TYPE>')
define(`MASK', `<WIDTH x i1>')
define(`INDICES', `<WIDTH x i32>')
define(`POINTERS', `<WIDTH x ptr>')
define(`MASK_BITS', `i`'WIDTH')
define(`LANE_NUMBERS', `<each_lane(`ifelse(LANE, 0, `', `, ')i32 LANE')>')
define(`ATTRIBUTES', `alwaysinline nounwind')

# exported(return type, name): the head of a definition.
define(`exported', ``define' $1 @__$2')
# typed(name) and intrinsic(name): names with the current type's suffix. The empty quotes keep it from taking the
# argument list that follows as its own.
define(`typed', `$1_`'TYPE`'')
define(`intrinsic', `@llvm.$1.v`'WIDTH`'MANGLED`'')

# reduction(name, intrinsic)
define(`reduction', `
declare TYPE intrinsic(vector.reduce.$2)(VECTOR)
exported(TYPE, typed(reduce_$1))(VECTOR %v) ATTRIBUTES {
  %result = call TYPE intrinsic(vector.reduce.$2)(VECTOR %v)
  ret TYPE %result
}
')

divert(0)dnl
; Mask tests

exported(i64, movmsk)(MASK %mask) ATTRIBUTES {
  %bits = bitcast MASK %mask to MASK_BITS
ifelse(WIDTH, 64, `  ret i64 %bits', `  %widened = zext MASK_BITS %bits to i64
  ret i64 %widened')
}

exported(i1, any)(MASK %mask) ATTRIBUTES {
  %bits = bitcast MASK %mask to MASK_BITS
  %result = icmp ne MASK_BITS %bits, 0
  ret i1 %result
}

exported(i1, all)(MASK %mask) ATTRIBUTES {
  %bits = bitcast MASK %mask to MASK_BITS
  %result = icmp eq MASK_BITS %bits, -1
  ret i1 %result
}

exported(i1, none)(MASK %mask) ATTRIBUTES {
  %bits = bitcast MASK %mask to MASK_BITS
  %result = icmp eq MASK_BITS %bits, 0
  ret i1 %result
}

declare i64 @llvm.ctpop.i64(i64)
exported(i32, count_active)(MASK %mask) ATTRIBUTES {
  %bits = call i64 @__movmsk(MASK %mask)
  %count = call i64 @llvm.ctpop.i64(i64 %bits)
  %result = trunc i64 %count to i32
  ret i32 %result
}

; Moves between lanes. Lane numbers wrap around, so that none gives poison.
each_type(`
exported(VECTOR, typed(broadcast))(VECTOR %v, i32 %lane) ATTRIBUTES {
  %wrapped = and i32 %lane, decr(WIDTH)
  %value = extractelement VECTOR %v, i32 %wrapped
  %first = insertelement VECTOR poison, TYPE %value, i32 0
  %result = shufflevector VECTOR %first, VECTOR poison, INDICES zeroinitializer
  ret VECTOR %result
}

exported(VECTOR, typed(shuffle))(VECTOR %v, INDICES %lanes) ATTRIBUTES {
each_lane(`dnl
  %lane.LANE = extractelement INDICES %lanes, i32 LANE
  %wrapped.LANE = and i32 %lane.LANE, decr(WIDTH)
  %value.LANE = extractelement VECTOR %v, i32 %wrapped.LANE
  %filled.NEXT_LANE = insertelement VECTOR ifelse(LANE, 0, poison, %filled.LANE), TYPE %value.LANE, i32 LANE
')dnl
  ret VECTOR %filled.WIDTH
}

exported(VECTOR, typed(rotate))(VECTOR %v, i32 %distance) ATTRIBUTES {
  %first = insertelement INDICES poison, i32 %distance, i32 0
  %distances = shufflevector INDICES %first, INDICES poison, INDICES zeroinitializer
  %lanes = add INDICES %distances, LANE_NUMBERS
  %result = call VECTOR @__`'typed(shuffle)(VECTOR %v, INDICES %lanes)
  ret VECTOR %result
}
')
; Reductions over all lanes
each_integer_type(`dnl
reduction(add, add)dnl
reduction(min, smin)dnl
reduction(max, smax)dnl
reduction(umin, umin)dnl
reduction(umax, umax)dnl
')dnl
each_floating_type(`dnl
reduction(min, fmin)dnl
reduction(max, fmax)dnl

; The lanes are added in order, so that the sum is the same on every target.
declare TYPE intrinsic(vector.reduce.fadd)(TYPE, VECTOR)
exported(TYPE, typed(reduce_add))(VECTOR %v) ATTRIBUTES {
  %result = call TYPE intrinsic(vector.reduce.fadd)(TYPE -0.0, VECTOR %v)
  ret TYPE %result
}
')
; Memory. Only the blend touches the address of an inactive lane, and a load gives zero in such a lane.
each_type(`
declare VECTOR intrinsic(masked.load).p0(ptr, i32, MASK, VECTOR)
exported(VECTOR, typed(masked_load))(ptr %p, MASK %mask) ATTRIBUTES {
  %result = call VECTOR intrinsic(masked.load).p0(ptr %p, i32 BYTES, MASK %mask, VECTOR zeroinitializer)
  ret VECTOR %result
}

declare void intrinsic(masked.store).p0(VECTOR, ptr, i32, MASK)
exported(void, typed(masked_store))(ptr %p, VECTOR %v, MASK %mask) ATTRIBUTES {
  call void intrinsic(masked.store).p0(VECTOR %v, ptr %p, i32 BYTES, MASK %mask)
  ret void
}

exported(void, typed(masked_store_blend))(ptr %p, VECTOR %v, MASK %mask) ATTRIBUTES {
  %old = load VECTOR, ptr %p, align BYTES
  %new = select MASK %mask, VECTOR %v, VECTOR %old
  store VECTOR %new, ptr %p, align BYTES
  ret void
}

declare VECTOR intrinsic(masked.gather).v`'WIDTH`'p0(POINTERS, i32, MASK, VECTOR)
exported(VECTOR, typed(gather))(POINTERS %p, MASK %mask) ATTRIBUTES {
  %result = call VECTOR intrinsic(masked.gather).v`'WIDTH`'p0(POINTERS %p, i32 BYTES, MASK %mask, VECTOR zeroinitializer)
  ret VECTOR %result
}

declare void intrinsic(masked.scatter).v`'WIDTH`'p0(VECTOR, POINTERS, i32, MASK)
exported(void, typed(scatter))(POINTERS %p, VECTOR %v, MASK %mask) ATTRIBUTES {
  call void intrinsic(masked.scatter).v`'WIDTH`'p0(VECTOR %v, POINTERS %p, i32 BYTES, MASK %mask)
  ret void
}

declare VECTOR intrinsic(masked.expandload)(ptr, MASK, VECTOR)
exported(i32, typed(packed_load_active))(ptr %packed, ptr %lanes, MASK %mask) ATTRIBUTES {
  %v = call VECTOR intrinsic(masked.expandload)(ptr %packed, MASK %mask, VECTOR zeroinitializer)
  call void @__`'typed(masked_store)(ptr %lanes, VECTOR %v, MASK %mask)
  %count = call i32 @__count_active(MASK %mask)
  ret i32 %count
}

declare void intrinsic(masked.compressstore)(VECTOR, ptr, MASK)
exported(i32, typed(packed_store_active))(ptr %packed, VECTOR %v, MASK %mask) ATTRIBUTES {
  call void intrinsic(masked.compressstore)(VECTOR %v, ptr %packed, MASK %mask)
  %count = call i32 @__count_active(MASK %mask)
  ret i32 %count
}
')dnl
