// The difference of two long vectors, and its square up to a limit. With fusion
// off, that is a chain of three ops, whose first also gives a result.
!vector = tensor<262144xf32>

func.func @distance(%a: !vector, %b: !vector) -> (!vector, !vector) {
  %empty = tensor.empty() : !vector
  %difference = linalg.sub ins(%a, %b : !vector, !vector) outs(%empty : !vector) -> !vector
  %square = linalg.square ins(%difference : !vector) outs(%empty : !vector) -> !vector
  %capped = linalg.min ins(%square, %b : !vector, !vector) outs(%empty : !vector) -> !vector
  return %difference, %capped : !vector, !vector
}
