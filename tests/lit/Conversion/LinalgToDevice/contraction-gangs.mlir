// DEFINE: %{convert} = hilt-opt %s --convert-contractions-to-device='columns=2 rows=2 global-bytes=4
// RUN: %{convert} replication=4' --canonicalize --cse | FileCheck %s --check-prefix=GANG
// RUN: %{convert} replication=4 tile-depth=128' --canonicalize --cse \
// RUN:   | FileCheck %s --check-prefix=AGAIN
// RUN: %{convert} depth-split=4' --canonicalize --cse | FileCheck %s --check-prefix=TEAM
// RUN: %{convert} depth-split=1 replication=1' \
// RUN:   | FileCheck %s --check-prefix=ALONE --implicit-check-not=device.tiles

// Each of four tiles reads a quarter of the weights, and waits for all 16 KiB.
// GANG:       device.launch 2 by 2
// GANG-NOT:   device.signal
// GANG:       device.copy %{{.+}} to %[[SHARE:.+]] channel 0 : memref<4096xi8
// GANG:       device.copy %[[SHARE]] to %[[SHARE]] on %{{.+}} channel 2 arrival 2
// GANG:       device.wait 2, %c16384
// GANG:       device.crossbar_program

// Weights that replace others are sent only once all four have room.
// AGAIN:      device.signal 1, %c1 on %[[PEERS:.+]] channel 2
// AGAIN:      device.wait 1, %c4
// AGAIN-NEXT: device.copy {{.+}} on %[[PEERS]] channel 2 arrival 2

// Three tiles send their sums to the first, which alone stores.
// TEAM:       device.launch 2 by 2
// TEAM:       device.crossbar_multiply
// TEAM:       device.wait 3
// TEAM:       scf.for %{{.+}} = %c1 to %c4
// TEAM:         linalg.add
// TEAM:       device.copy {{.+}} channel 1 :
// TEAM:       else
// TEAM:       device.copy {{.+}} on %{{.+}} channel 1 arrival 3

// ALONE:      device.crossbar_multiply
func.func @layer(%a: memref<64x512xi8>, %w: memref<512x32xi8>, %c: memref<64x32xi32>) {
  linalg.matmul ins(%a, %w : memref<64x512xi8>, memref<512x32xi8>) outs(%c : memref<64x32xi32>)
  return
}
