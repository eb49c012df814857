// Goes before each simple shape in a composition's program, where they all share one scope.
#undef cross
#define cross PASTE(LEAF, _cross)
#define solve PASTE(LEAF, _solve)
#define value PASTE(LEAF, _leaf_value)
#define convex_reach PASTE(LEAF, _convex_reach)
