// Goes before each simple shape in a composition's program, where they all share one scope.
#undef cross
#define cross PASTE(LEAF, _cross)
#define solve PASTE(LEAF, _solve)
#define value PASTE(LEAF, _leaf_value)
#define convex_reach PASTE(LEAF, _convex_reach)
#define staged PASTE(LEAF, _staged)
#define early_stage PASTE(LEAF, _early_stage)
#define last_stage PASTE(LEAF, _last_stage)
#define EARLY_STAGES PASTE(LEAF, _early_stages)
