// RUN: hilt-opt %s --normalize-vectors --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func @flags_go_through_bytes(
// CHECK-SAME:    %[[FLAGS:[^:]+]]: memref<8xi1>, %[[MASK:[^:]+]]: vector<4xi1>
// CHECK:         linalg.copy ins(%[[FLAGS]] : {{.*}}) outs(%[[READ:.+]] : memref<8xi8>)
// CHECK:         vector.transfer_read %[[READ]]
// CHECK:         linalg.copy ins(%[[FLAGS]] : {{.*}}) outs(%[[WRITTEN:.+]] : memref<8xi8>)
// CHECK-NEXT:    vector.transfer_write %{{.+}}, %[[WRITTEN]][%{{.+}}], %[[MASK]]
// CHECK-NEXT:    linalg.copy ins(%[[WRITTEN]] : {{.*}}) outs(%[[FLAGS]] :
func.func @flags_go_through_bytes(%flags: memref<8xi1>, %mask: vector<4xi1>, %i: index) {
  %v = vector.load %flags[%i] : memref<8xi1>, vector<4xi1>
  vector.mask %mask { vector.transfer_write %v, %flags[%i] : vector<4xi1>, memref<8xi1> } : vector<4xi1>
  return
}

// CHECK-LABEL: func.func @only_accesses_of_several_dimensions_become_transfers(
// CHECK:         vector.transfer_read {{.*}} vector<2x2xf32>
// CHECK-NEXT:    vector.transfer_write
// CHECK-NEXT:    vector.load {{.*}} vector<2xf32>
func.func @only_accesses_of_several_dimensions_become_transfers(%m: memref<4x4xf32>, %i: index) {
  %block = vector.load %m[%i, %i] : memref<4x4xf32>, vector<2x2xf32>
  vector.store %block, %m[%i, %i] : memref<4x4xf32>, vector<2x2xf32>
  %row = vector.load %m[%i, %i] : memref<4x4xf32>, vector<2xf32>
  return
}

// CHECK-LABEL: func.func @factors_get_the_type_of_the_sum(
// CHECK-COUNT-2: arith.extsi %{{.+}} : vector<4xi8> to vector<4xi32>
// CHECK-NEXT:    vector.contract {{.*}} : vector<4xi32>, vector<4xi32> into i32
func.func @factors_get_the_type_of_the_sum(%a: vector<4xi8>, %start: i32) -> i32 {
  %sum = vector.contract {
      indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
      iterator_types = ["reduction"]} %a, %a, %start : vector<4xi8>, vector<4xi8> into i32
  return %sum : i32
}

// -----

func.func @packed_access(%flags: memref<8xi1>, %v: vector<4xi1>, %i: index) {
  // expected-error @+1 {{would pack the elements of 'memref<8xi1>'}}
  vector.maskedstore %flags[%i], %v, %v : memref<8xi1>, vector<4xi1>, vector<4xi1>
  return
}
