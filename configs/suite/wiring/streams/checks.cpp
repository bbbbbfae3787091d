// The same checks on the flat mesh, whose links are RTL.
#include "../../units/streams/checks.cpp"
