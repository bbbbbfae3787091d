// RUN: hilt-opt %s --stencil-infer-shapes --stencil-inline | FileCheck %s --implicit-check-not=stencil.apply
// RUN: hilt-opt %s --stencil-infer-shapes --stencil-inline=max-ops=0 | FileCheck %s --check-prefix=FULL

!F = !stencil.field<[-9,20]xf32>
!T = !stencil.temp<?xf32>
!Cube = !stencil.field<[0,8]x[0,8]x[0,8]xf32>
!CubeT = !stencil.temp<?x?x?xf32>
!PlaneT = !stencil.temp<?x?xf32>

// The two copies share the root at the centre.
// CHECK-LABEL: @each_offset_is_computed_once(
// CHECK: %[[IN:.+]] = stencil.load
// CHECK: %[[R:.+]] = stencil.apply(%[[A:.+]] = %[[IN]] : {{.+}}, %[[K:.+]] = %{{.+}} : f32)
// CHECK-DAG: %[[WEST:.+]] = stencil.access %[[A]][-1]
// CHECK-DAG: %[[CENTRE:.+]] = stencil.access %[[A]][0]
// CHECK-DAG: %[[EAST:.+]] = stencil.access %[[A]][1]
// CHECK-DAG: %[[W:.+]] = math.sqrt %[[WEST]]
// CHECK-DAG: %[[C:.+]] = math.sqrt %[[CENTRE]]
// CHECK-DAG: %[[E:.+]] = math.sqrt %[[EAST]]
// CHECK-DAG: %[[LEFT:.+]] = math.fma %[[W]], %[[C]], %[[K]]
// CHECK-DAG: %[[RIGHT:.+]] = math.fma %[[C]], %[[E]], %[[K]]
// CHECK: math.fma %[[LEFT]], %[[RIGHT]], %[[RIGHT]]
// CHECK: stencil.store %[[R]] to %{{.+}}(<[0], [8]>)
func.func @each_offset_is_computed_once(%f: !F, %g: !F, %scale: f32) {
  %in = stencil.load %f : !F -> !T
  %t = stencil.apply(%a = %in : !T, %k = %scale : f32) -> (!T) {
    %x = stencil.access %a[0] : !T
    %y = stencil.access %a[1] : !T
    %u = math.sqrt %x : f32
    %v = math.sqrt %y : f32
    %r = math.fma %u, %v, %k : f32
    stencil.return %r : f32
  }
  %out = stencil.apply(%b = %t : !T) -> (!T) {
    %x = stencil.access %b[-1] : !T
    %y = stencil.access %b[0] : !T
    %z = "stencil.access"(%b) {offset = #stencil.index<[0]>} : (!T) -> f32
    %r = math.fma %x, %y, %z : f32
    stencil.return %r : f32
  }
  stencil.store %out to %g(<[0], [8]>) : !T to !F
  return
}

// Axes 0 and 1 of the producer are axes 0 and 2 of the consumer.
// CHECK-LABEL: @a_producer_of_lower_rank_takes_the_axes_of_its_reader(
// CHECK: stencil.apply
// CHECK-DAG: stencil.index 2 <[0, 0, 7]>
// CHECK-DAG: stencil.access %{{.+}}[_, _, 5]
// Such a change makes the program smaller, so it needs no budget.
// FULL-LABEL: @a_producer_of_lower_rank_takes_the_axes_of_its_reader(
// FULL: stencil.access %{{.+}}[_, _, 5]
func.func @a_producer_of_lower_rank_takes_the_axes_of_its_reader(%f: !F, %g: !Cube) {
  %line = stencil.load %f : !F -> !T
  %t:2 = stencil.apply(%a = %line : !T) -> (!PlaneT, !PlaneT) {
    %j = stencil.index 1 <[9, 4]>
    %integer = arith.index_cast %j : index to i32
    %real = arith.sitofp %integer : i32 to f32
    %x = stencil.access %a[_, 2] : !T
    stencil.return %real, %x : f32, f32
  }
  %out = stencil.apply(%b = %t#0 : !PlaneT, %c = %t#1 : !PlaneT) -> (!CubeT) {
    %x = stencil.access %b[-1, _, 3] : !PlaneT
    %y = stencil.access %c[-1, _, 3] : !PlaneT
    %r = arith.addf %x, %y : f32
    stencil.return %r : f32
  }
  stencil.store %out to %g(<[0, 0, 0], [8, 8, 8]>) : !CubeT to !Cube
  return
}

// The store also changes the field that the producer reads.
// CHECK-LABEL: @a_stored_producer_stays_for_the_store(
// CHECK-SAME: %[[F:[^:]+]]: !stencil.field
// CHECK: %[[OLD:.+]] = stencil.load %[[F]]
// CHECK: %[[T:.+]] = stencil.apply
// CHECK: stencil.store %[[T]] to %[[F]](<[2], [4]>)
// CHECK: stencil.apply(%[[A:.+]] = %[[OLD]] :
// CHECK: stencil.access %[[A]][3]
// FULL-LABEL: @a_stored_producer_stays_for_the_store(
// FULL-NOT: stencil.load
func.func @a_stored_producer_stays_for_the_store(%f: !F, %g: !F) {
  %t = stencil.apply(%a = %f : !F) -> (!T) {
    %x = stencil.access %a[1] : !F
    %r = math.sqrt %x : f32
    stencil.return %r : f32
  }
  stencil.store %t to %f(<[2], [4]>) : !T to !F
  stencil.apply(%b = %t : !T) outs (%g : !F) {
    %x = stencil.access %b[2] : !T
    stencil.return %x : f32
  } to <[0], [8]>
  return
}
