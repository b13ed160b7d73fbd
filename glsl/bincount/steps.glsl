// The values of STEP: what a pass accumulates in each bin.
#define COUNT_STEP 0
#define INTEGER_STEP 1
#define EXPONENT_STEP 2
#define FIXED_STEP 3
