// The same checks on the flat mesh, whose links are RTL.
#include "../../units/network/checks.cpp"
