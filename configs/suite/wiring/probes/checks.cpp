// The same checks on the flat mesh, whose links are RTL.
#include "../../probes/checks.cpp"
